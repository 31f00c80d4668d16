// Casts many rays, each as far as the first surface that stops it. Threads take new ones as theirs end, after Aila and
// Laine, "Understanding the Efficiency of Ray Traversal on GPUs", 2009. The kernel defines the two functions below.
#ifndef CASTING_GLSL
#define CASTING_GLSL

#extension GL_EXT_maximal_reconvergence : require
void main() [[maximally_reconverges]];

#include "rays/stopping.glsl"

// Each calls cast_ray if the job has a ray, or another, and returns whether it did. The second may read `found`.
bool start_job(uint job);
bool continue_job();

uint count_threads(bool condition)
{
    return subgroupBallotBitCount(subgroupBallot(condition));
}

void run_jobs(uint count, uint_pointer cursor)
{
    // Taking new rays holds up the threads that need none, so they wait until this many have finished.
    const uint FEWEST_FINISHED = max(gl_SubgroupSize / 4, 1);
    uint next = 0;
    uint end = 0;
    uint turns_left = MOST_TURNS;
    bool has_job = false;
    do {
        if (has_job && !is_searching) has_job = goes_on() || continue_job();

        uvec4 idle = subgroupBallot(!has_job);
        uint job = next + subgroupBallotExclusiveBitCount(idle);
        next += subgroupBallotBitCount(idle);
        bool is_given = job < end;
        if (next > end && turns_left != 0) {
            uint first = 0;
            if (subgroupElect()) first = atomicAdd(cursor.at[0], RAYS_A_TURN * gl_SubgroupSize);
            first = subgroupBroadcastFirst(first);
            if (!is_given) job += first - end;
            next += first - end;
            end = first + RAYS_A_TURN * gl_SubgroupSize;
            turns_left = end < count ? turns_left - 1 : 0;
            is_given = true;
        }
        next = min(next, end);
        if (!has_job && is_given && job < count) has_job = start_job(job);

        if (has_job && !is_searching) begin_search();
        uint enough = max(count_threads(is_searching), FEWEST_FINISHED) - FEWEST_FINISHED;
        while (count_threads(is_searching) > enough)
            advance_search();
    } while (subgroupAny(has_job) || turns_left != 0 || next < min(end, count));
}

#endif
