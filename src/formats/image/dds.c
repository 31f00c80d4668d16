/* Two-dimensional textures in Microsoft's DirectDraw Surface files. */
#include "base/common.h"
#include "formats/image/codecs.h"
#include "formats/image/convert.h"
#include "formats/image/texels.h"

#include <stdio.h>

/* These two are as in the file, which is little-endian. */
typedef struct dds_header {
    char signature[4];
    uint32_t size, flags, height, width, pitch, depth, level_count, reserved[11];
    uint32_t format_size, format_flags;
    char code[4];
    uint32_t texel_bits;
    channel_masks masks;
    uint32_t capabilities, shape_flags, unused[3];
} dds_header;

typedef struct dx10_header {
    uint32_t dxgi_format, dimension, flags, layer_count, alpha_mode;
} dx10_header;

enum {
    FORMAT_ALPHA = 0x3, /* with colour, or alone */
    FORMAT_CODE = 0x4,
    FORMAT_RGB = 0x40,
    FORMAT_LUMINANCE = 0x20000,
    SHAPE_CUBE = 0x200,
    SHAPE_VOLUME = 0x200000,
    DX10_CUBE = 0x4,
    DX10_VOLUME_DIMENSION = 4,
    DX10_ALPHA_MASK = 0x7,
    DX10_ALPHA_PREMULTIPLIED = 2,
};

typedef struct dds_format {
    uint16_t dxgi_formats[3]; /* typeless, UNORM and sRGB hold the same bytes */
    char codes[2][5];         /* in the older header: four letters, or a D3DFORMAT */
    ochre_pixel_format format;
    uint32_t texel_bytes; /* in the file; zero for blocks */
    channel_masks masks;  /* of integers */
    bool is_signed;
} dds_format;

static const dds_format FORMATS[] = {
    {{70, 71, 72}, {"DXT1"}, OCHRE_BC1},
    {{73, 74, 75}, {"DXT3"}, OCHRE_BC2},
    {{76, 77, 78}, {"DXT5"}, OCHRE_BC3},
    {{79, 80}, {"ATI1", "BC4U"}, OCHRE_BC4},
    {{81}, {"BC4S"}, OCHRE_BC4, .is_signed = true},
    {{82, 83}, {"ATI2", "BC5U"}, OCHRE_BC5},
    {{84}, {"BC5S"}, OCHRE_BC5, .is_signed = true},
    {{94, 95}, {""}, OCHRE_BC6H},
    {{97, 98, 99}, {""}, OCHRE_BC7},
    {{27, 28, 29}, {""}, OCHRE_RGBA8, 4, {{0xff, 0xff00, 0xff0000, 0xff000000}}},
    {{87, 90, 91}, {""}, OCHRE_RGBA8, 4, {{0xff0000, 0xff00, 0xff, 0xff000000}}},
    {{88, 92, 93}, {""}, OCHRE_RGBA8, 4, {{0xff0000, 0xff00, 0xff}}},
    {{24}, {""}, OCHRE_RGBA8, 4, {{0x3ff, 0xffc00, 0x3ff00000, 0xc0000000}}},
    {{35}, {""}, OCHRE_RGBA8, 4, {{0xffff, 0xffff0000}}},
    {{49}, {""}, OCHRE_RGBA8, 2, {{0xff, 0xff00}}},
    {{56}, {""}, OCHRE_RGBA8, 2, {{0xffff}}},
    {{61}, {""}, OCHRE_RGBA8, 1, {{0xff}}},
    {{65}, {""}, OCHRE_RGBA8, 1, {{0, 0, 0, 0xff}}},
    {{85}, {""}, OCHRE_RGBA8, 2, {{0xf800, 0x7e0, 0x1f}}},
    {{86}, {""}, OCHRE_RGBA8, 2, {{0x7c00, 0x3e0, 0x1f, 0x8000}}},
    {{115}, {""}, OCHRE_RGBA8, 2, {{0xf00, 0xf0, 0xf, 0xf000}}},
    {{54}, {{111}}, OCHRE_RGBA16F, 2},
    {{34}, {{112}}, OCHRE_RGBA16F, 4},
    {{10}, {{113}}, OCHRE_RGBA16F, 8},
    {{41}, {{114}}, OCHRE_RGBA32F, 4},
    {{16}, {{115}}, OCHRE_RGBA32F, 8},
    {{6}, {""}, OCHRE_RGBA32F, 12},
    {{2}, {{116}}, OCHRE_RGBA32F, 16},
};

#define ADVICE "use BC1 to BC7, or texels of up to 32 bits, halves or floats"

static bool has_code(const dds_header *header, const char *code)
{
    return header->format_flags & FORMAT_CODE && code[0] && memcmp(header->code, code, sizeof header->code) == 0;
}

static ochre_result find_dxgi_format(const image_file *file, uint32_t dxgi_format, dds_format *out)
{
    for (size_t i = 0; i < COUNT_OF(FORMATS) && dxgi_format > 0; i++) {
        *out = FORMATS[i];
        for (size_t variant = 0; variant < COUNT_OF(out->dxgi_formats); variant++)
            if (out->dxgi_formats[variant] == dxgi_format) return OCHRE_OK;
    }
    return FAIL(file->hooks, OCHRE_ERROR_UNSUPPORTED, "%s: DDS with DXGI format %u is not supported: " ADVICE,
                file->name, dxgi_format);
}

