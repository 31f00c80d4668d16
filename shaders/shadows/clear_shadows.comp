#version 460
// Clears the shadow maps whose casters have changed, and keeps every map's hash for the next frame.
#include "lib/prelude.glsl"
#include "shared/raster.h"

layout(local_size_x = CLEAR_GROUP_SIZE) in;
ARGS(cull_args);

#include "shadows/shadow_cache.glsl"

void main()
{
    uint view_index = gl_WorkGroupID.y;
    bool is_first = gl_GlobalInvocationID.x == 0;
    if (is_first) stored_hashes(view_index).at[1 - args.parity] = args.hashes.at[view_index];
    if (map_is_current(view_index)) return;
    if (is_first) atomicAdd(frame.counters.at[0].shadow_redraws, 1);

    view map = args.views.at[view_index];
    uvec4_pointer texels = uvec4_pointer(uint64_t(ELEMENT(uint, args.target, map.first_texel)));
    for (uint at = gl_GlobalInvocationID.x; at < map.size.x * map.size.y / 4;
         at += gl_NumWorkGroups.x * CLEAR_GROUP_SIZE)
        texels.at[at] = uvec4(0);
}
