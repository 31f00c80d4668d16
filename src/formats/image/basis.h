/* The two codecs of Basis Universal, apart from the file that holds them. */
#pragma once

#include "formats/image/basis_huffman.h"
#include "formats/image/blocks.h"
#include "formats/image/codecs.h"

enum {
    UASTC_BLOCK_BYTES = 16,
    ETC1S_HISTORY_BITS = 13,
};

/* Returns false for a block that is not valid. */
bool uastc_decode_block(const uint8_t *block, uint8_t out[BLOCK_TEXELS][4]);

/* The four colours that an ETC1S base colour and intensity give, darkest first. */
typedef struct etc1s_palette {
    uint8_t colors[4][4];
} etc1s_palette;

/* What all the images of a BasisLZ file share. */
typedef struct etc1s_codebook {
    uint32_t endpoint_count, selector_count;
    etc1s_palette *endpoints;
    uint32_t *selectors; /* two bits for each texel, from the lowest up */
    huffman_table prediction_code, endpoint_code, selector_code, run_code;
    uint32_t history_size;
} etc1s_codebook;

typedef struct etc1s_sections {
    bit_reader endpoints, selectors, codes;
} etc1s_sections;

/* `book` has its two counts, and is otherwise zeroed. Free it after a failure too. */
ochre_result etc1s_read_codebook(const image_file *file, etc1s_sections sections, etc1s_codebook *book);
void etc1s_free_codebook(const ochre_hooks *hooks, etc1s_codebook *book);

/* Indices into the codebook. */
typedef struct etc1s_block {
    uint16_t endpoint, selector;
} etc1s_block;

/* A slice is the colour or the alpha of one level. Returns false if it is damaged. */
bool etc1s_read_slice(const etc1s_codebook *book, bit_reader bits, uint32_t columns, uint32_t rows, etc1s_block *out);

/* `alpha` may be null. */
void etc1s_decode_block(const etc1s_codebook *book, const etc1s_block *color, const etc1s_block *alpha,
                        uint8_t out[BLOCK_TEXELS][4]);
