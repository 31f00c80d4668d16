#include "passes/frame.h"

gpu_image *frame_image(frame *frame, const char *name, gpu_format format, gpu_extent size)
{
    return gpu_scratch_image(frame->gpu, name, &(gpu_image_desc){format, size, 1, GPU_WRITABLE});
}

gpu_image *frame_picture(frame *frame)
{
    return frame_image(frame, "picture", frame->is_linear ? GPU_RGBA16F : GPU_RGBA8, frame->size);
}

gpu_buffer *frame_upload(frame *frame, const char *name, const void *data, uint64_t size)
{
    gpu_buffer *buffer = gpu_scratch_buffer(frame->gpu, name, size);
    if (data)
        gpu_upload(frame->gpu, buffer->address, data, size);
    else
        gpu_copy(frame->gpu, buffer->address, 0, size);
    return buffer;
}

uint32_t frame_budget(frame *frame, uint32_t which, uint64_t bound)
{
    budget *budget = &frame->budgets[which];
    if (bound <= budget->limit) return (uint32_t)bound;
    /* A scene's first frame is checked, and any in which the scene has doubled. In between, reports keep ahead. */
    bool has_doubled = bound / 2 > budget->checked_bound;
    if (has_doubled) budget->checked_bound = bound;
    frame->must_check |= has_doubled || frame->is_exact;
    return budget->limit;
}

void frame_clear(frame *frame, gpu_buffer *buffer, uint64_t size)
{
    clear_args args = {.words = gpu_write_buffer(frame->gpu, buffer),
                       .count = (uint32_t)(align_up(size, sizeof(uvec4)) / sizeof(uvec4))};
    gpu_extent groups = gpu_looping_groups(frame->gpu, divide_up(args.count, CLEAR_GROUP_SIZE), CLEAR_GROUP_SIZE);
    gpu_dispatch(frame->gpu, (gpu_kernel){&shader_clear_comp}, groups, &args, sizeof args);
}

void frame_time(frame *frame, const char *name)
{
    pass_timer *timer = frame->timer;
    if (!timer) return;
    if (timer->count == OCHRE_MAX_PASSES)
        name = "the rest";
    else
        timer->count++;
    timer->names[timer->count - 1] = name;
    gpu_timer_mark(frame->gpu, timer->first + timer->count);
}

bool frame_wants(const frame *frame, ochre_attachment which)
{
    return frame->attachments[which] || frame->settings.show == which;
}

uint64_t frame_pixel_count(const frame *frame)
{
    return (uint64_t)frame->size.width * frame->size.height * frame->size.layers;
}

uint64_t frame_sample_count(const frame *frame)
{
    return frame_pixel_count(frame) * frame->samples;
}

gpu_extent frame_gbuffer_size(const frame *frame)
{
    return (gpu_extent){frame->size.width, frame->size.height, frame->size.layers * frame->samples};
}

gpu_extent shading_groups(gpu_extent size)
{
    return (gpu_extent){divide_up(size.width, TILE_SIDE), divide_up(size.height, SHADING_ROWS), size.layers};
}

gpu_extent frame_turn_groups(const frame *frame)
{
    gpu_extent groups = shading_groups(frame_gbuffer_size(frame));
    if (frame->features & FEATURE_LAYERED) groups.height = divide_up(groups.height, LAYERED_TURNS);
    return groups;
}

bool frame_has(const frame *frame, bin_target target)
{
    const bin_table *bins = &frame->context->bins;
    for (uint32_t bin = NO_BIN + 1; bin < bins->count; bin++)
        if (frame->load->bins[bin].meshlets && bins->keys[bin].target == target) return true;
    return false;
}

gpu_kernel frame_kernel(const frame *frame, const gpu_code *code, uint32_t features)
{
    features = frame->features & (features | FEATURE_MANY_CAMERAS);
    /* Glass is layered, but never reaches the G-buffer. */
    if (features & FEATURE_TRANSMISSION) features |= FEATURE_LAYERED;
    /* Which layers to compile follows the materials that exist, not those drawn, so that it seldom changes. */
    if (features & FEATURE_LAYERED) features |= frame->context->layer_features;
    return (gpu_kernel){code, features};
}

void frame_read_visible(frame *frame)
{
    if (frame->cameras.view_count) gpu_read_buffer(frame->gpu, frame->cameras.draws);
}

void frame_read_lights(frame *frame)
{
    if (frame->shadows.view_count) gpu_read_buffer(frame->gpu, frame->shadows.target);
    if (frame->light_masks) gpu_read_buffer(frame->gpu, frame->light_masks);
    if (frame->sky_has_changed) {
        gpu_read(frame->gpu, frame->sky->table);
        gpu_read(frame->gpu, frame->sky->reflections);
        gpu_read(frame->gpu, frame->sky->irradiance);
    }
}

gbuffer_indices frame_read_gbuffer(frame *frame, const gbuffer *gbuffer)
{
    gpu *gpu = frame->gpu;
    gbuffer_indices indices = {.depth = gpu_read(gpu, gbuffer->depth), .thin = gpu_read(gpu, gbuffer->thin)};
    for (size_t i = 0; i < COUNT_OF(indices.layers) && gbuffer->layers[i]; i++)
        indices.layers[i] = gpu_read(gpu, gbuffer->layers[i]);
    return indices;
}

gbuffer_indices frame_write_gbuffer(frame *frame, const gbuffer *gbuffer)
{
    gpu *gpu = frame->gpu;
    gbuffer_indices indices = {.thin = gpu_write(gpu, gbuffer->thin), .emission = gpu_write(gpu, gbuffer->light)};
    for (size_t i = 0; i < COUNT_OF(indices.layers) && gbuffer->layers[i]; i++)
        indices.layers[i] = gpu_write(gpu, gbuffer->layers[i]);
    return indices;
}

gpu_kernel frame_motion_kernel(const frame *frame, const gpu_code *code)
{
    gpu_kernel kernel = frame_kernel(frame, code, 0);
    uint32_t mode = frame->past.poses_have_changed ? MOTION_OF_POSES : MOTION_OF_OBJECTS;
    if (frame->past.objects_have_moved) kernel.features |= mode << FEATURE_MODE_SHIFT;
    return kernel;
}
