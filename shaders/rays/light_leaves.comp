#version 460
// Makes a leaf of the light tree for each lamp, and for each triangle that glows.
#include "lib/prelude.glsl"
#include "shared/paths.h"

#include "rays/draws.glsl"
#include "rays/keys.glsl"

layout(local_size_x = RAY_GROUP_SIZE) in;
ARGS(light_leaves_args);

light_node lamp_leaf(uint index)
{
    local_light lamp = frame.lights.at[index];
    float range = lamp.inverse_range_squared > 0 ? inversesqrt(lamp.inverse_range_squared) : FARTHEST_RAY;
    return light_node(lamp.position, lamp.radius, largest(lamp.color), range, index, lamp.shape & LIGHT_SPOT);
}

light_node emitter_leaf(uint index)
{
    // A map's mean over a triangle is only estimated, so none counts as wholly dark.
    const float LEAST_SHARE = 0.002;
    uint number = owner_of(RUN_EMITTERS, index);
    ray_draw draw = draw_at(number);
    placed_meshlet placed = place_draw(draw);
    triangle shape = load_corners(placed, indices_of(draw, index - firsts_of(number)[RUN_EMITTERS]));
    uint material = draw.material;
    mat3x2 uvs = corner_uvs(placed, shape, uv_set_of(MATERIAL.maps[MAP_EMISSIVE]));
    args.emitters.at[index] = emitter(shape.corner, material, shape.edges, vec2[](uvs[0], uvs[1], uvs[2]));

    vec3 glow = MATERIAL.emissive;
    if (has_map(material, MAP_EMISSIVE)) {
        material_map map = MATERIAL.maps[MAP_EMISSIVE];
        map.options &= ~MAP_NO_MIPS;
        glow *= LEAST_SHARE + sample_placed(map, uvs * vec3(1.0 / 3), uv_edges(uvs)[0], uv_edges(uvs)[1]).rgb;
    }
    vec3 to_middle = (shape.edges[0] + shape.edges[1]) / 3;
    float radius =
        max(length(to_middle), max(distance(to_middle, shape.edges[0]), distance(to_middle, shape.edges[1])));
    // Half its area, since it is seen at a slant.
    float area = length(cross(shape.edges[0], shape.edges[1])) / 4;
    return light_node(shape.corner + to_middle, radius, largest(glow) * area, FARTHEST_RAY, frame.light_count + index,
                      0);
}

void make_leaves(uint group)
{
    uint index = group * RAY_GROUP_SIZE + gl_LocalInvocationIndex;
    if (index >= args.count) return;
    light_node leaf = light_node(vec3(0), 0, 0, 0, 0, 0);
    if (index < frame.light_count)
        leaf = lamp_leaf(index);
    else if (index - frame.light_count < run_total(RUN_EMITTERS))
        leaf = emitter_leaf(index - frame.light_count);
    if (!(leaf.intensity > 0 && leaf.intensity < 1e30)) leaf = light_node(vec3(0), 0, 0, 0, 0, 0);
    args.leaves.at[index] = leaf;
    args.keys.at[index] =
        leaf.intensity > 0 ? leaf_key(leaf.center, leaf.radius, index, args.index_bits) : empty_key(index);
}

void main()
{
    RUN_JOBS((args.count + RAY_GROUP_SIZE - 1) / RAY_GROUP_SIZE, make_leaves);
}
