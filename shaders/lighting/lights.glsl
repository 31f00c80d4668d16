// What each light sends to a point, and what a surface makes of it. Nothing here knows of pixels, of lists of lights
// or of shadow maps: the caller chooses the lights, and says how much of each is visible.
#ifndef LIGHTS_GLSL
#define LIGHTS_GLSL

#include "lighting/air.glsl"
#include "lighting/area_lights.glsl"
#include "lighting/light_patterns.glsl"

struct incident_light {
    vec3 to_light;
    vec3 color;
    float falloff; // zero: it does not reach the point
    vec3 through_air;
};

// Positions are from the first camera's origin.
incident_light sun_incidence(uint index, uint camera, vec3 position)
{
    return incident_light(frame.suns[index].to_light, frame.suns[index].color, 1,
                          sun_through_air(index, camera, position));
}

// Falloff and cone as KHR_lights_punctual recommends. A cookie is averaged over a width of `footprint` round the point.
incident_light local_incidence(local_light light, ochre_surface surface, vec3 position, float footprint)
{
    vec3 to_light = light.position - position;
    float distance_squared = max(dot(to_light, to_light), 1e-20);
    float falloff = 1 - square(distance_squared * light.inverse_range_squared);
    if (falloff <= 0 || !catches_light(surface, to_light)) return incident_light(to_light, light.color, 0, vec3(1));

    float inverse_distance = inversesqrt(distance_squared);
    to_light *= inverse_distance;
    falloff *= square(inverse_distance);
    if (has_flag(light.shape, LIGHT_SPOT)) falloff *= square(saturate(light.cone.w - dot(light.cone.xyz, to_light)));
    if (falloff > 0) light.color = patterned_color(light, position - light.position, footprint);
    return incident_light(to_light, light.color, falloff, vec3(1));
}

incident_light local_incidence(local_light light, ochre_surface surface, vec3 position)
{
    return local_incidence(light, surface, position, 0);
}

// How much of its bulge a point rises by, towards a light at this cosine: all where it grazes, and none at twice that.
float terminator_share(float cosine)
{
    const float GRAZING_COSINE = 0.3;
    return smoothstep(0.0, 1.0, 2 - cosine / GRAZING_COSINE);
}

vec3 reflect_incident(ochre_surface surface, bsdf_terms bsdf, incident_light light, float visibility)
{
    return light.falloff * visibility * light.color * light.through_air * reflect_light(surface, bsdf, light.to_light);
}

#endif
