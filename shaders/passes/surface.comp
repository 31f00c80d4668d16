#version 460
// Evaluates the material of each visible pixel, once, into the G-buffer.
#include "lib/prelude.glsl"

#include "lib/gbuffer.glsl"

layout(local_size_x = TILE_SIDE, local_size_y = TILE_SIDE) in;
ARGS(surface_args);

#include "lib/tile_shaders.glsl"

// The built-in kernel leaves the pixels of custom shaders to a dispatch for each.
bool find_pixel(view seen, ivec2 pixel, out uvec2 visible)
{
#ifdef OCHRE_CUSTOM
    return find_own_pixel(seen, pixel, visible);
#else
    if (!is_inside(seen, pixel)) return false;
    visible = args.visibility.at[texel_index(seen, pixel)];
    if (!HAS(FEATURE_CUSTOM) || visible.y == 0) return true;
    uint slot = visible_shader(visible.x);
    if (slot != 0) note_shader(slot);
    return slot == 0;
#endif
}

void main()
{
    ivec3 pixel = SHADING_PIXEL;
    view seen = camera_of(pixel.z);
    uvec2 visible;
    if (!find_pixel(seen, pixel.xy, visible)) return;
    float depth = uintBitsToFloat(visible.y);
    if (visible.y != 0) {
        ochre_point point;
        store_surface(args.gbuffer, pixel, visible_surface(visible.x, seen, vec2(pixel.xy) + 0.5, point));
        depth = refined_depth(seen, depth, point.relative_position);
    }
    imageStore(images[args.gbuffer.depth], pixel, vec4(depth));
}
