/* Prefiltered panoramas. */
#pragma once

#include "resources/resources.h"
#include "resources/texture.h"
#include "shared/light.h"

typedef struct environment {
    texture panorama;
    gpu_image *reflections;
    gpu_image *irradiance;
    float scale; /* the texels were divided by this to fit half floats */
} environment;

/* Black for a handle that is null or stale. */
ambient_light describe_environment(const resources *resources, ochre_environment handle, float intensity,
                                   float rotation);

/* The albedo of the specular and sheen lobes, which lighting looks up. */
ochre_result reflectance_table_create(gpu *gpu, gpu_image **out);
