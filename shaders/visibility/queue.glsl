// The queue of whole triangles, for shaders whose arguments are raster_args.
#ifndef QUEUE_GLSL
#define QUEUE_GLSL

const uint NO_TRIANGLE = ~0u;

// A spill is the triangles of one round of a meshlet that found the queue full: the round's first id, and a mask. There
// is room for all, so nothing is lost. Each takes RASTER_GROUP_SIZE places after the queue's own, most of them empty.
#define SPILLS uvec2_pointer(uint64_t(args.whole_triangles) + 4 * uint64_t(args.triangle_capacity))

uint queue_length()
{
    return min(args.queue.at[0].corner_count / 3, args.triangle_capacity) +
           args.queue.at[0].spill_count * RASTER_GROUP_SIZE;
}

uint queued_triangle(uint index)
{
    if (index < args.triangle_capacity) return args.whole_triangles.at[index];
    uint number = (index - args.triangle_capacity) / RASTER_GROUP_SIZE;
    uint bit = (index - args.triangle_capacity) % RASTER_GROUP_SIZE;
    uvec2 found = SPILLS.at[min(number, max(args.queue.at[0].spill_count, 1) - 1)];
    return number < args.queue.at[0].spill_count && has_flag(found.y, 1u << bit) ? found.x + bit : NO_TRIANGLE;
}

#endif
