/* Automatic exposure. */
#include "render/post/post.h"

#include <math.h>

#define MIDDLE_GREY 0.18f
#define DEFAULT_SPEED 2.0f
#define USUAL_SECONDS (1.0f / 60) /* of a frame, for a program that keeps no time */
#define MOST_STOPS 100.0f

static bool is_metered(const frame *frame)
{
    return frame->imaging.auto_exposure.enabled && !imaging_shows_data(&frame->imaging);
}

ochre_result exposure_prepare(const frame *frame, exposure_history *history, metering *out)
{
    const ochre_auto_exposure *settings = &frame->imaging.auto_exposure;
    *out = (metering){.blend = 1};
    if (!is_metered(frame) || !history) return OCHRE_OK;
    uint64_t bytes = frame->size.layers * sizeof(float);
    if (history->stops && history->stops->size < 2 * bytes) exposure_history_free(frame->gpu, history);
    if (!history->stops) TRY(gpu_buffer_create(frame->gpu, 2 * bytes, GPU_DEVICE, &history->stops));

    const exposure_state *last = &history->committed;
    out->next = (exposure_state){true, last->slot ^ 1, frame->world->desc.time};
    out->previous = history->stops->address + last->slot * bytes;
    out->present = history->stops->address + out->next.slot * bytes;
    float seconds = out->next.time > last->time ? out->next.time - last->time : USUAL_SECONDS;
    if (last->is_known) out->blend = -expm1f(-seconds * (settings->speed > 0 ? settings->speed : DEFAULT_SPEED));
    return OCHRE_OK;
}

void pass_exposure(const frame *frame, chain *pending, const metering *metering)
{
    const ochre_auto_exposure *settings = &frame->imaging.auto_exposure;
    if (!is_metered(frame)) return;
    gpu *gpu = frame->gpu;
    gpu_image *light = chain_resolve(frame, pending);
    gpu_extent cameras = {1, 1, frame->size.layers};
    gpu_image *gains = frame_image(frame, "gains", GPU_R32F, cameras);
    gpu_address spare = gpu_scratch_buffer(gpu, "exposures", cameras.layers * sizeof(float))->address;
    exposure_args args = {
        .previous = metering->present ? metering->previous : spare,
        .present = metering->present ? metering->present : spare,
        .source = gpu_read(gpu, light),
        .gains = gpu_write(gpu, gains),
        .target = log2f(MIDDLE_GREY) + settings->compensation,
        .least = settings->least > 0 ? log2f(settings->least) : -MOST_STOPS,
        .most = settings->most > 0 ? log2f(settings->most) : MOST_STOPS,
        .blend = metering->blend,
    };
    gpu_barrier(gpu);
    gpu_dispatch(gpu, (gpu_kernel){&shader_exposure_comp}, cameras, &args, sizeof args);
    frame_time(frame, "exposure");
    chain_add_step(frame, pending, STEP_SCALE, gains, NULL, 0);
    /* The frame's report comes next, and has what the kernel chose. */
    gpu_barrier(gpu);
}
