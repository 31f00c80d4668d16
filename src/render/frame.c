#include "render/frame.h"
#include "shared/raster.h"

void frame_declare(const frame *frame, const indirect_reads *reads)
{
    for (size_t i = 0; i < COUNT_OF(reads->buffers); i++)
        if (reads->buffers[i]) gpu_read_buffer(frame->gpu, reads->buffers[i]);
    for (size_t i = 0; i < COUNT_OF(reads->images); i++)
        if (reads->images[i]) gpu_read(frame->gpu, reads->images[i]);
    if (reads->fog) gpu_read(frame->gpu, reads->fog);
}

gpu_image *frame_image(const frame *frame, const char *name, gpu_format format, gpu_extent size)
{
    return gpu_scratch_image(frame->gpu, name, &(gpu_image_desc){format, size, 1, GPU_WRITABLE});
}

uint32_t frame_budget(frame *frame, uint32_t which, uint64_t bound)
{
    budget *budget = &frame->pools.budgets.of[which];
    if (bound <= budget->limit) return (uint32_t)bound;
    /* A scene's first frame is checked, and any in which the scene has doubled. In between, reports keep ahead. */
    bool has_doubled = bound / 2 > budget->checked_bound;
    if (has_doubled) budget->checked_bound = bound;
    if (has_doubled) frame->pools.untried |= 1u << which;
    if (has_doubled || frame->pools.is_exact) frame->pools.to_check |= 1u << which;
    return budget->limit;
}

void frame_clear(const frame *frame, gpu_buffer *buffer, uint64_t size)
{
    clear_args args = {.words = gpu_write_buffer(frame->gpu, buffer),
                       .count = (uint32_t)(align_up(size, sizeof(uvec4)) / sizeof(uvec4))};
    gpu_extent groups = gpu_looping_groups(frame->gpu, divide_up(args.count, CLEAR_GROUP_SIZE), CLEAR_GROUP_SIZE);
    gpu_dispatch(frame->gpu, (gpu_kernel){&shader_clear_comp}, groups, &args, sizeof args);
}

void frame_time(const frame *frame, const char *name)
{
    timer_mark(frame->world->desc.timer, frame->gpu, name);
}

const view *frame_whole_view(const frame *frame)
{
    return frame->tile ? frame->tile->whole : frame->views;
}

ochre_dvec3 frame_eye(const frame *frame)
{
    return ochre_dvec3_add(settings_origin(&frame->scene->settings), ochre_dvec3_from_vec3(frame->views->origin));
}

uint64_t frame_pixel_count(const frame *frame)
{
    return (uint64_t)frame->size.width * frame->size.height * frame->size.layers;
}

uint64_t frame_sample_count(const frame *frame)
{
    return frame_pixel_count(frame) * frame->samples;
}

gpu_extent frame_grid(const frame *frame, uint32_t cell)
{
    return (gpu_extent){divide_up(frame->size.width, cell), divide_up(frame->size.height, cell), frame->size.layers};
}

gpu_extent shading_groups(gpu_extent size)
{
    return (gpu_extent){divide_up(size.width, TILE_SIDE), divide_up(size.height, SHADING_ROWS), size.layers};
}

bool frame_has(const frame *frame, bin_target target)
{
    return workload_has(frame->load, &frame->resources->bins, target);
}

gpu_kernel frame_kernel(const frame *frame, const gpu_code *code, uint32_t features)
{
    features = frame->features & (features | FEATURE_MANY_CAMERAS);
    /* Glass has lobes, but never reaches the G-buffer. */
    if (features & FEATURE_TRANSMISSION) features |= FEATURE_LOBES;
    /* Which lobes to compile follows the materials that exist, not those drawn, so that it seldom changes. */
    if (features & FEATURE_LOBES) features |= frame->resources->lobe_features;
    return (gpu_kernel){code, features};
}
