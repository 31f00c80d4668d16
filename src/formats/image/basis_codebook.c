/* The endpoints, selectors and codes of ETC1S, as the KTX 2.0 specification's appendix on BasisLZ defines them. */
#include "base/common.h"
#include "base/memory.h"
#include "formats/image/basis.h"

/* An endpoint is sent as its difference from the last, in a code that depends on how bright that was. */
enum {
    CODE_DARK,
    CODE_MIDDLE,
    CODE_BRIGHT,
    CODE_INTENSITY,
    ENDPOINT_CODES,
};

static etc1s_palette palette_of(const uint32_t color[3], uint32_t intensity)
{
    /* ETC1's modifiers, from the Khronos Data Format Specification. */
    static const int MODIFIERS[8][4] = {{-8, -2, 2, 8},       {-17, -5, 5, 17},    {-29, -9, 9, 29},
                                        {-42, -13, 13, 42},   {-60, -18, 18, 60},  {-80, -24, 24, 80},
                                        {-106, -33, 33, 106}, {-183, -47, 47, 183}};
    etc1s_palette palette;
    for (int step = 0; step < 4; step++) {
        for (int channel = 0; channel < 3; channel++) {
            int value = (int)(color[channel] << 3 | color[channel] >> 2) + MODIFIERS[intensity][step];
            palette.colors[step][channel] = (uint8_t)CLAMP(value, 0, UINT8_MAX);
        }
        palette.colors[step][3] = UINT8_MAX;
    }
    return palette;
}

static void decode_endpoints(bit_reader *bits, const huffman_table codes[ENDPOINT_CODES], etc1s_codebook *book)
{
    bool is_grey = bits_take(bits, 1);
    uint32_t color[3] = {16, 16, 16};
    uint32_t intensity = 0;
    for (uint32_t i = 0; i < book->endpoint_count; i++) {
        intensity = (intensity + huffman_take(bits, &codes[CODE_INTENSITY])) % 8;
        for (int channel = 0; channel < (is_grey ? 1 : 3); channel++) {
            uint32_t last = color[channel];
            color[channel] = (last + huffman_take(bits, &codes[CODE_DARK + (last > 9) + (last > 21)])) % 32;
        }
        if (is_grey) color[1] = color[2] = color[0];
        book->endpoints[i] = palette_of(color, intensity);
    }
}

static ochre_result read_endpoints(const ochre_hooks *hooks, bit_reader *bits, etc1s_codebook *book)
{
    book->endpoints = NEW(hooks, etc1s_palette, book->endpoint_count);
    huffman_table codes[ENDPOINT_CODES] = {0};
    ochre_result result = book->endpoints ? OCHRE_OK : OCHRE_ERROR_MEMORY;
    for (int i = 0; i < ENDPOINT_CODES && result == OCHRE_OK; i++)
        result = huffman_read_table(hooks, bits, &codes[i]);
    if (result == OCHRE_OK) decode_endpoints(bits, codes, book);
    for (int i = 0; i < ENDPOINT_CODES; i++)
        memory_free(hooks, codes[i].entries);
    return result;
}

/* Each row of texels is a byte: as it is, or coded as its exclusive or with that of the last selector. */
static ochre_result read_selectors(const ochre_hooks *hooks, bit_reader *bits, etc1s_codebook *book)
{
    book->selectors = NEW(hooks, uint32_t, book->selector_count);
    if (!book->selectors) return OCHRE_ERROR_MEMORY;
    bits->invalid |= bits_take(bits, 2) != 0;
    bool is_plain = bits_take(bits, 1);
    huffman_table code = {0};
    if (!is_plain) TRY(huffman_read_table(hooks, bits, &code));
    for (uint32_t i = 0; i < book->selector_count; i++) {
        bool is_coded = !is_plain && i > 0;
        uint32_t selector = is_coded ? book->selectors[i - 1] : 0;
        for (uint32_t row = 0; row < BLOCK_SIDE; row++)
            selector ^= (is_coded ? huffman_take(bits, &code) & UINT8_MAX : bits_take(bits, 8)) << 8 * row;
        book->selectors[i] = selector;
    }
    memory_free(hooks, code.entries);
    return OCHRE_OK;
}

static ochre_result read_slice_codes(const ochre_hooks *hooks, bit_reader *bits, etc1s_codebook *book)
{
    TRY(huffman_read_table(hooks, bits, &book->prediction_code));
    TRY(huffman_read_table(hooks, bits, &book->endpoint_code));
    TRY(huffman_read_table(hooks, bits, &book->selector_code));
    TRY(huffman_read_table(hooks, bits, &book->run_code));
    book->history_size = bits_take(bits, ETC1S_HISTORY_BITS);
    return OCHRE_OK;
}

ochre_result etc1s_read_codebook(const image_file *file, etc1s_sections sections, etc1s_codebook *book)
{
    TRY(read_endpoints(file->hooks, &sections.endpoints, book));
    if (book->endpoint_count == 0 || bits_failed(&sections.endpoints))
        return FAIL_DAMAGED(file, "KTX2", "its ETC1S endpoints are not valid");
    TRY(read_selectors(file->hooks, &sections.selectors, book));
    if (book->selector_count == 0 || bits_failed(&sections.selectors))
        return FAIL_DAMAGED(file, "KTX2", "its ETC1S selectors are not valid");
    TRY(read_slice_codes(file->hooks, &sections.codes, book));
    if (bits_failed(&sections.codes)) return FAIL_DAMAGED(file, "KTX2", "its ETC1S Huffman tables are not valid");
    return OCHRE_OK;
}

void etc1s_free_codebook(const ochre_hooks *hooks, etc1s_codebook *book)
{
    memory_free(hooks, book->endpoints);
    memory_free(hooks, book->selectors);
    memory_free(hooks, book->prediction_code.entries);
    memory_free(hooks, book->endpoint_code.entries);
    memory_free(hooks, book->selector_code.entries);
    memory_free(hooks, book->run_code.entries);
}
