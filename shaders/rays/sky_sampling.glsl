// Chooses directions by the light that comes from them.
#ifndef SKY_SAMPLING_GLSL
#define SKY_SAMPLING_GLSL

#include "lighting/ambient.glsl"
#include "rays/sampler.glsl"
#include "shared/paths.h"

vec3 surroundings(vec3 direction, float level)
{
    if (frame.ambient.panorama == 0) return ambient_radiance(direction, 0);
    vec2 place = panorama_uv(to_panorama(frame.ambient, direction));
    return frame.ambient.intensity * sample_level(frame.ambient.panorama, SAMPLER_PANORAMA, vec3(place, 0), level).rgb;
}

vec3 direction_at(vec2 place)
{
    float longitude = 2 * PI * (place.x - 0.5);
    vec2 level = sin(PI * place.y) * vec2(cos(longitude), sin(longitude));
    vec2 turn = frame.ambient.rotation;
    return vec3(turn.x * level.x + turn.y * level.y, cos(PI * place.y), turn.x * level.y - turn.y * level.x);
}

uint first_sky_node(uint level)
{
    return 0x55555555u & (1u << 2 * level) - 1;
}

// The light that is sampled, summed over the sphere.
float sky_total(light_sources lights)
{
    return lights.sky_levels == 0 ? 0 : dot(lights.sky_weights.at[0], vec4(1));
}

float density_in_cell(light_sources lights, float weight, float sine)
{
    return weight / sky_total(lights) * float(1u << 2 * lights.sky_levels) / (2 * PI * PI * max(sine, 1e-6));
}

float sky_density(light_sources lights, vec3 direction)
{
    uint side = 1u << lights.sky_levels;
    uvec2 cell = min(uvec2(panorama_uv(to_panorama(frame.ambient, direction)) * float(side)), side - 1);
    uint node = first_sky_node(lights.sky_levels - 1) + cell.y / 2 * (side / 2) + cell.x / 2;
    return density_in_cell(lights, lights.sky_weights.at[node][cell.y % 2 * 2 + cell.x % 2], length(direction.xz));
}

// Clarberg et al., "Wavelet Importance Sampling", 2005.
vec3 sample_sky(light_sources lights, vec2 random, out float density)
{
    uvec2 cell = uvec2(0);
    float weight = 0;
    for (uint level = 0; level < lights.sky_levels; level++) {
        vec4 quarters = lights.sky_weights.at[first_sky_node(level) + (cell.y << level) + cell.x];
        vec2 rows = quarters.xz + quarters.yw;
        bool is_upper = choose(rows.x / (rows.x + rows.y), random.y);
        vec2 row = is_upper ? quarters.xy : quarters.zw;
        bool is_left = choose(row.x / (row.x + row.y), random.x);
        cell = 2 * cell + uvec2(!is_left, !is_upper);
        weight = is_left ? row.x : row.y;
    }
    vec3 direction = direction_at((vec2(cell) + random) / float(1u << lights.sky_levels));
    density = density_in_cell(lights, weight, length(direction.xz));
    return direction;
}

#endif
