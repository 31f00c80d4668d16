#include "render/visibility/visibility.h"

static gpu_address address_of(const gpu_buffer *buffer)
{
    return buffer ? buffer->address : 0;
}

static cull_args args_of(const frame *frame, const draw_list *list)
{
    return (cull_args){
        .views = list->views->address,
        .counters = list->counters->address,
        .bins = list->bins->address,
        .tasks = list->tasks->address,
        .chunk_totals = address_of(list->chunk_totals),
        .block_totals = address_of(list->block_totals),
        .hashes = address_of(list->hashes),
        .target = list->target->address,
        .draws = list->draws->address,
        .binned = list->binned->address,
        .overlay_offset = list->overlay_offset,
        .view_count = list->view_count,
        .task_capacity = list->task_capacity,
        .draw_capacity = list->draw_capacity,
        .keeps_maps = !frame->imaging.redraw_shadows,
        .parity = list->parity,
    };
}

static void run(const frame *frame, const draw_list *list, gpu_buffer *pyramid, const gpu_code *code, uint32_t round,
                uint64_t jobs)
{
    cull_args args = args_of(frame, list);
    gpu_kernel kernel =
        list->casters ? (gpu_kernel){code, caster_features(list)} : frame_kernel(frame, code, FEATURE_SPREAD);
    kernel.features |= round << FEATURE_MODE_SHIFT;
    if (pyramid) gpu_read_buffer(frame->gpu, pyramid);
    gpu_dispatch(frame->gpu, kernel, gpu_looping_groups(frame->gpu, jobs, CHUNK_SIZE), &args, sizeof args);
}

/* The tasks stand for all that this writes, and the draws for all that the next does. */
static void cull_instances(const frame *frame, const draw_list *list, gpu_buffer *pyramid, uint32_t round)
{
    if (list->view_count == 0) return;
    gpu_write_buffer(frame->gpu, list->tasks);
    run(frame, list, pyramid, &shader_cull_instances_comp, round,
        (uint64_t)list->view_count * frame->constants.chunk_count);
}

static void cull_meshlets(const frame *frame, const draw_list *list, gpu_buffer *pyramid, uint32_t round)
{
    if (list->view_count == 0) return;
    gpu_read_buffer(frame->gpu, list->tasks);
    gpu_write_buffer(frame->gpu, list->draws);

    run(frame, list, pyramid, &shader_cull_meshlets_comp, round, list->task_capacity);
}

gpu_extent shadow_tile_groups(const frame *frame, const draw_list *casters)
{

    uint32_t most =
        gpu_looping_groups(frame->gpu, UINT32_MAX, CLEAR_GROUP_SIZE).width / (casters->view_count * SHADOW_GRID);
    return (gpu_extent){CLAMP(most, 1, SHADOW_GRID), SHADOW_GRID, casters->view_count};
}

static void cull_casters_and_clear(const frame *frame, const draw_list *list)
{
    if (list->view_count == 0) return;
    cull_meshlets(frame, list, NULL, ROUND_ONLY);
    cull_args args = args_of(frame, list);
    gpu_write_buffer(frame->gpu, list->target);
    gpu_dispatch(frame->gpu, (gpu_kernel){&shader_clear_shadows_comp}, shadow_tile_groups(frame, list), &args,
                 sizeof args);
}

/* The two lists take each step together, so that they share its barrier. */
void pass_cull(const frame *frame, const visibility *visibility, const draw_list *casters)
{
    uint32_t round = visibility->pyramid ? ROUND_EARLY : ROUND_ONLY;
    cull_instances(frame, &visibility->cameras, visibility->pyramid, round);
    cull_instances(frame, casters, NULL, ROUND_ONLY);
    frame_clear(frame, visibility->cameras.target, frame_sample_count(frame) * sizeof(uvec2));
    cull_meshlets(frame, &visibility->cameras, visibility->pyramid, round);
    if (!casters->wanted_tiles) cull_casters_and_clear(frame, casters);
    frame_time(frame, "cull");
}

void pass_cull_casters(const frame *frame, const draw_list *casters)
{
    cull_casters_and_clear(frame, casters);
    frame_time(frame, "shadow cull");
}

void pass_cull_late(const frame *frame, const visibility *visibility)
{
    cull_instances(frame, &visibility->cameras, visibility->pyramid, ROUND_LATE);
    cull_meshlets(frame, &visibility->cameras, visibility->pyramid, ROUND_LATE);
    frame_time(frame, "late cull");
}
