/* Reflection probes and light grids. */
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

/* What makes each harmonic's polynomial orthonormal. */
extern const float harmonic_factors[HARMONIC_COUNT];
