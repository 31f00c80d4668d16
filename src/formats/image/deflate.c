#include "formats/image/deflate.h"

#include "base/common.h"

#include <stdbool.h>
#include <string.h>

enum {
    WORD_BYTES = 8,
    DISTANCE = 4, /* its code is 3, with no extra bits */
    SHORTEST_MATCH = 3,
    LONGEST_MATCH = 258,
    END_OF_BLOCK = 256,
    SYMBOLS = 286,
    LONGEST_CODE_BITS = 14, /* four fit in a word, after what is left of a byte */
    MOST_HEADER_BYTES = 168,
    STORED_BYTES = 65535,
    STORED_HEADER_BYTES = 5,

    /* The header spells each code's length in 4 bits, with the value that no length has for a row of zeros. */
    ZEROS_CODE = 15,
    FEWEST_ZEROS = 11,
    MOST_ZEROS = 138,
};

typedef struct bit_writer {
    uint8_t *at;
    uint64_t bits;
    uint32_t count;
} bit_writer;

typedef struct huffman {
    uint16_t codes[SYMBOLS]; /* with the first bit lowest */
    uint8_t lengths[SYMBOLS];
} huffman;

static inline void add_bits(bit_writer *writer, uint32_t bits, uint32_t count)
{
    writer->bits |= (uint64_t)bits << writer->count;
    writer->count += count;
}

/* It writes a whole word, of which it keeps the bytes that are full. Every machine with Vulkan is little-endian. */
static inline void flush_bits(bit_writer *writer)
{
    memcpy(writer->at, &writer->bits, WORD_BYTES);
    writer->at += writer->count / 8;
    writer->bits >>= writer->count & ~7u;
    writer->count %= 8;
}

static inline void put_bits(bit_writer *writer, uint32_t bits, uint32_t count)
{
    add_bits(writer, bits, count);
    flush_bits(writer);
}

/* Matches */

static inline bool word_repeats(const uint8_t *at)
{
    return memcmp(at, at - DISTANCE, WORD_BYTES) == 0;
}

/* Of a match that starts with a word. */
static inline uint32_t match_length(const uint8_t *at, size_t left)
{
    uint32_t most = (uint32_t)MIN(left, LONGEST_MATCH);
    uint32_t length = WORD_BYTES;
    while (length + WORD_BYTES <= most && word_repeats(at + length))
        length += WORD_BYTES;
    while (length < most && at[length] == (at - DISTANCE)[length])
        length++;
    return length;
}

static inline uint32_t extra_bits(uint32_t length)
{
    uint32_t rest = length - SHORTEST_MATCH;
    return length == LONGEST_MATCH || rest < 8 ? 0 : 29 - (uint32_t)__builtin_clz(rest);
}

static inline uint32_t length_symbol(uint32_t length)
{
    uint32_t extra = extra_bits(length);
    return length == LONGEST_MATCH ? SYMBOLS - 1 : END_OF_BLOCK + 1 + 4 * extra + ((length - SHORTEST_MATCH) >> extra);
}

/* Returns the bits that the matches take beside their symbols. Four tables, since neighbours are often equal, and
 * would wait for one another. */
static size_t count_symbols(const uint8_t *data, size_t size, uint32_t out[SYMBOLS])
{
    uint32_t counts[4][SYMBOLS] = {[0][END_OF_BLOCK] = 1};
    size_t bits = 0;
    size_t at = 0;
    while (at + WORD_BYTES <= size) {
        if (at > 0 && word_repeats(data + at)) {
            uint32_t length = match_length(data + at, size - at);
            counts[0][length_symbol(length)]++;
            bits += extra_bits(length) + 1;
            at += length;
            continue;
        }
#pragma GCC unroll 8
        for (size_t i = 0; i < WORD_BYTES; i++)
            counts[i % 4][data[at + i]]++;
        at += WORD_BYTES;
    }
    for (; at < size; at++)
        counts[0][data[at]]++;
    for (int i = 0; i < SYMBOLS; i++)
        out[i] = counts[0][i] + counts[1][i] + counts[2][i] + counts[3][i];
    return bits;
}

/* Codes */

