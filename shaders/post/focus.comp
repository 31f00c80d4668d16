#version 460
// Takes each pixel from the sharp picture or the blurred one.
#include "lib/prelude.glsl"

#define STAGE_ARGS focus_args
#include "post/chain.glsl"
#include "post/focus.glsl"

void main()
{
    ivec3 pixel = THREAD_PIXEL;
    if (!is_in_chain(pixel)) return;
    vec3 place = vec3((vec2(pixel.xy) + 0.5) * args.grid_scale, pixel.z);
    float confusion = confusion_at(args, camera_of(pixel.z), texelFetch(textures[args.depth], pixel, 0).r);
    // The grid alone blurs as a disc of one cell does.
    float blend = saturate(max(abs(confusion), 3 * sample_level(args.spill, SAMPLER_CLAMP, place, 0).r));
    finish_chain(mix(source_at(pixel), sample_level(args.blurred, SAMPLER_CLAMP, place, 0), blend), pixel);
}
