/* Writes Basis Universal files of random content, in which every feature of the bitstreams turns up. */
#pragma once

#include "image/ktx2.h"

/* From the Khronos Data Format Specification. */
enum {
    MODEL_ETC1S = 163,
    MODEL_UASTC = 166,
    LINEAR = 1,
    SRGB = 2,
    ETC1S_RRR = 3,
    ETC1S_GGG = 4,
    ETC1S_AAA = 15,
    UASTC_RGBA = 3,
    UASTC_RRRG = 5,
    UASTC_RG = 6,
    UASTC_MODES = 19,
};

static inline uint32_t draw_below(uint32_t *seed, uint32_t count)
{
    return (uint32_t)((double)test_random(seed) * count);
}

/* A second channel of zero is none. */
static inline void add_descriptor(buffer *file, uint8_t model, uint8_t transfer, uint8_t first, uint8_t second)
{
    uint32_t size = second ? 60 : 44;
    memcpy(file->bytes + 12 + 4 * DESCRIPTOR_OFFSET, (uint32_t[]){(uint32_t)file->size, size}, 8);
    append(file, (uint32_t[]){size, 0, 2 | (size - 4) << 16}, 12);
    APPEND_BYTES(file, model, 1, transfer, 0, 3, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    append(file, (uint8_t[16]){0, 0, model == MODEL_UASTC ? 127 : 63, first}, 16);
    if (second) append(file, (uint8_t[16]){64, 0, 63, second}, 16);
}

typedef struct bit_writer {
    uint8_t bytes[4096];
    size_t at;
} bit_writer;

static inline void put_bits(bit_writer *out, uint32_t value, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++, out->at++)
        out->bytes[out->at / 8] |= (uint8_t)((value >> i & 1) << out->at % 8);
}

/* Returns where it ends. */
static inline uint32_t end_byte(bit_writer *out)
{
    out->at = (out->at + 7) / 8 * 8;
    return (uint32_t)out->at / 8;
}

/* One row of blocks, with the fields of this mode all random. */
static inline void encode_uastc_noise(uint32_t mode, uint32_t count, uint32_t scheme, buffer *file)
{
    static const struct {
        uint8_t code, code_bits, hint_bits, patterns, pattern_bits;
    } MODES[UASTC_MODES] = {{0x1, 4},
                            {0x35, 6},
                            {0x1d, 5, 15, 30, 5},
                            {0x3, 5, 15, 11, 4},
                            {0x13, 5, 15, 30, 5},
                            {0xb, 5},
                            {0x1b, 5},
                            {0x7, 5, 15, 19, 5},
                            {0x17, 5},
                            {0xf, 5, 23, 30, 5},
                            {0x2, 3},
                            {0x0, 2},
                            {0x6, 3},
                            {0x1f, 5},
                            {0xd, 5},
                            {0x5, 7},
                            {0x15, 6, 23, 30, 5},
                            {0x25, 6},
                            {0x9, 4}};
    bit_writer blocks = {0};
    uint32_t seed = mode;
    for (uint32_t i = 0; i < count; i++) {
        put_bits(&blocks, MODES[mode].code, MODES[mode].code_bits);
        put_bits(&blocks, draw_below(&seed, 1 << 23), MODES[mode].hint_bits);
        put_bits(&blocks, i % MAX(MODES[mode].patterns, 1), MODES[mode].pattern_bits);
        while (blocks.at % 128)
            put_bits(&blocks, draw_below(&seed, 2), 1);
    }
    uint32_t header[HEADER_WORDS] = {[TYPE_SIZE] = 1, 4 * count, 4, [FACES] = 1, [LEVELS] = 1, [SCHEME] = scheme};
    encode_ktx2(header, blocks.bytes, (size_t[]){end_byte(&blocks)}, file);
    add_descriptor(file, MODEL_UASTC, LINEAR, UASTC_RGBA, 0);
}

/* Every Huffman code here is the flattest for its number of symbols: the first few are a bit shorter. */
static inline uint32_t code_length(uint32_t symbol, uint32_t count)
{
    uint32_t length = 1;
    while (1u << length < count)
        length++;
    return length - (symbol < (1u << length) - count);
}

