/* Textures. Uploads never wait: they run ahead of the next frame's drawing. */
#ifndef OCHRE_TEXTURE_H
#define OCHRE_TEXTURE_H

#include "image.h"

enum {
    OCHRE_CHANNEL_RED = 1 << 0,
    OCHRE_CHANNEL_GREEN = 1 << 1,
    OCHRE_CHANNEL_BLUE = 1 << 2,
    OCHRE_CHANNEL_ALPHA = 1 << 3,
};

typedef struct ochre_texture_desc {
    const char *label; /* for messages, and the list of resources */
    bool linear;       /* integer texels are data (roughness, heights), not sRGB colour */
    bool no_mips;      /* otherwise an image of one level gets a full chain, unless it is block-compressed */
    /* Alpha is not coverage. Otherwise an sRGB texture's transparent texels take their neighbours' colour and count
     * for nothing in its mips, which keeps cutouts free of dark fringes. */
    bool alpha_is_data;
    /* Linear, and with mips that turn the bumps they lose into roughness, so that they do not sparkle. They keep that
     * in alpha, in place of the image's. */
    bool normal_map;
    /* The GPU compresses an OCHRE_RGBA8 image to BC7, BC5 or BC4: a quarter of the memory or less, at a small loss. The
     * texture can then be neither written nor read back. Other formats and images of under 4096 texels stay as they
     * are, as does every image on a device that has no BC formats. */
    bool compress;
    /* With `compress`: a sum of OCHRE_CHANNEL_ for those that nothing will read, which leaves more bits for the rest.
     * They may then sample as anything. */
    uint8_t unused_channels;
} ochre_texture_desc;

/* `desc` may be null: sRGB colour with mips. An image of 16 bits keeps them if it is `linear` or a `normal_map`, and is
 * not compressed. Colours are rounded to 8. */
OCHRE_API ochre_result ochre_texture_create(ochre_context *gfx, const ochre_image *image,
                                            const ochre_texture_desc *desc, ochre_texture *out);
OCHRE_API ochre_result ochre_texture_load(ochre_context *gfx, const char *path, const ochre_texture_desc *desc,
                                          ochre_texture *out);

/* Replaces the rectangle whose top left texel is (x, y) with an image of the texture's own format, and rebuilds the
 * mips. The whole of the frame being queued sees the new texels. A texture made with `compress` is refused.
 * OCHRE_RGBA8 and OCHRE_RGBA16 may stand for one another. */
OCHRE_API ochre_result ochre_texture_write(ochre_context *gfx, ochre_texture texture, uint32_t x, uint32_t y,
                                           const ochre_image *image);

/* Both are zero for a stale handle. */
OCHRE_API void ochre_texture_size(const ochre_context *gfx, ochre_texture texture, uint32_t *width, uint32_t *height);

/* Draws already queued keep the texture. From the next frame on, materials that name it draw without that map. */
OCHRE_API void ochre_texture_destroy(ochre_context *gfx, ochre_texture texture);

#endif
