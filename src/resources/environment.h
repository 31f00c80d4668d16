/* Prefiltered panoramas. */
#pragma once

#include "resources/resources.h"
#include "resources/texture.h"
#include "shared/light.h"

#include <ochre/light.h>

typedef struct environment {
    texture panorama;
    gpu_image *reflections;
    gpu_image *irradiance;
    float scale;     /* the texels were divided by this to fit half floats */
    ochre_light sun; /* which is in the panorama, and not in the cubes; zeroed: none */
} environment;

/* Black for a handle that is null or stale. */
ambient_light describe_environment(const resources *resources, ochre_environment handle, float intensity,
                                   float rotation);

/* Zeroed if it has none. */
ochre_light environment_sun(const resources *resources, ochre_environment handle, float intensity, float rotation);

/* The albedo of the specular and sheen lobes, which lighting looks up. */
ochre_result reflectance_table_create(gpu *gpu, gpu_image **out);
