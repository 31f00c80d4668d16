#include "frame/renderer.h"
#include "resources/attachment.h"

void output_init(output *output, ochre_target handle, const ochre_target_desc *desc)
{
    output->handle = handle;
    output->desc = *desc;
    output->desc.label = NULL;
    output->desc.window = NULL;
    output->desc.camera_count = MAX(desc->camera_count, 1);
    output->scene.settings = settings_default(desc->width, desc->height, output->desc.camera_count);
    output->budgets = budgets_first();
}

void output_free(ochre_context *gfx, output *output)
{
    for (int which = 0; which < OCHRE_ATTACHMENT_COUNT; which++)
        ochre_texture_destroy(gfx, output->attachments[which]);
    scene_free(&gfx->hooks, gfx->gpu, &output->scene);
    gpu_window_close(gfx->gpu, output->window);
    shadow_atlas_free(&output->shadows, &gfx->hooks, gfx->gpu);
    gpu_buffer_release(gfx->gpu, output->occlusion.pyramid);
    sky_cache_free(gfx->gpu, &output->sky);
    for (uint32_t i = 0; i < output->histories.count; i++)
        temporal_history_free(gfx->gpu, &output->histories.items[i]);
    memory_free(&gfx->hooks, output->histories.items);
    memory_free(&gfx->hooks, output->views.items);
    memory_free(&gfx->hooks, output->previous_views.items);
}

output *output_next(const ochre_context *gfx, uint32_t *index)
{
    if ((*index)++ == 0) return &gfx->renderer->screen;
    const pool *targets = registry_pool_if_any(gfx, &target_kind);
    for (; targets && *index - 2 < targets->slots.count; ++*index) {
        output *const *target = targets->slots.items[*index - 2].object;
        if (target && *target) return *target;
    }
    return NULL;
}

output *output_find(const ochre_context *gfx, ochre_target handle)
{
    if (!handle.id) return &gfx->renderer->screen;
    output **found = registry_find(gfx, &target_kind, handle.id);
    return found && !(*found)->is_destroyed ? *found : NULL;
}

ochre_result output_check_size(const ochre_context *gfx, const char *what, uint32_t width, uint32_t height)
{
    uint32_t limit =
        gfx->gpu ? MIN(gpu_get_traits(gfx->gpu)->max_image_side, OCHRE_MAX_FRAME_SIDE) : OCHRE_MAX_FRAME_SIDE;
    if (width <= limit && height <= limit) return OCHRE_OK;
    return FAIL(&gfx->hooks, OCHRE_ERROR_LIMIT, "a %s of %ux%u is past the limit of %u pixels a side", what, width,
                height, limit);
}

/* The colour is that which is shown. The other attachments describe the pixels that are rendered. */
static uvec2 attachment_size(const scene_settings *settings, ochre_attachment which)
{
    uvec2 size =
        which == OCHRE_ATTACHMENT_COLOR ? (uvec2){settings->width, settings->height} : settings_rendered_size(settings);
    return (uvec2){MAX(size.x, 1), MAX(size.y, 1)};
}

ochre_result output_resize(ochre_context *gfx, output *output, uint32_t width, uint32_t height)
{
    scene_settings resized = output->scene.settings;
    /* So that dragging a window's edge does not pile sizes up. */
    if (width != resized.width || height != resized.height) gpu_drop_idle_images(gfx->gpu);
    resized.width = width;
    resized.height = height;
    for (int which = 0; which < OCHRE_ATTACHMENT_COUNT; which++) {
        uvec2 size = attachment_size(&resized, which);
        TRY(attachment_resize(gfx, output->attachments[which], size.x, size.y));
    }
    output->scene.settings = resized;
    return OCHRE_OK;
}

ochre_result output_attach(ochre_context *gfx, output *output, ochre_attachment which)
{
    static const char *const labels[OCHRE_ATTACHMENT_COUNT] = {
        "colour attachment", "position attachment",           "normal attachment",
        "albedo attachment", "metallic-roughness attachment", "emissive attachment",
        "depth attachment",  "unit depth attachment",         "id attachment",
        "motion attachment",
    };
    uvec2 size = attachment_size(&output->scene.settings, which);
    ochre_target_desc desc = output->desc;
    desc.label = labels[which];
    desc.width = size.x;
    desc.height = size.y;
    ochre_texture *texture = &output->attachments[which];
    output->scene.sightings.has_attachment |= which == OCHRE_ATTACHMENT_MOTION;
    /* A resize that failed part of the way may have left it with another size. */
    if (pool_get(&gfx->resources.textures, texture->id))
        return attachment_resize(gfx, *texture, desc.width, desc.height);
    return attachment_create(gfx, &desc, which, output_source(output), texture);
}

ochre_texture ochre_get_attachment(ochre_context *gfx, ochre_target target, ochre_attachment which)
{
    output *output = output_find(gfx, target);
    if (!output)
        frame_check(gfx, fail_stale(gfx, __func__, "target"));
    else if ((unsigned)which >= OCHRE_ATTACHMENT_COUNT)
        frame_report(gfx, OCHRE_ERROR_ARGUMENT, "%s: %d is not an ochre_attachment", __func__, (int)which);
    else if (frame_check(gfx, output_attach(gfx, output, which)))
        return output->attachments[which];
    return (ochre_texture){0};
}

ochre_result output_begin_reading(ochre_context *gfx, const char *function, uint32_t source)
{
    output *output =
        output_find(gfx, (ochre_target){source ? pool_id_at(registry_pool(gfx, &target_kind), source - 1) : 0});
    if (!output || !output->last_frame) return OCHRE_OK;
    if (!output->is_read && output->unchecked_frame == output->last_frame) TRY(ochre_wait(gfx));
    output->is_read = true;
    if (output->spoilt_frame != output->last_frame) return OCHRE_OK;
    return FAIL(&gfx->hooks, OCHRE_ERROR_LIMIT,
                "%s: that picture outgrew the GPU's lists while nothing read it; the next will be whole, and with "
                "'exact' all are",
                function);
}

void output_forget_pictures(output *output)
{
    for (uint32_t i = 0; i < output->histories.count; i++)
        temporal_history_forget(&output->histories.items[i]);
}

void output_forget(output *output)
{
    output->sky.hash = 0;
    output->occlusion.frame_number = 0;
    output->views.count = 0;
    output_forget_pictures(output);
}
