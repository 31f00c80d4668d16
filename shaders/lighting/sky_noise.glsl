// A cube of noise that tiles, from which the clouds and the moon's seas are made.
#ifndef SKY_NOISE_GLSL
#define SKY_NOISE_GLSL

// Billows and then blotches, each with a mean of 0 and a deviation of about 0.12. The cube is 1 across, and its largest
// features a quarter of that. A texel holds its own layer and the next, so that one tap serves for both.
vec2 sky_noise(vec3 place)
{
    float depth = fract(place.z) * SKY_NOISE_SIDE;
    vec4 texel = sample_level(frame.sky.noise, SAMPLER_ISOTROPIC, vec3(place.xy, floor(depth)), 0);
    return mix(texel.xy, texel.zw, fract(depth)) - 0.5;
}

#endif
