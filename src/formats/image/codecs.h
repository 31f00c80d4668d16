/* What the readers and writers of image files share. */
#pragma once

#include "base/report.h"

#include <ochre/image.h>

#include <string.h>

/* What becomes of integers of more than 8 bits. */
typedef enum deep_texels {
    DEEP_ROUNDED,
    DEEP_ROUNDED_WITH_WARNING,
    DEEP_KEPT,
} deep_texels;

typedef struct image_file {
    const ochre_hooks *hooks;
    const char *name;
    const uint8_t *bytes;
    size_t size;
    double most_bytes; /* that it may decode to */
    double *measure;   /* if set, a decoder puts that size here, and stops with OCHRE_ERROR_LIMIT and no message */
    deep_texels deep;
} image_file;

/* As ochre_image_decode, under the file's own limit. */
ochre_result image_decode(const image_file *file, ochre_image *out);

typedef struct image_cost {
    double bytes;
    double unpacked_bytes; /* of the first level as OCHRE_RGBA8, if it is in 16 bits or in blocks that we can decode */
} image_cost;

/* What decoding would take, from the header alone. */
ochre_result image_measure(image_file file, image_cost *out);

#define FAIL_DAMAGED(file, type, cause)                                                                                \
    FAIL((file)->hooks, OCHRE_ERROR_FORMAT, "%s: damaged %s: %s", (file)->name, type, cause)
#define CAUSE_TRUNCATED "the file is truncated"
#define CAUSE_TOO_MANY_LEVELS "it has more mip levels than its size allows"

/* By the message of its failure. OpenEXR cannot tell a cut from other damage, and says both. */
static inline bool image_may_be_cut(const char *message)
{
    return strstr(message, "truncated") != NULL;
}

/* Refuses a header that promises more decoded bytes than the file may have. */
ochre_result image_check_expansion(const image_file *file, double decoded_size);

/* For a file whose channels are integers of so many bits. */
ochre_pixel_format image_integer_format(const image_file *file, uint32_t bits);

/* Checks the format, size and levels that a header has put in `image`, and then allocates its pixels. */
ochre_result image_allocate_for_file(const image_file *file, ochre_image *image);

/* `out` starts zeroed, and the caller frees it after a failure. */
ochre_result decode_png(const image_file *file, ochre_image *out);
ochre_result decode_jpeg(const image_file *file, ochre_image *out);
ochre_result decode_webp(const image_file *file, ochre_image *out);
ochre_result decode_avif(const image_file *file, ochre_image *out);
ochre_result decode_radiance(const image_file *file, ochre_image *out);
ochre_result decode_exr(const image_file *file, ochre_image *out);
ochre_result decode_ktx2(const image_file *file, ochre_image *out);
ochre_result decode_dds(const image_file *file, ochre_image *out);
ochre_result decode_bmp(const image_file *file, ochre_image *out);
ochre_result decode_tga(const image_file *file, ochre_image *out);

/* AVIF shares its container with other formats, and may be any of the brands that a file lists. */
bool looks_like_avif(const image_file *file);

/* TGA has no signature, so it is known by a header that makes sense. decode_tga needs this to hold. */
bool looks_like_tga(const image_file *file);

ochre_result image_check_sides(const ochre_hooks *hooks, const char *name, const ochre_image *image,
                               ochre_result if_empty);
