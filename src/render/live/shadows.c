/* Live light's shadows: for each pixel, a ray to one of the suns and another to one of the lamps. */
#include "render/live/live.h"

enum {
    WAVE_BYTES = 256,
    CURSORS_OFFSET = 128,
};

static void cast_shadows(const frame *frame, const live *live, const gbuffer *gbuffer, uint32_t kind,
                         shadow_rays_args args)
{
    const uint32_t pixels = ray_pixel_count(frame);
    const uint32_t waves = divide_up(pixels, live->wave_pixels);
    const uint32_t pixels_a_wave = (uint32_t)align_up(divide_up(pixels, waves), RAY_TILE_PIXELS);
    gpu_buffer *counts = gpu_scratch_buffer(frame->gpu, "counts of shadows", (uint64_t)waves * WAVE_BYTES);
    gpu_barrier(frame->gpu);
    frame_clear(frame, counts, (uint64_t)waves * WAVE_BYTES);
    gpu_kernel start =
        frame_kernel(frame, &shader_shadow_start_comp,
                     FEATURE_LOBES | FEATURE_MULTISAMPLED | (kind == SHADOWS_OF_LAMPS ? FEATURE_AREA_LIGHTS : 0));
    start.features |= kind << FEATURE_MODE_SHIFT;
    for (args.counts = counts->address; args.first_pixel < pixels;
         args.first_pixel += pixels_a_wave, args.counts += WAVE_BYTES) {
        args.pixel_count = MIN(pixels_a_wave, pixels - args.first_pixel);
        args.gbuffer = gbuffer_read(frame, gbuffer);
        gpu_expect(frame->gpu, lights_steps(live->analytic, args.pixel_count));
        run_after_all(frame, start, args.pixel_count, &args, sizeof args);
        cast_queue(frame, (ray_queue){args.rays, args.hits, args.queue, args.queue, args.counts}, args.pixel_count,
                   args.counts + CURSORS_OFFSET);
        run_after_all(frame, (gpu_kernel){&shader_shadow_finish_comp}, args.pixel_count, &args, sizeof args);
    }
    if (!live->is_fresh) frame_time(frame, "live shadows");
}

void pass_live_shadows(const frame *frame, const live *live, const visibility *visibility, const motion *motion,
                       const gbuffer *gbuffer, live_round round)
{
    for (uint32_t kind = SHADOWS_OF_SUNS; kind <= SHADOWS_OF_LAMPS && round.has_shadows; kind++) {
        if (!live_shadows_at(frame, live, kind, 0)) continue;
        const gpu_address samples =
            gpu_scratch_buffer(frame->gpu, "samples of shadows", ray_pixel_count(frame) * sizeof(uvec2))->address;
        const gpu_address even_tiles = live_shadows_at(frame, live, kind, EVEN_TILES_PART);
        shadow_rays_args rays = live->shadow_waves;
        rays.samples = samples;
        rays.even_tiles = round.shadow_blend < 1 ? even_tiles : 0;
        rays.round = round.number;
        rays.changes = round.changes;
        cast_shadows(frame, live, gbuffer, kind, rays);
        shadow_filter_args args = {
            .visibility = visibility->cameras.target->address,
            .samples = samples,
            .previous = live_shadows_at(frame, live, kind, (round.number + 1) % 2),
            .result = live_shadows_at(frame, live, kind, round.number % 2),
            .even_tiles = even_tiles,
            .gbuffer = gbuffer_read(frame, gbuffer),
            .blend = round.shadow_blend,
            .changes = round.changes,
            .round = round.number,
        };
        gpu_barrier(frame->gpu);
        gpu_dispatch(frame->gpu, motion_kernel(frame, motion, &shader_shadow_filter_comp), gpu_tile_groups(frame->size),
                     &args, sizeof args);
        if (!live->is_fresh) frame_time(frame, "live shadow filter");
    }
}
