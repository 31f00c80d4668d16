/* BC7, as the Khronos Data Format Specification defines it under the name BPTC. */
#include "formats/image/blocks.h"

#include "formats/image/bits.h"

enum {
    BLOCK_BYTES = 16,
    PARTITIONS = 64,
    MAX_ENDS = 6,
};

/* The subset of each texel, from the lowest bits up: in one bit for two subsets, and in two for three. */
static const uint32_t SUBSETS[2][PARTITIONS] = {
    {0xcccc, 0x8888, 0xeeee, 0xecc8, 0xc880, 0xfeec, 0xfec8, 0xec80, 0xc800, 0xffec, 0xfe80, 0xe800, 0xffe8,
     0xff00, 0xfff0, 0xf000, 0xf710, 0x008e, 0x7100, 0x08ce, 0x008c, 0x7310, 0x3100, 0x8cce, 0x088c, 0x3110,
     0x6666, 0x366c, 0x17e8, 0x0ff0, 0x718e, 0x399c, 0xaaaa, 0xf0f0, 0x5a5a, 0x33cc, 0x3c3c, 0x55aa, 0x9696,
     0xa55a, 0x73ce, 0x13c8, 0x324c, 0x3bdc, 0x6996, 0xc33c, 0x9966, 0x0660, 0x0272, 0x04e4, 0x4e40, 0x2720,
     0xc936, 0x936c, 0x39c6, 0x639c, 0x9336, 0x9cc6, 0x817e, 0xe718, 0xccf0, 0x0fcc, 0x7744, 0xee22},
    {0xaa685050, 0x6a5a5040, 0x5a5a4200, 0x5450a0a8, 0xa5a50000, 0xa0a05050, 0x5555a0a0, 0x5a5a5050,
     0xaa550000, 0xaa555500, 0xaaaa5500, 0x90909090, 0x94949494, 0xa4a4a4a4, 0xa9a59450, 0x2a0a4250,
     0xa5945040, 0x0a425054, 0xa5a5a500, 0x55a0a0a0, 0xa8a85454, 0x6a6a4040, 0xa4a45000, 0x1a1a0500,
     0x0050a4a4, 0xaaa59090, 0x14696914, 0x69691400, 0xa08585a0, 0xaa821414, 0x50a4a450, 0x6a5a0200,
     0xa9a58000, 0x5090a0a8, 0xa8a09050, 0x24242424, 0x00aa5500, 0x24924924, 0x24499224, 0x50a50a50,
     0x500aa550, 0xaaaa4444, 0x66660000, 0xa5a0a5a0, 0x50a050a0, 0x69286928, 0x44aaaa44, 0x66666600,
     0xaa444444, 0x54a854a8, 0x95809580, 0x96969600, 0xa85454a8, 0x80959580, 0xaa141414, 0x96960000,
     0xaaaa1414, 0xa05050a0, 0xa0a5a5a0, 0x96000000, 0x40804080, 0xa9a8a9a8, 0xaaaaaa44, 0x2a4a5254}};

/* A bit for each texel whose index is stored without its top bit: one in each subset. */
static const uint16_t ANCHORS[2][PARTITIONS] = {
    {0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001,
     0x8001, 0x8001, 0x8001, 0x8001, 0x0005, 0x0101, 0x0005, 0x0005, 0x0101, 0x0101, 0x8001, 0x0005, 0x0101,
     0x0005, 0x0005, 0x0101, 0x0101, 0x0005, 0x0005, 0x8001, 0x8001, 0x0041, 0x0101, 0x0005, 0x0101, 0x8001,
     0x8001, 0x0005, 0x0101, 0x0005, 0x0005, 0x0005, 0x8001, 0x8001, 0x0041, 0x0041, 0x0005, 0x0041, 0x0101,
     0x8001, 0x8001, 0x0005, 0x0005, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x0005, 0x0005, 0x8001},
    {0x8009, 0x0109, 0x8101, 0x8009, 0x8101, 0x8009, 0x8009, 0x8101, 0x8101, 0x8101, 0x8041, 0x8041, 0x8041,
     0x8021, 0x8009, 0x0109, 0x8009, 0x0109, 0x8101, 0x8009, 0x8009, 0x0109, 0x8041, 0x0501, 0x0029, 0x8101,
     0x0141, 0x0441, 0x8101, 0x8021, 0x8401, 0x8101, 0x8101, 0x8009, 0x8009, 0x0421, 0x0441, 0x0501, 0x0301,
     0x8401, 0x8041, 0x8009, 0x8101, 0x8021, 0x8009, 0x8041, 0x8041, 0x8101, 0x8009, 0x8009, 0x8021, 0x8021,
     0x8021, 0x8101, 0x8021, 0x8401, 0x8021, 0x8401, 0x8101, 0xa001, 0x8009, 0x9001, 0x8009, 0x0109}};

/* All but the first are numbers of bits. */
typedef struct mode {
    uint8_t subsets, partition, rotation, index_swap, color, alpha, low_per_end, low_per_subset, index, second_index;
} mode;

static const mode MODES[] = {
    {3, 4, 0, 0, 4, 0, 1, 0, 3, 0}, {2, 6, 0, 0, 6, 0, 0, 1, 3, 0}, {3, 6, 0, 0, 5, 0, 0, 0, 2, 0},
    {2, 6, 0, 0, 7, 0, 1, 0, 2, 0}, {1, 0, 2, 1, 5, 6, 0, 0, 2, 3}, {1, 0, 2, 0, 7, 8, 0, 0, 2, 2},
    {1, 0, 0, 0, 7, 7, 1, 0, 4, 0}, {2, 6, 0, 0, 5, 5, 1, 0, 2, 0},
};

static void read_ends(bit_reader *bits, const mode *mode, uint32_t ends[MAX_ENDS][4])
{
    for (int channel = 0; channel < 4; channel++)
        for (int end = 0; end < 2 * mode->subsets; end++)
            ends[end][channel] = bits_take(bits, channel < 3 ? mode->color : mode->alpha);
    uint32_t low_bits = mode->low_per_end + mode->low_per_subset;
    uint32_t low = 0;
    for (int end = 0; end < 2 * mode->subsets; end++) {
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
    const mode *mode = &MODES[__builtin_ctz(block[0])];
    bit_reader bits = {block, BLOCK_BYTES, (size_t)(mode - MODES) + 1};
    uint32_t partition = bits_take(&bits, mode->partition);
    uint32_t rotation = bits_take(&bits, mode->rotation);
    uint32_t color_set = bits_take(&bits, mode->index_swap);
    uint32_t alpha_set = mode->second_index && !color_set;
    uint32_t ends[MAX_ENDS][4] = {0};
    read_ends(&bits, mode, ends);

    uint32_t subset_bits = mode->subsets - 1;
    uint32_t subsets = subset_bits ? SUBSETS[subset_bits - 1][partition] : 0;
    uint32_t weights[2][BLOCK_TEXELS] = {0};
    read_weights(&bits, mode->index, subset_bits ? ANCHORS[subset_bits - 1][partition] : 1, weights[0]);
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
