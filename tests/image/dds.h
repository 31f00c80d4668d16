/* Writes the headers of DDS files. */
#pragma once

#include "image/files.h"

enum {
    DDS_ALPHA = 0x1,
    DDS_CODE = 0x4,
    DDS_RGB = 0x40,
    DDS_LUMINANCE = 0x20000,
};

/* One of a code, a DXGI format, and flags with bits and masks. */
typedef struct dds_recipe {
    char code[5];
    uint32_t dxgi_format;
    uint32_t flags, bits, masks[4];
} dds_recipe;

static inline void begin_dds(const dds_recipe *recipe, uint32_t width, uint32_t height, uint32_t levels, buffer *file)
{
    file->size = 0;
    append(file, "DDS ", 4);
    append(file, (uint32_t[18]){124, 0x21007, height, width, [6] = levels}, 18 * sizeof(uint32_t));
    append(file, (uint32_t[]){32, recipe->flags ? recipe->flags : DDS_CODE}, 8);
    append(file, recipe->dxgi_format ? "DX10" : recipe->code, 4);
    append(file, &recipe->bits, 4);
    append(file, recipe->masks, sizeof recipe->masks);
    append(file, (uint32_t[5]){0x1000}, 20);
    if (recipe->dxgi_format) append(file, (uint32_t[5]){recipe->dxgi_format, 3, 0, 1}, 20);
}
