// The BRDF. Each lobe takes its share of the energy, and the one below gets the rest.
#ifndef BRDF_GLSL
#define BRDF_GLSL

#include "lighting/microfacet.glsl"
#include "lighting/thin_film.glsl"
#include "surface/surface.glsl"

// What depends on the surface and the eye but on no light.
struct bsdf_terms {
    vec3 to_eye;
    float n_dot_v;
    float alpha;
    vec3 diffuse;
    vec3 face_on; // specular reflectance, with multiple scattering
    vec3 grazing;
    vec3 specular; // the share of light from all round that the specular lobe returns

    vec3 back_diffuse;
    vec3 refracted;
    vec3 sheen;
    float sheen_albedo;
    float coat_n_dot_v;
    float coat_albedo;
    float under_coat; // the share that the clearcoat lets through
};

// X and Y: the specular lobe's albedo is face_on * x + grazing * y. Z: the sheen lobe's albedo.
vec3 look_up_reflectance(float n_dot_v, float roughness)
{
    const float side = REFLECTANCE_TABLE_SIDE;
    vec2 place = (vec2(sqrt(n_dot_v), roughness) * (side - 1) + 0.5) / side;
    return sample_level(frame.ambient.reflectance_table, SAMPLER_CLAMP, vec3(place, 0), 0).rgb;
}

// Restores the light that bounces among the facets more than once. Fdez-Aguera, "A Multiple-Scattering Microfacet
// Model for Real-Time Image-based Lighting", 2019.
void add_multiple_scattering(vec2 split, inout vec3 face_on, inout vec3 grazing)
{
    vec3 gain = 1 / (1 - mix(face_on, grazing, 1.0 / 21) * (1 - split.x - split.y));
    face_on *= gain;
    grazing *= gain;
}

float facing(vec3 normal, vec3 direction)
{
    return clamp(dot(normal, direction), 1e-4, 1.0);
}

// A mapped or smoothed normal may face away from the eye, and would then reflect nothing.
vec3 facing_eye(vec3 normal, vec3 to_eye)
{
    const float LEAST_COSINE = 0.01;
    float cosine = dot(normal, to_eye);
    return cosine < LEAST_COSINE ? normalize_or(normal + to_eye * (LEAST_COSINE - cosine), to_eye) : normal;
}

void weigh_lobes(ochre_surface surface, vec3 entering, inout bsdf_terms result)
{
    result.refracted = result.diffuse * surface.transmission;
    result.diffuse *= (1 - surface.transmission) * (1 - surface.diffuse_transmission);
    result.back_diffuse =
        entering * (1 - surface.transmission) * surface.diffuse_transmission * surface.diffuse_transmission_color;

    if (surface.clearcoat > 0) {
        result.coat_n_dot_v = facing(surface.clearcoat_normal, result.to_eye);
        vec2 split = look_up_reflectance(result.coat_n_dot_v, surface.clearcoat_roughness).xy;
        result.coat_albedo = surface.clearcoat * (0.04 * split.x + split.y);
        result.under_coat = 1 - result.coat_albedo;
    }
    float below = result.under_coat;
    if (largest(surface.sheen_color) > 0) {
        float albedo = look_up_reflectance(result.n_dot_v, surface.sheen_roughness).z;
        result.sheen = below * surface.sheen_color / max(albedo, 1);
        result.sheen_albedo = albedo;
        below *= 1 - largest(surface.sheen_color) * min(albedo, 1);
    }
    result.diffuse *= below;
    result.back_diffuse *= below;
    result.refracted *= below;
    result.face_on *= below;
    result.grazing *= below;
}

void cover_with_film(ochre_surface surface, float n_dot_v, inout vec3 face_on, inout vec3 grazing)
{
    vec3 film = thin_film_reflectance(n_dot_v, surface.iridescence_ior, surface.iridescence_thickness, face_on);
    face_on = mix(face_on, film, surface.iridescence);
    grazing = mix(grazing, film, surface.iridescence);
}

