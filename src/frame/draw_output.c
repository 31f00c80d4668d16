/* Draws the current output, in slices of as many cameras as can be drawn together. */
#include "frame/renderer.h"
#include "frame/views.h"
#include "resources/attachment.h"

/* A slice's working memory is about 50 bytes for each of these. */
#define SLICE_PIXELS (1u << 25)

/* What an output has learnt of its pools' needs goes stale when it rests for this long. */
#define TRUSTED_FRAMES 60

static float mean_focus(const output_settings *settings, uint32_t first, uint32_t count)
{
    float sum = 0;
    for (uint32_t i = first; i < first + count; i++)
        sum += ochre_vec3_distance(settings_camera(settings, i)->position, settings_camera(settings, i)->target);
    return sum / (float)count;
}

static bool all_share_shadows(const ochre_context *gfx, const view *views, uint32_t count, uint32_t size)
{
    for (uint32_t first = 0; first < count; first += size) {
        uint32_t together = MIN(size, count - first);
        if (!suns_suit_all(gfx, views + first, together, mean_focus(&gfx->settings, first, together))) return false;
    }
    return true;
}

static bool has_shadows(const frame_queue *queue)
{
    bool has_any = false;
    for (uint32_t i = 0; i < queue->sun_count; i++)
        has_any |= queue->suns[i].shadows;
    for (uint32_t i = 0; i < queue->lights.count; i++)
        has_any |= queue->lights.items[i].shadows;
    return has_any;
}

static uint32_t slice_size(const ochre_context *gfx, const output *output, const view *views, uint32_t count)
{
    /* Samples take the G-buffer's layers, and the CPU places a canvas for one camera. */
    bool needs_own_frame =
        MAX(output->desc.samples, gfx->settings.view.samples) > 1 || canvas_count(&gfx->queue.canvas);
    /* A shadow map holds one camera's levels of detail. */
    needs_own_frame |= gfx->queue.has_ranges && has_shadows(&gfx->queue);
    if (count == 1 || needs_own_frame) return 1;
    uint32_t slices = divide_up(count, cameras_at_once(gfx, SLICE_PIXELS / (views->size.x * views->size.y)));
    while (slices < count && !all_share_shadows(gfx, views, count, divide_up(count, slices)))
        slices *= 2;
    return divide_up(count, slices);
}

/* A cut or a resize leaves no camera a past. */
static ochre_result move_cameras(ochre_context *gfx, output *output, uint32_t count)
{
    output_settings *settings = &gfx->settings;
    if (!ARRAY_RESERVE(&gfx->hooks, &output->views, count) ||
        !ARRAY_RESERVE(&gfx->hooks, &output->previous_views, count))
        return OCHRE_ERROR_MEMORY;
    view *views = output->views.items;
    bool follows = output->views.count && !settings->has_cut && views->size.x == settings->width &&
                   views->size.y == settings->height;
    uint32_t with_past = follows ? output->views.count : 0;
    output->follows_on = follows;
    if (with_past != count) output_forget_pictures(output);
    for (uint32_t i = 0; i < count; i++) {
        view now = view_from_camera(settings_camera(settings, i), settings->width, settings->height);
        output->previous_views.items[i] = i < with_past ? views[i] : now;
        views[i] = now;
    }
    output->views.count = output->previous_views.count = count;
    settings->has_cut = false;
    return OCHRE_OK;
}

static ochre_result prepare_output(ochre_context *gfx, output *output, uint32_t count)
{
    renderer *renderer = gfx->renderer;
    TRY(move_cameras(gfx, output, count));
    for (int which = 0; which < OCHRE_ATTACHMENT_COUNT; which++)
        if (pool_get(&gfx->textures, output->attachments[which].id)) TRY(output_attach(gfx, output, which));

    uint32_t size = slice_size(gfx, output, output->views.items, count);
    if (size != output->slice_size) output_forget_pictures(output);
    output->slice_size = size;
    while (output->histories.count < divide_up(count, size))
        if (!ARRAY_PUSH(&gfx->hooks, &output->histories, (history){0})) return OCHRE_ERROR_MEMORY;
    for (int i = 0; i < BUDGET_COUNT && renderer->frame_number - output->last_frame > TRUSTED_FRAMES; i++)
        output->budgets[i].checked_bound = 0;
    output->last_frame = renderer->frame_number;
    return OCHRE_OK;
}

