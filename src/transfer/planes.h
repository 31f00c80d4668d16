/* Pictures as dense arrays in a buffer. */
#pragma once

#include "gpu/gpu.h"

#include <ochre/image.h>

enum {
    PLANE_ALIGNMENT = 256 /* what CUDA's own allocations have */
};

/* Its offset is zero, and so is its size for a compressed format. */
ochre_export_plane plane_of(ochre_pixel_format format, gpu_extent size);