bsdf_terms prepare_bsdf(ochre_surface surface, vec3 to_eye)
{
    bsdf_terms result =
        bsdf_terms(to_eye, facing(surface.normal, to_eye), square(max(surface.roughness, MIN_ROUGHNESS)), vec3(0),
                   vec3(0), vec3(0), vec3(0), vec3(0), vec3(0), vec3(0), 0, 1, 0, 1);
    vec3 base_color = clamp(surface.base_color, 0.0, 1.0);
    vec3 dielectric_face_on = has_lobes(surface) ? surface.reflectance * surface.specular : vec3(0.04);
    vec3 dielectric_grazing = vec3(has_lobes(surface) ? surface.specular : 1);
    vec3 metal_face_on = base_color;
    vec3 metal_grazing = vec3(1);
    if (has_lobes(surface) && surface.iridescence > 0) {
        if (surface.metallic < 1) cover_with_film(surface, result.n_dot_v, dielectric_face_on, dielectric_grazing);
        if (surface.metallic > 0) cover_with_film(surface, result.n_dot_v, metal_face_on, metal_grazing);
    }
    vec2 split = look_up_reflectance(result.n_dot_v, surface.roughness).xy;
    add_multiple_scattering(split, dielectric_face_on, dielectric_grazing);
    add_multiple_scattering(split, metal_face_on, metal_grazing);
    result.face_on = mix(dielectric_face_on, metal_face_on, surface.metallic);
    result.grazing = mix(dielectric_grazing, metal_grazing, surface.metallic);

    vec3 entering = vec3((1 - surface.metallic) *
                         saturate(1 - largest(dielectric_face_on * split.x + dielectric_grazing * split.y)));
    result.diffuse = entering * base_color;
    if (has_lobes(surface)) weigh_lobes(surface, entering, result);
    result.specular = result.face_on * split.x + result.grazing * split.y;
    return result;
}

mat3 grain_frame(ochre_surface surface)
{
    vec3 across = normalize_or(cross(surface.normal, surface.anisotropy_direction), basis_around(surface.normal)[1]);
    return mat3(cross(across, surface.normal), across, surface.normal);
}

vec2 grain_alphas(ochre_surface surface, float alpha)
{
    return vec2(mix(alpha, 1, has_lobes(surface) ? square(surface.anisotropy) : 0), alpha);
}

float specular_lobe(ochre_surface surface, bsdf_terms bsdf, vec3 halfway, vec3 to_light, float n_dot_l)
{
    if (!has_lobes(surface) || surface.anisotropy == 0)
        return ggx_lobe(dot(surface.normal, halfway), bsdf.n_dot_v, n_dot_l, bsdf.alpha);
    mat3 grain = grain_frame(surface);
    return anisotropic_lobe(halfway * grain, vec3((bsdf.to_eye * grain).xy, bsdf.n_dot_v), to_light * grain,
                            grain_alphas(surface, bsdf.alpha));
}

// Whether a light in this direction can show on the surface at all.
bool catches_light(ochre_surface surface, vec3 to_light)
{
    return dot(surface.normal, to_light) > 0 ||
           (has_lobes(surface) && (surface.diffuse_transmission > 0 || surface.clearcoat > 0));
}

vec3 halfway_between(vec3 to_light, vec3 to_eye)
{
    vec3 sum = to_light + to_eye;
    return sum * inversesqrt(max(dot(sum, sum), 1e-12));
}

// The radiance towards the eye for each unit of illuminance from one direction.
vec3 reflect_light(ochre_surface surface, bsdf_terms bsdf, vec3 to_light)
{
    float n_dot_l = dot(surface.normal, to_light);
    vec3 halfway = halfway_between(to_light, bsdf.to_eye);
    float fresnel = fresnel_weight(dot(halfway, bsdf.to_eye));
    vec3 result = vec3(0);
    if (n_dot_l > 0) {
        float lobe = specular_lobe(surface, bsdf, halfway, to_light, n_dot_l);
        result = (bsdf.diffuse / PI + lobe * mix(bsdf.face_on, bsdf.grazing, fresnel)) * n_dot_l;
    }
    if (!has_lobes(surface)) return result;

    if (n_dot_l < 0) result = bsdf.back_diffuse / PI * -n_dot_l;
    if (n_dot_l > 0 && bsdf.sheen_albedo > 0)
        result += bsdf.sheen * n_dot_l *
                  sheen_lobe(dot(surface.normal, halfway), bsdf.n_dot_v, n_dot_l, surface.sheen_roughness);
    float coat_n_dot_l = dot(surface.clearcoat_normal, to_light);
    if (surface.clearcoat > 0 && coat_n_dot_l > 0)
        result += surface.clearcoat * mix(0.04, 1.0, fresnel) * coat_n_dot_l *
                  ggx_lobe(dot(surface.clearcoat_normal, halfway), bsdf.coat_n_dot_v, coat_n_dot_l,
                           square(max(surface.clearcoat_roughness, MIN_ROUGHNESS)));
    return result;
}

#endif
