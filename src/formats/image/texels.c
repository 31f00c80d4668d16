#include "formats/image/texels.h"

#include "base/common.h"
#include "base/half.h"

#include <math.h>
#include <string.h>

channel_masks masks_for_depth(uint32_t bits)
{
    if (bits <= 16) return (channel_masks){{0x7c00, 0x03e0, 0x001f, bits == 16 ? 0x8000 : 0}};
    return (channel_masks){{0xff0000, 0x00ff00, 0x0000ff, bits == 32 ? 0xff000000 : 0}};
}

static inline uint32_t unpack_channel(const channel_masks *masks, int channel, uint32_t packed, uint32_t full)
{
    uint32_t mask = masks->of[channel];
    if (!mask) return channel == 3 ? full : 0;
    uint64_t value = (packed & mask) >> __builtin_ctz(mask);
    uint64_t greatest = mask >> __builtin_ctz(mask);
    return (uint32_t)(greatest == full ? value : (value * full + greatest / 2) / greatest);
}

void texel_unpack(const channel_masks *masks, uint32_t packed, uint8_t out[4])
{
    for (int channel = 0; channel < 4; channel++)
        out[channel] = (uint8_t)unpack_channel(masks, channel, packed, UINT8_MAX);
}

void texel_unpack_deep(const channel_masks *masks, uint32_t packed, uint16_t out[4])
{
    for (int channel = 0; channel < 4; channel++)
        out[channel] = (uint16_t)unpack_channel(masks, channel, packed, UINT16_MAX);
}

uint32_t masks_depth(const channel_masks *masks)
{
    int most = 0;
    for (int channel = 0; channel < 4; channel++)
        most = MAX(most, __builtin_popcount(masks->of[channel]));
    return (uint32_t)most;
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

void texels_widen(uint8_t *texels, ochre_pixel_format format, size_t packed_size, size_t count)
{
    union {
        uint8_t bytes[16];
        uint16_t halves[4];
        float floats[4];
    } texel = {0};
    if (format == OCHRE_RGBA8) texel.bytes[3] = 255;
    if (format == OCHRE_RGBA16F) texel.halves[3] = half_from_float(1);
    if (format == OCHRE_RGBA32F) texel.floats[3] = 1;

    size_t size = ochre_image_level_size(format, 1, 1);
    for (size_t i = count; packed_size < size && i-- > 0;) {
        memcpy(texel.bytes, texels + i * packed_size, packed_size);
        memcpy(texels + i * size, texel.bytes, size);
    }
}

void texels_complete_normals(uint8_t *texels, size_t count)
{
    for (uint8_t *texel = texels; texel < texels + 4 * count; texel += 4) {
        float x = (float)texel[0] / 127.5f - 1;
        float y = (float)texel[1] / 127.5f - 1;
        texel[2] = (uint8_t)(sqrtf(MAX(1 - x * x - y * y, 0)) * 127.5f + 128);
    }
}

ochre_image image_level(const ochre_image *image, uint32_t level)
{
    ochre_image result = {image->width, image->height, image->format, 1, image->pixels};
    for (uint32_t i = 0; i < level; i++) {
        result.pixels = (uint8_t *)result.pixels + ochre_image_level_size(result.format, result.width, result.height);
        result.width = MAX(result.width / 2, 1);
        result.height = MAX(result.height / 2, 1);
    }
    return result;
}
