// What is seen through glass, for a kernel whose arguments are transparency_args.
#ifndef REFRACTION_GLSL
#define REFRACTION_GLSL

#include "lib/blurred.glsl"
#include "lib/screen.glsl"
#include "transparency/shaded_fragment.glsl"

// The bent view through all of a pixel's glass.
struct bent_view {
    vec3 weight;
    vec3 shift;     // sideways, in world units
    vec3 turn;      // of its direction
    vec3 position;  // where it leaves the last fragment
    float distance; // of the first fragment
    float spread_squared;
    float dispersion;
};

vec3 light_behind(view seen, ivec3 pixel, bent_view bent, float bend)
{
    vec2 size = vec2(seen.size);
    vec4 clip = clip_position(seen, bent.position + (bend - 1) * bent.shift);
    vec2 place = clamp(clip.xy / max(clip.w, 1e-20) + 0.5 * size, vec2(0.5), size - 0.5);
    // What stands in front of the glass must not show in it, not even as one of the four pixels that are blended.
    vec4 depths = textureGather(sampler2DArray(textures[args.depth], samplers[SAMPLER_CLAMP + SAMPLER_NEAREST]),
                                vec3(place / size, pixel.z));
    float distance = distance_or_far(seen, max(largest(depths.xyz), depths.w));
    if (distance < bent.distance) {
        place = vec2(pixel.xy) + 0.5;
        distance = distance_or_far(seen, texelFetch(textures[args.depth], pixel, 0).r);
    }
    // The blur grows with the gap between the glass and what is behind it.
    float spread = sqrt(bent.spread_squared);
    float gap = min(distance, 1e6 * bent.distance) - bent.distance;
    vec4 opaque = sample_blurred(args.opaque, args.blurred, vec3(place / size, pixel.z), size,
                                 spread * gap / pixel_size_at(seen, bent.distance + gap));

    // Where even the background is clear, glass still has the environment to show.
    vec3 direction = normalize(ray_through(seen, vec2(pixel.xy) + 0.5).direction) + bend * bent.turn;
    vec3 beyond = frame.background.rgb + (1 - frame.background.a) * frame.exposure *
                                             ambient_radiance(direction, sqrt(min(spread * sqrt(3.0) / 2, 1)));
    return opaque.rgb + (1 - opaque.a) * beyond;
}

vec3 refracted_light(view seen, ivec3 pixel, bent_view bent)
{
    vec3 light = vec3(0);
    int side = bent.dispersion > 0 ? 1 : 0;
    for (int band = -side; band <= side; band++) {
        vec3 channels = side == 0 ? vec3(1) : vec3(equal(ivec3(band), ivec3(-1, 0, 1)));
        light += channels * light_behind(seen, pixel, bent, 1 + band * bent.dispersion);
    }
    return bent.weight * light;
}

#endif
