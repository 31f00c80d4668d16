#include "resources/lut.h"

#include "base/file.h"
#include "formats/cube.h"
#include "formats/image/convert.h"
#include "resources/context.h"
#include "resources/texture.h"

static bool is_strip(uint32_t width, uint32_t height)
{
    return height >= 2 && height <= OCHRE_MAX_LUT_SIZE && width == height * height;
}

bool lut_can_be(const ochre_context *gfx, ochre_texture handle)
{
    const texture *table = pool_get(&gfx->resources.textures, handle.id);
    if (!table) return true;
    const gpu_image_desc *desc = &table->image->desc;
    return is_strip(desc->size.width, desc->size.height) && desc->format != GPU_RGBA8_SRGB;
}

ochre_result ochre_lut_neutral(const ochre_hooks *hooks, uint32_t size, ochre_image *out)
{
    *out = (ochre_image){0};
    if (!is_strip(size * size, size))
        return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "%s: the size must be from 2 to %d", __func__, OCHRE_MAX_LUT_SIZE);
    TRY(image_allocate(hooks, OCHRE_RGBA8, size * size, size, out));
    uint8_t *texel = out->pixels;
    for (uint32_t i = 0; i < size * size * size; i++, texel += 4) {
        uint32_t cell[] = {i % size, i / size / size, i / size % size, size - 1};
        for (int channel = 0; channel < 4; channel++)
            texel[channel] = (uint8_t)((cell[channel] * 255 + (size - 1) / 2) / (size - 1));
    }
    return OCHRE_OK;
}

static ochre_result create(ochre_context *gfx, const ochre_image *strip, const char *label, ochre_texture *out)
{
    *out = (ochre_texture){0};
    if (!strip) return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: the image is null", label);
    if (!is_strip(strip->width, strip->height))
        return FAIL(&gfx->hooks, OCHRE_ERROR_FORMAT,
                    "%s: %ux%u is not a strip of 2 to %d squares, as many as it is high, such as 256x16 or 1024x32",
                    label, strip->width, strip->height, OCHRE_MAX_LUT_SIZE);
    return ochre_texture_create(gfx, strip, &(ochre_texture_desc){.label = label, .linear = true, .no_mips = true},
                                out);
}

ochre_result ochre_lut_create(ochre_context *gfx, const ochre_image *strip, ochre_texture *out)
{
    return create(gfx, strip, __func__, out);
}

ochre_result ochre_lut_load(ochre_context *gfx, const char *path, ochre_texture *out)
{
    *out = (ochre_texture){0};
    ochre_image strip;
    TRY(file_has_extension(path, ".cube") ? cube_load(&gfx->hooks, path, &strip)
                                          : ochre_image_load_exact(&gfx->hooks, path, &strip));
    ochre_result result = create(gfx, &strip, path, out);
    ochre_image_free(&strip);
    return result;
}
