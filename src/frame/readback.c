/* Reads the frame's own picture, and picks. */
#include "base/file.h"
#include "frame/renderer.h"
#include "resources/texture.h"

#include <string.h>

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
    gpu_image_desc desc = {GPU_RGBA16F, picture->image->desc.size, 1, GPU_WRITABLE};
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

ochre_result ochre_pick(ochre_context *gfx, ochre_target target, ochre_vec2 place, uint32_t *id)
{
    *id = 0;
    const output *output = output_find(gfx, target);
    if (!output) return fail_stale(gfx, __func__, "target");
    ochre_texture handle = output->attachments[OCHRE_ATTACHMENT_ID];
    const texture *ids = pool_get(&gfx->textures, handle.id);
    if (!ids)
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT,
                    "%s: ask ochre_get_attachment for OCHRE_ATTACHMENT_ID before the picture is drawn", __func__);
    gpu_extent size = ids->image->desc.size;
    vec2 scale = canvas_scale(&output_queue_of(gfx, output)->canvas, size.width, size.height);
    vec2 pixel = {place.x * scale.x, place.y * scale.y};
    if (!(pixel.x >= 0 && pixel.y >= 0 && pixel.x < (float)size.width && pixel.y < (float)size.height)) return OCHRE_OK;
    ochre_image image;
    TRY(ochre_texture_read(gfx, handle, &(ochre_region){(uint32_t)pixel.x, (uint32_t)pixel.y, 1, 1, 0, 1}, &image));
    memcpy(id, image.pixels, sizeof *id);
    ochre_image_free(&image);
    return OCHRE_OK;
}
