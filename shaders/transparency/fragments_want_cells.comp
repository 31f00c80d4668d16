#version 460
// Asks for the cells of live light's cache that shading the transparent fragments will read.
#include "lib/prelude.glsl"
#include "shared/transparency.h"

layout(local_size_x = TILE_SIDE, local_size_y = SHADING_ROWS) in;
ARGS(transparency_args);

#include "live/cells.glsl"
#include "transparency/block_pixel.glsl"
#include "transparency/fragment_lists.glsl"

const uint MOST_LAYERS = 16;

void main()
{
    ivec3 pixel;
    uint list_number;
    if (!find_shaded_pixel(pixel, list_number)) return;
    fragment_list list = args.lists.at[list_number];
    if (!has_fragments(list)) return;
    ray sight = ray_through(frame.camera, vec2(pixel.xy) + 0.5);
    vec3 to_eye = -normalize(sight.direction);
    uint end = min(list.end, list.first + MOST_LAYERS * FRAGMENT_STRIDE);
    for (uint place = list.first; place < end; place += FRAGMENT_STRIDE) {
        uvec2 fragment = args.fragments.at[place];
        placed_meshlet placed = place_meshlet(frame.visible.at[fragment.x >> MESHLET_TRIANGLE_BITS], frame.camera);
        vec3 normal = load_triangle(placed, fragment.x % MESHLET_MAX_TRIANGLES).normal;
        normal = faceforward(normal, -to_eye, normal);
        vec3 position = sight.origin + distance_at_depth(frame.camera, true_depth(fragment.y)) * sight.direction;
        int level = level_at(position);
        request_cell(transparent_site(position, normal, to_eye, level), normal, level, FIRST_RANK,
                     hash(pixel.x + (pixel.y << 16) + hash(args.round)));
    }
}
