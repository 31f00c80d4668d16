/* Blurs live light's history into what the light pass reads. */
#include "render/live/live.h"

#define ROWS_A_REACH 34.0f /* the picture's height, in the widest steps */

/* In texels. A still has no flicker to hide, and can keep more of its detail. */
#define LEAST_REACH 12.0f
#define LEAST_STILL_REACH 4.0f
#define STILL_LOOSENESS 0.4f

/* Rounds take turns at the samples' images and at those of the history before, which has served. Were the frame drawn
 * again, it would find a blurred copy of itself there, which does no harm. */
static live_images working_images(const frame *frame, const live *live, uint32_t turn, bool to_write)
{
    return turn % 2 ? live_images_for(frame, live, live->next.rounds, to_write) : live_samples(frame, live, to_write);
}

live_results pass_live_filter(const frame *frame, const live *live)
{
    const uint32_t last = live->next.rounds - 1;
    const float reach = (float)frame_whole_view(frame)->size.y / (ROWS_A_REACH * (float)live->stride);
    live_filter_args args = {
        .reach = MAX(reach, live->is_still ? LEAST_STILL_REACH : LEAST_REACH),
        .looseness = live->is_still ? STILL_LOOSENESS : 1,
    };
    uint32_t turn = 0;
    for (args.step = 1; (float)args.step < 2 * args.reach; args.step *= 2, turn++) {
        live_images history = live_images_for(frame, live, last, false);
        args.sources = turn ? working_images(frame, live, turn - 1, false) : history;
        args.sources.guides = history.guides;
        args.results = working_images(frame, live, turn, true);
        gpu_dispatch(frame->gpu, (gpu_kernel){&shader_filter_comp}, gpu_tile_groups(frame_grid(frame, live->stride)),
                     &args, sizeof args);
    }
    frame_time(frame, live->is_fresh ? "live light" : "live filter");
    live_results results = {
        {live_shadows_at(frame, live, SHADOWS_OF_SUNS, last % 2),
         live_shadows_at(frame, live, SHADOWS_OF_LAMPS, last % 2)},
        working_images(frame, live, turn - 1, false),
    };
    results.images.guides = args.sources.guides;
    gpu_barrier(frame->gpu);
    return results;
}
