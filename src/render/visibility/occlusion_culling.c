/* Decides whether a frame culls by occlusion. The picture is the same either way, so this is only about cost. */
#include "render/visibility/visibility.h"

/* With fewer triangles, drawing them all is quicker than a second round. */
#define MIN_TRIANGLES 1000000

/* While less than this share of the meshlets is hidden, it rests for some frames between tries. */
#define MIN_HIDDEN_SHARE 0.2
#define RESTING_FRAMES 120

static bool is_worthwhile(const frame *frame, const occlusion_history *history)
{
    ochre_occlusion_culling choice = frame->imaging.occlusion_culling;
    if (choice != OCHRE_OCCLUSION_CULLING_AUTO) return choice == OCHRE_OCCLUSION_CULLING_ALWAYS;
    if (frame_has(frame, BIN_OCCLUDERS)) return true;
    uint64_t triangles = 0;
    for (uint32_t bin = NO_BIN + 1; bin < frame->resources->bins.count; bin++)
        if (frame->resources->bins.keys[bin].target != BIN_SHADOWS) triangles += frame->load->bins[bin].triangles;
    return triangles >= MIN_TRIANGLES && frame->world->desc.frame_number >= history->rests_until;
}

static ochre_result keep_pyramid(gpu *gpu, occlusion_history *history, uint64_t size)
{
    if (history->pyramid && history->pyramid->size == size) return OCHRE_OK;
    gpu_buffer_release(gpu, history->pyramid);
    history->pyramid = NULL;
    history->frame_number = 0;
    return gpu_buffer_create(gpu, size, GPU_DEVICE, &history->pyramid);
}

ochre_result occlusion_culling_prepare(frame *frame, const draw_list *cameras, occlusion_history *history,
                                       gpu_buffer **pyramid)
{
    gpu *gpu = frame->gpu;
    /* Without 64-bit atomics the ids are found in a round of their own, which a late round would spoil. */
    if (cameras->view_count != 1 || !gpu_get_traits(gpu)->atomics_64 || !is_worthwhile(frame, history)) return OCHRE_OK;

    uint64_t tiles =
        (uint64_t)divide_up(frame->size.width, PYRAMID_TILE_SIDE) * divide_up(frame->size.height, PYRAMID_TILE_SIDE);

    TRY(keep_pyramid(gpu, history, tiles * PYRAMID_TILE_WORDS * sizeof(float)));
    *pyramid = history->pyramid;
    frame_constants *constants = &frame->constants;
    constants->pyramid = history->pyramid->address;
    constants->unhidden =
        gpu_scratch_buffer(gpu, "unhidden instances", 2 * (uint64_t)constants->chunk_count * CHUNK_SIZE / 8)->address;
    constants->deferred =
        gpu_scratch_buffer(gpu, "deferred meshlets", cameras->draw_capacity * sizeof(uint32_t))->address;

    bool has_pyramid = history->frame_number && history->frame_number + 1 == frame->world->desc.frame_number &&
                       history->camera.size.x == frame->views->size.x && history->camera.size.y == frame->views->size.y;
    if (has_pyramid)
        constants->early_rule = EARLY_BY_PYRAMID;
    else
        constants->early_rule = frame_has(frame, BIN_OCCLUDERS) ? EARLY_NONE : EARLY_ALL;
    constants->pyramid_camera = history->camera;
    return OCHRE_OK;
}

void occlusion_culling_commit(const frame *frame, occlusion_history *history)
{
    history->frame_number = frame->world->desc.frame_number;
    history->camera = frame->constants.camera;
}

void occlusion_culling_learn(occlusion_history *history, uint64_t frame_number, const uint32_t *tallies)
{
    if (tallies[TALLY_MESHLETS_HIDDEN] < MIN_HIDDEN_SHARE * tallies[TALLY_MESHLETS_TRIED])
        history->rests_until = frame_number + RESTING_FRAMES;
}
