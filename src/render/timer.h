/* Times the passes on the GPU. */
#pragma once

#include "gpu/gpu.h"

#include <ochre/stats.h>

typedef struct pass_timer {
    uint32_t first, count;
    const char *names[OCHRE_MAX_PASSES];
} pass_timer;

/* Names the commands since the last call. Null is harmless. */
static inline void timer_mark(pass_timer *timer, gpu *gpu, const char *name)
{
    if (!timer) return;
    if (timer->count == OCHRE_MAX_PASSES)
        name = "the rest";
    else
        timer->count++;
    timer->names[timer->count - 1] = name;
    gpu_timer_mark(gpu, timer->first + timer->count);
}
