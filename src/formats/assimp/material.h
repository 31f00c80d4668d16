/* One of assimp's materials, while it becomes one of ours. */
#pragma once

#include "formats/assimp/import.h"

#include <assimp/material.h>

typedef struct material_job {
    import *import;
    const struct aiMaterial *source;
    uint32_t uv_sets; /* a bit for each that all its meshes have */
    ochre_asset_material *out;
} material_job;

/* Once the factors are read. In these formats, a map takes the place of its factor. */
void material_read_maps(const material_job *job);

/* Takes one of assimp's AI_MATKEY macros, and leaves `value` alone if the material has nothing finite there. */
bool material_number(const material_job *job, float *value, const char *key, unsigned type, unsigned index);
