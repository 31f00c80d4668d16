/* The choice of a writer for a file. */
#include "base/common.h"
#include "base/file.h"
#include "base/memory.h"
#include "formats/image/convert.h"
#include "formats/image/writers.h"

#include <math.h>

static const uint32_t USUAL_QUALITY = 90;
static const float MILLIMETRES_PER_METRE = 1000;

static ochre_result save_widened_png(const ochre_hooks *hooks, const ochre_image *image, const char *path)
{
    ochre_image wide;
    TRY(image_allocate(hooks, OCHRE_RGBA8, image->width, image->height, &wide));
    uint8_t *texel = wide.pixels;
    uint32_t greatest = 0;
    for (size_t i = 0; i < (size_t)image->width * image->height; i++, texel += 4) {
        uint32_t value = image->format == OCHRE_R8 ? ((const uint8_t *)image->pixels)[i] * 0x010101u
                                                   : ((const uint32_t *)image->pixels)[i];
        greatest = MAX(greatest, value);
        memcpy(texel, (uint8_t[]){(uint8_t)value, (uint8_t)(value >> 8), (uint8_t)(value >> 16), UINT8_MAX}, 4);
    }
    ochre_result result = greatest >> 24
                              ? FAIL(hooks, OCHRE_ERROR_LIMIT, "%s: %u does not fit in a PNG's 24 bits", path, greatest)
                              : save_png(hooks, &wide, PNG_OF_DATA, path);
    ochre_image_free(&wide);
    return result;
}

static ochre_result save_grey_png(const ochre_hooks *hooks, const ochre_image *image, float scale, const char *path)
{
    size_t count = (size_t)image->width * image->height;
    uint8_t *grey = memory_resize(hooks, NULL, count, 2);
    if (!grey) return OCHRE_ERROR_MEMORY;
    const float *values = image->pixels;
    size_t done = 0;
    for (; done < count; done++) {
        float scaled = values[done] * scale;
        if (!(scaled >= 0 && scaled < UINT16_MAX + 0.5f)) break;
        uint32_t level = MAX((uint32_t)lrintf(scaled), scaled > 0); /* in a depth, zero means that nothing is there */
        grey[2 * done] = (uint8_t)(level >> 8);
        grey[2 * done + 1] = (uint8_t)level;
    }
    ochre_result result =
        done < count
            ? FAIL(hooks, OCHRE_ERROR_LIMIT,
                   "%s: %g times a scale of %g does not fit in a PNG's 16 bits; an .exr or a .npy holds any value",
                   path, values[done], scale)
            : save_png(hooks, &(ochre_image){image->width, image->height, .pixels = grey}, PNG_OF_GREY16, path);
    memory_free(hooks, grey);
    return result;
}

static ochre_result save_deep_png(const ochre_hooks *hooks, const ochre_image *image, const char *path)
{
    ochre_image swapped;
    TRY(image_allocate(hooks, OCHRE_RGBA16, image->width, image->height, &swapped));
    for (size_t i = 0; i < (size_t)image->width * image->height * 4; i++)
        ((uint16_t *)swapped.pixels)[i] = __builtin_bswap16(((const uint16_t *)image->pixels)[i]);
    ochre_result result = save_png(hooks, &swapped, PNG_OF_RGBA16, path);
    ochre_image_free(&swapped);
    return result;
}

static ochre_result save_any_png(const ochre_hooks *hooks, const ochre_image *image, const ochre_save_options *options,
                                 const char *path)
{
    if (image->format == OCHRE_RGBA8)
        return save_png(hooks, image, options->is_data ? PNG_OF_DATA : PNG_OF_COLORS, path);
    if (image->format == OCHRE_RGBA16) return save_deep_png(hooks, image, path);
    if (image->format == OCHRE_R8 || image->format == OCHRE_R32U) return save_widened_png(hooks, image, path);
    if (image->format == OCHRE_R32F) return save_grey_png(hooks, image, options->scale, path);
    return FAIL(hooks, OCHRE_ERROR_ARGUMENT,
                "%s: a PNG is written from OCHRE_RGBA8, OCHRE_RGBA16, OCHRE_R8, OCHRE_R32F or OCHRE_R32U", path);
}

static ochre_result save_premultiplied_exr(const ochre_hooks *hooks, const ochre_image *image, const char *path)
{
    if (!image->has_straight_alpha || image->format == OCHRE_R32F) return save_exr(hooks, image, path);
    ochre_image copy;
    TRY(image_allocate(hooks, image->format, image->width, image->height, &copy));
    memcpy(copy.pixels, image->pixels, ochre_image_level_size(image->format, image->width, image->height));
    ochre_result result = ochre_image_premultiply(hooks, &copy);
    if (result == OCHRE_OK) result = save_exr(hooks, &copy, path);
    ochre_image_free(&copy);
    return result;
}

ochre_result save_options_take(const ochre_hooks *hooks, const ochre_save_options *given, const char *name,
                               ochre_save_options *out)
{
    *out = given ? *given : (ochre_save_options){0};
    if (out->quality > BEST_QUALITY)
        return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "%s: a quality of %u is past %d", name, out->quality, BEST_QUALITY);
    if (!(out->scale >= 0 && isfinite(out->scale)))
        return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "%s: the scale is negative or not finite", name);
    if (out->quality == 0) out->quality = USUAL_QUALITY;
    if (out->scale == 0) out->scale = MILLIMETRES_PER_METRE;
    return OCHRE_OK;
}

ochre_result ochre_image_save_with(const ochre_hooks *hooks, const ochre_image *image, const char *path,
                                   const ochre_save_options *options)
{
    if (!image || !image->pixels || !path)
        return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "ochre_image_save: the image, its pixels or the path is null");
    TRY(image_check_sides(hooks, path, image, OCHRE_ERROR_ARGUMENT));
    ochre_save_options whole;
    TRY(save_options_take(hooks, options, path, &whole));

    if (file_has_extension(path, ".png")) return save_any_png(hooks, image, &whole, path);
    if (file_has_extension(path, ".npy")) return save_npy(hooks, image, path);
    if (file_has_extension(path, ".exr")) {
        if (image->format == OCHRE_RGBA16F || image->format == OCHRE_RGBA32F || image->format == OCHRE_R32F)
            return save_premultiplied_exr(hooks, image, path);
        return FAIL(hooks, OCHRE_ERROR_ARGUMENT,
                    "%s: an EXR is written from OCHRE_RGBA16F, OCHRE_RGBA32F or OCHRE_R32F", path);
    }
    bool is_jpeg = file_has_extension(path, ".jpg") || file_has_extension(path, ".jpeg");
    if (!is_jpeg && !file_has_extension(path, ".webp"))
        return FAIL(hooks, OCHRE_ERROR_ARGUMENT,
                    "%s: cannot write: the name must end in .png, .jpg, .webp, .exr or .npy", path);
    if (image->format != OCHRE_RGBA8)
        return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "%s: a JPEG or a WebP is written from OCHRE_RGBA8", path);
    return is_jpeg ? save_jpeg(hooks, image, whole.quality, path) : save_webp(hooks, image, &whole, path);
}

ochre_result ochre_image_save(const ochre_hooks *hooks, const ochre_image *image, const char *path)
{
    return ochre_image_save_with(hooks, image, path, NULL);
}
