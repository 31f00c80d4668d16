// Reads ambient occlusion, which is worked out for every other pixel of every other row.
#ifndef OCCLUSION_GLSL
#define OCCLUSION_GLSL

#include "lib/screen.glsl"
#include "lighting/brdf.glsl"

// The share of ambient light that arrives. Neighbours count as far as they lie at the pixel's own distance.
float occlusion_at(uint image, view seen, ivec3 pixel, float distance)
{
    vec4 texels = gather_texels(image, (frame_size() + 1) / 2, vec2(pixel.xy / 2 + 1), int(camera_in(pixel.z)));
    vec2 odd = vec2(pixel.xy & 1);
    vec4 gaps = abs(texels - distance) / pixel_size_at(seen, distance);
    vec4 weights = max(vec4(odd.y, odd.x * odd.y, odd.x, 1), 0.05) / (4 + min(gaps, 1e6));
    return dot(weights, vec4(floatBitsToUint(texels) & 255u)) / dot(weights, vec4(255));
}

// Only ambient light reads the two that this changes. Reflections follow Lagarde and de Rousiers, "Moving Frostbite to
// Physically Based Rendering", 2014.
void occlude(float open, inout ochre_surface surface, inout bsdf_terms bsdf)
{
    if (open > 0.999) return;
    float reflected = saturate(pow(bsdf.n_dot_v + open, exp2(-16 * bsdf.alpha - 1)) - 1 + open);
    surface.occlusion *= open;
    bsdf.specular *= reflected / max(open, 1e-3);
}

#endif
