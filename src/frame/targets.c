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
    const output_settings *settings = target == gfx->renderer->current ? &gfx->settings : &target->settings;
    resource_add_image(gfx, target->sky.images.reflections, out);
    out->width = settings->width;
    out->height = settings->height;
    out->count = settings->layer_count;
}

static ochre_result check_size(const ochre_context *gfx, const char *function, uint32_t width, uint32_t height)
{
    if (width && height) return output_check_size(gfx, "target", width, height);
    return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: a target of %ux%u is empty", function, width, height);
}

static ochre_result check_desc(const ochre_context *gfx, const ochre_target_desc *desc)
{
    const char *function = "ochre_target_create";
    if (!desc) return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: the description is null", function);
    TRY(check_size(gfx, function, desc->width, desc->height));
    if ((unsigned)desc->format > OCHRE_TARGET_MASK)
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: the format is not an ochre_target_format", function);
    if (!is_sample_count(desc->samples))
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: samples is not 1, 2, 4 or 8", function);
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
    return output_attach(gfx, *out, OCHRE_ATTACHMENT_COLOR);
}

ochre_result ochre_target_create(ochre_context *gfx, const ochre_target_desc *desc, ochre_target *out)
{
    *out = (ochre_target){0};
    TRY(check_desc(gfx, desc));
    kit_describe(gfx, KIT_TARGETS, "target", measure_target);
    ochre_target handle;
    output **slot =
        pool_add_labelled(kit_pool(gfx, KIT_TARGETS, release_target), sizeof(output *), desc->label, &handle.id);
    if (!slot) return OCHRE_ERROR_MEMORY;
    ochre_result result = start_target(gfx, handle, desc, slot);
    if (result == OCHRE_OK)
        *out = handle;
    else
        kit_destroy(gfx, KIT_TARGETS, handle.id);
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
    TRY(check_size(gfx, __func__, width, height));
    return output_resize(gfx, target, width, height);
}

void ochre_target_destroy(ochre_context *gfx, ochre_target handle)
{
    output *target = find_target(gfx, handle);
    if (!target) return;
    target->is_destroyed = true;
    if (target->is_queued)
        pool_hide(&gfx->kit[KIT_TARGETS], handle.id);
    else
        kit_destroy(gfx, KIT_TARGETS, handle.id);
}

static bool can_begin(ochre_context *gfx, output *target)
{
    const char *problem = NULL;
    if (!target) problem = "the target is null, destroyed or another context's";
    if (target && target->outer) problem = "the target has been begun and not ended";
    if (gfx->queue.is_bake) problem = "a bake's scene function cannot draw into a target";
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
        if (renderer->refused_begins++ || gfx->queue.is_bake) return;
        target = &renderer->nowhere;
    }
    target->outer = renderer->current;
    output_make_current(gfx, target);
    if (!target->is_queued) queue_empty(gfx);
    target->is_queued = target->handle.id != 0;
}

void ochre_target_end(ochre_context *gfx)
{
    renderer *renderer = gfx->renderer;
    output *target = renderer->current;
    if (renderer->refused_begins && (--renderer->refused_begins || gfx->queue.is_bake)) return;
    if (!target->outer || gfx->queue.is_bake) {
        frame_report(gfx, OCHRE_ERROR_ARGUMENT, "%s: no target has been begun", __func__);
        return;
    }
    output_make_current(gfx, target->outer);
    target->outer = NULL;
}

void targets_end_all(ochre_context *gfx)
{
    while (gfx->renderer->current->outer)
        ochre_target_end(gfx);
    gfx->renderer->refused_begins = 0;
}

void targets_restart(ochre_context *gfx)
{
    renderer *renderer = gfx->renderer;
    for (; renderer->queued.count; renderer->queued.count--) {
        output *target = renderer->queued.items[renderer->queued.count - 1];
        target->is_queued = target->is_ordered = false;
        if (target->is_destroyed) kit_destroy(gfx, KIT_TARGETS, target->handle.id);
    }
}
