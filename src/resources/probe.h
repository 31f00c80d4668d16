/* Reflection probes and light grids, and those of them that a frame has been given. */
#pragma once

#include "base/memory.h"
#include "gpu/gpu.h"
#include "shared/probes.h"

#include <ochre/probe.h>

typedef struct probe {
    ochre_probe_desc desc; /* with its resolution rounded */
    gpu_image *cube;       /* null until it is baked */
} probe;

typedef struct light_grid {
    ochre_light_grid_desc desc;
    uint32_t cell_count;
    ochre_grid_cell *cells;
    gpu_image *texels; /* null until it is baked or written */
} light_grid;

/* These hold handles, since the resource may go before the frame is drawn. */
typedef struct queued_probe {
    ochre_probe handle;
    ochre_probe_desc desc;
    float intensity;
} queued_probe;

typedef struct queued_grid {
    ochre_light_grid handle;
    float intensity;
} queued_grid;

typedef struct probe_queue {
    ARRAY(queued_probe) probes; /* each covers those after it */
    uint32_t refused;
    queued_grid grids[MAX_LIGHT_GRIDS];
    uint32_t grid_count;
} probe_queue;

/* What makes each harmonic's polynomial orthonormal. */
extern const float harmonic_factors[HARMONIC_COUNT];
