#version 460
// A Gaussian along one axis. Each filtered sample brings two pixels.
#include "lib/prelude.glsl"

#define STAGE_ARGS blur_args
#include "post/chain.glsl"

void main()
{
    ivec3 pixel = THREAD_PIXEL;
    if (!is_in_chain(pixel)) return;
    vec2 place = vec2(pixel.xy) + 0.5;
    float exponent = -0.5 / square(args.radius / 3);
    vec4 sum = source_at(pixel);
    float total = 1;
    for (float nearer = 1; nearer <= args.radius + 1; nearer += 2) {
        vec2 weights = exp(exponent * vec2(square(nearer), square(nearer + 1)));
        float weight = weights.x + weights.y;
        vec2 offset = args.axis * (nearer + weights.y / max(weight, 1e-30));
        sum += weight * (sample_between(chain.source, place - offset, pixel.z) +
                         sample_between(chain.source, place + offset, pixel.z));
        total += 2 * weight;
    }
    finish_chain(sum / total, pixel);
}
