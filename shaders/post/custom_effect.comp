#version 460
// Runs the user's ochre_effect. docs/post.md describes the names that it may use.
#include "lib/prelude.glsl"

#define STAGE_ARGS custom_effect_args
#include "post/chain.glsl"

vec2 ochre_size()
{
    return vec2(chain_size());
}

float ochre_time()
{
    return frame.time;
}

vec4 ochre_source(vec2 pixel)
{
    return sample_between(chain.source, pixel, int(gl_WorkGroupID.z));
}

float ochre_distance(vec2 pixel)
{
    ivec3 texel = clamp_pixel(ivec3(floor(pixel), gl_WorkGroupID.z), chain_size());
    return distance_or_far(camera_of(texel.z), texelFetch(textures[args.images & 0xffff], texel, 0).r);
}

float ochre_parameter(int index)
{
    return args.parameters[clamp(index, 0, args.parameters.length() - 1)];
}

// The mode is what an attachment adds to the sampler.
vec4 ochre_texture(vec2 uv)
{
    uint image = args.images >> 16;
    return image == 0 ? vec4(1) : sample_level(image, SAMPLER_ISOTROPIC | MODE, vec3(uv, 0), 0);
}

#ifdef OCHRE_CUSTOM_EFFECT
#include "user.glsl"
#else
#define ochre_effect ochre_source
#endif

void main()
{
    ivec3 pixel = THREAD_PIXEL;
    if (is_in_chain(pixel)) finish_chain(ochre_effect(vec2(pixel.xy) + 0.5), pixel);
}
