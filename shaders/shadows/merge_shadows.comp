#version 460
// Brings the depths that the hardware has drawn into the atlas, which has the small triangles already.
#include "lib/prelude.glsl"
#include "shared/raster.h"

layout(local_size_x = CLEAR_GROUP_SIZE) in;
ARGS(merge_args);

#include "shadows/tile_texels.glsl"

void visit(view map, ivec2 texel)
{
    uvec4 depths;
    for_unrolled (int i = 0; i < 4; i++)
        depths[i] = floatBitsToUint(texelFetch(textures[args.depths], ivec3(texel.x + i, texel.y, map.layer), 0).r);
    if (depths == uvec4(0)) return;
    uvec4_pointer stored = four_texels(args.atlas, map, texel);
    stored.at[0] = max(stored.at[0], depths);
}

void main()
{
    view map = args.views.at[gl_WorkGroupID.z];
    if (map.page == args.page)
        visit_tiles(map, gl_WorkGroupID.y, frame.tiles_to_draw.at[gl_WorkGroupID.z * SHADOW_GRID + gl_WorkGroupID.y]);
}
