// The light that a point in the air scatters towards the eye, for volumetric fog and particles. Positions are from the
// first camera's origin.
#ifndef AIR_LIGHTING_GLSL
#define AIR_LIGHTING_GLSL

// Threads lie all over the picture, as they do there.
#define SHADES_FRAGMENTS
#include "lighting/lighting.glsl"

// Henyey and Greenstein, 1941.
float phase(float forward, vec3 to_light, vec3 to_eye)
{
    float nearness = inversesqrt(1 + square(forward) + 2 * forward * dot(to_light, to_eye));
    return (1 - square(forward)) / (4 * PI) * nearness * square(nearness);
}

// Two cosine lobes stand for the phase function. The mean cosine of each is 2 / 3.
vec3 scatter_ambient(float forward, vec3 position, vec3 to_eye)
{
    vec3 total = vec3(0);
    for_rolled (float side = -1; side <= 1; side += 2)
        total += saturate(0.5 - 0.75 * forward * side) * irradiance_at(position, side * to_eye, OPEN_SKY);
    return total;
}

// With no shadow.
vec3 scatter_sun(uint index, float forward, shading_point at)
{
    incident_light sun = sun_incidence(index, at.pixel.z, at.position);
    return sun.color * sun.through_air * phase(forward, sun.to_light, at.to_eye);
}

// The finest cascade that holds the point counts alone. Air at the eye lies on the first one's border, where a
// surface's shadow would fade.
float sun_shadow_in_air(uint index, shading_point at)
{
    if (!HAS(FEATURE_SHADOWS)) return 1;
    directional_light sun = frame.suns[index];
    uint cascade = 0;
    while (cascade < sun.cascade_count && cascade_weight(frame.cascades[sun.first_cascade + cascade],
                                                         has_flag(sun.whole_cascades, 1u << cascade), at.position) == 0)
        cascade++;
    float strength = shadow_strength(sun, at.distance);
    if (cascade == sun.cascade_count || strength == 0) return 1;
    cascade += sun.first_cascade;
    float lit = filter_shadow(cascade, frame.cascades[cascade], true, at.position, vec3(0));
    return mix(1, lit, strength * (1 - sun.shadow_lightness));
}

// Times the square of the distance, which the caller divides by as suits the size of what it lights. A face counts as
// a point at its middle.
vec3 scatter_lamp(local_light light, float forward, vec3 position, vec3 to_eye, float footprint)
{
    vec3 offset = light.position - position;
    vec3 to_light = normalize_or(offset, to_eye);
    vec3 intensity;
    if (has_face(light)) {
        intensity = face_radiance(light, -offset) * face_area(light) * -dot(to_light, light.cone.xyz);
    } else {
        incident_light incident = local_incidence(light, plain_surface(to_light), position, footprint);
        intensity = incident.color * (incident.falloff * dot(offset, offset));
    }
    if (HAS(FEATURE_SHADOWS) && has_flag(light.shape, LIGHT_SHADOWED) && intensity != vec3(0))
        intensity *= local_shadow(light.shape, position, vec3(0), to_light);
    return intensity * phase(forward, to_light, to_eye);
}

// Runs a statement for the index of each light that is in all three masks. The bound is for lavapipe.
#define FOR_EACH_LAMP(index, masks)                                                                                    \
    for (uint word = 0; word < (HAS(FEATURE_LOCAL_LIGHTS) ? frame.light_words : 0); word++)                            \
        for (uint bits = lights_in(masks, word), index;                                                                \
             index = min(32 * word + findLSB(bits), frame.light_count - 1), bits != 0; bits &= bits - 1)

#endif
