// Belcour and Barla, "A Practical Extension to Microfacet Theory for the Modeling of Varying Iridescence", 2017, in
// the form that KHR_materials_iridescence gives it.
#ifndef THIN_FILM_GLSL
#define THIN_FILM_GLSL

#include "lighting/microfacet.glsl"

// The eye's bsdf_terms, in linear RGB, to interference over a path difference in nanometres.
vec3 interference_color(float path, vec3 shift)
{
    // Gaussian fits of the Fourier transforms of the XYZ curves, with frequencies for each nanometre.
    const vec4 strengths = vec4(5.4856e-13, 4.4201e-13, 5.2481e-13, 9.7470e-14);
    const vec4 centers = vec4(1.6810e-3, 1.7953e-3, 2.2084e-3, 2.2399e-3);
    const vec4 variances = vec4(4.3278e9, 9.3046e9, 6.6121e9, 4.5282e9);
    const mat3 rgb_from_xyz =
        mat3(3.2404542, -0.9692660, 0.0556434, -1.5371385, 1.8760108, -0.2040259, -0.4985314, 0.0415560, 1.0572252);
    float phase = 2 * PI * path;
    vec4 terms = strengths * sqrt(2 * PI * variances) / 1.0685e-7 * cos(centers * phase + shift.xyzx) *
                 exp(-square(phase * 1e-9) * variances);
    return rgb_from_xyz * vec3(terms.x + terms.w, terms.yz);
}

// Of a film in air, over a base that would reflect `base_reflectance` face on without it.
vec3 thin_film_reflectance(float cosine, float film_ior, float thickness, vec3 base_reflectance)
{
    float ior = mix(1.0, film_ior, smoothstep(0.0, 0.03, thickness));
    float inner_cosine = sqrt(saturate(1 - (1 - cosine * cosine) / square(ior)));
    float top = mix(square((ior - 1) / (ior + 1)), 1.0, fresnel_weight(cosine));

    vec3 root = sqrt(clamp(base_reflectance, 0.0, 0.9999));
    vec3 base_ior = (1 + root) / (1 - root);
    vec3 contrast = (base_ior - ior) / (base_ior + ior);
    vec3 bottom = mix(contrast * contrast, vec3(1), fresnel_weight(inner_cosine));

    vec3 shift = PI + mix(vec3(0), vec3(PI), lessThan(base_ior, vec3(ior)));
    vec3 round_trip = clamp(top * bottom, 1e-5, 0.9999);
    vec3 escaped = square(1 - top) * bottom / (1 - round_trip);
    vec3 total = top + escaped;
    vec3 amplitude = escaped - (1 - top);
    for (int order = 1; order <= 2; order++) {
        amplitude *= sqrt(round_trip);
        total += 2 * amplitude * interference_color(order * 2 * ior * thickness * inner_cosine, order * shift);
    }
    return clamp(total, 0.0, 1.0);
}

#endif
