/* Traces a frame's paths in waves. Each bounce of a wave casts its rays, and then shades what they met. */
#include "render/rays/paths.h"

#include "base/hash.h"
#include "scene/effect_list.h"

#include "shading/effect_shader.h"
#include "shading/shader.h"

/* Before each bounce: the counts of its two queues, and the cursors for casting them. Each atomic has a line to itself.
 */
enum {
    COUNTS_BYTES = 128,
    BOUNCE_BYTES = 256,
    SHADE_STEPS = 50,
    DEFAULT_BOUNCES = 12,
    GLASS_BOUNCES = 96,
};

_Static_assert(COUNTS_BYTES + CAST_CURSORS * sizeof(uint32_t) <= BOUNCE_BYTES, "the cursors must fit");

bool paths_need_raster(const frame *frame, const attachment_images *attachments)
{
    const ochre_view *imaging = &frame->imaging;
    const scene_queue *queue = &frame->scene->queue;
    return attachments_are_wanted(imaging, attachments) || queue->particles.count ||
           scene_has_volumetric_fog(frame->scene) || queue->load.features & FEATURE_SPREAD ||
           frame_has(frame, BIN_MARKS) || imaging->effect_count || imaging->god_rays.strength > 0 ||
           imaging->motion_blur.strength > 0;
}

/* Light that glass has trapped goes a long way round before it gets out, and would otherwise leave it black. */
static uint32_t bounces_of(const frame *frame)
{
    if (frame->imaging.tracing.bounces) return frame->imaging.tracing.bounces;
    return frame->features & FEATURE_TRANSMISSION ? GLASS_BOUNCES : DEFAULT_BOUNCES;
}

/* What is far behind the focus is blurred by the depth of field's radius. */
static float aperture_of(const frame *frame)
{
    ochre_depth_of_field blur = frame->imaging.depth_of_field;
    if (blur.focus_distance == 0) return 0;
    if (frame->imaging.tracing.aperture > 0) return frame->imaging.tracing.aperture;
    float pixel = frame->views->pixel_size * (frame->views->flags & VIEW_ORTHOGRAPHIC ? 1 : blur.focus_distance);
    return pixel * blur_radius(blur) * (float)frame_whole_view(frame)->size.y / EFFECT_ROWS;
}

/* Of all that a path can find. Exposure, the background's colour and the effects come after. */
static uint64_t picture_key(const frame *frame, const light_plan *plan, const path_settings *settings)
{
    const frame_constants *constants = &frame->constants;
    const scene *scene = frame->scene;
    ochre_dvec3 origin = settings_origin(&scene->settings);
    const uint64_t words[] = {
        world_surfaces_key(frame->world),
        scene->settings.environment.id,
        scene->settings.sky.space.id,
        frame->imaging.show_environment,
        hash_bytes(0, &origin, sizeof origin),
        hash_bytes(0, &settings->decal_count, sizeof *settings - offsetof(path_settings, decal_count)),
        hash_bytes(0, &constants->ambient, offsetof(frame_constants, local) - offsetof(frame_constants, ambient)),
        hash_bytes(0, constants->suns, constants->sun_count * sizeof *constants->suns),
        hash_bytes(0, frame->views, frame->size.layers * sizeof *frame->views),
        lanes_hash((const lanes *)plan->records.items,
                   scene->queue.lights.count * (uint32_t)(sizeof(local_light) / sizeof(lanes))),
    };
    return hash_bytes(0, words, sizeof words);
}

static ochre_result keep_sums(const frame *frame, path_history *history, paths *out)
{
    uint64_t size = (uint64_t)ray_pixel_count(frame) * sizeof(pixel_sums);
    if (!history) {
        out->sums = gpu_scratch_buffer(frame->gpu, "sums of paths", size);
        return OCHRE_OK;
    }
    if (history->sums && history->sums->size != size) path_history_free(frame->gpu, history);
    if (!history->sums) TRY(gpu_buffer_create(frame->gpu, size, GPU_DEVICE, &history->sums));
    out->sums = history->sums;
    bool goes_on =
        history->committed.key == out->next.key && history->committed.samples <= frame->imaging.tracing.sample_limit;
    out->first_sample = goes_on ? history->committed.samples : 0;
    return OCHRE_OK;
}

