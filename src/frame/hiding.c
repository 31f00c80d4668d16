/* Decides whether a frame culls by occlusion. The picture is the same either way, so this is only about cost. */
#include "frame/renderer.h"

/* With fewer triangles, drawing them all is quicker than a second round. */
#define MIN_TRIANGLES 1000000

/* While less than this share of the meshlets is hidden, it rests for some frames between tries. */
#define MIN_HIDDEN_SHARE 0.2
#define RESTING_FRAMES 120

static bool is_worthwhile(const frame *frame)
{
    ochre_occlusion_culling choice = frame->settings.occlusion_culling;
    if (choice != OCHRE_OCCLUSION_CULLING_AUTO) return choice == OCHRE_OCCLUSION_CULLING_ALWAYS;
    if (frame_has(frame, BIN_OCCLUDERS)) return true;
    const ochre_context *gfx = frame->context;
    uint64_t triangles = 0;
    for (uint32_t bin = NO_BIN + 1; bin < gfx->bins.count; bin++)
        if (gfx->bins.keys[bin].target != BIN_SHADOWS) triangles += frame->load->bins[bin].triangles;
    return triangles >= MIN_TRIANGLES && gfx->renderer->frame_number >= frame->output->hiding.rests_until;
}

static ochre_result keep_pyramid(gpu *gpu, hiding_history *history, uint64_t size)
{
    if (history->pyramid && history->pyramid->size == size) return OCHRE_OK;
    gpu_buffer_release(gpu, history->pyramid);
    history->pyramid = NULL;
    history->frame = 0;
    return gpu_buffer_create(gpu, size, GPU_DEVICE, &history->pyramid);
}

ochre_result prepare_hiding(frame *frame)
{
    gpu *gpu = frame->gpu;
    renderer *renderer = frame->context->renderer;
    /* Without 64-bit atomics the ids are found in a round of their own, which a late round would spoil. */
    if (frame->output == &renderer->nowhere || frame->cameras.view_count != 1 || !gpu_get_traits(gpu)->atomics_64 ||
        !is_worthwhile(frame))
        return OCHRE_OK;

    uint64_t tiles =
        (uint64_t)divide_up(frame->size.width, PYRAMID_TILE_SIDE) * divide_up(frame->size.height, PYRAMID_TILE_SIDE);
    hiding_history *last = &frame->output->hiding;
    TRY(keep_pyramid(gpu, last, tiles * PYRAMID_TILE_WORDS * sizeof(float)));
    frame->pyramid = last->pyramid;
    frame_constants *constants = &frame->constants;
    constants->pyramid = frame->pyramid->address;
    constants->unhidden =
        gpu_scratch_buffer(gpu, "unhidden instances", 2 * (uint64_t)constants->chunk_count * CHUNK_SIZE / 8)->address;
    constants->deferred =
        gpu_scratch_buffer(gpu, "deferred meshlets", frame->cameras.draw_capacity * sizeof(uint32_t))->address;

    bool has_pyramid = last->frame && last->frame + 1 == renderer->frame_number &&
                       last->camera.size.x == frame->camera.size.x && last->camera.size.y == frame->camera.size.y;
    if (has_pyramid)
        constants->early_rule = EARLY_BY_PYRAMID;
    else
        constants->early_rule = frame_has(frame, BIN_OCCLUDERS) ? EARLY_NONE : EARLY_ALL;
    constants->pyramid_camera = last->camera;
    last->frame = renderer->frame_number;
    last->camera = constants->camera;
    return OCHRE_OK;
}

void hiding_learn(hiding_history *history, uint64_t frame_number, const uint32_t *tallies)
{
    if (tallies[TALLY_MESHLETS_HIDDEN] < MIN_HIDDEN_SHARE * tallies[TALLY_MESHLETS_TRIED])
        history->rests_until = frame_number + RESTING_FRAMES;
}
