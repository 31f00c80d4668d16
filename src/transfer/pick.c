/* Finds the id that a picture shows at a place. */
#include "resources/texture.h"
#include "scene/warp.h"
#include "transfer/tickets.h"

#include <string.h>

static bool is_in_picture(vec2 pixel, vec2 size)
{
    return pixel.x >= 0 && pixel.y >= 0 && pixel.x < size.x && pixel.y < size.y;
}

/* The pixel of the attachments that the picture shows at a place: a lens moves only the colour. */
static bool find_pixel(const output *output, gpu_extent extent, vec2 place, vec2 *pixel)
{
    const scene_settings *settings = &output->scene.settings;
    vec2 size = {(float)extent.width, (float)extent.height};
    vec2 scale = canvas_scale(&output->scene.queue.canvas, settings->width, settings->height);
    vec2 shown = {place.x * scale.x * (size.x / (float)settings->width),
                  place.y * scale.y * (size.y / (float)settings->height)};
    warp warp = warp_of_view(&settings->imaging, size);
    *pixel = warp_undo(&warp, shown);
    return is_in_picture(shown, size) && is_in_picture(*pixel, size);
}

ochre_result ochre_pick(ochre_context *gfx, ochre_target target, ochre_vec2 place, uint32_t *id)
{
    *id = 0;
    output *output = output_find(gfx, target);
    if (!output) return fail_stale(gfx, __func__, "target");
    ochre_texture handle = output->attachments[OCHRE_ATTACHMENT_ID];
    const texture *ids = pool_get(&gfx->resources.textures, handle.id);
    if (!ids)
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT,
                    "%s: ask ochre_get_attachment for OCHRE_ATTACHMENT_ID before the picture is drawn", __func__);
    vec2 pixel;
    if (!find_pixel(output, ids->image->desc.size, place, &pixel)) return OCHRE_OK;
    ochre_image image;
    TRY(ochre_texture_read(gfx, handle, &(ochre_region){(uint32_t)pixel.x, (uint32_t)pixel.y, 1, 1, 0, 1}, &image));
    memcpy(id, image.pixels, sizeof *id);
    ochre_image_free(&image);
    return OCHRE_OK;
}
