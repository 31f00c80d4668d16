// The light that a particle scatters towards the eye: the mean over a ball of its size, so that a large one passes
// into a shadow or a cone of light by degrees.
#ifndef PARTICLE_LIGHT_GLSL
#define PARTICLE_LIGHT_GLSL

#include "fog/air_lighting.glsl"

const uint BALL_POINTS = 12;
const float SMALL_RADIUS_PIXELS = 4; // a smaller ball takes its centre alone

// Of its radius: about where a soft dot has half of its light.
const float SHELL_RADIUS = 0.6;

// Half of a Fibonacci lattice and its opposites, so that any edge through the centre leaves half on each side.
vec3 point_on_ball(uint number)
{
    const float GOLDEN_ANGLE = 2.39996323;
    float height = 1 - (2 * float(number / 2) + 1) / BALL_POINTS;
    float bearing = GOLDEN_ANGLE * float(number / 2 + 1);
    return (number % 2 == 0 ? 1 : -1) * vec3(sqrt(1 - square(height)) * vec2(cos(bearing), sin(bearing)), height).xzy;
}

// A point that is off the screen is in no tile, and tries all the lights of its slice.
uvec3 masks_in_air(view seen, shading_point at)
{
    uvec3 masks = masks_at(at, light_slice(at.distance), light_slice(at.distance));
    return at.distance > 0 && is_inside(seen, at.pixel.xy) ? masks : masks.yyz;
}

vec3 direct_light_at(view seen, uint camera, uint layer, vec3 position, vec3 to_eye, float radius, float forward)
{
    vec4 clip = clip_position(seen, position);
    vec2 place = clamp(clip.xy / max(clip.w, 1e-20) + 0.5 * vec2(seen.size), vec2(-1), vec2(seen.size));
    shading_point at =
        shading_point(ivec3(floor(place), camera), position + seen.offset, dot(position, seen.forward), to_eye);
    vec3 total = vec3(0);
    for (uint i = 0; i < frame.sun_count; i++)
        if (!is_ignored(layer, frame.suns[i].ignored_layers))
            total += scatter_sun(i, forward, at) * sun_shadow_in_air(i, at);
    uvec3 masks = masks_in_air(seen, at);
    FOR_EACH_LAMP(index, masks)
    {
        local_light light = frame.lights.at[index];
        vec3 offset = light.position - at.position;
        // A lamp that passes through it makes no flash.
        if (!is_ignored(layer, light.ignored_layers))
            total += scatter_lamp(light, forward, at.position, to_eye, radius) /
                     max(dot(offset, offset), square(max(radius, light.radius)));
    }
    return total;
}

// `center` is from the view's origin.
vec3 particle_light(view seen, uint camera, uint layer, vec3 center, float radius, float forward)
{
    vec3 to_eye = has_flag(seen.flags, VIEW_ORTHOGRAPHIC) ? -seen.forward : -normalize(center);
    // The points draw together before one stands for them all, so nothing changes at that distance.
    float pixels = radius / pixel_size_at(seen, dot(center, seen.forward));
    float spread = SHELL_RADIUS * radius * saturate(pixels / SMALL_RADIUS_PIXELS - 1);
    uint count = spread > 0 ? BALL_POINTS : 1;
    vec3 direct = vec3(0);
    for_rolled (uint i = 0; i < count; i++)
        direct += direct_light_at(seen, camera, layer, center + spread * point_on_ball(i), to_eye,
                                  SHELL_RADIUS * radius, forward);
    return direct / float(count) + scatter_ambient(forward, center + seen.offset, to_eye);
}

#endif
