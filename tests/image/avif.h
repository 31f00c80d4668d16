/* Small AVIF files, from libavif's encoder. */
#pragma once

#include "image/files.h"

#if OCHRE_AVIF
#include <avif/avif.h>

enum {
    AVIF_WIDTH = 6,
    AVIF_HEIGHT = 4,
};

/* Red and green tell a texel's place. */
static inline avifImage *new_avif(uint32_t depth, avifPixelFormat format, bool is_flat)
{
    uint8_t texels[AVIF_HEIGHT][AVIF_WIDTH][4];
    for (int y = 0; y < AVIF_HEIGHT; y++)
        for (int x = 0; x < AVIF_WIDTH; x++)
            memcpy(texels[y][x], is_flat ? (uint8_t[]){200, 100, 30, 64} : (uint8_t[]){(uint8_t)x, (uint8_t)y, 77, 200},
                   4);
    avifImage *picture = avifImageCreate(AVIF_WIDTH, AVIF_HEIGHT, depth, format);
    picture->matrixCoefficients = is_flat ? AVIF_MATRIX_COEFFICIENTS_BT709 : AVIF_MATRIX_COEFFICIENTS_IDENTITY;
    avifRGBImage rgba;
    avifRGBImageSetDefaults(&rgba, picture);
    rgba.depth = 8;
    rgba.pixels = (uint8_t *)texels;
    rgba.rowBytes = sizeof *texels;
    assert_int_equal(avifImageRGBToYUV(picture, &rgba), AVIF_RESULT_OK);
    return picture;
}

/* Destroys the picture. */
static inline void encode_avif(avifImage *picture, buffer *file)
{
    avifEncoder *encoder = avifEncoderCreate();
    encoder->quality = encoder->qualityAlpha = AVIF_QUALITY_LOSSLESS;
    encoder->speed = AVIF_SPEED_FASTEST;
    avifRWData bytes = AVIF_DATA_EMPTY;
    assert_int_equal(avifEncoderWrite(encoder, picture, &bytes), AVIF_RESULT_OK);
    file->size = 0;
    append(file, bytes.data, bytes.size);
    avifRWDataFree(&bytes);
    avifEncoderDestroy(encoder);
    avifImageDestroy(picture);
}

#endif
