/* Bins: which raster pipeline draws a material in each of its roles, and into what. */
#pragma once

#include "shared/scene.h"

typedef enum bin_target {
    BIN_OPAQUE,
    BIN_TRANSPARENT,
    BIN_STENCIL,
    BIN_MARKS,
    BIN_OCCLUDERS,
    BIN_SHADOWS,
} bin_target;

typedef struct bin_key {
    bin_target target;
    uint32_t features;    /* FEATURE_CUTOUT, FEATURE_STENCIL_TEST, and for shadows FEATURE_TRANSMISSION */
    uint32_t shader_slot; /* zero, unless a custom shader moves vertices, cuts holes or is transparent */
    uint64_t round;       /* a material that both tests and writes stencil has a bin of its own: its handle */
} bin_key;

typedef struct bin_table {
    bin_key keys[MAX_BINS];
    uint32_t references[MAX_BINS];
    uint64_t busy_until[MAX_BINS]; /* the number of the last queued draws that may be in it with no material left */
    uint32_t count;                /* none from here on has ever been used */
} bin_table;

/* Upper bounds on the work of a set of draws in one view, from which the frame sizes its pools. */
typedef struct bin_load {
    uint64_t meshlets, triangles;
} bin_load;

ochre_result bin_acquire(ochre_context *gfx, bin_key key, uint8_t *bin);

/* NO_BIN is harmless. */
void bin_release(ochre_context *gfx, uint8_t bin);
