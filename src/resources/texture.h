/* Textures, as the rest of the library sees them. */
#pragma once

#include "gpu/gpu.h"
#include "resources/billboard.h"

#include <ochre/texture.h>

typedef struct texture {
    gpu_image *image;
    gpu_image *hole_map;       /* null until a cutout needs it */
    ochre_pixel_format format; /* as the user gave it */
    uint32_t mip_flags;        /* MIPS_ */
    bool makes_levels;         /* its levels are worked out from the first, on the GPU */
    bool holds_glyphs;         /* a page of a font's atlas */
    billboard_looks billboards;
} texture;

/* For images that need no handle. Release `out->image` when done. */
ochre_result texture_init(ochre_context *gfx, const ochre_image *image, const ochre_texture_desc *desc, texture *out);
