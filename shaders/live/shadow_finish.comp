#version 460
// Notes what each shadow ray of a wave has found.
#include "lib/prelude.glsl"
#include "shared/live.h"

#include "live/movers.glsl"
#include "live/shadow_samples.glsl"
#include "rays/draws.glsl"

layout(local_size_x = RAY_GROUP_SIZE) in;
ARGS(shadow_rays_args);

void finish_rays(uint group)
{
    uint place = group * RAY_GROUP_SIZE + gl_LocalInvocationIndex;
    if (place >= args.counts.at[0]) return;
    uint job = args.queue.at[place];
    ray_hit met = args.hits.at[job];
    float penumbra = met.distance * uintBitsToFloat(args.samples.at[args.first_pixel + job].x);
    args.samples.at[args.first_pixel + job].x = pack_bytes(
        met.draw == NO_DRAW ? vec4(unpack_halves(met.through).rgb, 0) : vec4(0, 0, 0, penumbra / MOST_PENUMBRA_PIXELS));
    if (met.draw == NO_DRAW) return;
    ray_draw draw = draw_at(met.draw);
    if (has_moved(instance_reader(draw.placement), draw.mesh))
        args.samples.at[args.first_pixel + job].y |= SAMPLE_MET_MOVER;
}

void main()
{
    RUN_JOBS((args.counts.at[0] + RAY_GROUP_SIZE - 1) / RAY_GROUP_SIZE, finish_rays);
}
