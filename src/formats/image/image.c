/* Images in memory, and the choice of a reader for a file. */
#include "base/common.h"
#include "base/file.h"
#include "base/hooks.h"
#include "base/limits.h"
#include "base/memory.h"
#include "formats/image/blocks.h"
#include "formats/image/codecs.h"
#include "formats/image/convert.h"

#include <string.h>

size_t ochre_image_level_size(ochre_pixel_format format, uint32_t width, uint32_t height)
{
    static const struct {
        uint8_t side, bytes;
    } blocks[OCHRE_PIXEL_FORMAT_COUNT] = {
        [OCHRE_RGBA8] = {1, 4}, [OCHRE_RGBA16F] = {1, 8}, [OCHRE_RGBA32F] = {1, 16}, [OCHRE_BC1] = {4, 8},
        [OCHRE_BC2] = {4, 16},  [OCHRE_BC3] = {4, 16},    [OCHRE_BC4] = {4, 8},      [OCHRE_BC5] = {4, 16},
        [OCHRE_BC6H] = {4, 16}, [OCHRE_BC7] = {4, 16},    [OCHRE_R8] = {1, 1},       [OCHRE_R32F] = {1, 4},
        [OCHRE_R32U] = {1, 4},  [OCHRE_RGBA16] = {1, 8},
    };
    if ((unsigned)format >= OCHRE_PIXEL_FORMAT_COUNT) return 0;
    return (size_t)divide_up(width, blocks[format].side) * divide_up(height, blocks[format].side) *
           blocks[format].bytes;
}

size_t image_size(const ochre_image *image)
{
    size_t size = 0;
    uint32_t width = image->width;
    uint32_t height = image->height;
    for (uint32_t level = 0; level < MAX(image->level_count, 1); level++) {
        size += ochre_image_level_size(image->format, width, height);
        width = MAX(width / 2, 1);
        height = MAX(height / 2, 1);
    }
    return size;
}

ochre_result image_check_sides(const ochre_hooks *hooks, const char *name, const ochre_image *image,
                               ochre_result if_empty)
{
    if (image->width == 0 || image->height == 0)
        return FAIL(hooks, if_empty, "%s: an image of %ux%u is empty", name, image->width, image->height);
    if (MAX(image->width, image->height) > OCHRE_MAX_IMAGE_SIDE)
        return FAIL(hooks, OCHRE_ERROR_LIMIT, "%s: an image of %ux%u is past the limit of %d texels a side", name,
                    image->width, image->height, OCHRE_MAX_IMAGE_SIDE);
    return OCHRE_OK;
}

static ochre_result allocate_pixels(const ochre_hooks *hooks, ochre_image *image)
{
    image->level_count = MAX(image->level_count, 1);
    image->pixels = memory_resize(hooks, NULL, image_size(image), 1);
    if (!image->pixels) return OCHRE_ERROR_MEMORY;
    image->owned = true;
    if (hooks) image->hooks = hooks_detached(hooks);
    return OCHRE_OK;
}

ochre_result image_allocate(const ochre_hooks *hooks, ochre_pixel_format format, uint32_t width, uint32_t height,
                            ochre_image *out)
{
    *out = (ochre_image){.width = width, .height = height, .format = format};
    TRY(image_check_sides(hooks, "cannot allocate", out, OCHRE_ERROR_ARGUMENT));
    return allocate_pixels(hooks, out);
}

ochre_result image_check_expansion(const image_file *file, double decoded_size)
{
    if (file->measure) {
        *file->measure = decoded_size;
        return OCHRE_ERROR_LIMIT;
    }
    if (decoded_size <= file->most_bytes) return OCHRE_OK;
    return FAIL(file->hooks, OCHRE_ERROR_LIMIT,
                "%s: would decode to %.0f MiB, past the limit of %.0f MiB for a file of %zu bytes" LIMIT_ADVICE,
                file->name, decoded_size / MEBIBYTE, file->most_bytes / MEBIBYTE, file->size);
}

ochre_pixel_format image_integer_format(const image_file *file, uint32_t bits)
{
    if (bits > 8 && file->deep == DEEP_ROUNDED_WITH_WARNING)
        WARN(file->hooks, OCHRE_ERROR_UNSUPPORTED,
             "%s: its %u bits are rounded to 8; ochre_image_load_exact keeps them", file->name, bits);
    return bits > 8 && file->deep == DEEP_KEPT ? OCHRE_RGBA16 : OCHRE_RGBA8;
}

