// Casts many rays, each as far as the first surface that stops it. Threads take new ones as theirs end, after Aila and
// Laine, "Understanding the Efficiency of Ray Traversal on GPUs", 2009. The kernel defines the two functions below.
#ifndef CASTING_GLSL
#define CASTING_GLSL

#extension GL_EXT_maximal_reconvergence : require
void main() [[maximally_reconverges]];

#include "rays/passing.glsl"
#include "rays/search.glsl"

// Each calls cast_ray if the job has a ray, or another, and returns whether it did. The second may read `found`.
bool start_job(uint job);
bool continue_job();

vec3 through; // of a ray that passes glass

void cast_ray(traced_ray along)
{
    sought = along;
    passed = NO_HIT;
    takes_any = has_flag(along.flags, RAY_SHADOW);
    through = vec3(1);
}

// Whether the search must go on, past what it has found.
bool goes_on()
{
    if (found.draw == NO_DRAW) return false;
    uint flags = draw_at(found.draw).flags;
    bool is_shadow = has_flag(sought.flags, RAY_SHADOW);
    bool is_light = is_shadow && !has_flag(sought.flags, RAY_FIRM);
    bool is_culled = has_flag(sought.flags, RAY_CULLS) && !has_flag(flags, DRAW_TWO_SIDED) && is_back(found, flags);
    bool is_absent = is_culled || has_flag(flags, RAY_DRAW_HIDDEN | (is_light ? RAY_DRAW_NO_SHADOW : 0));
    bool passes_glass = is_light || has_flag(sought.flags, RAY_PAST_GLASS);
    bool may_pass =
        !has_flag(sought.flags, RAY_OPAQUE) && has_flag(flags, RAY_DRAW_HOLED | (passes_glass ? RAY_DRAW_GLASS : 0));
    vec3 share = vec3(is_absent);
    if (HAS(FEATURE_CUSTOM) && !is_absent && may_pass && has_flag(flags, RAY_DRAW_CUSTOM)) {
        share = vec3(1);
        if (!takes_any) {
            found.place |= HIT_PARKED;
            return false;
        }
    } else if (HAS(RAYS_HOLED | FEATURE_TRANSMISSION) && !is_absent && may_pass) {
        share = share_passing(sought, found, found.distance - passed.distance);
    }
    if (largest(share) == 0) return false;
    // What lets some light through must count once, and so the ray starts again and takes its hits in order.
    if (!takes_any) {
        through *= share;
        // Hits in one plane come in any order of distance. Were it to step back with them, a ray could go round for
        // ever.
        found.distance = max(found.distance, passed.distance);
        passed = found;
    }
    takes_any = false;
    return true;
}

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

        if (has_job && !is_searching) {
            found = NO_HIT;
            found.distance = min(sought.reach, FARTHEST_RAY);
            is_searching = true;
            start_search();
        }
        uint enough = max(count_threads(is_searching), FEWEST_FINISHED) - FEWEST_FINISHED;
        while (count_threads(is_searching) > enough)
            advance_search();
    } while (subgroupAny(has_job) || turns_left != 0 || next < min(end, count));
}

#endif
