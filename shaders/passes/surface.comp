#version 460
// Evaluates the material of each visible pixel, once, into the G-buffer.
#include "lib/prelude.glsl"

#include "lib/gbuffer.glsl"
#include "lib/material.glsl"

layout(local_size_x = TILE_SIDE, local_size_y = TILE_SIDE) in;
ARGS(surface_args);

void main()
{
    ivec3 pixel = SHADING_PIXEL;
    view seen = camera_of(pixel.z);
    if (!is_inside(seen, pixel.xy)) return;
    uvec2 visible = args.visibility.at[texel_index(seen, pixel.xy)];
    float depth = uintBitsToFloat(visible.y);
    if (visible.y != 0) {
        ochre_point point;
        store_surface(args.gbuffer, pixel, visible_surface(visible.x, seen, vec2(pixel.xy) + 0.5, point));
        depth = refined_depth(seen, depth, point.relative_position);
    }
    imageStore(images[args.gbuffer.depth], pixel, vec4(depth));
}
