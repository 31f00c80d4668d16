// Fills and reads a ray_queue.
#ifndef RAY_QUEUE_GLSL
#define RAY_QUEUE_GLSL

#include "shared/rays.h"

// With one atomic for the subgroup. The list's length is the first of `count`.
void enqueue(uint_pointer list, uint_pointer count, bool is_wanted, uint entry)
{
    uvec4 wanting = subgroupBallot(is_wanted);
    uint first = 0;
    if (subgroupElect() && wanting != uvec4(0)) first = atomicAdd(count.at[0], subgroupBallotBitCount(wanting));
    first = subgroupBroadcastFirst(first);
    if (is_wanted) list.at[first + subgroupBallotExclusiveBitCount(wanting)] = entry;
}

uint length_of(ray_queue queue)
{
    return queue.counts.at[0] + queue.counts.at[1];
}

// A ray's place in the array.
uint entry_of(ray_queue queue, uint job)
{
    if (IS_NULL(queue.first)) return job;
    uint first_count = queue.counts.at[0];
    bool is_first = job < first_count;
    return uint_reader(mix(uint64_t(queue.second), uint64_t(queue.first), is_first))
        .at[is_first ? job : job - first_count];
}

#endif
