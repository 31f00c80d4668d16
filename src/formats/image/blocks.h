/* Decodes block compression, for the few edits that cannot be made to blocks. */
#pragma once

#include <ochre/image.h>

static inline bool blocks_can_decode(ochre_pixel_format format)
{
    return (format >= OCHRE_BC1 && format <= OCHRE_BC5) || format == OCHRE_BC7;
}

/* One level, to OCHRE_RGBA8. Missing channels read as on a GPU: 0, and 255 for alpha. */
void blocks_decode(const uint8_t *blocks, ochre_pixel_format format, uint32_t width, uint32_t height, uint8_t *out);

void block_decode_bc7(const uint8_t *block, uint8_t out[16][4]);
