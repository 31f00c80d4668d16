#version 460
// Moves each pixel away from the mean of its four neighbours, less where the contrast is high already, after the idea
// of AMD's contrast-adaptive sharpening (Lottes, 2019).
#include "lib/prelude.glsl"

#define STAGE_ARGS sharpen_args
#include "post/chain.glsl"

// Of the darkest of the five, so that a lamp gets no black ring.
const float LARGEST_CHANGE = 0.5;

void main()
{
    ivec3 pixel = THREAD_PIXEL;
    if (!is_in_chain(pixel)) return;
    vec4 color = storable_color(source_at(pixel));
    vec3 sum = vec3(0);
    vec3 lowest = color.rgb;
    float alpha_step = 0;
    for_unrolled (int i = 0; i < 4; i++) {
        ivec3 step = ivec3(i < 2 ? ivec2(2 * i - 1, 0) : ivec2(0, 2 * i - 5), 0);
        vec4 other = storable_color(source_at(clamp_pixel(pixel + step, chain_size())));
        sum += other.rgb;
        lowest = min(lowest, other.rgb);
        alpha_step = max(alpha_step, abs(other.a - color.a));
    }
    // The background is not in the light yet, so an edge against it is no contrast to go by.
    vec3 change = args.strength * (1 - alpha_step) * (color.rgb - sum / 4);
    color.rgb += clamp(change, -LARGEST_CHANGE * lowest, LARGEST_CHANGE * lowest);
    finish_chain(color, pixel);
}
