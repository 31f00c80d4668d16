/* Live light's bounces: a round of rays from the texels and from the cache, and the histories that they go into. */
#include "render/live/live.h"

#include "shading/shader.h"

enum {
    WAVE_BYTES = sizeof(uint32_t[2][QUEUE_COUNTS_WORDS]),
    CURSORS_OFFSET = 128, /* from a queue's counts */
    SHADE_STEPS = 60,
    WARM_UP_SLOTS = 4, /* the cache's slots for each texel */
};

/* A warm-up needs only enough rays to find the cells. */
static uint32_t stride_of(const frame *frame, const live *live, live_round round)
{
    uint32_t stride = live->stride;
    while (round.is_warm_up &&
           frame_pixel_count(frame) * WARM_UP_SLOTS > (uint64_t)stride * stride * frame->constants.cache.capacity)
        stride++;
    return stride;
}

static void cast_list(const frame *frame, const live *live, gpu_address list, gpu_address counts, uint64_t most)
{
    cast_queue(frame, (ray_queue){live->waves.rays, live->waves.hits, list, list, counts}, most,
               counts + CURSORS_OFFSET);
}

static gpu_kernel start_kernel(const frame *frame, const live *live)
{
    gpu_kernel kernel = frame_kernel(frame, &shader_bounce_start_comp, FEATURE_LOBES | FEATURE_MULTISAMPLED);
    if (live->lights.sources.samples_emitters)
        kernel.features |= FEATURE_LOCAL_LIGHTS | (frame->features & (FEATURE_MAPS | FEATURE_RARE_MAPS));
    return kernel;
}

static void run_wave(const frame *frame, const live *live, const gbuffer *gbuffer, bounce_args args, live_round round)
{
    const uint64_t count = (uint64_t)live->waves.kind_count * args.texel_count + args.cell_rays;
    args.gbuffer = gbuffer_read(frame, gbuffer);
    run_after_all(frame, start_kernel(frame, live), count, &args, sizeof args);
    cast_list(frame, live, live->waves.queue, args.counts, count);
    if (!live->is_fresh) frame_time(frame, "live rays");
    for (; args.shader_slot < MAX_SHADERS; args.shader_slot = next_slot(frame->world->rays.shaders, args.shader_slot)) {
        gpu_kernel kernel = shading_kernel(frame, &live->lights, &shader_bounce_shade_comp, args.shader_slot);
        kernel.features |= FEATURE_LIVE;
        gpu_expect(frame->gpu, count * SHADE_STEPS);
        run_after_all(frame, kernel, count, &args, sizeof args);
    }
    if (!live->is_fresh) frame_time(frame, "live hits");
    cast_list(frame, live, live->waves.shadow_queue, args.counts + WAVE_BYTES / 2, count);
    if (!round.is_warm_up) args.results = live_samples(frame, live, true);
    if (round.has_history) args.previous = live_images_for(frame, live, round.number - 1, false);
    run_after_all(frame, (gpu_kernel){&shader_bounce_finish_comp}, args.texel_count + args.cell_rays, &args,
                  sizeof args);
    if (!live->is_fresh) frame_time(frame, "live hits' shadows");
}

void pass_bounces(const frame *frame, const live *live, const gbuffer *gbuffer, live_round round)
{
    gpu *gpu = frame->gpu;
    const uint32_t capacity = frame->constants.cache.capacity;
    const uint32_t stride = stride_of(frame, live, round);
    const uint32_t texels = ray_texel_count(frame_grid(frame, stride));
    const uint32_t waves =
        divide_up(texels, live->wave_rays / live->waves.kind_count / RAY_TILE_PIXELS * RAY_TILE_PIXELS);
    const uint32_t texels_a_wave = (uint32_t)align_up(divide_up(texels, waves), RAY_TILE_PIXELS);
    gpu_buffer *counts = gpu_scratch_buffer(gpu, "counts of bounces", (uint64_t)waves * WAVE_BYTES);
    gpu_barrier(gpu);
    frame_clear(frame, counts, (uint64_t)waves * WAVE_BYTES);
    frame_clear(frame, live->cell_list, sizeof(uint32_t));
    if (round.number == 0) frame_clear(frame, live->memory.cells, live->cell_bytes);
    run_after_all(frame, (gpu_kernel){&shader_cells_turn_comp}, capacity, &(cells_args){live->cell_list->address},
                  sizeof(cells_args));

    bounce_args args = {live->waves_address,   counts->address,       .results.stride = stride,
                        .cell_rays = capacity, .round = round.number, .most_cell_age = round.most_cell_age};
    for (; args.first_texel < texels;
         args.first_texel += texels_a_wave, args.counts += WAVE_BYTES, args.cell_rays = 0) {
        args.texel_count = MIN(texels_a_wave, texels - args.first_texel);
        run_wave(frame, live, gbuffer, args, round);
    }
}

void pass_accumulate(const frame *frame, const live *live, const visibility *visibility, const motion *motion,
                     const gbuffer *gbuffer, live_round round)
{
    accumulate_args args = {
        .visibility = visibility->cameras.target->address,
        .gbuffer = gbuffer_read(frame, gbuffer),
        .samples = live_samples(frame, live, false),
        .previous = round.has_history ? live_images_for(frame, live, round.number - 1, false) : (live_images){0},
        .results = live_images_for(frame, live, round.number, true),
        .most_age = round.most_age,
        .exposure_change = round.exposure_change,
        .changes = round.changes,
    };
    gpu_kernel kernel = motion_kernel(frame, motion, &shader_accumulate_comp);
    kernel.features |= frame_kernel(frame, NULL, FEATURE_LOBES).features;
    gpu_barrier(frame->gpu);
    gpu_dispatch(frame->gpu, kernel, gpu_tile_groups(frame_grid(frame, live->stride)), &args, sizeof args);
    if (!live->is_fresh) frame_time(frame, "live history");
}

void pass_note_poses(const frame *frame, const live *live)
{
    if (live->trees.draw_count)
        run_after_all(frame, (gpu_kernel){&shader_note_poses_comp}, live->trees.draw_count, NULL, 0);
}