static inline void put_symbol(bit_writer *out, uint32_t symbol, uint32_t count)
{
    uint32_t length = code_length(symbol, count);
    uint32_t code = 1u << length < count ? symbol : symbol + (1u << length) - count;
    while (length-- > 0)
        put_bits(out, code >> length, 1);
}

static inline void put_table(bit_writer *out, uint32_t count)
{
    static const uint8_t ORDER[] = {17, 18, 19, 20, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15, 16};
    put_bits(out, count, 14);
    put_bits(out, sizeof ORDER, 5);
    for (size_t i = 0; i < sizeof ORDER; i++)
        put_bits(out, code_length(ORDER[i], sizeof ORDER), 3);
    for (uint32_t symbol = 0; symbol < count;) {
        uint32_t length = code_length(symbol++, count);
        put_symbol(out, length, sizeof ORDER);
        uint32_t run = 0;
        while (run < 134 && symbol + run < count && code_length(symbol + run, count) == length)
            run++;
        if (run < 3) continue;
        put_symbol(out, run < 7 ? 19 : 20, sizeof ORDER);
        put_bits(out, run < 7 ? run - 3 : run - 7, run < 7 ? 2 : 7);
        symbol += run;
    }
}

static inline void put_long_count(bit_writer *out, uint32_t count, uint32_t width)
{
    do {
        put_bits(out, count, width);
        count >>= width;
        put_bits(out, count > 0, 1);
    } while (count > 0);
}

typedef struct etc1s_recipe {
    uint32_t width, height, level_count;
    uint8_t transfer, channels[2];
    bool plain_selectors;
} etc1s_recipe;

static const etc1s_recipe ETC1S_RECIPES[] = {
    {61, 50, 6, SRGB},
    {13, 22, 2, SRGB, {0, ETC1S_AAA}, true},
    {1, 1, 1, LINEAR, {ETC1S_RRR}},
};

enum {
    ETC1S_TEXEL_BYTES = 64 * 64 * 4 * 4 / 3,
    ENDPOINTS = 21,
    SELECTORS = 13,
    HISTORY = 8,
    SELECTOR_SYMBOLS = SELECTORS + HISTORY + 1,
    QUAD_SYMBOLS = 257,
    RUN_SYMBOLS = 64,
    MAX_BLOCKS_ACROSS = 16,
};

typedef struct etc1s_writer {
    uint32_t seed;
    uint8_t colors[ENDPOINTS][3], intensities[ENDPOINTS], selectors[SELECTORS][4];
    bit_writer slices;

    /* Of the slice in hand. */
    struct etc1s_slice {
        uint32_t columns, rows;
        uint8_t quads[MAX_BLOCKS_ACROSS * MAX_BLOCKS_ACROSS / 4];
        uint8_t endpoints[MAX_BLOCKS_ACROSS][MAX_BLOCKS_ACROSS], selectors[MAX_BLOCKS_ACROSS][MAX_BLOCKS_ACROSS];
        uint8_t history[HISTORY], last_endpoint;
        uint32_t added, quads_sent, selectors_sent;
    } slice;
} etc1s_writer;

static inline void put_endpoints(etc1s_writer *writer, bool is_grey, bit_writer *out)
{
    /* The codes differ in their sizes, so that using the wrong one shows. */
    static const uint32_t COLOR_SYMBOLS[] = {32, 33, 37};
    for (int i = 0; i < 3; i++)
        put_table(out, COLOR_SYMBOLS[i]);
    put_table(out, 8);
    put_bits(out, is_grey, 1);
    for (int i = 0; i < ENDPOINTS; i++) {
        writer->intensities[i] = (uint8_t)draw_below(&writer->seed, 8);
        put_symbol(out, (writer->intensities[i] - (i ? writer->intensities[i - 1] : 0)) & 7, 8);
        for (int channel = 0; channel < (is_grey ? 1 : 3); channel++) {
            int last = i ? writer->colors[i - 1][channel] : 16;
            int value = (int)draw_below(&writer->seed, 32);
            memset(writer->colors[i] + channel, value, (size_t)3 - channel);
            put_symbol(out, (value - last) & 31, COLOR_SYMBOLS[last <= 9 ? 0 : last <= 21 ? 1 : 2]);
        }
    }
}

