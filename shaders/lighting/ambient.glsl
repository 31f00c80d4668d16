// Light from all round: a constant, or a prefiltered panorama.
#ifndef AMBIENT_GLSL
#define AMBIENT_GLSL

#include "lighting/brdf.glsl"
#include "lighting/probes.glsl"

// A kernel may have an ambient light of its own for each workgroup, whose top need not be +Y.
#ifndef AMBIENT
#define AMBIENT frame.ambient
#define UPRIGHT(direction) direction
#endif

vec2 panorama_uv(vec3 direction)
{
    float longitude = direction.x == 0 && direction.z == 0 ? 0 : atan(direction.z, direction.x);
    return vec2(0.5 + longitude / (2 * PI), atan(length(direction.xz), direction.y) / PI);
}

vec3 to_panorama(ambient_light source, vec3 direction)
{
    vec2 turn = source.rotation;
    direction = UPRIGHT(direction);
    return vec3(turn.x * direction.x - turn.y * direction.z, direction.y, turn.y * direction.x + turn.x * direction.z);
}

vec3 prefiltered_radiance(ambient_light source, vec3 direction, float roughness)
{
    if (source.reflections == 0) return source.intensity;
    float level = pow(max(roughness, 1e-6), 1 / 1.5) * source.last_level;
    return source.intensity * sample_cube(source.reflections, to_panorama(source, direction), level);
}

vec3 ambient_radiance(vec3 direction, float roughness)
{
    return prefiltered_radiance(AMBIENT, direction, roughness);
}

// Over pi: what a white surface with this normal would show.
vec3 ambient_irradiance(vec3 normal)
{
    if (AMBIENT.irradiance == 0) return AMBIENT.intensity;
    return AMBIENT.intensity * sample_cube(AMBIENT.irradiance, to_panorama(AMBIENT, normal), 0);
}

// What stands between a lobe and the environment: the light that it sends, and in alpha the share of the environment
// that it leaves. Only live light knows of any.
const vec4 OPEN_SKY = vec4(0, 0, 0, 1);

vec3 enclosed(vec4 enclosure, vec3 environment)
{
    return HAS(FEATURE_LIVE) ? max(enclosure.rgb + enclosure.a * environment, 0.0) : environment;
}

vec3 irradiance_at(vec3 position, vec3 normal, vec4 enclosure)
{
    if (!HAS(FEATURE_PROBES)) return enclosed(enclosure, ambient_irradiance(normal));
    vec4 local = grid_irradiance(position, normalize(normal));
    return local.a > 0 ? local.rgb + local.a * enclosed(enclosure, ambient_irradiance(normal)) : local.rgb;
}

// How much of the environment's reflection gets to a surface that has this irradiance: no more than of its diffuse
// light.
vec3 openness_of(vec3 irradiance, vec3 normal)
{
    if (!HAS(FEATURE_PROBES) || frame.local.grid_count == 0) return vec3(1);
    return min(irradiance / max(ambient_irradiance(normal), 1e-20), 1.0);
}

// A rough lobe leans from the mirror direction towards the normal. Lagarde and de Rousiers, "Moving Frostbite to
// Physically Based Rendering", 2014.
vec3 lobe_direction(vec3 normal, vec3 to_eye, float roughness)
{
    float smoothness = 1 - square(roughness);
    return mix(normal, reflect(-to_eye, normal), smoothness * (sqrt(smoothness) + square(roughness)));
}

vec3 reflection_of(vec3 position, vec3 face_normal, vec3 normal, vec3 to_eye, float roughness, vec3 openness,
                   vec4 enclosure)
{
    vec3 direction = lobe_direction(normal, to_eye, roughness);
    if (!HAS(FEATURE_PROBES)) return enclosed(enclosure, ambient_radiance(direction, roughness));
    vec4 local = probe_radiance(position, face_normal, direction, roughness);
    return local.a > 0 ? local.rgb + local.a * openness * enclosed(enclosure, ambient_radiance(direction, roughness))
                       : local.rgb;
}

// Stretches reflections across the grain, as KHR_materials_anisotropy suggests.
vec3 reflecting_normal(ochre_surface surface, vec3 to_eye)
{
    if (!has_lobes(surface) || surface.anisotropy == 0) return surface.normal;
    vec3 across = grain_frame(surface)[1];
    vec3 bent = cross(cross(across, to_eye), across);
    float kept = square(square(1 - surface.anisotropy * (1 - surface.roughness)));
    return normalize_or(mix(bent, surface.normal, kept), surface.normal);
}

// `matte` and `gloss` are the enclosures of the wide lobes and of the specular ones.
vec3 reflect_ambient(ochre_surface surface, bsdf_terms bsdf, vec3 position, vec4 matte, vec4 gloss)
{
    vec3 irradiance = irradiance_at(position, surface.normal, matte);
    vec3 openness = openness_of(irradiance, surface.normal);
    vec3 result = bsdf.diffuse * irradiance +
                  bsdf.specular * reflection_of(position, surface.face_normal, reflecting_normal(surface, bsdf.to_eye),
                                                bsdf.to_eye, surface.roughness, openness, gloss);
    // Rays find for themselves what an occlusion map stands for.
    float open = HAS(FEATURE_LIVE) ? 1 : surface.occlusion;
    if (!has_lobes(surface)) return result * open;

    if (surface.diffuse_transmission > 0) result += bsdf.back_diffuse * irradiance_at(position, -surface.normal, matte);
    // Sheen gathers light from a wide band near the horizon, mostly on the eye's side.
    if (bsdf.sheen_albedo > 0)
        result += bsdf.sheen * bsdf.sheen_albedo * irradiance_at(position, surface.normal + 0.5 * bsdf.to_eye, matte);
    if (surface.clearcoat > 0)
        result += bsdf.coat_albedo * reflection_of(position, surface.face_normal, surface.clearcoat_normal, bsdf.to_eye,
                                                   surface.clearcoat_roughness, openness, gloss);
    return result * open;
}

#endif