ochre_result paths_prepare(frame *frame, const light_plan *plan, hardware_trees *hardware, path_history *history,
                           paths *out)
{
    const ochre_tracing *tracing = &frame->imaging.tracing;
    const effect_shader *shader = pool_get(&frame->resources->effect_shaders, tracing->shader.id);
    *out = (paths){.shader = shader ? shader->code : NULL};
    rays_prepare(frame, hardware, &out->trees);
    if (shader) return OCHRE_OK;
    light_trees_prepare(frame, &out->lights);
    const path_settings settings = {
        .lights = out->lights.sources,
        .decals = frame->world->decals,
        .decal_count = frame->world->decals ? frame->scene->queue.decals.count : 0,
        .bounces = bounces_of(frame),
        .rough_bounces = tracing->bounces ? tracing->bounces : DEFAULT_BOUNCES,
        .aperture = aperture_of(frame),
        .focus_distance =
            frame->imaging.depth_of_field.focus_distance > 0 ? frame->imaging.depth_of_field.focus_distance : 1,
        .is_unbiased = tracing->unbiased,
        .is_meter = frame->is_meter,
    };
    out->settings = gpu_scratch_upload(frame->gpu, "path settings", &settings, sizeof settings)->address;
    out->next.key = picture_key(frame, plan, &settings);
    TRY(keep_sums(frame, history, out));
    out->next.samples = MIN(out->first_sample + tracing->samples, tracing->sample_limit);
    return OCHRE_OK;
}

gpu_kernel shading_kernel(const frame *frame, const light_trees *lights, const gpu_code *code, uint32_t slot)
{
    const ray_census *census = &frame->world->rays;
    uint32_t features = FEATURE_LOBES | FEATURE_TRANSMISSION | FEATURE_MAPS | FEATURE_RARE_MAPS | FEATURE_REGIONS |
                        FEATURE_AIR | FEATURE_AREA_LIGHTS;
    gpu_kernel kernel = frame_kernel(frame, shader_code(frame->resources, slot, code), features);
    kernel.features |=
        (census->features & RAYS_HOLED) | (lights->sources.leaf_count ? FEATURE_LOCAL_LIGHTS : 0) |
        (next_slot(census->shaders, 0) < MAX_SHADERS ? FEATURE_CUSTOM : 0) |
        ((frame->features & (FEATURE_MAPS | FEATURE_MORE_MAPS)) == FEATURE_MAPS ? FEATURE_PLAIN_MAPS : 0);
    return kernel;
}

/* A frame of one wave is timed pass by pass. */
static void trace_wave(const frame *frame, const paths *paths, path_args args, gpu_buffer *counts, bool is_timed)
{
    const uint64_t count = (uint64_t)args.pixel_count * args.sample_count;
    const uint32_t bounces = bounces_of(frame);
    gpu_barrier(frame->gpu);
    frame_clear(frame, counts, (uint64_t)(bounces + 2) * BOUNCE_BYTES);
    args.next_counts = counts->address;
    run_after_all(frame, frame_kernel(frame, &shader_path_start_comp, 0), count, &args, sizeof args);
    for (; args.bounce <= bounces; args.bounce++) {
        gpu_address filled = args.next_queue;
        args.next_queue = args.queue;
        args.queue = filled;
        args.counts = args.next_counts;
        args.next_counts += BOUNCE_BYTES;
        cast_queue(frame, (ray_queue){args.rays, args.hits, args.queue, args.shadow_queue, args.counts},
                   args.bounce ? 2 * count : count, args.counts + COUNTS_BYTES);
        if (is_timed) frame_time(frame, "cast");
        for (args.shader_slot = 0; args.shader_slot < MAX_SHADERS;
             args.shader_slot = next_slot(frame->world->rays.shaders, args.shader_slot)) {
            gpu_expect(frame->gpu, count * SHADE_STEPS);
            gpu_kernel kernel = shading_kernel(frame, &paths->lights, &shader_path_shade_comp, args.shader_slot);
            kernel.features |= (frame->features & FEATURE_BACKDROP) | (frame->world->decals ? PATHS_DECALS : 0);
            run_after_all(frame, kernel, count, &args, sizeof args);
        }
        if (is_timed) frame_time(frame, "shade");
    }
    run_after_all(frame, (gpu_kernel){&shader_path_gather_comp}, args.pixel_count, &args, sizeof args);
}

