/* The writers of image files. The caller has checked the image's size and format, and completed the options. */
#pragma once

#include "formats/image/codecs.h"

enum {
    BEST_QUALITY = 100
};

/* What a PNG's rows hold. */
typedef enum png_content {
    PNG_OF_COLORS, /* OCHRE_RGBA8 in sRGB */
    PNG_OF_DATA,   /* OCHRE_RGBA8 */
    PNG_OF_GREY16, /* two bytes a texel, the high one first, whatever format the image names */
    PNG_OF_RGBA16, /* likewise, four times */
} png_content;

ochre_result save_png(const ochre_hooks *hooks, const ochre_image *image, png_content content, const char *path);
ochre_result save_jpeg(const ochre_hooks *hooks, const ochre_image *image, uint32_t quality, const char *path);
ochre_result save_webp(const ochre_hooks *hooks, const ochre_image *image, const ochre_save_options *options,
                       const char *path);
ochre_result save_exr(const ochre_hooks *hooks, const ochre_image *image, const char *path);
ochre_result save_npy(const ochre_hooks *hooks, const ochre_image *image, const char *path);

/* Checks a caller's options, which may be null, and fills in the defaults. `name` is for messages. */
ochre_result save_options_take(const ochre_hooks *hooks, const ochre_save_options *given, const char *name,
                               ochre_save_options *out);