static inline void put_selectors(etc1s_writer *writer, bool is_plain, bit_writer *out)
{
    put_bits(out, is_plain << 2, 3);
    if (!is_plain) put_table(out, 256);
    for (int i = 0; i < SELECTORS; i++) {
        for (int row = 0; row < 4; row++) {
            uint8_t byte = writer->selectors[i][row] = (uint8_t)draw_below(&writer->seed, 256);
            if (is_plain || i == 0)
                put_bits(out, byte, 8);
            else
                put_symbol(out, byte ^ writer->selectors[i - 1][row], 256);
        }
    }
}

/* Blocks at the top and the left have no neighbours to copy, so they send differences. Half of the quads do too. */
static inline void choose_quads(etc1s_writer *writer)
{
    uint32_t across = divide_up(writer->slice.columns, 2);
    uint32_t count = across * divide_up(writer->slice.rows, 2);
    for (uint32_t i = 0; i < count; i++)
        writer->slice.quads[i] = (uint8_t)(draw_below(&writer->seed, 256) | (i < across ? 0x0f : 0) |
                                           (i % across == 0 ? 0x33 : 0) | (i >= count / 2 ? 0xff : 0));
}

static inline void put_quad(etc1s_writer *writer, uint32_t index)
{
    struct etc1s_slice *slice = &writer->slice;
    if (index < slice->quads_sent) return;
    uint32_t run = 0;
    while (index > 0 && index + run < sizeof slice->quads && slice->quads[index + run] == slice->quads[index - 1])
        run++;
    put_symbol(&writer->slices, run >= 3 ? QUAD_SYMBOLS - 1 : slice->quads[index], QUAD_SYMBOLS);
    if (run >= 3) put_long_count(&writer->slices, run - 3, 4);
    slice->quads_sent = index + (run >= 3 ? run : 1);
}

static inline void put_endpoint(etc1s_writer *writer, uint32_t x, uint32_t y)
{
    struct etc1s_slice *slice = &writer->slice;
    uint32_t quad = y / 2 * divide_up(slice->columns, 2) + x / 2;
    put_quad(writer, quad);
    uint32_t source = slice->quads[quad] >> (y % 2 * 4 + x % 2 * 2) & 3;
    uint8_t endpoint = (uint8_t)draw_below(&writer->seed, ENDPOINTS);
    if (source == 3)
        put_symbol(&writer->slices, (endpoint + ENDPOINTS - slice->last_endpoint) % ENDPOINTS, ENDPOINTS);
    else
        endpoint = slice->endpoints[y - (source != 0)][x - (source != 1)];
    slice->endpoints[y][x] = slice->last_endpoint = endpoint;
}

static inline uint8_t put_selector(etc1s_writer *writer, uint32_t block)
{
    struct etc1s_slice *slice = &writer->slice;
    if (block < slice->selectors_sent) return slice->history[0];
    uint32_t left = slice->columns * slice->rows - block;
    uint32_t run = left == 100 ? 70 : 3 + draw_below(&writer->seed, 3);
    uint32_t symbol = left == 100 ? SELECTORS + HISTORY : draw_below(&writer->seed, SELECTOR_SYMBOLS - (left < run));
    put_symbol(&writer->slices, symbol, SELECTOR_SYMBOLS);
    if (symbol < SELECTORS) return slice->history[HISTORY / 2 + slice->added++ % (HISTORY / 2)] = (uint8_t)symbol;
    uint32_t place = symbol - SELECTORS;
    if (place < HISTORY) {
        uint8_t selector = slice->history[place];
        slice->history[place] = slice->history[place / 2];
        return slice->history[place / 2] = selector;
    }
    put_symbol(&writer->slices, MIN(run - 3, RUN_SYMBOLS - 1), RUN_SYMBOLS);
    if (run - 3 >= RUN_SYMBOLS - 1) put_long_count(&writer->slices, run - 3, 7);
    slice->selectors_sent = block + run;
    return slice->history[0];
}

