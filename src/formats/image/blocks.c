/* BC1 to BC5, as the Khronos Data Format Specification defines them under the names S3TC and RGTC. */
#include "formats/image/blocks.h"

#include "base/common.h"
#include "formats/image/texels.h"

#include <string.h>

enum {
    HALF_BYTES = 8, /* of a block of 16 */
};

static uint8_t between(uint32_t first, uint32_t second, uint32_t step, uint32_t steps)
{
    return (uint8_t)((first * (steps - step) + second * step + steps / 2) / steps);
}

static void decode_colors(const uint8_t *block, bool may_be_clear, uint8_t out[BLOCK_TEXELS][4])
{
    static const channel_masks RGB565 = {{0xf800, 0x07e0, 0x001f}};
    uint32_t ends[] = {read_little_endian(block, 2), read_little_endian(block + 2, 2)};
    uint32_t steps = may_be_clear && ends[0] <= ends[1] ? 2 : 3;
    uint8_t palette[4][4] = {0};
    texel_unpack(&RGB565, ends[0], palette[0]);
    texel_unpack(&RGB565, ends[1], palette[1]);
    for (uint32_t step = 1; step < steps; step++)
        for (int channel = 0; channel < 4; channel++)
            palette[1 + step][channel] = between(palette[0][channel], palette[1][channel], step, steps);
    for (int i = 0; i < BLOCK_TEXELS; i++)
        memcpy(out[i], palette[block[4 + i / 4] >> i % 4 * 2 & 3], 4);
}

static void decode_channel(const uint8_t *block, int channel, uint8_t out[BLOCK_TEXELS][4])
{
    uint8_t palette[8] = {block[0], block[1], [7] = UINT8_MAX};
    uint32_t steps = block[0] > block[1] ? 7 : 5;
    for (uint32_t step = 1; step < steps; step++)
        palette[1 + step] = between(block[0], block[1], step, steps);
    for (size_t i = 0; i < BLOCK_TEXELS; i++)
        out[i][channel] = palette[read_little_endian(block + 2 + i / 8 * 3, 3) >> i % 8 * 3 & 7];
}

static void decode_block(const uint8_t *block, ochre_pixel_format format, uint8_t out[BLOCK_TEXELS][4])
{
    for (int i = 0; i < BLOCK_TEXELS; i++)
        memcpy(out[i], (uint8_t[]){0, 0, 0, UINT8_MAX}, 4);
    if (format == OCHRE_BC7) block_decode_bc7(block, out);
    if (format == OCHRE_BC1) decode_colors(block, true, out);
    if (format == OCHRE_BC2 || format == OCHRE_BC3) decode_colors(block + HALF_BYTES, false, out);
    for (int i = 0; format == OCHRE_BC2 && i < BLOCK_TEXELS; i++)
        out[i][3] = (block[i / 2] >> i % 2 * 4 & 0xf) * 0x11;
    if (format == OCHRE_BC3) decode_channel(block, 3, out);
    if (format == OCHRE_BC4 || format == OCHRE_BC5) decode_channel(block, 0, out);
    if (format == OCHRE_BC5) decode_channel(block + HALF_BYTES, 1, out);
}

void blocks_decode(const uint8_t *blocks, ochre_pixel_format format, const ochre_image *out)
{
    size_t block_size = ochre_image_level_size(format, BLOCK_SIDE, BLOCK_SIDE);
    for (uint32_t row = 0; row < divide_up(out->height, BLOCK_SIDE); row++) {
        for (uint32_t column = 0; column < divide_up(out->width, BLOCK_SIDE); column++, blocks += block_size) {
            uint8_t texels[BLOCK_TEXELS][4];
            decode_block(blocks, format, texels);
            block_store((uint8_t *)texels, column, row, out);
        }
    }
}
