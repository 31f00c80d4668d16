#include "formats/image/ktx2_layout.h"

#include "base/common.h"
#include "base/half.h"
#include "formats/image/blocks.h"
#include "formats/image/texels.h"

static const char CHANNELS[] = "rgba01";

/* Copies the start of the pair's value if it has this key. */
static bool value_of(const uint8_t *pair, size_t length, const char *key, char out[4])
{
    size_t key_size = strlen(key) + 1;
    if (length < key_size || memcmp(pair, key, key_size) != 0) return false;
    memcpy(out, pair + key_size, MIN(length - key_size, 4));
    return true;
}

ktx_layout ktx_read_layout(const image_file *file, size_t offset, size_t size)
{
    ktx_layout layout = {{'r', 'g', 'b', 'a'}};
    size_t end = MIN(offset + size, file->size);
    for (size_t at = offset; at + 4 <= end;) {
        size_t length = read_little_endian(file->bytes + at, 4);
        if (length > end - at - 4) break;
        const uint8_t *pair = file->bytes + at + 4;
        char value[5] = "";
        if (value_of(pair, length, "KTXswizzle", value) && strspn(value, CHANNELS) == 4)
            memcpy(layout.swizzle, value, 4);
        if (value_of(pair, length, "KTXorientation", value)) {
            layout.leftwards = value[0] == 'l';
            layout.upwards = value[1] == 'u';
        }
        at += 4 + align_up(length, 4);
    }
    return layout;
}

static bool swizzles(const ktx_layout *layout, ochre_pixel_format format)
{
    static const char *const AS_READ[OCHRE_PIXEL_FORMAT_COUNT] = {
        [OCHRE_BC4] = "r001", [OCHRE_BC5] = "rg01", [OCHRE_BC6H] = "rgb1"};
    for (int i = 0; i < 4; i++)
        if (layout->swizzle[i] != CHANNELS[i] && !(AS_READ[format] && layout->swizzle[i] == AS_READ[format][i]))
            return true;
    return false;
}

static bool changes(const ktx_layout *layout, ochre_pixel_format format)
{
    return layout->leftwards || layout->upwards || swizzles(layout, format);
}

bool ktx_layout_decodes(const ktx_layout *layout, ochre_pixel_format format)
{
    return blocks_can_decode(format) && changes(layout, format);
}

static void swizzle(const ktx_layout *layout, ochre_pixel_format format, uint8_t *texels, size_t count)
{
    size_t size = ochre_image_level_size(format, 1, 1) / 4;
    uint8_t sources[(sizeof CHANNELS - 1) * sizeof(float)] = {0};
    uint8_t *one = sources + 5 * size;
    if (format == OCHRE_RGBA8) *one = UINT8_MAX;
    if (format == OCHRE_RGBA16F) memcpy(one, &(uint16_t){half_from_float(1)}, size);
    if (format == OCHRE_RGBA32F) memcpy(one, &(float){1}, size);
    size_t offsets[4];
    for (int i = 0; i < 4; i++)
        offsets[i] = (size_t)(strchr(CHANNELS, layout->swizzle[i]) - CHANNELS) * size;
    for (uint8_t *texel = texels; texel < texels + count * 4 * size; texel += 4 * size) {
        memcpy(sources, texel, 4 * size);
        for (size_t i = 0; i < 4; i++)
            memcpy(texel + i * size, sources + offsets[i], size);
    }
}

/* `result` may be `source`. */
static void rewrite(const ktx_layout *layout, const ochre_image *source, ochre_image *result)
{
    for (uint32_t i = 0; i < result->level_count; i++) {
        ochre_image level = image_level(result, i);
        size_t count = (size_t)level.width * level.height;
        if (result != source) blocks_decode(image_level(source, i).pixels, source->format, &level);
        if (swizzles(layout, source->format))
            swizzle(layout, level.format, level.pixels, count);
        else if (source->format == OCHRE_BC5)
            texels_complete_normals(level.pixels, count);
        texels_flip(level.pixels, level.format, level.width, level.height, layout->leftwards, layout->upwards);
    }
}

ochre_result ktx_apply_layout(const image_file *file, const ktx_layout *layout, ochre_image *image)
{
    if (!changes(layout, image->format)) return OCHRE_OK;
    if (image->format == OCHRE_BC6H) {
        WARN(file->hooks, OCHRE_ERROR_UNSUPPORTED, "%s: the swizzle and orientation of BC6H are ignored", file->name);
    } else if (blocks_can_decode(image->format)) {
        ochre_image decoded = {image->width, image->height, OCHRE_RGBA8, image->level_count};
        TRY(image_allocate_for_file(file, &decoded));
        rewrite(layout, image, &decoded);
        ochre_image_free(image);
        *image = decoded;
    } else {
        rewrite(layout, image, image);
    }
    return OCHRE_OK;
}
