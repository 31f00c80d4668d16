// Reads a ray_queue.
#ifndef RAY_QUEUE_GLSL
#define RAY_QUEUE_GLSL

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
