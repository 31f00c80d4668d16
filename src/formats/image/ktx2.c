/* Two-dimensional textures in the Khronos KTX File Format 2.0. */
#include "base/common.h"
#include "formats/image/convert.h"
#include "formats/image/ktx2_basis.h"
#include "formats/image/texels.h"

typedef struct ktx_format {
    uint32_t vulkan_formats[2]; /* VkFormat values: UNORM and sRGB hold the same bytes */
    ochre_pixel_format format;
    uint8_t channel_count; /* a block format counts as 4 */
    bool blue_first;
} ktx_format;

static const ktx_format formats[] = {
    {{9, 15}, OCHRE_RGBA8, 1},  {{16, 22}, OCHRE_RGBA8, 2},
    {{23, 29}, OCHRE_RGBA8, 3}, {{30, 36}, OCHRE_RGBA8, 3, true},
    {{37, 43}, OCHRE_RGBA8, 4}, {{44, 50}, OCHRE_RGBA8, 4, true},
    {{76}, OCHRE_RGBA16F, 1},   {{83}, OCHRE_RGBA16F, 2},
    {{90}, OCHRE_RGBA16F, 3},   {{97}, OCHRE_RGBA16F, 4},
    {{100}, OCHRE_RGBA32F, 1},  {{103}, OCHRE_RGBA32F, 2},
    {{106}, OCHRE_RGBA32F, 3},  {{109}, OCHRE_RGBA32F, 4},
    {{131, 132}, OCHRE_BC1, 4}, {{133, 134}, OCHRE_BC1, 4},
    {{135, 136}, OCHRE_BC2, 4}, {{137, 138}, OCHRE_BC3, 4},
    {{139}, OCHRE_BC4, 4},      {{141}, OCHRE_BC5, 4},
    {{143}, OCHRE_BC6H, 4},     {{145, 146}, OCHRE_BC7, 4},
};

static ochre_result find_format(const image_file *file, const ktx_header *header, const ktx_format **out)
{
    for (*out = formats; *out < formats + COUNT_OF(formats); ++*out) {
        const uint32_t *values = (*out)->vulkan_formats;
        if (header->vulkan_format == values[0] || header->vulkan_format == values[1]) return OCHRE_OK;
    }
    return FAIL(file->hooks, OCHRE_ERROR_UNSUPPORTED,
                "%s: KTX2 with VkFormat %u is not supported: use unsigned BC1 to BC7, or 8-bit, half or float channels",
                file->name, header->vulkan_format);
}

static void swap_red_and_blue(uint8_t *texels, size_t count)
{
    for (uint8_t *texel = texels; texel < texels + 4 * count; texel += 4) {
        uint8_t blue = texel[0];
        texel[0] = texel[2];
        texel[2] = blue;
    }
}

static ochre_result decode_vulkan_format(const image_file *file, const ktx_header *header, const ktx_layout *layout,
                                         ochre_image *out)
{
    const ktx_format *format;
    TRY(find_format(file, header, &format));
    out->format = format->format;
    if (ktx_layout_decodes(layout, out->format) && out->width > 0) {
        ochre_image decoded = {out->width, out->height, OCHRE_RGBA8, out->level_count};
        TRY(image_check_expansion(file, (double)image_size(out) + (double)image_size(&decoded)));
    }
    TRY(image_allocate_for_file(file, out));

    for (uint32_t i = 0; i < out->level_count; i++) {
        ochre_image level = image_level(out, i);
        size_t packed_size = image_size(&level) / 4 * format->channel_count;
        const char *problem = ktx_unpack_level(file, header->scheme, i, level.pixels, packed_size);
        if (problem) return ktx_fail_level(file, i, problem);
        size_t count = (size_t)level.width * level.height;
        if (format->channel_count < 4) texels_widen(level.pixels, level.format, packed_size / count, count);
        if (format->blue_first) swap_red_and_blue(level.pixels, count);
    }
    return OCHRE_OK;
}

ochre_result decode_ktx2(const image_file *file, ochre_image *out)
{
    ktx_header header;
    TRY(ktx_read_header(file, &header));
    *out = (ochre_image){header.width, header.height, .level_count = header.level_count};
    ktx_layout layout = ktx_read_layout(file, header.pairs_offset, header.pairs_size);
    if (header.vulkan_format == 0 || header.scheme == KTX_SCHEME_BASIS_LZ)
        TRY(ktx_decode_basis(file, &header, &layout, out));
    else
        TRY(decode_vulkan_format(file, &header, &layout, out));
    return ktx_apply_layout(file, &layout, out);
}
