/* Sizes and zeroes what culling fills in. */
#include "render/visibility/visibility.h"

/* Scratch memory goes by name, and the two lists must not share any. */
#define NAME(list, name) ((list)->casters ? "shadow " name : "camera " name)

static bool belongs(const frame *frame, const draw_list *list, uint32_t bin)
{
    return (frame->resources->bins.keys[bin].target == BIN_SHADOWS) == list->casters;
}

static void lay_out_bins(frame *frame, draw_list *list)
{
    uint32_t count = frame->resources->bins.count;
    list->bins = gpu_scratch_buffer(frame->gpu, NAME(list, "bins"), count * sizeof(bin_state));
    bin_state *states = gpu_stage(frame->gpu, list->bins->address, count * sizeof(bin_state));
    uint64_t total = 0;
    for (uint32_t bin = 0; states && bin < count; bin++) {
        states[bin] = (bin_state){.first = (uint32_t)total};
        for (size_t i = 0; i < COUNT_OF(states[bin].queues); i++)
            states[bin].queues[i].instance_count = 1;
        if (bin != NO_BIN && belongs(frame, list, bin))
            total += MIN(frame->load->bins[bin].meshlets * list->view_count, list->draw_capacity);
    }
    if (!list->casters && workload_may_tie(frame->load)) list->overlay_offset = (uint32_t)total;
    list->binned =
        gpu_scratch_buffer(frame->gpu, NAME(list, "binned draws"), (total + list->overlay_offset) * sizeof(uint32_t));
}

void draw_list_prepare(frame *frame, draw_list *list)
{
    for (uint32_t bin = NO_BIN + 1; bin < frame->resources->bins.count; bin++)
        if (belongs(frame, list, bin)) list->meshlet_bound += frame->load->bins[bin].meshlets * list->view_count;
    uint64_t pairs = (uint64_t)list->view_count * frame->constants.chunk_count;
    list->task_capacity = frame_budget(frame, BUDGET_TASKS, pairs + list->meshlet_bound / CHUNK_SIZE);
    list->draw_capacity =
        frame_budget(frame, list->casters ? BUDGET_SHADOW_DRAWS : BUDGET_CAMERA_DRAWS, list->meshlet_bound);

    gpu *gpu = frame->gpu;
    list->counters = gpu_scratch_upload(frame->gpu, NAME(list, "counters"), NULL, sizeof(list_counters));
    list->tasks = gpu_scratch_buffer(gpu, NAME(list, "tasks"), list->task_capacity * sizeof(uvec2));
    list->draws = gpu_scratch_buffer(gpu, NAME(list, "draws"), list->draw_capacity * sizeof(meshlet_draw));
    lay_out_bins(frame, list);
    if (list->casters) return;
    list->chunk_totals = gpu_scratch_buffer(gpu, "chunk totals", pairs * sizeof(uint32_t));
    list->block_totals =
        gpu_scratch_upload(frame->gpu, "block totals", NULL, (pairs / CHUNK_SIZE + 1) * sizeof(uint32_t));
}
