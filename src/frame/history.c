#include "frame/history.h"

#include "frame/views.h"

#define DEFAULT_BLEND 0.1f
#define LEAST_BLEND 0.02f

enum {
    JITTER_PERIOD = 16
};

static bool same_size(gpu_extent a, gpu_extent b)
{
    return a.width == b.width && a.height == b.height && a.layers == b.layers;
}

static float halton(uint32_t index, uint32_t base)
{
    float value = 0;
    float scale = 1;
    for (; index; index /= base) {
        scale /= (float)base;
        value += scale * (float)(index % base);
    }
    return value;
}

static void release_images(gpu *gpu, moment *moment)
{
    gpu_image_release(gpu, moment->resolved);
    gpu_image_release(gpu, moment->speeds);
    gpu_image_release(gpu, moment->traces);
    moment->resolved = NULL;
    moment->speeds = NULL;
    moment->traces = NULL;
}

static ochre_result keep_image(frame *frame, gpu_format format, gpu_image **image)
{
    if (*image) return OCHRE_OK;
    return gpu_image_create(frame->gpu, &(gpu_image_desc){format, frame->size, 1, GPU_WRITABLE}, image);
}

static ochre_result begin_temporal(frame *frame, moment *now, const moment *before)
{
    frame_past *past = &frame->past;
    TRY(keep_image(frame, GPU_RGBA16F, &now->resolved));
    now->has_speeds = past->objects_have_moved;
    if (now->has_speeds) TRY(keep_image(frame, GPU_R16F, &now->speeds));
    now->has_traces = frame->context->queue.particles.count > 0;
    if (now->has_traces) TRY(keep_image(frame, GPU_R16F, &now->traces));
    now->age = before ? before->age + 1 : 1;

    /* Until the blend's share is reached, every frame so far counts the same. */
    float blend = frame->settings.temporal_blend > 0 ? frame->settings.temporal_blend : DEFAULT_BLEND;
    frame->constants.temporal_blend = MAX(MAX(blend, LEAST_BLEND), 1 / (float)now->age);
    past->resolved = now->resolved;
    past->speeds = now->has_speeds ? now->speeds : NULL;
    past->traces = now->has_traces ? now->traces : NULL;
    if (now->age == 1) return OCHRE_OK;

    past->previous_resolved = before->resolved;
    past->previous_speeds = before->has_speeds ? before->speeds : NULL;
    past->previous_traces = before->has_traces ? before->traces : NULL;
    uint32_t index = (now->age - 2) % JITTER_PERIOD + 1;
    past->jitter = (vec2){halton(index, 2) - 0.5f, halton(index, 3) - 0.5f};
    frame->constants.jitter = past->jitter;
    return OCHRE_OK;
}

static void upload_previous(frame *frame)
{
    const view *cameras = frame->views;
    const view *previous = frame->previous_views;
    uint64_t size = frame->size.layers * sizeof(view);
    frame->constants.previous_cameras = gpu_scratch_buffer(frame->gpu, "previous cameras", size)->address;
    view *staged = gpu_stage(frame->gpu, frame->constants.previous_cameras, size);
    for (uint32_t i = 0; staged && i < frame->size.layers; i++) {
        view before = previous[i];
        before.offset = ochre_vec3_sub(cameras[i].origin, previous[i].origin);
        staged[i] = before;
        if (i == 0) frame->constants.previous_camera = before;
        frame->past.camera_has_moved |= !views_match(&cameras[i], &previous[i]);
    }
}

static bool needs_motion(const frame *frame)
{
    const ochre_view *view = &frame->settings;
    bool is_needed = view->antialiasing == OCHRE_ANTIALIASING_TEMPORAL || view->motion_blur.strength > 0;
    for (uint32_t i = 0; i < view->effect_count; i++)
        is_needed |= view->effects[i].type == OCHRE_EFFECT_MOTION_BLUR;
    return is_needed || frame_wants(frame, OCHRE_ATTACHMENT_MOTION);
}

ochre_result history_begin(frame *frame, history *history, uint64_t frame_number)
{
    const ochre_context *gfx = frame->context;
    if (history->moments[history->present].frame_number != frame_number) history->present ^= 1;
    moment *now = &history->moments[history->present];
    const moment *before = &history->moments[history->present ^ 1];
    if (!before->frame_number) before = NULL;

    bool is_temporal = frame->settings.antialiasing == OCHRE_ANTIALIASING_TEMPORAL;
    if (!is_temporal || !same_size(now->size, frame->size)) release_images(frame->gpu, now);
    now->frame_number = frame_number;
    now->size = frame->size;
    now->has_speeds = false;
    now->has_traces = false;
    now->age = 0;
    if (!needs_motion(frame)) return OCHRE_OK;

    frame->past.poses_have_changed = gfx->queue.deformations.past.jobs.count > 0;
    frame->past.objects_have_moved = frame->load->instances && (gfx->queue.has_moved || frame->past.poses_have_changed);
    upload_previous(frame);
    return is_temporal ? begin_temporal(frame, now, before) : OCHRE_OK;
}

void history_forget(history *history)
{
    for (size_t i = 0; i < COUNT_OF(history->moments); i++)
        history->moments[i].frame_number = 0;
}

void history_free(gpu *gpu, history *history)
{
    for (size_t i = 0; i < COUNT_OF(history->moments); i++)
        release_images(gpu, &history->moments[i]);
}
