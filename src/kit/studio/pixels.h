/* The pixels of a picture in sRGB or half floats, as linear light. */
#pragma once

#include "base/half.h"

#include <ochre/image.h>
#include <ochre/math.h>

typedef struct pixel_reader {
    const ochre_image *image;
    float linear[UINT8_MAX + 1];
} pixel_reader;

static inline void pixel_reader_init(pixel_reader *reader, const ochre_image *image)
{
    reader->image = image;
    for (size_t i = 0; i <= UINT8_MAX; i++)
        reader->linear[i] = ochre_srgb_to_linear((float)i / UINT8_MAX);
}

static inline ochre_color pixel_at(const pixel_reader *reader, size_t index)
{
    if (reader->image->format == OCHRE_RGBA8) {
        const uint8_t *bytes = (const uint8_t *)reader->image->pixels + 4 * index;
        return (ochre_color){reader->linear[bytes[0]], reader->linear[bytes[1]], reader->linear[bytes[2]],
                             (float)bytes[3] / UINT8_MAX};
    }
    const uint16_t *halves = (const uint16_t *)reader->image->pixels + 4 * index;
    return (ochre_color){float_from_half(halves[0]), float_from_half(halves[1]), float_from_half(halves[2]),
                         float_from_half(halves[3])};
}

/* The sum is premultiplied, and the pixel has straight alpha. */
static inline void pixel_add(ochre_color *sum, ochre_color one, float weight)
{
    float share = one.a * weight;
    *sum = (ochre_color){sum->r + one.r * share, sum->g + one.g * share, sum->b + one.b * share, sum->a + share};
}

/* Of a sum whose weights come to `total`. */
static inline void pixel_store_mean(ochre_image *image, size_t index, ochre_color sum, float total)
{
    float scale = sum.a > 0 ? 1 / sum.a : 0;
    const float mean[4] = {sum.r * scale, sum.g * scale, sum.b * scale, sum.a / total};
    for (size_t channel = 0; channel < 4; channel++) {
        float value = mean[channel];
        if (image->format == OCHRE_RGBA8)
            ((uint8_t *)image->pixels)[4 * index + channel] =
                (uint8_t)lrintf(UINT8_MAX * fminf(channel < 3 ? ochre_linear_to_srgb(value) : value, 1));
        else
            ((uint16_t *)image->pixels)[4 * index + channel] = half_from_float(fminf(value, HALF_MAX));
    }
}
