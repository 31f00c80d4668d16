// Casts a queue of rays, or with RAYS_RESUME those of them that a custom shader has let through.
#include "rays/casting.glsl"
#include "rays/queue.glsl"

layout(local_size_x = RAY_GROUP_SIZE) in;
ARGS(cast_args);

uint entry;

bool start_job(uint job)
{
    entry = entry_of(args.queue, job);
    cast_ray(args.queue.rays.at[entry]);
    if (!HAS(RAYS_RESUME)) return true;
    passed = args.queue.hits.at[entry];
    takes_any = false;
    through = unpack_halves(passed.through).rgb;
    return has_flag(passed.place, HIT_RESUMES);
}

bool continue_job()
{
    // The last channel has the share of the way that the ray had come before this hit.
    found.through = pack_halves(vec4(through, passed.distance / max(found.distance, 1e-30)));
    args.queue.hits.at[entry] = found;
    return false;
}

void main()
{
    run_jobs(length_of(args.queue), args.cursor);
}