static path_args make_room_for(const frame *frame, const paths *paths, uint64_t count)
{
    gpu *gpu = frame->gpu;
    gpu_address queues = gpu_scratch_buffer(gpu, "queues of rays", 3 * count * sizeof(uint32_t))->address;
    return (path_args){
        .settings = paths->settings,
        .rays = gpu_scratch_buffer(gpu, "rays", 2 * count * sizeof(traced_ray))->address,
        .hits = gpu_scratch_buffer(gpu, "hits", 2 * count * sizeof(ray_hit))->address,
        .states = gpu_scratch_buffer(gpu, "paths", count * sizeof(path_state))->address,
        .yields = gpu_scratch_buffer(gpu, "yields of paths", count * sizeof(path_yield))->address,
        .sums = paths->sums->address,
        .queue = queues,
        .next_queue = queues + count * sizeof(uint32_t),
        .shadow_queue = queues + 2 * count * sizeof(uint32_t),
    };
}

/* The GPU has this wave to do while the CPU waits for the one before. */
static ochre_result send_wave(gpu *gpu, progress progress, float share_before)
{
    uint64_t before = gpu_last_submission(gpu);
    TRY(gpu_submit(gpu));
    TRY(gpu_wait(gpu, before));
    if (progress.function) progress.function(progress.user, progress.start + progress.span * share_before);
    return OCHRE_OK;
}

ochre_result pass_paths(const frame *frame, const paths *paths, progress progress)
{
    const uint32_t pixels = ray_pixel_count(frame);
    const uint32_t samples = paths->next.samples - paths->first_sample;

    const uint32_t runs = divide_up(pixels, rays_at_once(frame->gpu));
    const uint32_t pixels_a_wave = (uint32_t)align_up(divide_up(pixels, runs), RAY_TILE_PIXELS);
    const uint32_t samples_a_wave = CLAMP(rays_at_once(frame->gpu) / pixels, 1, samples);
    const uint64_t wave_count = (uint64_t)runs * divide_up(samples, samples_a_wave);
    const bool is_timed = wave_count == 1 && 2 * bounces_of(frame) < OCHRE_MAX_PASSES - 20;
    path_args args = make_room_for(frame, paths, (uint64_t)pixels_a_wave * samples_a_wave);
    gpu_buffer *counts =
        gpu_scratch_buffer(frame->gpu, "counts of rays", (uint64_t)(bounces_of(frame) + 2) * BOUNCE_BYTES);
    for (uint64_t wave = 0; wave < wave_count; wave++) {
        args.first_pixel = (uint32_t)(wave % runs) * pixels_a_wave;
        args.pixel_count = MIN(pixels_a_wave, pixels - args.first_pixel);
        args.first_sample = paths->first_sample + (uint32_t)(wave / runs) * samples_a_wave;
        args.sample_count = MIN(samples_a_wave, paths->next.samples - args.first_sample);
        trace_wave(frame, paths, args, counts, is_timed);
        if (gpu_attempt_is_lost(frame->gpu)) break;
        if (wave_count > 1) TRY(send_wave(frame->gpu, progress, (float)wave / (float)wave_count));
    }
    frame_time(frame, "paths");
    return OCHRE_OK;
}
