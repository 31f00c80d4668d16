/* Images in ordinary memory, and their files. None of this needs a context, and all of it may run on any thread. */
#ifndef OCHRE_IMAGE_H
#define OCHRE_IMAGE_H

#include "base.h"

#define OCHRE_MAX_IMAGE_SIDE 32768

typedef enum ochre_pixel_format {
    OCHRE_RGBA8, /* straight alpha */
    OCHRE_RGBA16F,
    OCHRE_RGBA32F, /* floats are linear */
    OCHRE_R8,      /* one channel, as attachments are read back */
    OCHRE_R32F,
    OCHRE_R32U,
    OCHRE_BC1, /* blocks of 4x4 texels, as KTX2 and DDS files hold them */
    OCHRE_BC2,
    OCHRE_BC3,
    OCHRE_BC4,
    OCHRE_BC5,
    OCHRE_BC6H,
    OCHRE_BC7,
    OCHRE_RGBA16, /* as OCHRE_RGBA8, from 0 to 65535 */
    OCHRE_PIXEL_FORMAT_COUNT,
} ochre_pixel_format;

typedef struct ochre_image {
    uint32_t width, height;
    ochre_pixel_format format;
    uint32_t level_count;    /* mip levels in `pixels`, largest first; zero: 1 */
    void *pixels;            /* rows from the top, with no padding */
    bool owned;              /* the library allocated the pixels, and ochre_image_free releases them */
    bool has_straight_alpha; /* of floats, as an HDR target's are: saving to OpenEXR then premultiplies a copy */
    ochre_hooks hooks;       /* for the memory that it owns */
} ochre_image;

/* Bytes in one level of this size. */
OCHRE_API size_t ochre_image_level_size(ochre_pixel_format format, uint32_t width, uint32_t height);

/* The content decides the file's type, not its name. `name` is for messages. Integers of more than 8 bits are rounded
 * to OCHRE_RGBA8, with a warning. */
OCHRE_API ochre_result ochre_image_decode(const ochre_hooks *hooks, const void *bytes, size_t size, const char *name,
                                          ochre_image *out);
OCHRE_API ochre_result ochre_image_load(const ochre_hooks *hooks, const char *path, ochre_image *out);

/* The same, but such a file, like a height map in a PNG of 16 bits, gives OCHRE_RGBA16. */
OCHRE_API ochre_result ochre_image_decode_exact(const ochre_hooks *hooks, const void *bytes, size_t size,
                                                const char *name, ochre_image *out);
OCHRE_API ochre_result ochre_image_load_exact(const ochre_hooks *hooks, const char *path, ochre_image *out);

/* The name's ending chooses the type: .png, .jpg or .webp from OCHRE_RGBA8, .exr from floats, and .npy from any
 * uncompressed format. docs/images.md has the rest. The file appears whole or not at all. */
OCHRE_API ochre_result ochre_image_save(const ochre_hooks *hooks, const ochre_image *image, const char *path);

typedef struct ochre_save_options {
    uint32_t quality; /* of a JPEG or a WebP, up to 100, at which a WebP is lossless; zero: 90 */
    bool is_data;     /* the texels are no colours: a PNG is not marked as sRGB, and a WebP is lossless */
    float scale;      /* multiplies OCHRE_R32F for a PNG of 16-bit grey; zero: 1000, which makes metres millimetres */
} ochre_save_options;

/* `options` may be null. */
OCHRE_API ochre_result ochre_image_save_with(const ochre_hooks *hooks, const ochre_image *image, const char *path,
                                             const ochre_save_options *options);

/* An animated WebP that loops, made frame by frame. Frames are compressed a few at a time, on the hooks' jobs. */
typedef struct ochre_movie ochre_movie;

/* `options` may be null. */
OCHRE_API ochre_result ochre_movie_create(const ochre_hooks *hooks, float frames_per_second,
                                          const ochre_save_options *options, ochre_movie **out);

/* Every frame is OCHRE_RGBA8, and has the size of the first. It is copied, so a failure to compress it may be reported
 * by a later call. The movie then cannot be saved. */
OCHRE_API ochre_result ochre_movie_add(ochre_movie *movie, const ochre_image *frame);

/* Once, after the last frame. */
OCHRE_API ochre_result ochre_movie_save(ochre_movie *movie, const char *path);

/* Null is harmless. */
OCHRE_API void ochre_movie_destroy(ochre_movie *movie);

/* Multiplies the colours of an OCHRE_RGBA16F or OCHRE_RGBA32F image by its alpha, in place, and clears
 * `has_straight_alpha`. */
OCHRE_API ochre_result ochre_image_premultiply(const ochre_hooks *hooks, ochre_image *image);

OCHRE_API void ochre_image_free(ochre_image *image);

#endif