ochre_result image_allocate_for_file(const image_file *file, ochre_image *image)
{
    TRY(image_check_sides(file->hooks, file->name, image, OCHRE_ERROR_FORMAT));
    TRY(image_check_expansion(file, (double)image_size(image)));
    return allocate_pixels(file->hooks, image);
}

void ochre_image_free(ochre_image *image)
{
    if (!image) return;
    if (image->owned) memory_free(&image->hooks, image->pixels);
    *image = (ochre_image){0};
}

static bool has_signature(const image_file *file, size_t offset, const char *signature)
{
    size_t length = strlen(signature);
    return file->size >= offset + length && memcmp(file->bytes + offset, signature, length) == 0;
}

static ochre_result decode_by_content(const image_file *file, ochre_image *out)
{
    if (has_signature(file, 0, "\x89PNG")) return decode_png(file, out);
    if (has_signature(file, 0, "\xff\xd8\xff")) return decode_jpeg(file, out);
    if (has_signature(file, 0, "RIFF") && has_signature(file, 8, "WEBP")) return decode_webp(file, out);
    if (looks_like_avif(file)) return decode_avif(file, out);
    if (has_signature(file, 0, "#?")) return decode_radiance(file, out);
    if (has_signature(file, 0, "v/1\x01")) return decode_exr(file, out);
    if (has_signature(file, 0, "\xabKTX 20\xbb\r\n\x1a\n")) return decode_ktx2(file, out);
    if (has_signature(file, 0, "DDS ")) return decode_dds(file, out);
    if (has_signature(file, 0, "BM")) return decode_bmp(file, out);
    if (file_is_lfs_pointer(file->bytes, file->size))
        return FAIL(file->hooks, OCHRE_ERROR_FORMAT, "%s: it is " LFS_POINTER_PROBLEM, file->name);
    if (looks_like_tga(file)) return decode_tga(file, out);
    return FAIL(file->hooks, OCHRE_ERROR_FORMAT,
                "%s: not a PNG, JPEG, WebP, AVIF, BMP, TGA, Radiance, OpenEXR, DDS or KTX2 image%s", file->name,
                file->size ? "" : ": the file is empty");
}

ochre_result image_decode(const image_file *file, ochre_image *out)
{
    ochre_result result = decode_by_content(file, out);
    if (result != OCHRE_OK) ochre_image_free(out);
    return result;
}

ochre_result image_measure(image_file file, image_cost *out)
{
    *out = (image_cost){0};
    file.measure = &out->bytes;
    ochre_image header = {0};
    ochre_result result = decode_by_content(&file, &header);
    if (out->bytes > 0 && (blocks_can_decode(header.format) || header.format == OCHRE_RGBA16))
        out->unpacked_bytes = (double)ochre_image_level_size(OCHRE_RGBA8, header.width, header.height);
    ochre_image_free(&header);
    return out->bytes > 0 ? OCHRE_OK : result;
}

static ochre_result decode(const ochre_hooks *hooks, const void *bytes, size_t size, const char *name, deep_texels deep,
                           ochre_image *out)
{
    if (out) *out = (ochre_image){0};
    if (!out || (!bytes && size)) return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "ochre_image_decode: bytes or out is null");
    image_file file = {
        hooks, name && *name ? name : "image", bytes, size, limit_for(hooks, LIMIT_DECODED_BYTES, size), .deep = deep};
    return image_decode(&file, out);
}

static ochre_result load(const ochre_hooks *hooks, const char *path, deep_texels deep, ochre_image *out)
{
    if (out) *out = (ochre_image){0};
    if (!out || !path) return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "ochre_image_load: path or out is null");
    file_bytes file;
    TRY(file_read(hooks, path, &file));
    ochre_result result = decode(hooks, file.data, file.size, path, deep, out);
    memory_free(hooks, file.data);
    return result;
}

ochre_result ochre_image_decode(const ochre_hooks *hooks, const void *bytes, size_t size, const char *name,
                                ochre_image *out)
{
    return decode(hooks, bytes, size, name, DEEP_ROUNDED_WITH_WARNING, out);
}

ochre_result ochre_image_load(const ochre_hooks *hooks, const char *path, ochre_image *out)
{
    return load(hooks, path, DEEP_ROUNDED_WITH_WARNING, out);
}

ochre_result ochre_image_decode_exact(const ochre_hooks *hooks, const void *bytes, size_t size, const char *name,
                                      ochre_image *out)
{
    return decode(hooks, bytes, size, name, DEEP_KEPT, out);
}

ochre_result ochre_image_load_exact(const ochre_hooks *hooks, const char *path, ochre_image *out)
{
    return load(hooks, path, DEEP_KEPT, out);
}
