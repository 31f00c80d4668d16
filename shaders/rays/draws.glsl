// From a ray's draw to the rasteriser's terms, so that one copy of the vertex and material code serves both.
#ifndef RAY_DRAWS_GLSL
#define RAY_DRAWS_GLSL

#include "shared/rays.h"
#include "surface/material.glsl"

ray_draw draw_at(uint number)
{
    return ray_draw_reader(frame.rays.draws).at[number];
}

// To a ray every triangle has two sides.
placed_meshlet place_draw(ray_draw draw)
{
    uint shape = draw.flags & DRAW_MIRRORED | DRAW_TWO_SIDED;
    return place_meshlet(
        meshlet_draw(instance_reader(draw.placement), draw.indices, draw.mesh, draw.material, 0, shape), frame.camera);
}

uvec3 indices_of(ray_draw draw, uint number)
{
    uint_reader first = READ_ELEMENT(uint, draw.indices, 3 * number);
    return uvec3(first.at[0], first.at[1], first.at[2]);
}

uvec4 firsts_of(uint number)
{
    return frame.rays.chunk_firsts.at[number / CHUNK_SIZE] + draw_at(number).firsts;
}

uint run_total(uint kind)
{
    return frame.rays.chunk_firsts.at[frame.chunk_count][kind];
}

// The draw whose run of this kind has the index in it.
uint owner_of(uint kind, uint index)
{
    uint last = frame.chunk_count * CHUNK_SIZE - 1;
    uint number = 0;
    for (int bit = findMSB(last); bit >= 0; bit--) {
        uint later = min(number + (1u << bit), last);
        if (firsts_of(later)[kind] <= index) number = later;
    }
    return number;
}

uint64_t root_of(tree_header_reader tree)
{
    return uint64_t(tree) + TREE_HEADER_BYTES;
}

// `width` is that of the ray's cone where it meets the triangle.
hit hit_on(triangle shape, vec2 weights, vec3 direction, float width)
{
    const float LEAST_SLOPE = 0.02;
    float slope = dot(direction, shape.normal);
    vec3 slide = direction / (slope > 0 ? max(slope, LEAST_SLOPE) : min(slope, -LEAST_SLOPE));
    mat3 across = basis_around(direction);
    hit found;
    for_unrolled (int i = 0; i < 2; i++) {
        found.footprint[i] = width * (across[i] - slide * dot(across[i], shape.normal));
        found.weight_changes[i] = barycentric_change(shape, found.footprint[i]);
    }
    found.weights = vec3(1 - weights.x - weights.y, weights);
    found.position = shape.corner + mat2x3(shape.edges[0], shape.edges[1]) * weights;
    found.inner_position = found.position;
    found.direction = direction;
    found.pixel = vec2(0);
    return found;
}

bool is_back(ray_hit found, uint draw_flags)
{
    return has_flag(found.place, HIT_BACK) != has_flag(draw_flags, RAY_DRAW_REVERSED);
}

// Hits that differ by less than this share of their distance lie in one plane, and the later draw's comes first.
const float TIE_SHARE = 1.0 / (1 << 18);

// How far off a triangle a ray must start, so that no rounding brings it back there.
float margin_at(vec3 position, float distance, float span, vec3 first_edge, vec3 second_edge)
{
    const float ROUNDING = 1.0 / (1 << 21);
    return 1.5 * TIE_SHARE * distance +
           ROUNDING * (2 * largest(abs(position)) + span + largest(abs(first_edge)) + largest(abs(second_edge)));
}

// Of the front of the triangle as its tree has it, which needs no vertex program.
vec3 tree_normal(ray_hit found)
{
    ray_draw draw = draw_at(found.draw);
    portal way_in = portal_reader(frame.rays.portals).at[draw.portal];
    tree_triangle corners =
        tree_triangle_reader(packUint2x32(way_in.root) + 16 * uint64_t(found.place & HIT_ROW_MASK)).at[0];
    vec3 normal = normalize_or(cross(corners.b - corners.a, corners.c - corners.a), vec3(0, 0, 1));
    normal = normalize_or(mat3(way_in.rows[0].xyz, way_in.rows[1].xyz, way_in.rows[2].xyz) * normal, normal);
    return has_flag(draw.flags, RAY_DRAW_REVERSED) ? -normal : normal;
}

#endif
