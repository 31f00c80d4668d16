/* Makes, begins and destroys targets. */
#include "frame/renderer.h"
#include "resources/checks.h"

static void release_target(ochre_context *gfx, void *object)
{
    output *target = *(output **)object;
    if (!target) return;
    output_free(gfx, target);
    memory_free(&gfx->hooks, target);
}

static void measure_target(const ochre_context *gfx, const void *object, ochre_resource *out)
{
    const output *target = *(output *const *)object;
    const scene_settings *settings = &target->scene.settings;
    resource_add_image(gfx, target->sky.reflections, out);
    out->width = settings->width;
    out->height = settings->height;
    out->count = settings->layer_count;
}

const resource_kind target_kind = {"target", release_target, measure_target};

static ochre_result check_size(const ochre_context *gfx, const char *function, uint32_t width, uint32_t height,
                               bool has_window)
{
    if ((width && height) || has_window) return output_check_size(gfx, "target", width, height);
    return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: a target of %ux%u is empty", function, width, height);
}

static ochre_result check_desc(const ochre_context *gfx, const ochre_target_desc *desc)
{
    const char *function = "ochre_target_create";
    if (!desc) return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: the description is null", function);
    TRY(check_size(gfx, function, desc->width, desc->height, desc->window));
    if ((unsigned)desc->format > OCHRE_TARGET_MASK)
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: the format is not an ochre_target_format", function);
    if (!is_sample_count(desc->samples))
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: samples is not 1, 2, 4 or 8", function);
    if (desc->window && (desc->format != OCHRE_TARGET_SRGB || desc->camera_count > 1))
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: a window shows one camera, in OCHRE_TARGET_SRGB", function);
    uint32_t most = gpu_get_traits(gfx->gpu)->max_layers;
    if (desc->camera_count > most)
        return FAIL(&gfx->hooks, OCHRE_ERROR_LIMIT, "%s: %u cameras are past this device's limit of %u", function,
                    desc->camera_count, most);
    return OCHRE_OK;
}

static ochre_result start_target(ochre_context *gfx, ochre_target handle, const ochre_target_desc *desc, output **out)
{
    /* A pool takes its free slots first, so this is past the limit only when all are in use. */
    if ((uint32_t)handle.id > OCHRE_MAX_TARGETS)
        return FAIL(&gfx->hooks, OCHRE_ERROR_LIMIT, "a context cannot have more than %d targets", OCHRE_MAX_TARGETS);
    *out = NEW(&gfx->hooks, output, 1);
    if (!*out) return OCHRE_ERROR_MEMORY;
    output_init(*out, handle, desc);
    if (desc->window) return gpu_window_open(gfx->gpu, desc->window, &(*out)->window);
    return output_attach(gfx, *out, OCHRE_ATTACHMENT_COLOR);
}

ochre_result ochre_target_create(ochre_context *gfx, const ochre_target_desc *desc, ochre_target *out)
{
    *out = (ochre_target){0};
    TRY(check_desc(gfx, desc));
    ochre_target handle;
    output **slot = pool_add_labelled(registry_pool(gfx, &target_kind), sizeof(output *), desc->label, &handle.id);
    if (!slot) return OCHRE_ERROR_MEMORY;
    ochre_result result = start_target(gfx, handle, desc, slot);
    if (result == OCHRE_OK)
        *out = handle;
    else
        registry_destroy(gfx, &target_kind, handle.id);
    return result;
}

static output *find_target(const ochre_context *gfx, ochre_target handle)
{
    return handle.id ? output_find(gfx, handle) : NULL;
}

ochre_result ochre_target_resize(ochre_context *gfx, ochre_target handle, uint32_t width, uint32_t height)
{
    output *target = find_target(gfx, handle);
    if (!target) return fail_stale(gfx, __func__, "target");
    TRY(check_size(gfx, __func__, width, height, target->window));
    return output_resize(gfx, target, width, height);
}

void ochre_target_destroy(ochre_context *gfx, ochre_target handle)
{
    output *target = find_target(gfx, handle);
    if (!target) return;
    target->is_destroyed = true;
    gpu_window_close(gfx->gpu, target->window);
    target->window = NULL;
    if (target->is_queued)
        pool_hide(registry_pool(gfx, &target_kind), handle.id);
    else
        registry_destroy(gfx, &target_kind, handle.id);
}

static bool can_begin(ochre_context *gfx, output *target)
{
    const char *problem = NULL;
    if (!target) problem = "the target is null, destroyed or another context's";
    if (target && target->outer) problem = "the target has been begun and not ended";
    if (gfx->scene->is_bake) problem = "a bake's scene function cannot draw into a target";
    if (problem) frame_report(gfx, OCHRE_ERROR_ARGUMENT, "ochre_target_begin: %s", problem);
    if (problem || target->is_queued) return !problem;
    return ARRAY_PUSH(&gfx->hooks, &gfx->renderer->queued, target) || frame_check(gfx, OCHRE_ERROR_MEMORY);
}

void ochre_target_begin(ochre_context *gfx, ochre_target handle)
{
    renderer *renderer = gfx->renderer;
    output *target = find_target(gfx, handle);
    if (renderer->refused_begins || !can_begin(gfx, target)) {
        /* What was meant for the target must not land in the frame. */
        if (renderer->refused_begins++ || gfx->scene->is_bake) return;
        gfx->scene = &renderer->discarded;
        queue_empty(&gfx->scene->queue, &gfx->resources.bins, 0);
        return;
    }
    if (!target->is_queued) {
        const scene_settings *frames = &renderer->screen.scene.settings;
        target->scene.settings.frames_origin = (origin_choice){frames->origin.is_set, settings_origin(frames)};
        queue_empty(&target->scene.queue, &gfx->resources.bins, renderer->slot);
    }
    target->is_queued = true;
    target->outer = renderer->current;
    renderer->current = target;
    gfx->scene = &target->scene;
}

void ochre_target_end(ochre_context *gfx)
{
    renderer *renderer = gfx->renderer;
    output *target = renderer->current;
    if (renderer->refused_begins) {
        if (--renderer->refused_begins == 0 && !gfx->scene->is_bake) gfx->scene = &target->scene;
        return;
    }
    if (!target->outer || gfx->scene->is_bake) {
        frame_report(gfx, OCHRE_ERROR_ARGUMENT, "%s: no target has been begun", __func__);
        return;
    }
    renderer->current = target->outer;
    gfx->scene = &renderer->current->scene;
    target->outer = NULL;
}

void targets_end_all(ochre_context *gfx)
{
    while (gfx->renderer->refused_begins || gfx->renderer->current->outer)
        ochre_target_end(gfx);
}

void targets_restart(ochre_context *gfx)
{
    renderer *renderer = gfx->renderer;
    for (; renderer->queued.count; renderer->queued.count--) {
        output *target = renderer->queued.items[renderer->queued.count - 1];
        target->is_queued = target->is_ordered = false;
        if (target->is_destroyed) registry_destroy(gfx, &target_kind, target->handle.id);
    }
}
