#version 460
// Adds the glow's levels, and the lens's ghosts of it, into one image the size of the first.
#include "lib/prelude.glsl"

#include "lib/screen.glsl"

layout(local_size_x = TILE_SIDE, local_size_y = TILE_SIDE) in;
ARGS(bloom_sum_args);

// Tint, and size against that of the light.
const vec4 GHOSTS[] = {{0.5, 0.8, 1, 0.35}, {1, 0.7, 0.4, 0.65}, {0.5, 1, 0.6, 1.1}, {0.8, 0.5, 1, 1.9}};
const float GHOST_SHARE = 0.05;

// A cubic B-spline in four filtered samples. Sigg and Hadwiger, "Fast Third-Order Texture Filtering", 2005.
vec3 sample_smoothly(vec2 first_level_place, uint level)
{
    float scale = exp2(-float(level));
    vec2 place = first_level_place * scale;
    vec2 base = floor(place - 0.5) + 0.5;
    vec2 t = place - base;
    vec2 first = (1 - t) * (1 - t) * (1 - t) / 6;
    vec2 last = t * t * t / 6;
    vec2 lower = first + 2.0 / 3 + t * t * (t / 2 - 1);
    vec4 places = vec4(base - first / lower, base + 1 + last / (1 - lower)) / (args.padded_size * scale).xyxy;
    vec3 corners[4];
    for_unrolled (uint i = 0; i < 4; i++) {
        vec3 corner = vec3(places[2 * (i & 1)], places[1 + (i & 2)], gl_WorkGroupID.z);
        corners[i] = sample_level(args.levels, SAMPLER_CLAMP, corner, float(level)).rgb;
    }
    return mix(mix(corners[3], corners[2], lower.x), mix(corners[1], corners[0], lower.x), lower.y);
}

vec3 ghosts_at(vec2 place)
{
    vec2 center = vec2(args.size) / 2;
    vec3 sum = vec3(0);
    for (uint i = 0; i < GHOSTS.length(); i++) {
        vec2 offset = (center - place) / GHOSTS[i].w;
        // They fade before their light leaves the frame.
        vec2 fades = smoothstep(0.0, 0.3, 1 - abs(offset) / center);
        sum += GHOSTS[i].rgb * fades.x * fades.y * sample_smoothly(center + offset, args.ghost_level);
    }
    return sum * GHOST_SHARE;
}

void main()
{
    ivec3 texel = THREAD_PIXEL;
    if (any(greaterThanEqual(uvec2(texel.xy), args.size))) return;
    vec2 place = vec2(texel.xy) + 0.5;
    vec3 glow = args.ghosts > 0 ? args.ghosts * ghosts_at(place) : vec3(0);
    // Levels past the last have no weight.
    for (uint first = 0; first < args.level_count; first += BLOOM_BATCH)
        for_unrolled (uint i = 0; i < BLOOM_BATCH; i++)
            glow += args.weights[first + i] * sample_smoothly(place, first + i);
    imageStore(images[args.result], texel, vec4(storable(glow), 0));
}
