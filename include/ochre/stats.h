/* What a frame held and what it cost. */
#ifndef OCHRE_STATS_H
#define OCHRE_STATS_H

#include "base.h"

#define OCHRE_MAX_PASSES 32

typedef struct ochre_pass_time {
    const char *name;
    float gpu_ms;
} ochre_pass_time;

typedef struct ochre_stats {
    uint64_t frame; /* which frame these figures describe, counted from 1; zero before any has finished */

    uint32_t instances;       /* queued, with the items of batches */
    uint32_t instances_drawn; /* those inside the camera's view */
    uint32_t meshlets_drawn;
    uint32_t transparent_fragments; /* places taken in their pool: a few more than there are fragments */

    uint32_t lights;           /* kept */
    uint32_t lights_refused;   /* for a bad value, or past the limit */
    uint32_t shadows_refused;  /* lights that shine without the shadow they asked for, past the limit */
    uint32_t shadow_views;     /* cascades, spot maps and cube faces in use */
    uint32_t shadow_redraws;   /* those of them that had changed and were drawn */
    uint32_t shadow_instances; /* casters drawn, counted once for each map */

    uint32_t probes;         /* reflection probes kept */
    uint32_t probes_refused; /* for a bad value, or past the limit */

    uint32_t overflows; /* GPU pools that this frame outgrew; they have been enlarged since */
    uint32_t waits;     /* times that the frame stopped for the GPU to go idle */
    float cpu_ms;       /* inside ochre_frame_end, without waiting */
    float paced_ms;     /* inside ochre_frame_end, waiting for an earlier frame or the display */
    uint64_t gpu_memory_bytes;

    /* Only while profiling. */
    float gpu_ms;
    uint32_t pass_count;
    ochre_pass_time passes[OCHRE_MAX_PASSES];
} ochre_stats;

/* The newest frame that is known to have finished. It never waits: call ochre_wait first for the last one. */
OCHRE_API ochre_stats ochre_get_stats(const ochre_context *gfx);

/* Times each pass on the GPU. It is off at first, because the timers keep passes from overlapping. */
OCHRE_API void ochre_set_profiling(ochre_context *gfx, bool enabled);

#endif
