#version 460
// Copies the batches that have an origin of their own, and measures the copies from the scene's.
#include "lib/prelude.glsl"
#include "shared/shift.h"

layout(local_size_x = CHUNK_SIZE) in;
ARGS(shift_args);

shift_job job_of(uint chunk)
{
    uint low = 0;
    for (uint high = args.job_count; high - low > 1;) {
        uint middle = (low + high) / 2;
        if (args.jobs.at[middle].first_chunk <= chunk)
            low = middle;
        else
            high = middle;
    }
    return args.jobs.at[low];
}

void shift_rows(shift_job job, inout vec4 rows[3])
{
    for_unrolled (int i = 0; i < 3; i++) {
        precise float shifted = rows[i].w + job.high[i] + job.low[i];
        rows[i].w = shifted;
    }
}

void shift_chunk(uint number)
{
    shift_job job = job_of(number);
    uint chunk = number - job.first_chunk;
    uint index = chunk * CHUNK_SIZE + gl_LocalInvocationIndex;
    uint64_t to_copy = uint64_t(job.copy) - uint64_t(job.chunks);
    chunk_bounds box = job.chunks.at[chunk];
    box.extent += (abs(box.center) + abs(job.high)) * 1e-6;
    box.center += job.high;
    if (gl_LocalInvocationIndex == 0) chunk_bounds_pointer(uint64_t(job.copy)).at[chunk] = box;
    if (index >= job.count) return;

    uint64_t address = uint64_t(ELEMENT(instance, job.instances, index));
    instance placed = instance_reader(address).at[0];
    shift_rows(job, placed.rows);
    instance_pointer(address + to_copy).at[0] = placed;
    if (!has_flag(placed.extra, EXTRA_IN_BATCH)) return;

    address += 16 * uint64_t(placed.extra & ~EXTRA_IN_BATCH);
    draw_extra extra = draw_extra_reader(address).at[0];
    shift_rows(job, extra.previous_rows);
    draw_extra_pointer(address + to_copy).at[0] = extra;
}

void main()
{
    RUN_JOBS(args.chunk_count, shift_chunk);
}
