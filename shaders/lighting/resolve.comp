#version 460
// Averages each pixel's samples, each of which shows what its leader was shaded as.
#include "lib/prelude.glsl"
#include "shared/shading.h"

#include "lib/samples.glsl"

layout(local_size_x = TILE_SIDE, local_size_y = TILE_SIDE) in;
ARGS(resolve_args);

vec4 light_of(ivec2 pixel, uint number)
{
    uint leader = leader_of(args.visibility, texel_index(camera_of(gl_WorkGroupID.z), pixel), number);
    return texelFetch(textures[args.samples], ivec3(pixel, leader * frame.camera_count + gl_WorkGroupID.z), 0);
}

void main()
{
    ivec2 pixel = THREAD_PIXEL.xy;
    if (!is_inside(camera_of(gl_WorkGroupID.z), pixel)) return;

    if (has_one_leader(args.visibility, texel_index(camera_of(gl_WorkGroupID.z), pixel))) {
        imageStore(images[args.result], THREAD_PIXEL, texelFetch(textures[args.samples], THREAD_PIXEL, 0));
        return;
    }
    // One sample far past white would make the whole pixel white, and its edge as hard as with no samples. So none
    // counts as brighter than white, unless all of them are.
    float dimmest = HALF_MAX;
    for (uint number = 0; number < frame.sample_count; number++)
        dimmest = min(dimmest, largest(light_of(pixel, number).rgb));
    float limit = max(args.white, 2 * dimmest);
    vec4 sum = vec4(0);
    for (uint number = 0; number < frame.sample_count; number++) {
        vec4 light = light_of(pixel, number);
        sum += vec4(light.rgb * (limit / max(largest(light.rgb), limit)), light.a);
    }
    imageStore(images[args.result], THREAD_PIXEL, sum / float(frame.sample_count));
}
