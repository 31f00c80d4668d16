/* Making and converting images, for the rest of the library. */
#pragma once

#include <ochre/image.h>

/* An owned image of one level. Its pixels are not cleared. */
ochre_result image_allocate(const ochre_hooks *hooks, ochre_pixel_format format, uint32_t width, uint32_t height,
                            ochre_image *out);

/* Bytes in all levels. */
size_t image_size(const ochre_image *image);

/* A panorama's first level, from four channels of integers (as sRGB) or of floats, as OCHRE_RGBA16F with alpha 1.
 * NaN and negative values become 0, and infinite ones the largest finite value in the image. All are then divided by
 * `*scale`, the smallest power of two from 1 up that fits the peak in a half, so that a bright sun keeps its energy. */
ochre_result image_to_linear_half(const ochre_hooks *hooks, const ochre_image *source, ochre_image *out, float *scale);
