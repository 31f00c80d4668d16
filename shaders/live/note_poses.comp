#version 460
// Notes how each instance stands, for the next frame.
#include "lib/prelude.glsl"

#include "live/movers.glsl"
#include "rays/draws.glsl"

layout(local_size_x = RAY_GROUP_SIZE) in;

void note_draws(uint group)
{
    ray_draw draw = draw_at(group * RAY_GROUP_SIZE + gl_LocalInvocationIndex);
    if (has_flag(draw.flags, RAY_DRAW_HIDDEN)) return;
    uint bit = pose_bit(instance_reader(draw.placement), draw.mesh);
    atomicOr(frame.cache.poses.at[bit / 32], 1u << bit % 32);
}

void main()
{
    RUN_JOBS(frame.chunk_count * (CHUNK_SIZE / RAY_GROUP_SIZE), note_draws);
}
