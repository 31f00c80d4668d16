#version 460
// Turns hits into what ochre_cast_rays gives.
#include "lib/prelude.glsl"

#include "rays/draws.glsl"

layout(local_size_x = RAY_GROUP_SIZE) in;
ARGS(ray_results_args);

void describe_hits(uint group)
{
    uint index = group * RAY_GROUP_SIZE + gl_LocalInvocationIndex;
    if (index >= args.count) return;
    ray_hit met = args.hits.at[index];
    ray_result result = ray_result(uintBitsToFloat(0x7f800000), vec3(0), 0, 0);
    if (met.draw != NO_DRAW)
        result = ray_result(met.distance, tree_normal(met), instance_reader(draw_at(met.draw).placement).at[0].id,
                            met.triangle);
    args.results.at[index] = result;
}

void main()
{
    RUN_JOBS((args.count + RAY_GROUP_SIZE - 1) / RAY_GROUP_SIZE, describe_hits);
}