static inline uint8_t etc1s_value(const etc1s_writer *writer, uint32_t x, uint32_t y, int channel)
{
    static const int SMALL[] = {2, 5, 9, 13, 18, 24, 33, 47};
    static const int LARGE[] = {8, 17, 29, 42, 60, 80, 106, 183};
    uint8_t endpoint = writer->slice.endpoints[y / 4][x / 4];
    int step = writer->selectors[writer->slice.selectors[y / 4][x / 4]][y % 4] >> x % 4 * 2 & 3;
    int change = (step == 1 || step == 2 ? SMALL : LARGE)[writer->intensities[endpoint]];
    int value = writer->colors[endpoint][channel] * 33 / 4 + (step < 2 ? -change : change);
    return (uint8_t)CLAMP(value, 0, 255);
}

/* The second slice of a level goes to the alpha of `texels`. */
static inline void put_slice(etc1s_writer *writer, uint32_t width, uint32_t height, bool is_second, uint8_t *texels)
{
    writer->slice = (struct etc1s_slice){divide_up(width, 4), divide_up(height, 4)};
    choose_quads(writer);
    for (uint32_t y = 0; y < writer->slice.rows; y++) {
        for (uint32_t x = 0; x < writer->slice.columns; x++) {
            put_endpoint(writer, x, y);
            writer->slice.selectors[y][x] = put_selector(writer, y * writer->slice.columns + x);
        }
    }
    for (uint32_t i = 0; i < width * height; i++, texels += 4) {
        for (int channel = 0; channel < 3 && !is_second; channel++)
            texels[channel] = etc1s_value(writer, i % width, i / width, channel);
        texels[3] = is_second ? etc1s_value(writer, i % width, i / width, 1) : 255;
    }
}

/* For up to 64 texels a side. `texels` gets what the file holds, level after level. */
static inline void encode_etc1s(const etc1s_recipe *recipe, buffer *file, uint8_t texels[ETC1S_TEXEL_BYTES])
{
    etc1s_writer writer = {.seed = recipe->width};
    bit_writer book = {0};
    put_endpoints(&writer, recipe->channels[0] == ETC1S_RRR, &book);
    uint32_t endpoints_end = end_byte(&book);
    put_selectors(&writer, recipe->plain_selectors, &book);
    uint32_t selectors_end = end_byte(&book);
    put_table(&book, QUAD_SYMBOLS);
    put_table(&book, ENDPOINTS);
    put_table(&book, SELECTOR_SYMBOLS);
    put_table(&book, RUN_SYMBOLS);
    put_bits(&book, HISTORY, 13);
    uint32_t global[8][5] = {
        {ENDPOINTS | SELECTORS << 16, endpoints_end, selectors_end - endpoints_end, end_byte(&book) - selectors_end}};

    size_t sizes[7] = {0};
    for (uint32_t level = 0; level < recipe->level_count; level++) {
        uint32_t width = MAX(recipe->width >> level, 1);
        uint32_t height = MAX(recipe->height >> level, 1);
        for (int slice = 0; slice < (recipe->channels[1] ? 2 : 1); slice++) {
            uint32_t start = end_byte(&writer.slices);
            put_slice(&writer, width, height, slice, texels);
            global[1 + level][1 + 2 * slice] = (uint32_t)sizes[level];
            sizes[level] += global[1 + level][2 + 2 * slice] = end_byte(&writer.slices) - start;
        }
        texels += (size_t)4 * width * height;
    }

    uint32_t header[HEADER_WORDS] = {
        [TYPE_SIZE] = 1, recipe->width, recipe->height, [FACES] = 1, recipe->level_count, BASIS_LZ};
    encode_ktx2(header, writer.slices.bytes, sizes, file);
    add_descriptor(file, MODEL_ETC1S, recipe->transfer, recipe->channels[0], recipe->channels[1]);
    size_t start = file->size;
    append(file, global, (1 + recipe->level_count) * sizeof *global);
    append(file, book.bytes, end_byte(&book));
    memcpy(file->bytes + 12 + 4 * GLOBAL_OFFSET, (uint64_t[]){start, file->size - start}, 16);
}
