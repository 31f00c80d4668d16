/* Texels as bitmap files pack them, and edits to an image's texels. */
#pragma once

#include <ochre/image.h>

/* Of one to four bytes. */
static inline uint32_t read_little_endian(const uint8_t *bytes, size_t size)
{
    uint32_t value = 0;
    while (size-- > 0)
        value = value << 8 | bytes[size];
    return value;
}

/* The bits of a packed texel that hold red, green, blue and alpha. */
typedef struct channel_masks {
    uint32_t of[4];
} channel_masks;

/* Five bits a colour in texels of up to 16 bits, and otherwise eight, with blue lowest and alpha in what is left. */
channel_masks masks_for_depth(uint32_t bits);

/* A channel with no bits is 0, or for alpha the greatest value. */
void texel_unpack(const channel_masks *masks, uint32_t packed, uint8_t out[4]);
void texel_unpack_deep(const channel_masks *masks, uint32_t packed, uint16_t out[4]);

/* The bits of the widest channel. */
uint32_t masks_depth(const channel_masks *masks);

static inline uint8_t byte_of_deep(uint16_t value)
{
    return (uint8_t)((value + 128) / 257);
}

/* One channel of an OCHRE_RGBA8 or OCHRE_RGBA16 image, counted from the first texel's red, in 8 or in 16 bits. */
static inline uint8_t image_byte(const ochre_image *image, size_t index)
{
    return image->format == OCHRE_RGBA16 ? byte_of_deep(((const uint16_t *)image->pixels)[index])
                                         : ((const uint8_t *)image->pixels)[index];
}

static inline uint16_t image_deep(const ochre_image *image, size_t index)
{
    return image->format == OCHRE_RGBA16 ? ((const uint16_t *)image->pixels)[index]
                                         : (uint16_t)(257 * ((const uint8_t *)image->pixels)[index]);
}

static inline bool format_is_integer_rgba(ochre_pixel_format format)
{
    return format == OCHRE_RGBA8 || format == OCHRE_RGBA16;
}

/* For an OCHRE_RGBA8 image. Many writers of bitmaps leave alpha at zero when they mean none. */
void image_ignore_empty_alpha(ochre_image *image);

/* Mirrors one level of any format but the block-compressed ones. */
void texels_flip(uint8_t *texels, ochre_pixel_format format, uint32_t width, uint32_t height, bool across, bool down);

/* Spreads texels of fewer channels out in place. Missing ones read as on a GPU: 0, and 1 for alpha. */
void texels_widen(uint8_t *texels, ochre_pixel_format format, size_t packed_size, size_t count);

/* For OCHRE_RGBA8. A texture of two channels is a normal map whose Z is implied, and once widened it has to hold it. */
void texels_complete_normals(uint8_t *texels, size_t count);

/* Whether halving an image of this size gives so many mip levels. */
static inline bool levels_fit(uint32_t width, uint32_t height, uint32_t count)
{
    return count <= 1 || (count <= 32 && (width | height) >> (count - 1) != 0);
}

/* One mip level, as an image that shares the pixels. */
ochre_image image_level(const ochre_image *image, uint32_t level);
