#include "render/motion.h"

#include "render/views.h"
#include "scene/tracing.h"
#include "shared/post.h"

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

static ochre_result keep_image(const frame *frame, gpu_format format, gpu_image **image)
{
    if (*image) return OCHRE_OK;
    return gpu_image_create(frame->gpu, &(gpu_image_desc){format, frame->size, 1, GPU_WRITABLE}, image);
}

static ochre_result prepare_temporal(frame *frame, temporal_history *history, motion *motion)
{
    temporal_state *next = &motion->next;
    const temporal_state *last = &history->committed;
    temporal_images *now = &history->images[next->slot];
    const temporal_images *before = &history->images[last->slot];
    now->size = frame->size;
    next->age = last->age + 1;
    next->has_speeds = motion->objects_have_moved;
    next->has_traces = frame->scene->queue.particles.count > 0;
    TRY(keep_image(frame, GPU_RGBA16F, &now->resolved));
    if (next->has_speeds) TRY(keep_image(frame, GPU_R16F, &now->speeds));
    if (next->has_traces) TRY(keep_image(frame, GPU_R16F, &now->traces));

    /* Until the blend's share is reached, every frame so far counts the same. */
    float blend = frame->imaging.temporal_blend > 0 ? frame->imaging.temporal_blend : DEFAULT_BLEND;
    frame->constants.temporal_blend = MAX(MAX(blend, LEAST_BLEND), 1 / (float)next->age);
    motion->resolved = now->resolved;
    motion->speeds = next->has_speeds ? now->speeds : NULL;
    motion->traces = next->has_traces ? now->traces : NULL;
    if (last->age == 0) return OCHRE_OK;

    motion->previous_resolved = before->resolved;
    motion->previous_speeds = last->has_speeds ? before->speeds : NULL;
    motion->previous_traces = last->has_traces ? before->traces : NULL;
    uint32_t index = (last->age - 1) % JITTER_PERIOD + 1;
    frame->constants.jitter = (vec2){halton(index, 2) - 0.5f, halton(index, 3) - 0.5f};
    return OCHRE_OK;
}

/* Returns whether any has moved. */
static bool upload_previous_cameras(frame *frame, const view *previous)
{
    uint64_t size = frame->size.layers * sizeof(view);
    frame->constants.previous_cameras = gpu_scratch_buffer(frame->gpu, "previous cameras", size)->address;
    view *staged = gpu_stage(frame->gpu, frame->constants.previous_cameras, size);
    bool has_moved = false;
    for (uint32_t i = 0; staged && i < frame->size.layers; i++) {
        view before = previous[i];
        before.offset = ochre_vec3_sub(frame->views[i].origin, previous[i].origin);
        staged[i] = before;
        if (i == 0) frame->constants.previous_camera = before;
        has_moved |= !views_match(&frame->views[i], &previous[i]);
    }
    return has_moved;
}

bool imaging_needs_motion(const ochre_view *imaging)
{
    bool is_needed = imaging->antialiasing == OCHRE_ANTIALIASING_TEMPORAL || imaging->motion_blur.strength > 0;
    for (uint32_t i = 0; i < imaging->effect_count; i++)
        is_needed |= imaging->effects[i].type == OCHRE_EFFECT_MOTION_BLUR;
    return is_needed || imaging->show == OCHRE_ATTACHMENT_MOTION || (imaging_is_live(imaging) && !imaging->live.still);
}

ochre_result motion_prepare(frame *frame, const view *previous, temporal_history *history, motion *out)
{
    *out = (motion){.next.slot = history->committed.slot ^ 1};
    bool is_temporal = frame->imaging.antialiasing == OCHRE_ANTIALIASING_TEMPORAL;
    temporal_images *images = &history->images[out->next.slot];
    if (!is_temporal || !same_size(images->size, frame->size)) temporal_images_free(frame->gpu, images);
    if (!frame->world->desc.needs_motion) return OCHRE_OK;

    out->objects_have_moved = frame->world->objects_have_moved;
    out->poses_have_changed = frame->world->poses_have_changed;
    out->camera_has_moved = upload_previous_cameras(frame, previous);
    return is_temporal ? prepare_temporal(frame, history, out) : OCHRE_OK;
}

gpu_kernel motion_kernel(const frame *frame, const motion *motion, const gpu_code *code)
{
    gpu_kernel kernel = frame_kernel(frame, code, 0);
    uint32_t mode = motion->poses_have_changed ? MOTION_OF_POSES : MOTION_OF_OBJECTS;
    if (motion->objects_have_moved) kernel.features |= mode << FEATURE_MODE_SHIFT;
    return kernel;
}
