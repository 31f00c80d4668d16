/* UASTC's blocks. The modes, patterns and formulas are those of the Khronos Data Format Specification. */
#include "base/common.h"
#include "formats/image/basis.h"

enum {
    MAX_SUBSETS = 3,
    MAX_VALUES = 18,
    ALPHA = 3,
    FULL_WEIGHT = 64,
};

/* The subset of each texel, row by row. */
typedef char pattern[BLOCK_TEXELS + 1];

static const pattern WHOLE[] = {"0000000000000000"};

static const pattern HALVES[] = {
    "0011001100110011", "0001000100010001", "1000100010001000", "0001001100110111", "1111111011101100",
    "0011011101111111", "1110110010000000", "1111111011001000", "0000000000010011", "1100100000000000",
    "0000000101111111", "1111111111101000", "1110100000000000", "1111111100000000", "0000111111111111",
    "1111111111110000", "1000111011111111", "1111111101110001", "0111001100010000", "0011000100000000",
    "0000100011001110", "1111111101110011", "1000110011001110", "0011000100010000", "1111011101110011",
    "0110011001100110", "1111000000001111", "1010101010101010", "1111000011110000", "1001001101101100"};

static const pattern UNEVEN_HALVES[] = {"0000111100000000", "0010001000100010", "1100110010000000", "0000000100110011",
                                        "1111111100001111", "0100010001000100", "0001001111111111", "0111001100110011",
                                        "1100000000111100", "0111011100000000", "0000000011101110", "1100000000001100",
                                        "0111001100000000", "0000000111111111", "1111111111110110", "1100110011001000",
                                        "1111111110001000", "0011011011001000", "1111011100000000"};

static const pattern THIRDS[] = {"0000000011221122", "1111111100002222", "1111000000002222", "1111222200000000",
                                 "1120112011201120", "0112011201120112", "0211021102110211", "2000200021112111",
                                 "2012201220122012", "1111000022221111", "0022001100110022"};

typedef struct partitioning {
    const pattern *patterns;
    uint8_t count, bits, subsets;
} partitioning;

static const partitioning ONE = {WHOLE, 1, 0, 1};
static const partitioning TWO = {HALVES, COUNT_OF(HALVES), 5, 2};
static const partitioning TWO_UNEVEN = {UNEVEN_HALVES, COUNT_OF(UNEVEN_HALVES), 5, 2};
static const partitioning THREE = {THIRDS, COUNT_OF(THIRDS), 4, 3};

/* An endpoint's value is some bits and, in some ranges, a digit of base 3 or 5. */
typedef struct range {
    uint8_t bits, base;
    uint8_t step;    /* ASTC's C: what a digit weighs */
    uint16_t spread; /* makes ASTC's B, in 16ths, of all the bits but the lowest */
} range;

static const range UP_TO_12 = {2, 3, 93, 0x1160};
static const range UP_TO_16 = {4};
static const range UP_TO_32 = {5};
static const range UP_TO_40 = {3, 5, 26, 0x828};
static const range UP_TO_48 = {4, 3, 22, 0x410};
static const range UP_TO_160 = {5, 5, 6, 0x202};
static const range UP_TO_192 = {6, 3, 5, 0x101};
static const range UP_TO_256 = {8};

typedef struct mode {
    uint8_t code, code_bits;
    uint8_t hint_bits; /* for transcoders to other block formats */
    uint8_t channels;  /* two are luminance and alpha */
    uint8_t weight_bits;
    bool two_planes; /* one channel has weights of its own */
    const range *range;
    const partitioning *partitioning;
} mode;

