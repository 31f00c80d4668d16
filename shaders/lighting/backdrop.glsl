// What shows where there is no surface: the ambient light, a panorama, or the sky with its sun and stars.
#ifndef BACKDROP_GLSL
#define BACKDROP_GLSL

#include "lib/packing.glsl"
#include "lib/view.glsl"
#include "lighting/ambient.glsl"
#include "lighting/clouds.glsl"
#include "lighting/moon.glsl"

// A quadratic B-spline in four bilinear taps. One tap would show a bright texel as a cross, and a cubic would ring.
vec3 magnified_panorama(uint panorama, vec2 place, vec2 size, float smoothing)
{
    vec2 past = fract(place * size);
    vec2 spread = smoothing * (0.5 - past * (1 - past)) / size;
    vec3 sum = vec3(0);
    for (uint i = 0; i < 4; i++)
        sum += sample_level(panorama, SAMPLER_PANORAMA, vec3(place + (2 * vec2(i % 2, i / 2) - 1) * spread, 0), 0).rgb;
    return sum / 4;
}

// Sharp, from the panorama itself. `pixel_angle` is in radians.
vec3 panorama_towards(ambient_light source, vec3 direction, float pixel_angle)
{
    if (source.panorama == 0) return prefiltered_radiance(source, direction, 0);
    vec2 size = vec2(textureSize(textures[source.panorama], 0).xy);
    vec2 place = panorama_uv(to_panorama(source, direction));
    float texels = pixel_angle * size.y / PI;
    if (texels < 1)
        return source.intensity * magnified_panorama(source.panorama, place, size, saturate(2 - 2 * texels));
    return source.intensity * sample_level(source.panorama, SAMPLER_PANORAMA, vec3(place, 0), log2(texels)).rgb;
}

// At most one star in each cell of a grid on a cube, most too faint to see. A star is never much smaller than a pixel,
// and keeps its energy as it spreads, so that it does not twinkle as the camera turns.
vec3 stars_towards(vec3 direction, float pixel_angle)
{
    const float CELLS = 48; // from a face's middle to its edge
    const float FULLNESS = 0.6;
    const float MARGIN = 0.15;
    const float LEAST_RADIUS = 4e-4;
    const float BRIGHTEST = 6e-6; // radiance times radius squared
    vec3 size = abs(direction);
    uint axis = size.x == largest(size) ? 0 : size.y == largest(size) ? 1 : 2;
    vec3 turned = axis == 0 ? direction.yzx : axis == 1 ? direction.zxy : direction;
    vec2 cell = floor(turned.xy / abs(turned.z) * CELLS);
    uvec2 index = uvec2(cell + CELLS);
    uint seed = hash(index.x | index.y << 8 | axis << 16 | uint(turned.z > 0) << 18);
    vec4 random = unpackUnorm4x8(seed);
    vec3 star = normalize(vec3((cell + mix(vec2(MARGIN), vec2(1 - MARGIN), random.xy)) / CELLS, sign(turned.z)));

    // Cells near a corner are smaller, so fewer of them hold a star.
    if (random.z > FULLNESS * abs(star.z) * square(star.z)) return vec3(0);
    float radius = max(0.7 * pixel_angle, LEAST_RADIUS);
    float rank = float(hash(seed) >> 20);
    float brightness = BRIGHTEST / (1 + rank / 12) * (1 - rank / 4096) / square(radius);
    vec3 color = mix(vec3(1, 0.85, 0.7), vec3(0.6, 0.76, 1), random.w);
    return color * brightness * exp(-dot(turned - star, turned - star) / square(radius));
}

vec3 sun_disc(vec3 direction, float pixel_angle)
{
    float rim = 2 * sin(frame.sky.sun_size / 2);
    // A disc smaller than a pixel is spread over one.
    float shown = max(rim, pixel_angle);
    return frame.sky.disc * square(rim / shown) *
           saturate(0.5 + (shown - distance(direction, frame.sky.to_sun)) / pixel_angle);
}

// How much of what lies beyond the air is shown. Each has those before it too.
const uint SHOWS_SPACE = 0;
const uint SHOWS_STARS = 1;
const uint SHOWS_DISCS = 2;

// Space with its stars, the sun and the moon. `veil` is the light of the sky in front of them.
vec3 heavens_towards(vec3 direction, float pixel_angle, vec3 veil, uint shown)
{
    vec3 light = panorama_towards(frame.sky.space, direction, pixel_angle);
    // All of an orthographic view looks one way, and a star would fill it.
    if (pixel_angle == 0 || shown < SHOWS_STARS) return light;
    const float SKY_THAT_HIDES_STARS = 0.06;
    float stars = frame.sky.stars - largest(veil) / SKY_THAT_HIDES_STARS;
    if (stars > 0) light += stars * stars_towards(direction, pixel_angle);
    if (shown < SHOWS_DISCS) return light;
    light += sun_disc(direction, pixel_angle);
    bool has_moon = HAS(FEATURE_AIR) && frame.sky.night.moon_radius > 0;
    return has_moon ? seen_through(moon_towards(direction, pixel_angle), light) : light;
}

// `eye` is from the first camera's origin.
vec3 backdrop_towards(vec3 eye, vec3 direction, float pixel_angle, uint shown)
{
    if (frame.sky.is_set == 0) return panorama_towards(frame.ambient, direction, pixel_angle);

    scattering sky = sky_towards(eye, direction, pixel_angle);
    vec3 heavens = sky.through * heavens_towards(direction, pixel_angle, sky.light, shown);
    if (!HAS(FEATURE_AIR) || !has_clouds()) return sky.light + heavens;
    // An orthographic view takes their mean, or it would flicker as they pass.
    scattering clouds =
        pixel_angle == 0 ? look_up_clouds(direction, 1) : clouds_towards(eye, direction, pixel_angle, sky.light);
    // A wisp that dims the sky a little blurs a star or a disc away.
    return seen_through(clouds, sky.light + clouds.through * clouds.through * heavens);
}

vec3 backdrop(view seen, vec2 pixel, uint shown)
{
    vec3 sight = ray_through(seen, pixel).direction;
    float pixel_angle = has_flag(seen.flags, VIEW_ORTHOGRAPHIC) ? 0 : seen.pixel_size / length(sight);
    return backdrop_towards(seen.offset, normalize(sight), pixel_angle, shown);
}

// Fog takes the sky's colour from a cube, which is too coarse for clouds. So a surface that is nearly hidden gives way
// to the backdrop itself, by this share. `position` is from the first camera's origin.
float vanished_share(view seen, vec3 position, vec3 to_eye)
{
    const float NEARLY_HIDDEN = 0.85;
    if (!HAS(FEATURE_AIR) || !HAS(FEATURE_BACKDROP) || frame.fog.sky == 0 || frame.sky.is_set == 0) return 0;
    float sky_share = frame.fog.sky * fog_amount(distance_in_air(seen, position, to_eye), position.y);
    return dot(to_eye, frame.sky.up) < 0 ? smoothstep(NEARLY_HIDDEN, 1, sky_share) : 0;
}

#endif
