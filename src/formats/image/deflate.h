/* Deflate (RFC 1951) for filtered pixels, which are runs and noise. It looks for nothing but a repeat of the last four
 * bytes, and so is several times as fast as the quickest levels of zlib and libdeflate. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    DEFLATE_PIECE_BYTES = 128 * 1024, /* that share a Huffman code */
    ZLIB_HEADER_BYTES = 2,
    ZLIB_TRAILER_BYTES = 6,
};

/* The room that deflate_blocks needs. */
size_t deflate_bound(size_t size);

/* Writes blocks that end on a byte and refer to nothing before them, so that the results of many calls join into one
 * stream. Returns their size. */
size_t deflate_blocks(const uint8_t *data, size_t size, uint8_t *out);

/* What goes before and after such blocks to make a zlib stream (RFC 1950). */
void zlib_put_header(uint8_t out[ZLIB_HEADER_BYTES]);
void zlib_put_trailer(uint32_t adler, uint8_t out[ZLIB_TRAILER_BYTES]);
