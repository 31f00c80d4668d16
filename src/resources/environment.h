/* Prefiltered panoramas. */
#pragma once

#include "resources/texture.h"

typedef struct environment {
    texture panorama;
    gpu_image *reflections;
    gpu_image *irradiance;
    float scale; /* the texels were divided by this to fit half floats */
} environment;

/* The albedo of the specular and sheen lobes, which lighting looks up. */
ochre_result reflectance_table_create(gpu *gpu, gpu_image **out);
