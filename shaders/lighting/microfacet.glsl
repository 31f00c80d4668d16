// Distributions of microfacets. `alpha` is the square of roughness.
#ifndef MICROFACET_GLSL
#define MICROFACET_GLSL

// Smoother than this, a point light's highlight would fall between pixels.
const float MIN_ROUGHNESS = 0.045;
const float MIN_SHEEN_ROUGHNESS = 0.07;

// Walter et al., "Microfacet Models for Refraction through Rough Surfaces", 2007.
float ggx_distribution(float n_dot_h, float alpha)
{
    float spread = n_dot_h * n_dot_h * (alpha * alpha - 1) + 1;
    return square(alpha / max(spread, alpha * alpha)) / PI;
}

// Height-correlated, over 4 (n.v) (n.l). Heitz, "Understanding the Masking-Shadowing Function", 2014.
float ggx_visibility(float n_dot_v, float n_dot_l, float alpha)
{
    float squared = alpha * alpha;
    return 0.5 / (n_dot_l * sqrt(n_dot_v * n_dot_v * (1 - squared) + squared) +
                  n_dot_v * sqrt(n_dot_l * n_dot_l * (1 - squared) + squared));
}

float ggx_lobe(float n_dot_h, float n_dot_v, float n_dot_l, float alpha)
{
    return ggx_distribution(n_dot_h, alpha) * ggx_visibility(n_dot_v, n_dot_l, alpha);
}

// The directions are in the frame of the grain, with Z the normal.
float anisotropic_distribution(vec3 halfway, vec2 alpha)
{
    vec3 stretched = vec3(halfway.xy / alpha, halfway.z);
    return 1 / (PI * alpha.x * alpha.y * square(dot(stretched, stretched)));
}

float anisotropic_lobe(vec3 halfway, vec3 to_eye, vec3 to_light, vec2 alpha)
{
    vec3 scale = vec3(alpha, 1);
    return anisotropic_distribution(halfway, alpha) * 0.5 /
           (to_light.z * length(to_eye * scale) + to_eye.z * length(to_light * scale));
}

// How far Fresnel reflectance has gone from its value face on to its value at the horizon (Schlick, 1994).
float fresnel_weight(float cosine)
{
    float rest = saturate(1 - cosine);
    return square(square(rest)) * rest;
}

// Estevez and Kulla, "Production Friendly Microfacet Sheen BRDF", 2017, with their fit for shadowing.
float sheen_fit(float cosine, float alpha)
{
    float smoothness = square(1 - alpha);
    vec4 terms = mix(vec4(21.5473, 3.82987, 0.19823, -1.97760), vec4(25.3245, 3.32435, 0.16801, -1.27393), smoothness);
    return terms.x / (1 + terms.y * pow(max(cosine, 1e-6), terms.z)) + terms.w * cosine +
           mix(-4.32054, -4.85967, smoothness);
}

float sheen_lambda(float cosine, float alpha)
{
    return exp(cosine < 0.5 ? sheen_fit(cosine, alpha) : 2 * sheen_fit(0.5, alpha) - sheen_fit(1 - cosine, alpha));
}

float sheen_lobe(float n_dot_h, float n_dot_v, float n_dot_l, float roughness)
{
    float alpha = square(max(roughness, MIN_SHEEN_ROUGHNESS));
    float distribution = (2 + 1 / alpha) * pow(max(1 - n_dot_h * n_dot_h, 1e-7), 0.5 / alpha) / (2 * PI);
    float shadowing = 1 + sheen_lambda(n_dot_v, alpha) + sheen_lambda(n_dot_l, alpha);
    return distribution * saturate(1 / (shadowing * 4 * n_dot_v * n_dot_l));
}

// Point `index` of `count`, spread evenly over the unit square.
vec2 hammersley(uint index, uint count)
{
    return vec2((float(index) + 0.5) / float(count), float(bitfieldReverse(index)) * exp2(-32.0));
}

vec3 direction_from(float cosine, float turn)
{
    float sine = sqrt(saturate(1 - cosine * cosine));
    return vec3(sine * cos(2 * PI * turn), sine * sin(2 * PI * turn), cosine);
}

// A facet's normal round +Z, as likely as the distribution times its cosine.
vec3 ggx_sample(vec2 random, float alpha)
{
    return direction_from(sqrt((1 - random.x) / (1 + (alpha * alpha - 1) * random.x)), random.y);
}

// Among the facets that the eye sees. Dupuy and Benyoub, "Sampling Visible GGX Normals with Spherical Caps", 2023.
vec3 visible_facet(vec2 random, vec3 to_eye, vec2 alpha)
{
    vec3 stretch = vec3(alpha, 1);
    vec3 stretched = normalize(to_eye * stretch);
    return normalize((direction_from(mix(1, -stretched.z, random.x), random.y) + stretched) * stretch);
}

#endif
