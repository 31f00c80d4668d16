/* As the KTX 2.0 specification's appendix on the BasisLZ bitstream defines them, after Deflate's. */
#include "formats/image/basis_huffman.h"

#include "base/common.h"
#include "base/memory.h"

enum {
    SYMBOL_COUNT_BITS = 14,
    MAX_LENGTH = 16,

    /* The lengths of a table's codes are themselves sent in a code: up to MAX_LENGTH, and then four kinds of run. */
    FIRST_RUN = MAX_LENGTH + 1,
    LENGTH_SYMBOLS = FIRST_RUN + 4,
    LENGTH_CODE_BITS = 3,
    LONGEST_LENGTH_CODE = (1 << LENGTH_CODE_BITS) - 1,
};

static uint32_t reverse_bits(uint32_t value, uint32_t count)
{
    uint32_t reversed = 0;
    for (uint32_t i = 0; i < count; i++, value >>= 1)
        reversed = reversed << 1 | (value & 1);
    return reversed;
}

/* The entries start zeroed. Returns false if the lengths ask for more codes than there are. */
static bool assign_codes(const uint8_t *lengths, uint32_t count, huffman_table *table)
{
    uint32_t counts[MAX_LENGTH + 1] = {0};
    for (uint32_t symbol = 0; symbol < count; symbol++)
        counts[lengths[symbol]]++;
    uint32_t next_codes[MAX_LENGTH + 1] = {0};
    for (uint32_t length = 2; length <= MAX_LENGTH; length++)
        next_codes[length] = 2 * (next_codes[length - 1] + counts[length - 1]);
    if (next_codes[MAX_LENGTH] + counts[MAX_LENGTH] > 1u << MAX_LENGTH) return false;

    for (uint32_t symbol = 0; symbol < count; symbol++) {
        uint8_t length = lengths[symbol];
        if (length == 0) continue;
        for (uint32_t i = reverse_bits(next_codes[length]++, length); i < 1u << table->longest; i += 1u << length)
            table->entries[i] = (huffman_entry){(uint16_t)symbol, length};
    }
    return true;
}

static bool read_length_code(bit_reader *bits, huffman_table *table)
{
    static const uint8_t ORDER[LENGTH_SYMBOLS] = {17, 18, 19, 20, 0,  8, 7,  9, 6,  10, 5,
                                                  11, 4,  12, 3,  13, 2, 14, 1, 15, 16};
    uint8_t lengths[LENGTH_SYMBOLS] = {0};
    uint32_t count = bits_take(bits, 5);
    if (count > LENGTH_SYMBOLS) return false;
    for (uint32_t i = 0; i < count; i++)
        lengths[ORDER[i]] = (uint8_t)bits_take(bits, LENGTH_CODE_BITS);
    return assign_codes(lengths, LENGTH_SYMBOLS, table);
}

static bool read_lengths(bit_reader *bits, uint8_t *lengths, uint32_t count)
{
    static const struct {
        uint8_t bits, least;
        bool repeats; /* the last length; otherwise it is a run of zeros */
    } RUNS[] = {{3, 3}, {7, 11}, {2, 3, true}, {7, 7, true}};

    huffman_entry entries[1 << LONGEST_LENGTH_CODE] = {0};
    huffman_table code = {entries, LONGEST_LENGTH_CODE};
    if (!read_length_code(bits, &code)) return false;
    for (uint32_t done = 0; done < count;) {
        uint32_t symbol = huffman_take(bits, &code);
        if (symbol < FIRST_RUN) {
            lengths[done++] = (uint8_t)symbol;
            continue;
        }
        uint32_t kind = symbol - FIRST_RUN;
        uint32_t run = RUNS[kind].least + bits_take(bits, RUNS[kind].bits);
        if (run > count - done || (RUNS[kind].repeats && done == 0)) return false;
        memset(lengths + done, RUNS[kind].repeats ? lengths[done - 1] : 0, run);
        done += run;
    }
    return true;
}

ochre_result huffman_read_table(const ochre_hooks *hooks, bit_reader *bits, huffman_table *out)
{
    uint8_t lengths[1 << SYMBOL_COUNT_BITS];
    uint32_t count = bits_take(bits, SYMBOL_COUNT_BITS);
    if (count > 0 && !read_lengths(bits, lengths, count)) {
        bits->invalid = true;
        count = 0;
    }
    out->longest = 0;
    for (uint32_t symbol = 0; symbol < count; symbol++)
        out->longest = MAX(out->longest, lengths[symbol]);
    out->entries = NEW(hooks, huffman_entry, (size_t)1 << out->longest);
    if (!out->entries) return OCHRE_ERROR_MEMORY;
    bits->invalid |= !assign_codes(lengths, count, out);
    return OCHRE_OK;
}
