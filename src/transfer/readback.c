/* Reads the frame's own picture, and probes. */
#include "base/file.h"
#include "transfer/tickets.h"

static void add_background(vec4 background, ochre_image *image)
{
    vec4 *pixel = image->pixels;
    for (size_t i = 0; i < (size_t)image->width * image->height; i++, pixel++) {
        float clear = 1 - pixel->w;
        *pixel = (vec4){pixel->x + clear * background.x, pixel->y + clear * background.y,
                        pixel->z + clear * background.z, 1 - clear * (1 - background.w)};
    }
}

static ochre_result read_whole(ochre_context *gfx, gpu_image *image, ochre_pixel_format format, ochre_image *out)
{
    ochre_ticket ticket;
    TRY(ticket_for_image(gfx, image, format, &ticket));
    return ticket_redeem(gfx, ticket, out);
}

static ochre_result read_light(ochre_context *gfx, ochre_image *out)
{
    const renderer *renderer = gfx->renderer;
    if (!renderer->picture.light.source) {
        TRY(ochre_wait(gfx));
        return image_own_copy(&gfx->hooks, &renderer->spilt_light, out);
    }
    /* Something may have been drawn offscreen since. */
    gpu_set_constants(gfx->gpu, &renderer->constants, offsetof(frame_constants, cascades));
    return read_whole(gfx, picture_light(gfx->gpu, &renderer->picture), OCHRE_RGBA16F, out);
}

ochre_result ochre_read_image(ochre_context *gfx, ochre_pixel_format format, ochre_image *out)
{
    const renderer *renderer = gfx->renderer;
    *out = (ochre_image){0};
    if (format != OCHRE_RGBA8 && format != OCHRE_RGBA32F)
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: the format must be OCHRE_RGBA8 or OCHRE_RGBA32F", __func__);
    TRY(gpu_status(gfx->gpu));
    if (!renderer->picture.image)
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "there is no picture to read: call ochre_frame_end first");
    TRY(output_begin_reading(gfx, __func__, 0));
    if (format == OCHRE_RGBA8) return read_whole(gfx, renderer->picture.image, format, out);
    TRY(read_light(gfx, out));
    add_background(renderer->constants.background, out);
    return OCHRE_OK;
}

ochre_result ochre_save_image(ochre_context *gfx, const char *path)
{
    ochre_image image;
    TRY(ochre_read_image(gfx, file_has_extension(path, ".exr") ? OCHRE_RGBA32F : OCHRE_RGBA8, &image));
    ochre_result result = ochre_image_save(&gfx->hooks, &image, path);
    ochre_image_free(&image);
    return result;
}

ochre_result ochre_probe_read(ochre_context *gfx, ochre_probe handle, ochre_image *out)
{
    *out = (ochre_image){0};
    const probe *probe = pool_get(&gfx->resources.probes, handle.id);
    if (!probe) return fail_stale(gfx, __func__, "probe");
    if (!probe->cube)
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: the probe has been neither baked nor written", __func__);
    return read_whole(gfx, probe->cube, OCHRE_RGBA16F, out);
}
