/* Reflection probes and light grids. */
#pragma once

#include "base/memory.h"
#include "gpu/gpu.h"
#include "shared/probes.h"

#include <ochre/probe.h>

typedef struct probe {
    ochre_probe_desc desc; /* with its resolution rounded */
    gpu_image *cube;       /* null until it is baked */
    ochre_dvec3 origin;
} probe;

typedef struct light_grid {
    ochre_light_grid_desc desc;
    ochre_dvec3 origin;
    uint32_t cell_count;
    ochre_grid_cell *cells;
    gpu_image *texels; /* null until it is baked or written */
} light_grid;

ochre_result check_bake_samples(const ochre_hooks *hooks, const char *function, uint32_t samples);

/* Irradiance over pi: what a white surface with this normal would show. */
ochre_vec3 grid_cell_light(const ochre_grid_cell *cell, ochre_vec3 normal);

typedef struct cell_place {
    uint32_t x, y, z;
} cell_place;

static inline cell_place grid_cell_place(const ochre_light_grid_desc *desc, uint32_t index)
{
    uint32_t row = index / desc->counts[0];
    return (cell_place){index % desc->counts[0], row % desc->counts[1], row / desc->counts[1]};
}

ochre_vec3 grid_cell_position(const ochre_light_grid_desc *desc, uint32_t index);

/* What makes each harmonic's polynomial orthonormal. */
extern const float harmonic_factors[HARMONIC_COUNT];
