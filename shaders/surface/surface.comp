#version 460
// Evaluates the material of each visible pixel, once, into the G-buffer.
#define SHADES_WHOLE_MATERIALS
#include "lib/prelude.glsl"

#include "surface/gbuffer.glsl"

layout(local_size_x = TILE_SIDE, local_size_y = SHADING_ROWS) in;
ARGS(surface_args);

#include "surface/tile_shaders.glsl"

// The built-in kernel leaves the pixels of custom shaders to a dispatch for each.
bool takes_pixel(uvec2 visible)
{
#ifdef OCHRE_CUSTOM
    return is_own_pixel(visible);
#else
    if (!HAS(FEATURE_CUSTOM) || !is_surface(visible)) return true;
    uint slot = visible_shader(visible.x);
    if (slot != 0) note_shader(slot);
    return slot == 0;
#endif
}

void evaluate(view seen, ivec3 pixel, uvec2 visible)
{
    float depth = true_depth(visible.y);
    if (is_surface(visible)) {
        ochre_point point;
        store_surface(args.gbuffer, pixel, visible_surface(visible.x, seen, vec2(pixel.xy) + 0.5, point));
#ifdef KIT_IMPOSTOR
        // The point has left the card for the model's own surface.
        depth = max(depth_of(seen, point.relative_position), depth / 2);
#endif
        depth = HAS(FEATURE_MULTISAMPLED)
                    ? sample_depth(seen, pixel, has_one_leader(args.visibility, texel_index(seen, pixel.xy)), depth,
                                   point.relative_position, point.inner_position, point.face_normal)
                    : refined_depth(seen, depth, point.relative_position);
    }
    imageStore(images[args.gbuffer.depth], pixel, vec4(depth));
}

void main()
{
#ifdef OCHRE_CUSTOM
    if (!is_own_tile()) return;
#endif
    view seen = camera_of(gl_WorkGroupID.z);
    uvec4 ids = uvec4(0);
    uvec4 depths = uvec4(0);
    for_unrolled (uint turn = 0; turn < LOBE_TURNS; turn++) {
        uvec2 visible = turn < TURNS ? load_visible(args.visibility, seen, PIXEL_OF_TURN(turn)) : uvec2(0);
        ids[turn] = visible.x;
        depths[turn] = visible.y;
    }
    uint turn = 0;
    do {
        ivec3 pixel = PIXEL_OF_TURN(turn);
        uvec2 visible = uvec2(ids.x, depths.x);
        if (is_inside(seen, pixel.xy) && takes_pixel(visible)) evaluate(seen, pixel, visible);
        ids = ids.yzww;
        depths = depths.yzww;
    } while (HAS_TURN(++turn, seen.size.y));
}
