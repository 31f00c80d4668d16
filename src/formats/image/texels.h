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

/* A channel with no bits is 0, or for alpha 255. */
void texel_unpack(const channel_masks *masks, uint32_t packed, uint8_t out[4]);

/* For an OCHRE_RGBA8 image. Many writers of bitmaps leave alpha at zero when they mean none. */
void image_ignore_empty_alpha(ochre_image *image);

/* Mirrors one level of any format but the block-compressed ones. */
void texels_flip(uint8_t *texels, ochre_pixel_format format, uint32_t width, uint32_t height, bool across, bool down);
