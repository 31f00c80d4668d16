#include "render/history.h"

#include "base/common.h"

void temporal_history_rescale(temporal_history *history)
{
    history->paths.committed.samples = 0;
    history->live.committed.rounds = 0;
}

void temporal_history_forget(temporal_history *history)
{
    temporal_history_rescale(history);
    history->committed.age = 0;
    history->exposure.committed.is_known = false;
}

void temporal_images_free(gpu *gpu, temporal_images *images)
{
    gpu_image_release(gpu, images->resolved);
    gpu_image_release(gpu, images->notes);
    gpu_image_release(gpu, images->traces);
    *images = (temporal_images){0};
}

void path_history_free(gpu *gpu, path_history *history)
{
    gpu_buffer_release(gpu, history->sums);
    *history = (path_history){0};
}

void live_history_free(gpu *gpu, live_history *history)
{
    for (int i = 0; i < 2 * LIVE_IMAGES; i++)
        gpu_image_release(gpu, history->memory.images[i % 2][i / 2]);
    gpu_buffer_release(gpu, history->memory.shadows);
    gpu_buffer_release(gpu, history->memory.cells);
    *history = (live_history){0};
}

void exposure_history_free(gpu *gpu, exposure_history *history)
{
    gpu_buffer_release(gpu, history->stops);
    *history = (exposure_history){0};
}

void temporal_history_free(gpu *gpu, temporal_history *history)
{
    path_history_free(gpu, &history->paths);
    live_history_free(gpu, &history->live);
    exposure_history_free(gpu, &history->exposure);
    for (size_t i = 0; i < COUNT_OF(history->images); i++)
        temporal_images_free(gpu, &history->images[i]);
}
