/* Reads the frame's own picture. */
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

/* The frame ran its last effects and the tone mapper as one, so the light between them may never have been stored. */
static gpu_image *make_light(ochre_context *gfx)
{
    const picture *picture = &gfx->renderer->picture;
    if (chain_is_empty(&picture->light)) return picture->light.source;
    gpu_image_desc desc = {GPU_RGBA16F, picture->light.source->desc.size, 1, GPU_WRITABLE};
    gpu_image *image = gpu_scratch_image(gfx->gpu, "light to read", &desc);
    /* Something may have been drawn offscreen since. */
    gpu_set_constants(gfx->gpu, &gfx->renderer->constants, offsetof(frame_constants, cascades));
    chain_run(gfx->gpu, &picture->light, image, 0);
    return image;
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
    bool is_light = format == OCHRE_RGBA32F;
    ochre_ticket ticket;
    TRY(ticket_for_image(gfx, is_light ? make_light(gfx) : renderer->picture.image, is_light ? OCHRE_RGBA16F : format,
                         &ticket));
    TRY(ticket_redeem(gfx, ticket, out));
    if (is_light) add_background(renderer->constants.background, out);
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
