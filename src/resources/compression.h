/* Compresses a texture's levels into blocks, on the GPU. */
#pragma once

#include "gpu/gpu.h"

#include <ochre/texture.h>

/* The blocks hold only the channels that need storing, and the image's swizzle puts them back in their places. */
typedef struct compression {
    ochre_pixel_format format;
    uint32_t channel_count;
    uint8_t sources[4]; /* which of the image's channels each of the blocks' holds */
    uint8_t swizzle[4]; /* for gpu_image_desc */
} compression;

/* Returns false if the image is to stay as it is. Otherwise it has read every texel. Any thread may call it. */
bool compression_plan(const gpu_traits *traits, const ochre_image *image, const ochre_texture_desc *desc,
                      uint32_t mip_flags, compression *out);

/* Fills every level of `image` from `levels`, which are laid out as compress_args says. */
void compression_run(gpu *gpu, const compression *compression, gpu_buffer *levels, gpu_image *image);
