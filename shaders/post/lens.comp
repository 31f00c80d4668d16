#version 460
// Bends the picture about its centre, and each colour by a little more or less.
#include "lib/prelude.glsl"

#define STAGE_ARGS lens_args
#include "post/chain.glsl"
#include "post/lens.glsl"

void main()
{
    ivec3 pixel = THREAD_PIXEL;
    if (!is_in_chain(pixel)) return;
    vec2 center = vec2(chain_size()) / 2;
    vec2 offset = unbend(vec2(pixel.xy) + 0.5 - center, center, args.bend);
    vec4 color = sample_frame(chain.source, center + offset, pixel.z);
    if (args.split > 0) {
        vec4 red = sample_frame(chain.source, center + offset * (1 - args.split), pixel.z);
        vec4 blue = sample_frame(chain.source, center + offset * (1 + args.split), pixel.z);
        // There is only one alpha, so a channel that covers less takes its share of the background now.
        vec3 alphas = vec3(red.a, color.a, blue.a);
        float alpha = largest(alphas);
        color = vec4(vec3(red.r, color.g, blue.b) + (alpha - alphas) * frame.background.rgb, alpha);
    }
    finish_chain(color, pixel);
}