/* The symbols that occur, from the rarest: a radix sort, for counts below 2^18. Returns how many there are. */
static uint32_t sort_symbols(const uint32_t counts[SYMBOLS], uint16_t out[SYMBOLS])
{
    uint16_t spare[SYMBOLS];
    uint32_t used = 0;
    for (uint32_t symbol = 0; symbol < SYMBOLS; symbol++)
        if (counts[symbol]) out[used++] = (uint16_t)symbol;
    for (uint32_t shift = 0; shift < 18; shift += 6) {
        uint16_t starts[64 + 1] = {0};
        memcpy(spare, out, used * sizeof *out);
        for (uint32_t i = 0; i < used; i++)
            starts[(counts[spare[i]] >> shift) % 64 + 1]++;
        for (int digit = 0; digit < 64; digit++)
            starts[digit + 1] += starts[digit];
        for (uint32_t i = 0; i < used; i++)
            out[starts[(counts[spare[i]] >> shift) % 64]++] = spare[i];
    }
    return used;
}

/* Huffman's tree, from two queues (van Leeuwen, 1976). The first `used` weights are the sorted leaves', at least two;
 * the inner nodes' follow. Returns the greatest depth. */
static uint32_t find_depths(uint32_t weights[2 * SYMBOLS], uint32_t used, uint8_t depths[2 * SYMBOLS])
{
    uint16_t parents[2 * SYMBOLS] = {0};
    uint32_t root = 2 * used - 2;
    for (uint32_t leaf = 0, inner = used, node = used; node <= root; node++) {
        weights[node] = 0;
        for (int child = 0; child < 2; child++) {
            uint32_t least = leaf < used && (inner == node || weights[leaf] <= weights[inner]) ? leaf++ : inner++;
            weights[node] += weights[least];
            parents[least] = (uint16_t)node;
        }
    }
    depths[root] = 0;
    for (uint32_t node = root; node-- > 0;)
        depths[node] = depths[parents[node]] + 1;
    uint32_t deepest = 0;
    for (uint32_t leaf = 0; leaf < used; leaf++)
        deepest = MAX(deepest, depths[leaf]);
    return deepest;
}

static uint32_t reverse_bits(uint32_t bits, uint32_t count)
{
    bits = (bits & 0x5555) << 1 | (bits >> 1 & 0x5555);
    bits = (bits & 0x3333) << 2 | (bits >> 2 & 0x3333);
    bits = (bits & 0x0f0f) << 4 | (bits >> 4 & 0x0f0f);
    return ((bits & 0xff) << 8 | bits >> 8) >> (16 - count);
}

/* Rare symbols are taken to be commoner, until no code is too long. */
static void make_codes(const uint32_t counts[SYMBOLS], size_t size, huffman *out)
{
    uint16_t symbols[SYMBOLS];
    uint32_t used = sort_symbols(counts, symbols);
    uint32_t weights[2 * SYMBOLS] = {0};
    uint8_t depths[2 * SYMBOLS] = {0};
    for (uint32_t least = (uint32_t)(size >> LONGEST_CODE_BITS) + 1;; least *= 2) {
        for (uint32_t i = 0; i < used; i++)
            weights[i] = MAX(counts[symbols[i]], least);
        if (find_depths(weights, used, depths) <= LONGEST_CODE_BITS) break;
    }
    *out = (huffman){0};
    uint32_t next[LONGEST_CODE_BITS + 2] = {0}; /* first how many codes are one bit shorter; then the next code */
    for (uint32_t i = 0; i < used; i++) {
        out->lengths[symbols[i]] = depths[i];
        next[depths[i] + 1]++;
    }
    for (int length = 1; length <= LONGEST_CODE_BITS; length++)
        next[length] = 2 * (next[length - 1] + next[length]);
    for (int i = 0; i < SYMBOLS; i++)
        if (out->lengths[i]) out->codes[i] = (uint16_t)reverse_bits(next[out->lengths[i]]++, out->lengths[i]);
}

/* Blocks */

static void put_header(bit_writer *writer, const huffman *huffman)
{
    static const uint8_t LENGTH_BITS[] = {0, 0, 4, 4, 4, 4, 4, 4, 4,
                                          4, 4, 4, 4, 4, 4, 4, 4, 4}; /* 16, 17, 18, 0, 8... */
    static const uint8_t DISTANCE_LENGTHS[DISTANCE] = {0, 0, 1, 1};   /* two, since some readers want a whole tree */
    put_bits(writer, 2 << 1, 3);                                      /* not the last block; with codes of its own */
    put_bits(writer, SYMBOLS - 257, 5);
    put_bits(writer, DISTANCE - 1, 5);
    put_bits(writer, COUNT_OF(LENGTH_BITS) - 4, 4);
    for (size_t i = 0; i < COUNT_OF(LENGTH_BITS); i++)
        put_bits(writer, LENGTH_BITS[i], 3);
    for (uint32_t at = 0; at < SYMBOLS;) {
        uint32_t zeros = 0;
        while (zeros < MOST_ZEROS && at + zeros < SYMBOLS && !huffman->lengths[at + zeros])
            zeros++;
        if (zeros < FEWEST_ZEROS) {
            put_bits(writer, reverse_bits(huffman->lengths[at++], 4), 4);
        } else {
            put_bits(writer, ZEROS_CODE | (zeros - FEWEST_ZEROS) << 4, 4 + 7);
            at += zeros;
        }
    }
    for (int i = 0; i < DISTANCE; i++)
        put_bits(writer, reverse_bits(DISTANCE_LENGTHS[i], 4), 4);
}

