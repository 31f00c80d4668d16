// Between the cameras' pixels and the jittered samples that were rendered, of which upscaling has fewer.
#ifndef TEMPORAL_GLSL
#define TEMPORAL_GLSL

#include "lib/screen.glsl"

// Exactly 1 without upscaling, whatever a division rounds to.
vec2 samples_a_pixel()
{
    return mix(vec2(frame.temporal.size) / vec2(frame_size()), vec2(1), equal(frame.temporal.size, frame.camera.size));
}

// Where a pixel's centre lies among the samples, whose own centres are at halves.
vec2 place_among_samples(ivec2 pixel)
{
    return (vec2(pixel) + 0.5) * samples_a_pixel() + frame.temporal.jitter;
}

ivec2 nearest_sample(ivec2 pixel)
{
    return ivec2(floor(place_among_samples(pixel)));
}

ivec3 clamp_sample(ivec3 texel)
{
    return clamp_pixel(texel, ivec2(frame.temporal.size));
}

// As the cameras in the constants see it, which are jittered only without upscaling.
vec2 place_of_sample(ivec2 texel)
{
    return (vec2(texel) + 0.5 - frame.temporal.jitter) / samples_a_pixel() + frame.jitter;
}

// In the visibility buffer.
uint sample_index(ivec3 texel)
{
    return (texel.z * frame.temporal.size.y + texel.y) * frame.temporal.size.x + texel.x;
}

#endif
