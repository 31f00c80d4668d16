#version 460
// Runs a vertex program as in the last frame, to find how far it has moved each surface that shows. So the kernels that
// follow motion need know nothing of custom shaders.
#define SEES_THE_PAST
#include "lib/prelude.glsl"
#include "shared/post.h"

layout(local_size_x = TILE_SIDE, local_size_y = SHADING_ROWS) in;
ARGS(sway_args);

#include "lib/motion.glsl"
#include "surface/gbuffer.glsl"
#include "surface/tile_shaders.glsl"
#include "transparency/transmittance.glsl"

void turn_inputs_back(uint material, bool is_back)
{
#ifdef OCHRE_CUSTOM
    custom_time = is_back ? args.previous_time : frame.time;
    custom_takes_past_uniforms = is_back && frame.materials.at[material].past.changed_at == args.queue_number;
#endif
}

// In the world, from where a surface is to where it was. It has the pose's share, but not the draw's own movement.
vec3 sway_at(uint id, view seen, vec2 place)
{
    placed_meshlet placed = place_meshlet(frame.visible.at[id >> MESHLET_TRIANGLE_BITS], seen);
    turn_inputs_back(placed.draw.material, false);
    triangle shape = load_triangle(placed, id % MESHLET_MAX_TRIANGLES);
    vec3 weights = hit_under_pixel(seen, shape, place).weights;

    turn_inputs_back(placed.draw.material, true);
    if (has_flag(placed.mesh_flags, MESH_DEFORMED))
        placed.vertices = frame.meshes.at[placed.draw.mesh].previous_vertices;
    vec4 rows[3] = previous_rows_of(placed.draw.placement);
    vec3 change = vec3(0);
    for_unrolled (uint i = 0; i < 3; i++)
        change += weights[i] * (fetch_vertex(placed, shape.indices[i], rows).position - shape.mesh_positions[i]);
    return linear_part(rows) * change;
}

void follow_surface(view seen, ivec3 pixel)
{
    uint texel = texel_index(seen, pixel.xy);
    uvec2 visible = args.visibility.at[texel];
    if (is_own_pixel(visible)) frame.sways.at[texel] = sway_at(visible.x, seen, vec2(pixel.xy) + 0.5);
}

void follow_fragments(view seen, ivec3 pixel)
{
    fragment_list list = list_of(args.fragment_lists, pixel);
    if (!has_fragments(list)) return;
    for (uint place = list.first; place < list.end; place += FRAGMENT_STRIDE) {
        uint id = frame.temporal.fragments.at[place].x;
        if (visible_shader(id) == args.shader_slot)
            frame.sways.at[sway_of_fragment(place)] = sway_at(id, seen, vec2(pixel.xy) + 0.5);
    }
}

void main()
{
    if (MODE != SWAYS_FRAGMENTS && !is_own_tile()) return;
    view seen = camera_of(gl_WorkGroupID.z);
    uint turn = 0;
    do {
        ivec3 pixel = PIXEL_OF_TURN(turn);
        if (!is_inside(seen, pixel.xy)) continue;
        if (MODE == SWAYS_FRAGMENTS)
            follow_fragments(seen, pixel);
        else
            follow_surface(seen, pixel);
    } while (HAS_TURN(++turn, seen.size.y));
}
