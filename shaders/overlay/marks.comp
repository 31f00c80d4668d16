#version 460
// X-ray and outlines. Each marked pixel seeds a disc; a pixel takes the seed with the greatest radius squared less
// distance squared, which can be found along rows and then along columns (Felzenszwalb and Huttenlocher, 2012).
#include "lib/prelude.glsl"
#include "shared/marks.h"

#include "lib/view.glsl"

layout(local_size_x = TILE_SIDE, local_size_y = TILE_SIDE) in;
ARGS(marks_args);

// A seed is its radius in these units, and above that the pixels to its right. Zero is none.
const float RADIUS_UNIT = 1.0 / 256;

#define MATERIAL_OF(id) frame.materials.at[frame.visible.at[(id) >> MESHLET_TRIANGLE_BITS].material]

uint64_t instance_of(uint id)
{
    return uint64_t(frame.visible.at[id >> MESHLET_TRIANGLE_BITS].placement);
}

void paint(ivec3 pixel, vec4 color)
{
    vec4 under = texelFetch(textures[args.source], pixel, 0);
    imageStore(images[args.result], pixel, mix(under, vec4(storable(color.rgb), 1), color.a));
}

void sow(ivec3 pixel, uint texel)
{
    uvec2 mark = args.marks.at[texel];
    float width = 0;
    if (mark.y != 0) {
        uvec2 opaque = args.opaque.at[texel];
        bool hidden = opaque.y > mark.y && instance_of(opaque.x) != instance_of(mark.x) &&
                      !has_flag(MATERIAL_OF(mark.x).flags, MATERIAL_NO_DEPTH_TEST);
        vec4 xray = MATERIAL_OF(mark.x).xray_color;
        if (hidden && xray.a > 0) paint(pixel, xray);
        if (!hidden || xray.a > 0) width = MATERIAL_OF(mark.x).outline_width;
    }
    // The disc reaches the centre of the first pixel that the outline leaves alone.
    if (args.search != 0) args.seeds.at[texel] = width > 0 ? uint((width + 1) / RADIUS_UNIT + 0.5) : 0;
}

float radius_of(uint seed)
{
    return float(seed & 0xffff) * RADIUS_UNIT;
}

// Returns the best seed along one axis, with `offset` leading to it.
uint search(view seen, ivec2 pixel, uint_pointer seeds, ivec2 axis, out ivec2 offset)
{
    uint best = 0;
    float best_power = 0;
    offset = ivec2(0);
    for (int i = -int(args.search); i <= int(args.search); i++) {
        ivec2 place = pixel + i * axis;
        uint seed = is_inside(seen, place) ? seeds.at[texel_index(seen, place)] : 0;
        ivec2 to_seed = i * axis + ivec2(int(seed) >> 16, 0);
        float power = square(radius_of(seed)) - dot(vec2(to_seed), vec2(to_seed));
        if (power <= best_power) continue;
        best = seed;
        best_power = power;
        offset = to_seed;
    }
    return best;
}

void draw_outline(view seen, ivec3 pixel, uint texel)
{
    if (args.seeds.at[texel] != 0) return;
    ivec2 offset;
    uint seed = search(seen, pixel.xy, args.row_seeds, ivec2(0, 1), offset);
    if (seed == 0) return;
    uint id = args.marks.at[texel_index(seen, pixel.xy + offset)].x;
    // Where a mesh goes behind something, that thing's edge is no part of its silhouette.
    uvec2 here = args.marks.at[texel];
    if (here.y != 0 && instance_of(here.x) == instance_of(id)) return;
    paint(pixel, MATERIAL_OF(id).outline_color * vec4(1, 1, 1, saturate(radius_of(seed) - length(vec2(offset)))));
}

void main()
{
    ivec3 pixel = THREAD_PIXEL;
    view seen = camera_of(pixel.z);
    if (!is_inside(seen, pixel.xy)) return;
    uint texel = texel_index(seen, pixel.xy);
    if (MODE == MARKS_SEED) sow(pixel, texel);
    if (MODE == MARKS_ROWS) {
        ivec2 offset;
        uint seed = search(seen, pixel.xy, args.seeds, ivec2(1, 0), offset);
        args.row_seeds.at[texel] = seed | uint(offset.x) << 16;
    }
    if (MODE == MARKS_COLUMNS) draw_outline(seen, pixel, texel);
}