static frame describe_slice(ochre_context *gfx, output *output, uint32_t first, uint32_t count)
{
    renderer *renderer = gfx->renderer;
    const output_settings *settings = &gfx->settings;
    frame frame = frame_of_views(gfx, output, output->views.items + first,
                                 (gpu_extent){settings->width, settings->height, count});
    frame.settings = settings->view;
    frame.settings.samples = MAX(frame.settings.samples, output->desc.samples);
    if (count > 1) frame.settings.lighting = OCHRE_LIGHTING_CLUSTERS;
    frame.is_linear = output->desc.format != OCHRE_TARGET_SRGB;
    frame.keeps_light = output == &renderer->screen;
    frame.previous_views = output->previous_views.items + first;
    frame.history = &output->histories.items[first / output->slice_size];
    frame.focus = mean_focus(settings, first, count);
    frame.is_exact = renderer->is_exact || output->is_read || !output->follows_on;
    frame.timer = renderer->is_profiling ? &renderer->timer : NULL;
    frame.first_layer = first;
    for (int which = 0; which < OCHRE_ATTACHMENT_COUNT; which++) {
        const texture *texture = pool_get(&gfx->textures, output->attachments[which].id);
        frame.attachments[which] = texture ? texture->image : NULL;
    }
    return frame;
}

static void hand_over(frame *frame, const output *output, const picture *picture)
{
    ochre_context *gfx = frame->context;
    if (output == &gfx->renderer->screen) {
        gfx->renderer->picture = *picture;
        gfx->renderer->constants = frame->constants;
    }
    const texture *color = pool_get(&gfx->textures, output->attachments[OCHRE_ATTACHMENT_COLOR].id);
    if (!color) return;
    attachment_publish(frame->gpu, color, picture->image, frame->first_layer, frame->constants.background.w < 1);
    frame_time(frame, "publish");
}

/* A slice that may have outgrown a pool is waited for, and drawn again if it has, before anything can see it. So are
 * those after it, whose cameras may see more. */
static ochre_result draw_slice(ochre_context *gfx, output *output, uint32_t first, uint32_t count, bool *must_check)
{
    flight *flight = &gfx->renderer->flights[gfx->queue.flight];
    uint32_t timed_before = gfx->renderer->timer.count;
    for (;;) {
        frame frame = describe_slice(gfx, output, first, count);
        frame.must_check = *must_check;
        picture picture;
        gpu_begin_attempt(gfx->gpu);
        ochre_result recorded = render_frame(&frame, flight_next_report(flight), &picture);
        bool must_redraw = !render_was_whole(&frame);
        TRY(recorded);
        *must_check = frame.must_check;
        if (frame.must_check && !must_redraw) TRY(flight_check(flight, &frame, &must_redraw));
        if (!must_redraw) {
            if (!frame.must_check) output->unchecked_frame = output->last_frame;
            flight_add(flight, &frame);
            hand_over(&frame, output, &picture);
            return OCHRE_OK;
        }
        gfx->renderer->timer.count = timed_before;
    }
}

ochre_result draw_output(ochre_context *gfx, output *output)
{
    uint32_t count = 1 + gfx->settings.more_cameras.count;
    TRY(prepare_output(gfx, output, count));
    bool must_check = false;
    /* A texture shows its first layer. That is written last, so that every camera sees the same picture in it. */
    for (uint32_t slice = divide_up(count, output->slice_size); slice-- > 0;) {
        uint32_t first = slice * output->slice_size;
        TRY(draw_slice(gfx, output, first, MIN(output->slice_size, count - first), &must_check));
    }
    return OCHRE_OK;
}
