#include "formats/image/texels.h"

#include <string.h>

channel_masks masks_for_depth(uint32_t bits)
{
    if (bits <= 16) return (channel_masks){{0x7c00, 0x03e0, 0x001f, bits == 16 ? 0x8000 : 0}};
    return (channel_masks){{0xff0000, 0x00ff00, 0x0000ff, bits == 32 ? 0xff000000 : 0}};
}

void texel_unpack(const channel_masks *masks, uint32_t packed, uint8_t out[4])
{
    for (int channel = 0; channel < 4; channel++) {
        uint32_t mask = masks->of[channel];
        if (!mask) {
            out[channel] = channel == 3 ? UINT8_MAX : 0;
            continue;
        }
        uint64_t value = (packed & mask) >> __builtin_ctz(mask);
        uint64_t greatest = mask >> __builtin_ctz(mask);
        out[channel] = (uint8_t)(greatest == UINT8_MAX ? value : (value * UINT8_MAX + greatest / 2) / greatest);
    }
}

void image_ignore_empty_alpha(ochre_image *image)
{
    uint8_t(*texels)[4] = image->pixels;
    size_t count = (size_t)image->width * image->height;
    for (size_t i = 0; i < count; i++)
        if (texels[i][3]) return;
    for (size_t i = 0; i < count; i++)
        texels[i][3] = UINT8_MAX;
}

void texels_flip(uint8_t *texels, ochre_pixel_format format, uint32_t width, uint32_t height, bool across, bool down)
{
    size_t size = ochre_image_level_size(format, 1, 1);
    for (size_t y = 0; (across || down) && y < height; y++) {
        for (size_t x = 0; x < width; x++) {
            uint8_t *own = texels + (y * width + x) * size;
            uint8_t *other = texels + ((down ? height - 1 - y : y) * width + (across ? width - 1 - x : x)) * size;
            if (other <= own) continue;
            uint8_t held[4 * sizeof(float)];
            memcpy(held, own, size);
            memcpy(own, other, size);
            memcpy(other, held, size);
        }
    }
}