/* Mode 8 is one colour, and has no range. */
static const mode MODES[] = {
    {0x01, 4, 15, 3, 4, false, &UP_TO_192, &ONE},
    {0x35, 6, 15, 3, 2, false, &UP_TO_256, &ONE},
    {0x1d, 5, 15, 3, 3, false, &UP_TO_16, &TWO},
    {0x03, 5, 15, 3, 2, false, &UP_TO_12, &THREE},
    {0x13, 5, 15, 3, 2, false, &UP_TO_40, &TWO},
    {0x0b, 5, 15, 3, 3, false, &UP_TO_256, &ONE},
    {0x1b, 5, 15, 3, 2, true, &UP_TO_160, &ONE},
    {0x07, 5, 15, 3, 2, false, &UP_TO_40, &TWO_UNEVEN},
    {0x17, 5},
    {0x0f, 5, 23, 4, 2, false, &UP_TO_16, &TWO},
    {0x02, 3, 17, 4, 4, false, &UP_TO_48, &ONE},
    {0x00, 2, 17, 4, 2, true, &UP_TO_48, &ONE},
    {0x06, 3, 17, 4, 3, false, &UP_TO_192, &ONE},
    {0x1f, 5, 23, 4, 1, true, &UP_TO_256, &ONE},
    {0x0d, 5, 23, 4, 2, false, &UP_TO_256, &ONE},
    {0x05, 7, 23, 2, 4, false, &UP_TO_256, &ONE},
    {0x15, 6, 23, 2, 2, false, &UP_TO_256, &TWO},
    {0x25, 6, 23, 2, 2, true, &UP_TO_256, &ONE},
    {0x09, 4, 15, 3, 5, false, &UP_TO_32, &ONE},
};

/* By their number of bits, less one. */
static const uint8_t WEIGHTS[5][32] = {
    {0, 64},
    {0, 21, 43, 64},
    {0, 9, 18, 27, 37, 46, 55, 64},
    {0, 4, 8, 12, 17, 21, 25, 29, 35, 39, 43, 47, 52, 56, 60, 64},
    {0,  2,  4,  6,  8,  10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30,
     34, 36, 38, 40, 42, 44, 46, 48, 50, 52, 54, 56, 58, 60, 62, 64},
};

/* A colour with 16 bits for each channel, so that one product weighs all four. The order makes them quick to pack. */
typedef uint64_t wide_color;
static const uint8_t CHANNEL_SHIFTS[4] = {0, 32, 16, 48};
static const wide_color EACH_CHANNEL = 0x0001000100010001;

static const mode *find_mode(uint8_t first_byte)
{
    for (const mode *mode = MODES; mode < MODES + COUNT_OF(MODES); mode++)
        if ((first_byte & ((1u << mode->code_bits) - 1)) == mode->code) return mode;
    return NULL;
}

/* Five digits of base 3, or three of base 5, are stored as one number. The last may hold fewer. */
static inline void read_digits(bit_reader *bits, uint32_t base, uint32_t count, uint8_t *out)
{
    static const uint8_t BITS_OF_TRITS[] = {0, 2, 4, 5, 7, 8};
    static const uint8_t BITS_OF_QUINTS[] = {0, 3, 5, 7};
    for (uint32_t done = 0; done < count;) {
        uint32_t group = MIN(count - done, base == 3 ? 5 : 3);
        uint32_t number = bits_take(bits, (base == 3 ? BITS_OF_TRITS : BITS_OF_QUINTS)[group]);
        for (uint32_t i = 0; i < group; i++, number /= base)
            out[done++] = (uint8_t)(number % base);
    }
}

static uint32_t unquantize(const range *range, uint32_t digit, uint32_t bits)
{
    if (!range->base) return bits << (8 - range->bits) | bits >> (2 * range->bits - 8);
    uint32_t mirror = bits & 1 ? 0x1ff : 0;
    uint32_t value = (digit * range->step + (bits >> 1) * range->spread / 16) ^ mirror;
    return (mirror & 0x80) | value >> 2;
}

