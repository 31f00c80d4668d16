/* BasisLZ's canonical Huffman codes. */
#pragma once

#include "formats/image/bits.h"

#include <ochre/base.h>

typedef struct huffman_entry {
    uint16_t symbol;
    uint16_t length; /* in bits; zero: no code starts so */
} huffman_entry;

typedef struct huffman_table {
    huffman_entry *entries; /* one for each value of the next `longest` bits */
    uint32_t longest;
} huffman_table;

/* Fails only for lack of memory. A damaged table marks the reader invalid, and is still safe to use. The caller frees
 * the entries. */
ochre_result huffman_read_table(const ochre_hooks *hooks, bit_reader *bits, huffman_table *out);

static inline uint32_t huffman_take(bit_reader *bits, const huffman_table *table)
{
    huffman_entry entry = table->entries[bits_peek(bits, table->longest)];
    bits->at += entry.length;
    bits->invalid |= entry.length == 0;
    return entry.symbol;
}
