/* How much can be drawn at once. */
#include "render/render.h"

#define MAX_SAMPLES 8

/* Cameras that are drawn together take 36 bytes for each of these. */
#define MESHLETS_AT_ONCE (MAX_MESHLET_DRAWS / 4)

/* The froxels of a small picture take about twice the memory of all the rest. */
#define FOG_MEMORY_FACTOR 3

/* A count that the hardware lacks becomes the next that it has. */
uint32_t render_samples(const gpu *gpu, uint32_t wanted, uint64_t pixels)
{
    const gpu_traits *traits = gpu_get_traits(gpu);
    uint32_t counts = traits->info.raster == OCHRE_RASTER_COMPUTE ? 2 * MAX_SAMPLES - 1 : traits->sample_counts | 1;
    uint32_t samples = 1;
    for (uint32_t next = 2; next <= MAX_SAMPLES && samples < wanted; next *= 2)
        if (counts & next) samples = next;
    while (samples > 1 && pixels * samples * sizeof(uvec2) > UINT32_MAX)
        samples = samples > 4 ? 4 : 1;
    return samples;
}

uint32_t render_cameras_at_once(const resources *resources, const scene *scene, uint32_t samples, uint32_t most)
{
    /* Each camera has its own copy of a billboard, which is as large as two more. */
    uint64_t meshlets = 1 + 2 * (uint64_t)scene->queue.billboards.count;
    for (uint32_t bin = NO_BIN + 1; bin < resources->bins.count; bin++)
        if (resources->bins.keys[bin].target != BIN_SHADOWS) meshlets += scene->queue.load.bins[bin].meshlets;
    if (scene_has_volumetric_fog(scene)) most /= FOG_MEMORY_FACTOR;
    most = MIN(most, (uint32_t)(MESHLETS_AT_ONCE / meshlets));
    return CLAMP(most, 1, gpu_get_traits(resources->gpu)->max_layers / samples);
}
