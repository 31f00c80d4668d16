// Reads an image through the smaller copies that frame_blur makes of it.
#ifndef BLURRED_GLSL
#define BLURRED_GLSL

// Half of the blur lies within `spread` pixels along an axis. Four bilinear taps hide the texels of a small level.
vec4 sample_blurred(uint image, uint copies, vec3 place, vec2 size, float spread)
{
    const float radius_for_spread = 1.45;
    float radius = radius_for_spread * spread;
    float level = log2(max(radius, 1));
    vec4 sharp = sample_level(image, SAMPLER_CLAMP, place, 0);
    if (level == 0) return sharp;
    vec4 sum = vec4(0);
    for (uint i = 0; i < 4; i++) {
        vec2 offset = (vec2(i % 2, i / 2) - 0.5) * radius / size;
        sum += sample_level(copies, SAMPLER_CLAMP, place + vec3(offset, 0), max(level - 1, 0));
    }
    return mix(sharp, sum / 4, saturate(level));
}

#endif
