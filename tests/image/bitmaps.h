/* Writes BMP and TGA files. Each specimen shows red, green and blue above blue, blue and red. */
#pragma once

#include "image/files.h"

#define BYTES(...) {__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__})

typedef struct byte_run {
    uint8_t bytes[40];
    size_t size;
} byte_run;

typedef struct bmp_recipe {
    uint32_t header_bytes, bits, compression;
    int32_t height;
    byte_run colors; /* what follows the first 40 bytes of the header: masks, or a palette */
    byte_run texels;
} bmp_recipe;

#define BGR_R 0, 0, 255
#define BGR_G 0, 255, 0
#define BGR_B 255, 0, 0
#define BMP_PALETTE                                                                                                    \
    {                                                                                                                  \
        BYTES(BGR_R, 0, BGR_G, 0, BGR_B, 0)                                                                            \
    }

static const bmp_recipe BMP_RECIPES[] = {
    {40, 24, 0, 2, {{0}}, {BYTES(BGR_B, BGR_B, BGR_R, 9, 9, 9, BGR_R, BGR_G, BGR_B)}},
    {40, 32, 0, -2, {{0}}, {BYTES(BGR_R, 0, BGR_G, 0, BGR_B, 0, BGR_B, 0, BGR_B, 0, BGR_R, 0)}},
    {40, 16, 0, -2, {{0}}, {BYTES(0, 0x7c, 0xe0, 0x83, 0x1f, 0, 9, 9, 0x1f, 0, 0x1f, 0, 0, 0x7c)}},
    {40,
     16,
     3,
     -2,
     {BYTES(0, 0xf8, 0, 0, 0xe0, 7, 0, 0, 0x1f, 0, 0, 0)},
     {BYTES(0, 0xf8, 0xe0, 7, 0x1f, 0, 9, 9, 0x1f, 0, 0x1f, 0, 0, 0xf8)}},
    {56,
     16,
     3,
     -2,
     {BYTES(0x0f, 0, 0, 0, 0xf0, 0, 0, 0, 0, 0x0f, 0, 0, 0, 0xf0, 0, 0)},
     {BYTES(0x0f, 0xf0, 0xf0, 0xf0, 0, 0xff, 9, 9, 0, 0xff, 0, 0xff, 0x0f, 0xf0)}},
    {40, 8, 0, 2, BMP_PALETTE, {BYTES(2, 2, 0, 9, 0, 1, 2)}},
    {40, 4, 0, 2, BMP_PALETTE, {BYTES(0x22, 0, 9, 9, 0x01, 0x20)}},
    {12, 2, 0, 2, {BYTES(BGR_R, BGR_G, BGR_B)}, {BYTES(0xa0, 9, 9, 9, 0x18)}},
    {40, 8, 1, 2, BMP_PALETTE, {BYTES(2, 2, 0, 0, 0, 3, 0, 1, 2, 9)}},
    {40, 4, 2, 2, BMP_PALETTE, {BYTES(2, 0x22, 0, 0, 0, 2, 1, 0, 2, 0x12)}},
};

static inline void encode_bmp(const bmp_recipe *recipe, buffer *file)
{
    uint32_t header_bytes = MIN(recipe->header_bytes, 40);
    uint32_t offset = 14 + header_bytes + (uint32_t)recipe->colors.size;
    uint32_t depth = 1 | recipe->bits << 16;
    const uint32_t info[10] = {recipe->header_bytes, 3, (uint32_t)recipe->height, depth, recipe->compression};
    const uint32_t core[10] = {recipe->header_bytes, 3 | (uint32_t)recipe->height << 16, depth};
    file->size = 0;
    append(file, "BM", 2);
    append(file, (uint32_t[]){offset + (uint32_t)recipe->texels.size, 0, offset}, 12);
    append(file, header_bytes == 12 ? core : info, header_bytes);
    append(file, recipe->colors.bytes, recipe->colors.size);
    append(file, recipe->texels.bytes, recipe->texels.size);
}

typedef struct tga_recipe {
    uint8_t type, bits, descriptor;
    byte_run texels;
} tga_recipe;

static const tga_recipe TGA_RECIPES[] = {
    {2, 24, 0, {BYTES(BGR_B, BGR_B, BGR_R, BGR_R, BGR_G, BGR_B)}},
    {2, 32, 0x30, {BYTES(BGR_B, 0, BGR_G, 0, BGR_R, 0, BGR_R, 0, BGR_B, 0, BGR_B, 0)}},
    {2, 16, 0x20, {BYTES(0, 0x7c, 0xe0, 0x83, 0x1f, 0, 0x1f, 0, 0x1f, 0, 0, 0x7c)}},
    {10, 32, 0x28, {BYTES(1, BGR_R, 255, BGR_G, 255, 0x82, BGR_B, 255, 0x80, BGR_R, 255)}},
    {1, 8, 0, {BYTES(7, 7, 5, 5, 6, 7)}},
    {9, 8, 0x20, {BYTES(1, 5, 6, 0x82, 7, 0, 5)}},
};

/* With an id, and for the mapped types a map that starts at 5. */
static inline void encode_tga(const tga_recipe *recipe, buffer *file)
{
    bool is_mapped = recipe->type % 8 == 1;
    file->size = 0;
    APPEND_BYTES(file, 1, is_mapped, recipe->type, 5, 0, 3, 0, 24, 0, 0, 0, 0, 3, 0, 2, 0, recipe->bits,
                 recipe->descriptor, 'x');
    if (is_mapped) APPEND_BYTES(file, BGR_R, BGR_G, BGR_B);
    append(file, recipe->texels.bytes, recipe->texels.size);
}
