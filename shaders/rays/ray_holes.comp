#version 460
// Asks one custom shader whether the rays that are parked at its surfaces go on.
#include "lib/prelude.glsl"

#include "rays/passing.glsl"
#include "rays/queue.glsl"

layout(local_size_x = RAY_GROUP_SIZE) in;
ARGS(cast_args);

void judge_rays(uint group)
{
    uint job = group * RAY_GROUP_SIZE + gl_LocalInvocationIndex;
    if (job >= length_of(args.queue)) return;
    uint entry = entry_of(args.queue, job);
    ray_hit met = args.queue.hits.at[entry];
    if (!has_flag(met.place, HIT_PARKED)) return;
    if (frame.materials.at[draw_at(met.draw).material].shader_slot != args.shader_slot) return;
    vec4 through = unpack_halves(met.through);
    vec3 share = share_passing(args.queue.rays.at[entry], met, met.distance * (1 - through.a));
    met.place ^= HIT_PARKED | (largest(share) > 0 ? HIT_RESUMES : 0);
    if (largest(share) > 0) met.through = pack_halves(vec4(through.rgb * share, 0));
    args.queue.hits.at[entry] = met;
}

void main()
{
    RUN_JOBS((length_of(args.queue) + RAY_GROUP_SIZE - 1) / RAY_GROUP_SIZE, judge_rays);
}
