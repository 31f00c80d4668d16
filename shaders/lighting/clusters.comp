#version 460
// Marks the lights that reach each tile and each depth slice of each camera: a workgroup a cell, a thread a light.
#include "lib/prelude.glsl"
#include "shared/shading.h"

#include "lib/view.glsl"
#include "lighting/clusters.glsl"

layout(local_size_x = CLUSTER_GROUP_SIZE) in;

// The words of one round.
const uint ROUND_WORDS = CLUSTER_GROUP_SIZE;
shared uint words[ROUND_WORDS];

// Slices past the last stand for the masks of lights not yet ended.
bool reaches_slice(view seen, uint slice, vec3 center, float radius)
{
    float distance = dot(center, seen.forward);
    return slice < light_slice_count() ? light_slice(distance - radius) <= slice
                                       : light_slice(distance + radius) >= slice - light_slice_count();
}

// The tile is taken as the cone, or the cylinder, round its middle ray that holds its corners.
struct tile_bounds {
    ray middle;
    float sine;
    float cosine;
    float radius;
};

tile_bounds bound_tile(view seen, uint tile)
{
    vec2 center = (vec2(tile % frame.light_tiles.x, tile / frame.light_tiles.x) + 0.5) * LIGHT_TILE_SIDE;
    tile_bounds bounds = tile_bounds(ray_through(seen, center), 0, 1, 0);
    bounds.middle.direction = normalize(bounds.middle.direction);
    for (uint i = 0; i < 4; i++) {
        ray corner = ray_through(seen, center + (vec2(i % 2, i / 2) - 0.5) * LIGHT_TILE_SIDE);
        vec3 direction = normalize(corner.direction);
        bool obtuse = dot(direction, bounds.middle.direction) <= 0;
        bounds.sine = max(bounds.sine, obtuse ? 1 : length(cross(direction, bounds.middle.direction)));
        bounds.radius = max(bounds.radius, obtuse ? 1e30 : distance(corner.origin, bounds.middle.origin));
    }
    bounds.cosine = sqrt(saturate(1 - square(bounds.sine)));
    return bounds;
}

bool reaches_tile(tile_bounds bounds, vec3 center, float radius)
{
    vec3 offset = center - bounds.middle.origin;
    float along = dot(offset, bounds.middle.direction);
    float across = length(offset - along * bounds.middle.direction);
    return across * bounds.cosine - along * bounds.sine <= radius + bounds.radius;
}

void main()
{
    uint cell = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    uint lane = gl_LocalInvocationID.x;
    if (cell >= light_cell_count()) return;
    view seen = camera_of(gl_WorkGroupID.z);
    tile_bounds bounds = bound_tile(seen, cell);
    uint mask = light_mask(gl_WorkGroupID.z, cell);

    for (uint first = 0; first < frame.light_count; first += 32 * ROUND_WORDS) {
        words[lane] = 0;
        barrier();
        for (uint i = lane; i < min(frame.light_count - first, 32 * ROUND_WORDS); i += CLUSTER_GROUP_SIZE) {
            vec4 sphere = frame.light_spheres.at[first + i];
            vec3 center = sphere.xyz - seen.offset;
            if (cell < light_tile_count() ? reaches_tile(bounds, center, sphere.w)
                                          : reaches_slice(seen, cell - light_tile_count(), center, sphere.w))
                atomicOr(words[i / 32], 1u << i % 32);
        }
        barrier();
        if (first / 32 + lane < frame.light_words) frame.light_masks.at[mask + first / 32 + lane] = words[lane];
    }
}