static inline void add_symbol(bit_writer *writer, const huffman *huffman, uint32_t symbol)
{
    add_bits(writer, huffman->codes[symbol], huffman->lengths[symbol]);
}

/* It must find the matches that count_symbols did. */
static bit_writer put_symbols(bit_writer writer, const huffman *huffman, const uint8_t *data, size_t size)
{
    size_t at = 0;
    while (at + WORD_BYTES <= size) {
        if (at > 0 && word_repeats(data + at)) {
            uint32_t length = match_length(data + at, size - at);
            uint32_t extra = extra_bits(length);
            add_symbol(&writer, huffman, length_symbol(length));
            add_bits(&writer, (length - SHORTEST_MATCH) & ((1u << extra) - 1), extra);
            put_bits(&writer, 1, 1); /* the distance */
            at += length;
            continue;
        }
#pragma GCC unroll 8
        for (size_t i = 0; i < WORD_BYTES; i++) {
            add_symbol(&writer, huffman, data[at + i]);
            if (i % 4 == 3) flush_bits(&writer);
        }
        at += WORD_BYTES;
    }
    for (; at < size; at++)
        put_bits(&writer, huffman->codes[data[at]], huffman->lengths[data[at]]);
    put_bits(&writer, huffman->codes[END_OF_BLOCK], huffman->lengths[END_OF_BLOCK]);
    return writer;
}

/* A stored block ends on a byte, even an empty one. */
static uint8_t *put_stored(bit_writer writer, const uint8_t *data, size_t size)
{
    put_bits(&writer, 0, 3);
    put_bits(&writer, 0, -writer.count % 8);
    put_bits(&writer, (uint32_t)(size | ~size << 16), 32);
    memcpy(writer.at, data, size);
    return writer.at + size;
}

static uint8_t *put_piece(const uint8_t *data, size_t size, uint8_t *out)
{
    uint32_t counts[SYMBOLS];
    size_t bits = count_symbols(data, size, counts);
    huffman huffman;
    make_codes(counts, size, &huffman);
    for (int i = 0; i < SYMBOLS; i++)
        bits += (size_t)counts[i] * huffman.lengths[i];
    if (bits / 8 + MOST_HEADER_BYTES < size) {
        bit_writer writer = {out};
        put_header(&writer, &huffman);
        return put_stored(put_symbols(writer, &huffman, data, size), data, 0);
    }
    for (size_t at = 0; at < size; at += STORED_BYTES)
        out = put_stored((bit_writer){out}, data + at, MIN(size - at, STORED_BYTES));
    return out;
}

size_t deflate_bound(size_t size)
{
    size_t headers = size / STORED_BYTES + size / DEFLATE_PIECE_BYTES + 1;
    return size + headers * STORED_HEADER_BYTES + WORD_BYTES;
}

size_t deflate_blocks(const uint8_t *data, size_t size, uint8_t *out)
{
    uint8_t *end = out;
    for (size_t at = 0; at < size; at += DEFLATE_PIECE_BYTES)
        end = put_piece(data + at, MIN(size - at, DEFLATE_PIECE_BYTES), end);
    return (size_t)(end - out);
}

void zlib_put_header(uint8_t out[ZLIB_HEADER_BYTES])
{
    memcpy(out, (const uint8_t[]){0x78, 0x01}, ZLIB_HEADER_BYTES);
}

/* The last block is an empty one with the fixed codes. */
void zlib_put_trailer(uint32_t adler, uint8_t out[ZLIB_TRAILER_BYTES])
{
    const uint8_t bytes[] = {
        3, 0, (uint8_t)(adler >> 24), (uint8_t)(adler >> 16), (uint8_t)(adler >> 8), (uint8_t)adler};
    memcpy(out, bytes, sizeof bytes);
}
