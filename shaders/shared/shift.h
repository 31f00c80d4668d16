/* The arguments of the kernel that moves batches to the scene's origin. */
#ifndef SHARED_SHIFT_H
#define SHARED_SHIFT_H

#include "scene.h"

STRUCT(shift_job)
{
    READER(chunk_bounds) chunks;
    READER(instance) instances;
    POINTER(uint) copy; /* laid out as the batch is, from its chunks on */
    vec3 high;          /* the offset is the sum of these two */
    vec3 low;
    uint count;
    uint first_chunk;
};
DECLARE_POINTER(shift_job, 8);

STRUCT(shift_args)
{
    READER(shift_job) jobs;
    uint job_count;
    uint chunk_count;
};

#endif
