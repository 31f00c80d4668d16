/* Brings the last frame back to the host. */
#include "base/file.h"
#include "base/half.h"
#include "formats/image/convert.h"
#include "frame/renderer.h"

static void widen_light(const uint16_t *halves, vec4 background, ochre_image *out)
{
    vec4 *pixels = out->pixels;
    for (size_t i = 0; i < (size_t)out->width * out->height; i++, halves += 4) {
        float clear = 1 - float_from_half(halves[3]);
        pixels[i] =
            (vec4){float_from_half(halves[0]) + clear * background.x, float_from_half(halves[1]) + clear * background.y,
                   float_from_half(halves[2]) + clear * background.z, 1 - clear * (1 - background.w)};
    }
}

static ochre_result read_into(ochre_context *gfx, gpu_image *source, ochre_image *out)
{
    bool is_light = out->format == OCHRE_RGBA32F;
    size_t size = ochre_image_level_size(is_light ? OCHRE_RGBA16F : OCHRE_RGBA8, out->width, out->height);
    gpu_buffer *copy;
    TRY(gpu_buffer_create(gfx->gpu, size, GPU_HOST, &copy));
    gpu_copy_from_image(gfx->gpu, copy, source, (gpu_region){0});
    ochre_result result = ochre_wait(gfx);
    if (result == OCHRE_OK && is_light) widen_light(copy->mapped, gfx->renderer->constants.background, out);
    if (result == OCHRE_OK && !is_light) memcpy(out->pixels, copy->mapped, size);
    gpu_buffer_release(gfx->gpu, copy);
    return result;
}

/* The frame ran its last effects and the tone mapper as one, so the light between them may never have been stored. */
static gpu_image *make_light(ochre_context *gfx)
{
    const chain *light = &gfx->renderer->light;
    if (chain_is_empty(light)) return light->source;
    gpu_image_desc desc = {GPU_RGBA16F, gfx->renderer->picture->desc.size, 1, GPU_WRITABLE};
    gpu_image *image = gpu_scratch_image(gfx->gpu, "light to read", &desc);
    /* Something may have been drawn offscreen since. */
    gpu_set_constants(gfx->gpu, &gfx->renderer->constants, offsetof(frame_constants, cascades));
    chain_run(gfx->gpu, light, image, 0);
    return image;
}

ochre_result ochre_read_image(ochre_context *gfx, ochre_pixel_format format, ochre_image *out)
{
    const renderer *renderer = gfx->renderer;
    *out = (ochre_image){0};
    if (format != OCHRE_RGBA8 && format != OCHRE_RGBA32F)
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: the format must be OCHRE_RGBA8 or OCHRE_RGBA32F", __func__);
    TRY(gpu_status(gfx->gpu));
    if (!renderer->picture)
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "there is no picture to read: call ochre_frame_end first");
    gpu_image *source = format == OCHRE_RGBA8 ? renderer->picture : make_light(gfx);
    TRY(image_allocate(&gfx->hooks, format, source->desc.size.width, source->desc.size.height, out));
    ochre_result result = read_into(gfx, source, out);
    if (result != OCHRE_OK) ochre_image_free(out);
    return result;
}

ochre_result ochre_save_image(ochre_context *gfx, const char *path)
{
    ochre_image image;
    TRY(ochre_read_image(gfx, file_has_extension(path, ".exr") ? OCHRE_RGBA32F : OCHRE_RGBA8, &image));
    ochre_result result = ochre_image_save(&gfx->hooks, &image, path);
    ochre_image_free(&image);
    return result;
}
