// How light gets through glass. Directions are in a frame whose Z is the normal, on the eye's side. Each facet that the
// eye sees reflects or refracts (Walter et al., "Microfacet Models for Refraction through Rough Surfaces", 2007). What
// one sends to the wrong side is folded back, so that no energy is lost, and the lobe is then its own density.
#ifndef TRANSMISSION_GLSL
#define TRANSMISSION_GLSL

#include "lighting/microfacet.glsl"

const uint GLASS_THIN = 0;
const uint GLASS_ENTERED = 1;
const uint GLASS_LEFT = 2; // its reflection is part of the lobe too

struct glass {
    uint kind;
    float ratio; // the index of refraction beyond it, over that before it
    float alpha;
    float face_on; // reflectances, for one that is left
    float grazing;
};

// Of a volume that is being left: Schlick's, by the angle outside.
float inner_reflectance(glass pane, float cosine)
{
    float outer_squared = 1 - (1 - cosine * cosine) / square(pane.ratio);
    return outer_squared > 0 ? mix(pane.face_on, pane.grazing, fresnel_weight(sqrt(outer_squared))) : 1;
}

// Of the facets that the eye sees, over their cosine with it.
float facet_density(vec3 facet, vec3 to_eye, float alpha)
{
    return anisotropic_distribution(facet, vec2(alpha)) * 2 / (to_eye.z + length(to_eye * vec3(alpha, alpha, 1)));
}

float reflection_density(glass pane, vec3 to_eye, vec3 to_light)
{
    vec3 facet = normalize_or(to_eye + to_light, vec3(0));
    if (facet.z <= 0) return 0;
    float share = pane.kind == GLASS_LEFT ? inner_reflectance(pane, dot(facet, to_eye)) : 1;
    return share * facet_density(facet, to_eye, pane.alpha) / 4;
}

float refraction_density(glass pane, vec3 to_eye, vec3 to_light)
{
    vec3 facet = normalize_or(to_eye + pane.ratio * to_light, vec3(0)) * (pane.ratio > 1 ? -1 : 1);
    float near = dot(facet, to_eye);
    float far = pane.ratio * dot(facet, to_light);
    if (facet.z <= 0 || near <= 0 || far >= 0) return 0;
    float share = pane.kind == GLASS_LEFT ? 1 - inner_reflectance(pane, near) : 1;
    return share * facet_density(facet, to_eye, pane.alpha) * near * pane.ratio * -far / square(near + far);
}

float glass_density(glass pane, vec3 to_eye, vec3 to_light)
{
    if (to_light.z > 0 && pane.kind != GLASS_LEFT) return 0;
    bool is_mirrored = pane.kind == GLASS_THIN || to_light.z > 0;
    float density = 0;
    for_rolled (uint fold = 0; fold < 2; fold++, to_light.z = -to_light.z)
        density +=
            is_mirrored ? reflection_density(pane, to_eye, to_light) : refraction_density(pane, to_eye, to_light);
    return density;
}

vec3 sample_glass(glass pane, vec3 to_eye, vec2 random, float choice)
{
    vec3 facet = visible_facet(random, to_eye, vec2(pane.alpha));
    bool reflects = pane.kind == GLASS_LEFT && choice < inner_reflectance(pane, dot(facet, to_eye));
    vec3 to_light =
        reflects || pane.kind == GLASS_THIN ? reflect(-to_eye, facet) : refract(-to_eye, facet, 1 / pane.ratio);
    return normalize_or(vec3(to_light.xy, reflects ? abs(to_light.z) : -abs(to_light.z)), -to_eye);
}

#endif