static void read_ends(bit_reader *bits, const mode *mode, wide_color ends[MAX_SUBSETS][2])
{
    const range *range = mode->range;
    uint32_t subsets = mode->partitioning->subsets;
    uint8_t digits[MAX_VALUES] = {0};
    if (range->base == 3) read_digits(bits, 3, 2 * subsets * mode->channels, digits);
    if (range->base == 5) read_digits(bits, 5, 2 * subsets * mode->channels, digits);

    const wide_color alpha = (wide_color)1 << CHANNEL_SHIFTS[ALPHA];
    const uint8_t *digit = digits;
    for (uint32_t subset = 0; subset < subsets; subset++) {
        ends[subset][0] = ends[subset][1] = mode->channels == 3 ? alpha * UINT8_MAX : 0;
        for (uint32_t channel = 0; channel < mode->channels; channel++) {
            wide_color targets = (wide_color)1 << CHANNEL_SHIFTS[channel];
            if (mode->channels == 2) targets = channel == 0 ? EACH_CHANNEL - alpha : alpha;
            for (int end = 0; end < 2; end++)
                ends[subset][end] += targets * unquantize(range, *digit++, bits_take(bits, range->bits));
        }
    }
}

static wide_color weigh(const wide_color ends[2], uint32_t weight)
{
    return ends[0] * FULL_WEIGHT + (ends[1] - ends[0]) * weight;
}

/* This is (257 sum + 32) >> 14 without leaving 16 bits. Like the reference transcoder, it serves for sRGB too. */
static void store_texel(wide_color sums, uint8_t out[4])
{
    const wide_color low_bytes = EACH_CHANNEL * UINT8_MAX;
    wide_color color = (sums + ((sums + EACH_CHANNEL * 32) >> 8 & low_bytes)) >> 6 & low_bytes;
    memcpy(out, &(uint32_t){(uint32_t)(color | color >> 24)}, 4);
}

static bool decode_interpolated(bit_reader *bits, const mode *mode, uint8_t out[BLOCK_TEXELS][4])
{
    bits->at += mode->hint_bits;
    uint32_t pattern_index = bits_take(bits, mode->partitioning->bits);
    if (pattern_index >= mode->partitioning->count) return false;
    const char *subsets = mode->partitioning->patterns[pattern_index];
    wide_color second_plane = 0;
    if (mode->two_planes)
        second_plane = (wide_color)UINT16_MAX << CHANNEL_SHIFTS[mode->channels == 2 ? ALPHA : bits_take(bits, 2)];
    wide_color ends[MAX_SUBSETS][2] = {0};
    read_ends(bits, mode, ends);

    uint32_t weight_bits = mode->weight_bits;
    const uint8_t *weights = WEIGHTS[weight_bits - 1];
    uint32_t seen = 0;
    for (int i = 0; i < BLOCK_TEXELS; i++) {
        uint32_t subset = subsets[i] - '0';
        /* The first weight of each subset is stored without its top bit. */
        uint32_t width = weight_bits - (~seen >> subset & 1);
        seen |= 1u << subset;
        wide_color sums = weigh(ends[subset], weights[bits_take(bits, width)]);
        if (second_plane)
            sums = (sums & ~second_plane) | (weigh(ends[subset], weights[bits_take(bits, width)]) & second_plane);
        store_texel(sums, out[i]);
    }
    return true;
}

bool uastc_decode_block(const uint8_t *block, uint8_t out[BLOCK_TEXELS][4])
{
    const mode *mode = find_mode(block[0]);
    if (!mode) return false;
    /* With room after it, every read is of one whole word. */
    uint8_t padded[UASTC_BLOCK_BYTES + sizeof(uint64_t)] = {0};
    memcpy(padded, block, UASTC_BLOCK_BYTES);
    bit_reader bits = {padded, sizeof padded, mode->code_bits};
    if (mode->range) return decode_interpolated(&bits, mode, out);

    uint8_t color[4];
    for (int channel = 0; channel < 4; channel++)
        color[channel] = (uint8_t)bits_take(&bits, 8);
    for (int i = 0; i < BLOCK_TEXELS; i++)
        memcpy(out[i], color, sizeof color);
    return true;
}
