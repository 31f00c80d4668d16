/* Two-dimensional textures in the Khronos KTX File Format 2.0. */
#include "base/common.h"
#include "base/half.h"
#include "formats/image/convert.h"
#include "formats/image/ktx2_layout.h"

#include <string.h>
#include <zlib.h>
#include <zstd.h>

enum {
    SCHEME_NONE,
    SCHEME_BASIS_LZ,
    SCHEME_ZSTANDARD,
    SCHEME_ZLIB,
};

/* As in the file, which is little-endian. */
typedef struct ktx_header {
    uint8_t identifier[12];
    uint32_t vulkan_format, type_size;
    uint32_t width, height, depth;
    uint32_t layer_count, face_count, level_count;
    uint32_t scheme;
    uint32_t descriptor_offset, descriptor_size;
    uint32_t pairs_offset, pairs_size; /* of the key/value data */
    uint64_t global_offset, global_size;
} ktx_header;

typedef struct ktx_level {
    uint64_t offset, size, uncompressed_size;
} ktx_level;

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
    if (header->vulkan_format == 0 || header->scheme == SCHEME_BASIS_LZ)
        return FAIL(file->hooks, OCHRE_ERROR_UNSUPPORTED,
                    "%s: Basis Universal (KHR_texture_basisu) is not supported; convert a model with "
                    "`gltf-transform ktxdecompress in.glb out.glb`, or a texture with `ktx transcode in.ktx2 out.ktx2`",
                    file->name);
    for (*out = formats; *out < formats + COUNT_OF(formats); ++*out) {
        const uint32_t *values = (*out)->vulkan_formats;
        if (header->vulkan_format == values[0] || header->vulkan_format == values[1]) return OCHRE_OK;
    }
    return FAIL(file->hooks, OCHRE_ERROR_UNSUPPORTED,
                "%s: KTX2 with VkFormat %u is not supported: use unsigned BC1 to BC7, or 8-bit, half or float channels",
                file->name, header->vulkan_format);
}

static ochre_result check_header(const image_file *file, const ktx_header *header)
{
    if (header->depth > 1 || header->layer_count > 1 || header->face_count > 1)
        return FAIL(file->hooks, OCHRE_ERROR_UNSUPPORTED, "%s: a KTX2 cube map, array or volume is not supported",
                    file->name);
    if (header->scheme > SCHEME_ZLIB)
        return FAIL(file->hooks, OCHRE_ERROR_UNSUPPORTED, "%s: KTX2 supercompression scheme %u is not supported",
                    file->name, header->scheme);
    uint32_t last_level = MAX(header->level_count, 1) - 1;
    if (last_level > 0 && (last_level >= 32 || MAX(header->width, header->height) >> last_level == 0))
        return FAIL_DAMAGED(file, "KTX2", "it has more mip levels than its size allows");
    if (file->size < sizeof *header + (last_level + 1) * sizeof(ktx_level))
        return FAIL_DAMAGED(file, "KTX2", CAUSE_TRUNCATED);
    return OCHRE_OK;
}

/* Returns null, or what is wrong. */
static const char *read_level(const image_file *file, uint32_t scheme, uint32_t index, uint8_t *out, size_t size)
{
    ktx_level level;
    memcpy(&level, file->bytes + sizeof(ktx_header) + index * sizeof level, sizeof level);
    if (level.offset > file->size || level.size > file->size - level.offset) return CAUSE_TRUNCATED;

    const uint8_t *bytes = file->bytes + level.offset;
    size_t produced = level.size;
    if (scheme == SCHEME_ZSTANDARD) {
        produced = ZSTD_decompress(out, size, bytes, level.size);
        if (ZSTD_isError(produced)) return ZSTD_getErrorName(produced);
    } else if (scheme == SCHEME_ZLIB) {
        uLongf inflated = size;
        int status = uncompress(out, &inflated, bytes, level.size);
        if (status != Z_OK) return zError(status);
        produced = inflated;
    } else if (produced == size) {
        memcpy(out, bytes, size);
    }
    return produced == size ? NULL : "its length does not match its size and format";
}

/* Spreads packed texels out in place, from the last. Missing channels read as on a GPU: 0, and 1 for alpha. */
static void expand_to_rgba(const ktx_format *format, uint8_t *texels, size_t count)
{
    union {
        uint8_t bytes[16];
        uint16_t halves[4];
        float floats[4];
    } texel = {0};
    if (format->format == OCHRE_RGBA8) texel.bytes[3] = 255;
    if (format->format == OCHRE_RGBA16F) texel.halves[3] = half_from_float(1);
    if (format->format == OCHRE_RGBA32F) texel.floats[3] = 1;

    size_t size = ochre_image_level_size(format->format, 1, 1);
    size_t packed_size = size / 4 * format->channel_count;
    for (size_t i = count; i-- > 0;) {
        memcpy(texel.bytes, texels + i * packed_size, packed_size);
        memcpy(texels + i * size, texel.bytes, size);
        if (format->blue_first) {
            texels[i * size] = texel.bytes[2];
            texels[i * size + 2] = texel.bytes[0];
        }
    }
}

ochre_result decode_ktx2(const image_file *file, ochre_image *out)
{
    ktx_header header;
    const ktx_format *format;
    if (file->size < sizeof header) return FAIL_DAMAGED(file, "KTX2", CAUSE_TRUNCATED);
    memcpy(&header, file->bytes, sizeof header);
    TRY(find_format(file, &header, &format));
    TRY(check_header(file, &header));
    out->format = format->format;
    out->width = header.width;
    out->height = MAX(header.height, 1);
    out->level_count = header.level_count;
    ktx_layout layout = ktx_read_layout(file, header.pairs_offset, header.pairs_size);
    if (ktx_layout_decodes(&layout, out->format) && out->width > 0) {
        ochre_image decoded = {out->width, out->height, OCHRE_RGBA8, out->level_count};
        TRY(image_check_expansion(file, (double)image_size(out) + (double)image_size(&decoded)));
    }
    TRY(image_allocate_for_file(file, out));

    uint8_t *texels = out->pixels;
    for (uint32_t level = 0; level < out->level_count; level++) {
        uint32_t width = MAX(out->width >> level, 1);
        uint32_t height = MAX(out->height >> level, 1);
        size_t size = ochre_image_level_size(out->format, width, height);
        const char *problem = read_level(file, header.scheme, level, texels, size / 4 * format->channel_count);
        if (problem)
            return FAIL(file->hooks, OCHRE_ERROR_FORMAT, "%s: damaged KTX2 level %u: %s", file->name, level, problem);
        if (format->channel_count < 4 || format->blue_first) expand_to_rgba(format, texels, (size_t)width * height);
        texels += size;
    }
    return ktx_apply_layout(file, &layout, out);
}
