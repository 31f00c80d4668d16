#include "render/motion.h"

#include "render/views.h"
#include "shared/post.h"

#include <math.h>

#define DEFAULT_BLEND 0.15f
#define LEAST_BLEND 0.02f

/* Of a shown pixel. Jitter blurs textures by a pixel, so the mips must do less of that. */
#define TEXTURE_FOOTPRINT 0.5f

enum {
    JITTER_PERIOD = 16, /* frames, for each shown pixel that a rendered one covers */
    MOST_PERIODS = 16,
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

static ochre_result keep_image(gpu *gpu, gpu_format format, gpu_extent size, gpu_image **image)
{
    if (*image && same_size((*image)->desc.size, size)) return OCHRE_OK;
    gpu_image_release(gpu, *image);
    *image = NULL;
    return gpu_image_create(gpu, &(gpu_image_desc){format, size, 1, GPU_WRITABLE}, image);
}

static vec2 jitter_at(uint32_t age, float scale)
{
    uint32_t period = JITTER_PERIOD * (uint32_t)MIN(roundf(1 / (scale * scale)), MOST_PERIODS);
    uint32_t index = (age - 1) % period + 1;
    return (vec2){halton(index, 2) - 0.5f, halton(index, 3) - 0.5f};
}

static ochre_result prepare_temporal(frame *frame, gpu_extent size, temporal_history *history, motion *motion)
{
    temporal_state *next = &motion->next;
    const temporal_state *last = &history->committed;
    temporal_images *now = &history->images[next->slot];
    const temporal_images *before = &history->images[last->slot];
    bool has_past = last->age && same_size(before->resolved->desc.size, size);
    next->age = has_past ? last->age + 1 : 1;
    next->has_traces = frame->scene->queue.particles.count > 0;
    TRY(keep_image(frame->gpu, GPU_RGBA16F, size, &now->resolved));
    TRY(keep_image(frame->gpu, GPU_RGBA16F, size, &now->notes));
    if (next->has_traces) TRY(keep_image(frame->gpu, GPU_R16F, frame->size, &now->traces));
    motion->resolved = now->resolved;
    motion->notes = now->notes;
    motion->traces = next->has_traces ? now->traces : NULL;

    float scale = (float)frame->size.height / (float)size.height;
    float blend = frame->imaging.temporal_blend > 0 ? frame->imaging.temporal_blend : DEFAULT_BLEND;
    temporal_samples *samples = &frame->constants.temporal;
    samples->blend = MAX(blend, LEAST_BLEND);
    if (!has_past) return OCHRE_OK;

    motion->previous_resolved = before->resolved;
    motion->previous_notes = before->notes;
    motion->previous_traces = last->has_traces ? before->traces : NULL;
    samples->mip_shrink = 1 - TEXTURE_FOOTPRINT * scale;
    samples->jitter = frame->constants.jitter = jitter_at(last->age, scale);
    return OCHRE_OK;
}

void motion_upload_cameras(frame *frame, const char *name, const view *views, const view *previous)
{
    uint64_t size = frame->size.layers * sizeof(view);
    frame->constants.previous_cameras = gpu_scratch_buffer(frame->gpu, name, size)->address;
    view *staged = gpu_stage(frame->gpu, frame->constants.previous_cameras, size);
    for (uint32_t i = 0; staged && i < frame->size.layers; i++) {
        view before = view_resized(previous[i], frame->views->size);
        before.offset = ochre_vec3_sub(views[i].origin, previous[i].origin);
        staged[i] = before;
        if (i == 0) frame->constants.previous_camera = before;
    }
}

ochre_result motion_prepare(frame *frame, const view *previous, gpu_extent size, temporal_history *history, motion *out)
{
    *out = (motion){.previous_views = previous, .next.slot = history->committed.slot ^ 1};
    bool is_temporal = frame->imaging.antialiasing == OCHRE_ANTIALIASING_TEMPORAL;
    if (!is_temporal) temporal_images_free(frame->gpu, &history->images[out->next.slot]);
    if (!frame->world->desc.needs_motion) return OCHRE_OK;

    frame->constants.temporal.size = frame->views->size;
    out->objects_have_moved = frame->world->objects_have_moved;
    out->poses_have_changed = frame->world->poses_have_changed;
    for (uint32_t i = 0; i < frame->size.layers; i++)
        out->camera_has_moved |= !views_match(&frame->views[i], &previous[i]);
    motion_upload_cameras(frame, "previous cameras", frame->views, previous);
    return is_temporal ? prepare_temporal(frame, size, history, out) : OCHRE_OK;
}

gpu_kernel motion_kernel(const frame *frame, const motion *motion, const gpu_code *code)
{
    gpu_kernel kernel = frame_kernel(frame, code, 0);
    uint32_t mode = motion->poses_have_changed ? MOTION_OF_POSES : MOTION_OF_OBJECTS;
    if (motion->objects_have_moved) kernel.features |= mode << FEATURE_MODE_SHIFT;
    return kernel;
}
