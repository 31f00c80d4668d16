/* The slices of ETC1S, as the KTX 2.0 specification's appendix on BasisLZ defines them. */
#include "base/common.h"
#include "formats/image/basis.h"

/* Where a block takes its endpoint from. One symbol has those of a quad: 2 by 2 blocks, in two bits each. */
enum {
    FROM_LEFT,
    FROM_ABOVE,
    FROM_ABOVE_LEFT,
    FROM_DIFFERENCE,
};

enum {
    MAX_QUADS_ACROSS = OCHRE_MAX_IMAGE_SIDE / BLOCK_SIDE / 2,
    SYMBOL_REPEAT_QUAD = 256,
    SYMBOL_LONG_RUN = 63,
    SHORTEST_RUN = 3,
};

typedef struct slice_reader {
    const etc1s_codebook *book;
    bit_reader bits;
    uint32_t last_endpoint, last_quad;
    uint32_t quad_repeats, selector_repeats; /* still to come */
    uint32_t history_place;                  /* where the next new selector goes */
    uint16_t history[1 << ETC1S_HISTORY_BITS];
} slice_reader;

/* In groups of `width` bits, each with one more that says whether another follows. */
static uint32_t take_long_count(bit_reader *bits, uint32_t width)
{
    uint32_t count = 0;
    for (uint32_t shift = 0; shift < 32; shift += width) {
        count |= bits_take(bits, width) << shift;
        if (!bits_take(bits, 1)) return count;
    }
    bits->invalid = true;
    return 0;
}

static uint8_t next_quad(slice_reader *slice)
{
    if (slice->quad_repeats > 0) {
        slice->quad_repeats--;
    } else {
        uint32_t symbol = huffman_take(&slice->bits, &slice->book->prediction_code);
        if (symbol == SYMBOL_REPEAT_QUAD)
            slice->quad_repeats = take_long_count(&slice->bits, 4) + SHORTEST_RUN - 1;
        else
            slice->last_quad = symbol;
    }
    return (uint8_t)slice->last_quad;
}

/* `above` is the row of blocks before this one, or null. */
static uint16_t next_endpoint(slice_reader *slice, uint32_t source, const etc1s_block *above, uint32_t column)
{
    uint32_t count = slice->book->endpoint_count;
    uint32_t endpoint = count;
    if (source == FROM_LEFT && column > 0) endpoint = slice->last_endpoint;
    if (source == FROM_ABOVE && above) endpoint = above[column].endpoint;
    if (source == FROM_ABOVE_LEFT && above && column > 0) endpoint = above[column - 1].endpoint;
    if (source == FROM_DIFFERENCE) {
        endpoint = slice->last_endpoint + huffman_take(&slice->bits, &slice->book->endpoint_code);
        if (endpoint >= count) endpoint -= count;
    }
    slice->bits.invalid |= endpoint >= count;
    slice->last_endpoint = endpoint;
    return (uint16_t)endpoint;
}

/* The history is roughly in the order of use: new selectors go round its second half, and a used one moves halfway to
 * the front. */
static uint16_t remember(slice_reader *slice, uint32_t selector)
{
    slice->history[slice->history_place++] = (uint16_t)selector;
    if (slice->history_place >= slice->book->history_size) slice->history_place = slice->book->history_size / 2;
    return (uint16_t)selector;
}

static uint16_t recall(slice_reader *slice, uint32_t place)
{
    uint16_t selector = slice->history[place];
    slice->history[place] = slice->history[place / 2];
    slice->history[place / 2] = selector;
    return selector;
}

/* The symbols are the selectors, then the places in the history, and last a run of the history's first. */
static uint16_t next_selector(slice_reader *slice)
{
    const etc1s_codebook *book = slice->book;
    if (slice->selector_repeats > 0) {
        slice->selector_repeats--;
        return slice->history[0];
    }
    uint32_t symbol = huffman_take(&slice->bits, &book->selector_code);
    if (symbol < book->selector_count) return remember(slice, symbol);
    uint32_t place = symbol - book->selector_count;
    if (place < book->history_size) return recall(slice, place);

    slice->bits.invalid |= place > book->history_size;
    uint32_t run = huffman_take(&slice->bits, &book->run_code);
    slice->selector_repeats = (run == SYMBOL_LONG_RUN ? take_long_count(&slice->bits, 7) : run) + SHORTEST_RUN - 1;
    return slice->history[0];
}

bool etc1s_read_slice(const etc1s_codebook *book, bit_reader bits, uint32_t columns, uint32_t rows, etc1s_block *out)
{
    slice_reader slice = {book, bits, .history_place = book->history_size / 2};
    uint8_t quads[MAX_QUADS_ACROSS] = {0};
    for (uint32_t row = 0; row < rows && !bits_failed(&slice.bits); row++, out += columns) {
        const etc1s_block *above = row > 0 ? out - columns : NULL;
        for (uint32_t column = 0; column < columns; column++) {
            uint32_t corner = row % 2 * 2 + column % 2;
            if (corner == 0) quads[column / 2] = next_quad(&slice);
            out[column].endpoint = next_endpoint(&slice, quads[column / 2] >> 2 * corner & 3, above, column);
            out[column].selector = next_selector(&slice);
        }
    }
    return !bits_failed(&slice.bits);
}

void etc1s_decode_block(const etc1s_codebook *book, const etc1s_block *color, const etc1s_block *alpha,
                        uint8_t out[BLOCK_TEXELS][4])
{
    const etc1s_palette *palette = &book->endpoints[color->endpoint];
    uint32_t selector = book->selectors[color->selector];
    for (int i = 0; i < BLOCK_TEXELS; i++, selector >>= 2)
        memcpy(out[i], palette->colors[selector & 3], 4);
    if (!alpha) return;

    palette = &book->endpoints[alpha->endpoint];
    selector = book->selectors[alpha->selector];
    for (int i = 0; i < BLOCK_TEXELS; i++, selector >>= 2)
        out[i][3] = palette->colors[selector & 3][1];
}
