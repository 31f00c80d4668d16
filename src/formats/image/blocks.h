/* Decodes block compression, for the few edits that cannot be made to blocks. */
#pragma once

#include "base/common.h"

#include <ochre/image.h>

#include <string.h>

enum {
    BLOCK_SIDE = 4,
    BLOCK_TEXELS = BLOCK_SIDE * BLOCK_SIDE,
};

static inline bool blocks_can_decode(ochre_pixel_format format)
{
    return (format >= OCHRE_BC1 && format <= OCHRE_BC5) || format == OCHRE_BC7;
}

/* One level, to OCHRE_RGBA8. Missing channels read as on a GPU: 0, and 255 for alpha. */
void blocks_decode(const uint8_t *blocks, ochre_pixel_format format, const ochre_image *out);

void block_decode_bc7(const uint8_t *block, uint8_t out[BLOCK_TEXELS][4]);

/* Puts a decoded block in an OCHRE_RGBA8 level, without what overhangs it. */
static inline void block_store(const uint8_t *texels, size_t column, size_t row, const ochre_image *level)
{
    enum {
        ROW_BYTES = 4 * BLOCK_SIDE
    };
    size_t stride = (size_t)4 * level->width;
    size_t room = stride - column * ROW_BYTES;
    uint8_t *corner = (uint8_t *)level->pixels + row * BLOCK_SIDE * stride + column * ROW_BYTES;
    size_t height = MIN(BLOCK_SIDE, level->height - row * BLOCK_SIDE);
    for (size_t y = 0; y < height; y++) {
        /* A copy of a constant size is one instruction. */
        if (room >= ROW_BYTES)
            memcpy(corner + y * stride, texels + y * ROW_BYTES, ROW_BYTES);
        else
            memcpy(corner + y * stride, texels + y * ROW_BYTES, room);
    }
}