static ochre_result find_coded_format(const image_file *file, const dds_header *header, dds_format *out)
{
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        *out = FORMATS[i];
        if (has_code(header, out->codes[0]) || has_code(header, out->codes[1])) return OCHRE_OK;
    }
    char name[16] = "";
    memcpy(name, header->code, sizeof header->code);
    if (strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 ") < sizeof header->code)
        snprintf(name, sizeof name, "%u", read_little_endian((const uint8_t *)header->code, sizeof header->code));
    return FAIL(file->hooks, OCHRE_ERROR_UNSUPPORTED, "%s: DDS with format %s is not supported: " ADVICE, file->name,
                name);
}

static ochre_result read_masked_format(const image_file *file, const dds_header *header, dds_format *out)
{
    uint32_t bits = header->texel_bits;
    if (!(header->format_flags & (FORMAT_ALPHA | FORMAT_RGB | FORMAT_LUMINANCE)) || bits == 0 || bits > 32 || bits % 8)
        return FAIL(file->hooks, OCHRE_ERROR_UNSUPPORTED,
                    "%s: DDS with format flags 0x%x and %u bits a texel is not supported: " ADVICE, file->name,
                    header->format_flags, bits);
    *out = (dds_format){.format = OCHRE_RGBA8, .texel_bytes = bits / 8, .masks = header->masks};
    uint32_t *masks = out->masks.of;
    if (header->format_flags & FORMAT_LUMINANCE) {
        /* Pillow writes masks that lie outside the texel. */
        if ((uint64_t)(masks[0] | masks[3]) >> bits) out->masks = (channel_masks){{0xff, 0, 0, 0xff00}};
        masks[1] = masks[2] = masks[0];
    }
    if (!(header->format_flags & FORMAT_ALPHA)) masks[3] = 0;
    return OCHRE_OK;
}

static ochre_result check_kind(const image_file *file, const dds_header *header, const dx10_header *dx10)
{
    if (header->shape_flags & (SHAPE_CUBE | SHAPE_VOLUME) || dx10->flags & DX10_CUBE || dx10->layer_count > 1 ||
        dx10->dimension == DX10_VOLUME_DIMENSION)
        return FAIL(file->hooks, OCHRE_ERROR_UNSUPPORTED, "%s: a DDS cube map, array or volume is not supported",
                    file->name);
    if (has_code(header, "DXT2") || has_code(header, "DXT4") ||
        (dx10->alpha_mode & DX10_ALPHA_MASK) == DX10_ALPHA_PREMULTIPLIED)
        return FAIL(file->hooks, OCHRE_ERROR_UNSUPPORTED, "%s: DDS with premultiplied alpha is not supported",
                    file->name);
    if (!levels_fit(header->width, header->height, header->level_count))
        return FAIL_DAMAGED(file, "DDS", CAUSE_TOO_MANY_LEVELS);
    return OCHRE_OK;
}

static ochre_result find_format(const image_file *file, const dds_header *header, const dx10_header *dx10,
                                dds_format *out)
{
    if (has_code(header, "DX10")) return find_dxgi_format(file, dx10->dxgi_format, out);
    if (header->format_flags & FORMAT_CODE) return find_coded_format(file, header, out);
    return read_masked_format(file, header, out);
}

/* Each channel of a block is eight bytes that start with its two ends. Zero becomes 128, as in any normal map. */
static void make_blocks_unsigned(uint8_t *blocks, size_t size)
{
    for (size_t i = 0; i < size; i += 8) {
        blocks[i] ^= 0x80;
        blocks[i + 1] ^= 0x80;
    }
}

/* The levels follow one another with no padding, as ours do. */
static void read_texels(const dds_format *format, const uint8_t *stored, size_t size, ochre_image *out)
{
    uint8_t *texels = out->pixels;
    if (format_is_integer_rgba(out->format)) {
        for (size_t i = 0; i * format->texel_bytes < size; i++) {
            uint32_t packed = read_little_endian(stored + i * format->texel_bytes, format->texel_bytes);
            if (out->format == OCHRE_RGBA16)
                texel_unpack_deep(&format->masks, packed, (uint16_t *)out->pixels + 4 * i);
            else
                texel_unpack(&format->masks, packed, texels + 4 * i);
        }
        return;
    }
    memcpy(texels, stored, size);
    if (format->is_signed) make_blocks_unsigned(texels, size);
    if (format->texel_bytes) texels_widen(texels, out->format, format->texel_bytes, size / format->texel_bytes);
}

ochre_result decode_dds(const image_file *file, ochre_image *out)
{
    dds_header header = {0};
    memcpy(&header, file->bytes, MIN(file->size, sizeof header));
    dx10_header dx10 = {0};
    size_t start = sizeof header + (has_code(&header, "DX10") ? sizeof dx10 : 0);
    if (file->size < start) return FAIL_DAMAGED(file, "DDS", CAUSE_TRUNCATED);
    memcpy(&dx10, file->bytes + sizeof header, start - sizeof header);
    TRY(check_kind(file, &header, &dx10));
    dds_format format;
    TRY(find_format(file, &header, &dx10, &format));

    *out = (ochre_image){header.width, header.height, format.format, header.level_count};
    if (out->format == OCHRE_RGBA8) out->format = image_integer_format(file, masks_depth(&format.masks));
    TRY(image_allocate_for_file(file, out));
    size_t size = image_size(out);
    if (format.texel_bytes) size = size / ochre_image_level_size(out->format, 1, 1) * format.texel_bytes;
    if (size > file->size - start) return FAIL_DAMAGED(file, "DDS", CAUSE_TRUNCATED);
    read_texels(&format, file->bytes + start, size, out);
    return OCHRE_OK;
}
