/* BC7, as the Khronos Data Format Specification defines it under the name BPTC. */
#include "formats/image/blocks.h"

#include "formats/image/bits.h"
#include "shared/bc7.h"

enum {
    BLOCK_BYTES = 16,
    MAX_ENDS = 6,
};

static void read_ends(bit_reader *bits, const bc7_mode *mode, uint32_t ends[MAX_ENDS][4])
{
    for (int channel = 0; channel < 4; channel++)
        for (uint32_t end = 0; end < 2 * mode->subsets; end++)
            ends[end][channel] = bits_take(bits, channel < 3 ? mode->color : mode->alpha);
    uint32_t low_bits = mode->low_per_end + mode->low_per_subset;
    uint32_t low = 0;
    for (uint32_t end = 0; end < 2 * mode->subsets; end++) {
        if (mode->low_per_end || end % 2 == 0) low = bits_take(bits, low_bits);
        for (int channel = 0; channel < 4; channel++) {
            uint32_t width = low_bits + (channel < 3 ? mode->color : mode->alpha);
            uint32_t value = (ends[end][channel] << low_bits | low) << (8 - width);
            ends[end][channel] = channel == 3 && !mode->alpha ? UINT8_MAX : value | value >> width;
        }
    }
}

/* In 64ths. */
static void read_weights(bit_reader *bits, uint32_t width, uint32_t anchors, uint32_t out[BLOCK_TEXELS])
{
    uint32_t greatest = (1u << width) - 1;
    for (int i = 0; i < BLOCK_TEXELS; i++)
        out[i] = (bits_take(bits, width - (anchors >> i & 1)) * 64 + greatest / 2) / greatest;
}

void block_decode_bc7(const uint8_t *block, uint8_t out[BLOCK_TEXELS][4])
{
    memset(out, 0, BLOCK_TEXELS * sizeof *out);
    if (block[0] == 0) return;
    const bc7_mode *mode = &BC7_MODES[__builtin_ctz(block[0])];
    bit_reader bits = {block, BLOCK_BYTES, (size_t)(mode - BC7_MODES) + 1};
    uint32_t partition = bits_take(&bits, mode->partitioning);
    uint32_t rotation = bits_take(&bits, mode->rotation);
    uint32_t color_set = bits_take(&bits, mode->index_swap);
    uint32_t alpha_set = mode->second_index && !color_set;
    uint32_t ends[MAX_ENDS][4] = {0};
    read_ends(&bits, mode, ends);

    uint32_t subset_bits = mode->subsets - 1;
    uint32_t subsets = subset_bits ? BC7_SUBSETS[subset_bits - 1][partition] : 0;
    uint32_t weights[2][BLOCK_TEXELS] = {0};
    read_weights(&bits, mode->index, subset_bits ? BC7_ANCHORS[subset_bits - 1][partition] : 1, weights[0]);
    if (mode->second_index) read_weights(&bits, mode->second_index, 1, weights[1]);

    for (uint32_t i = 0; i < BLOCK_TEXELS; i++) {
        uint32_t first = 2 * (subsets >> i * subset_bits & ((1u << subset_bits) - 1));
        for (uint32_t channel = 0; channel < 4; channel++) {
            uint32_t weight = weights[channel < 3 ? color_set : alpha_set][i];
            /* A rotation swaps alpha with one of the colours. */
            uint32_t place = channel == 3 ? (rotation + 3) % 4 : channel;
            if (channel + 1 == rotation) place = 3;
            out[i][place] =
                (uint8_t)((ends[first][channel] * (64 - weight) + ends[first + 1][channel] * weight + 32) / 64);
        }
    }
}
