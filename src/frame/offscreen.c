#include "frame/offscreen.h"

#include "frame/renderer.h"

/* A batch's working memory is about 40 bytes for each of these. */
#define BATCH_PIXELS (1u << 22)

static uint32_t batch_size(const ochre_context *gfx, const camera_array *cameras)
{
    uint32_t most = cameras_at_once(gfx, BATCH_PIXELS / (cameras->width * cameras->height));
    uint32_t group = MAX(cameras->group, 1);
    uint32_t batches = divide_up(cameras->count / group, MAX(most / group, 1));
    /* Batches of one size share their images. */
    return divide_up(cameras->count / group, batches) * group;
}

static ochre_result check_pools(const frame *frame, bool *must_redraw)
{
    flight flight = {0};
    TRY(gpu_buffer_create(frame->gpu, sizeof(frame_counters), GPU_HOST, &flight.reports));
    gpu_copy(frame->gpu, flight_next_report(&flight), frame->constants.counters, sizeof(frame_counters));
    ochre_result result = flight_check(&flight, frame, must_redraw);
    if (result == OCHRE_OK) budgets_warn(&frame->context->hooks, ((frame_counters *)flight.reports->mapped)->demands);
    flight_free(frame->context, &flight);
    return result;
}

static ochre_result draw_batch(ochre_context *gfx, const camera_array *cameras, view *views, uint32_t first,
                               uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        views[i] = cameras->view_at(cameras->user, first + i);
    for (;;) {
        frame frame =
            frame_of_views(gfx, &gfx->renderer->nowhere, views, (gpu_extent){cameras->width, cameras->height, count});
        frame.settings = cameras->settings;
        frame.settings.lighting = OCHRE_LIGHTING_CLUSTERS;
        frame.settings.samples = 1;
        frame.focus = cameras->focus;
        frame.constants.least_alpha = cameras->least_alpha;
        frame.is_exact = true;
        gbuffer surfaces = {0};
        gpu_begin_attempt(gfx->gpu);
        ochre_result recorded =
            cameras->take ? render_light(&frame, &surfaces.light) : render_surfaces(&frame, &surfaces);
        bool must_redraw = !render_was_whole(&frame);
        TRY(recorded);
        if (frame.must_check && !must_redraw) TRY(check_pools(&frame, &must_redraw));
        if (must_redraw) continue;
        if (cameras->take)
            cameras->take(cameras->user, &frame, surfaces.light, first);
        else
            cameras->take_surfaces(cameras->user, &frame, &surfaces, first);
        return gpu_submit(gfx->gpu);
    }
}

ochre_result render_offscreen(ochre_context *gfx, const camera_array *cameras)
{
    if (cameras->count == 0) return OCHRE_OK;
    renderer *renderer = gfx->renderer;
    uint32_t size = batch_size(gfx, cameras);
    view *views = NEW(&gfx->hooks, view, size);
    if (!views) return OCHRE_ERROR_MEMORY;
    budgets_init(renderer->nowhere.budgets);
    /* A map that a custom shader shapes is known by its frame's number, and these frames have none of their own. */
    shadow_atlas_forget(&renderer->shadows.atlases[1]);

    ochre_result result = OCHRE_OK;
    for (uint32_t first = 0; first < cameras->count && result == OCHRE_OK; first += size)
        result = draw_batch(gfx, cameras, views, first, MIN(size, cameras->count - first));
    if (result != OCHRE_OK) {
        gpu_submit(gfx->gpu);
        frame_recover(gfx);
    }
    memory_free(&gfx->hooks, views);
    return result;
}
