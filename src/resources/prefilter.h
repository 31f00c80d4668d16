/* Turns a cube of radiance into the cubes that light a surface. */
#pragma once

#include "gpu/gpu.h"
#include "shared/resources.h"

enum {
    PREFILTER_MIN_SIDE = 64
};

/* `side` is a power of two from PREFILTER_MIN_SIDE up. */
gpu_image_desc sharp_cube_desc(uint32_t side);
gpu_image_desc reflections_cube_desc(uint32_t side);
gpu_image_desc irradiance_cube_desc(void);

/* Writes the first level of `sharp` from an equirectangular image. */
void cube_from_panorama(gpu *gpu, gpu_image *panorama, panorama_spot dimmed, gpu_image *sharp);

/* The first level of `sharp` has been written. Fills its other levels, and the two cubes as ambient_light has them. */
void prefilter_cube(gpu *gpu, gpu_image *sharp, gpu_image *reflections, gpu_image *irradiance);

/* The same for reflections alone, from samples at every level: far quicker, but it would show a small sun as spots. */
void prefilter_by_samples(gpu *gpu, gpu_image *sharp, gpu_image *reflections);
