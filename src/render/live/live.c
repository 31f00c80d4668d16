/* Plans a frame of live light: its memory, its rounds, and how long its histories are. */
#include "render/live/live.h"

#include "base/hash.h"
#include "scene/tracing.h"

enum {
    /* Light goes one bounce further in each round. Until it has gone far, a cell keeps only its last round. */
    BOUNCE_ROUNDS = 14,
    WARM_UP_ROUNDS = 20,
    FIRST_FRAME_ROUNDS = 4,
    STILL_ROUNDS = 16, /* for each pixel of the stride */
    STILL_SHADOW_ROUNDS = 12,

    PIXELS_A_CELL = 8,
    FEWEST_CELLS = 1 << 14,
    MOST_CELLS = 1 << 17,

    /* The frames in a history: while things move, and at most. */
    MOVING_AGE = 32,
    STILL_CAMERA_AGE = 16, /* more */
    CALM_AGE = 512,
    MOVING_CELL_AGE = 12,
    MOVING_SHADOW_AGE = 10,
    CALM_SHADOW_AGE = 128,
};

/* Each wave ends with its few longest rays, so there should be few. This holds one of each kind at 1080p. */
#define WAVE_BYTES (76u << 20)
#define POSE_BYTES (POSE_WORDS * sizeof(uint32_t))
#define SLOTS_ACROSS 22.0f /* the root of the cache's capacity, for each cell across the picture */
#define UNREST_KEPT 0.85f  /* from one frame to the next, while the bounces catch up */

/* How far a history may lag behind the lights, as a share of its light. */
#define LAG 0.5f
#define CELL_LAG 0.1f

static const gpu_format FORMATS[LIVE_IMAGES] = {GPU_RGBA32U, GPU_RGBA16F, GPU_RGBA16F, GPU_RGBA16F};

static live_images declare(const frame *frame, gpu_image *const images[LIVE_IMAGES], uint32_t stride, bool to_write)
{
    uint32_t indices[LIVE_IMAGES] = {0};
    for (int i = 0; i < LIVE_IMAGES; i++)
        if (images[i]) indices[i] = to_write ? gpu_write(frame->gpu, images[i]) : gpu_read(frame->gpu, images[i]);
    return (live_images){indices[0], indices[1], indices[2], indices[3], stride};
}

live_images live_images_for(const frame *frame, const live *live, uint32_t number, bool to_write)
{
    return declare(frame, live->memory.images[number % 2], live->stride, to_write);
}

live_images live_samples(const frame *frame, const live *live, bool to_write)
{
    static const char *const names[LIVE_IMAGES] = {NULL, "live matte", "live slopes", "live gloss"};
    gpu_image *images[LIVE_IMAGES] = {0};
    for (int i = 1; i < LIVE_IMAGES; i++)
        images[i] = frame_image(frame, names[i], FORMATS[i], frame_grid(frame, live->stride));
    return declare(frame, images, live->stride, to_write);
}

static uint32_t cell_capacity(const frame *frame)
{
    uvec2 size = frame_whole_view(frame)->size;
    uint32_t capacity = FEWEST_CELLS;
    while (capacity < MOST_CELLS && (uint64_t)capacity * PIXELS_A_CELL < (uint64_t)size.x * size.y)
        capacity *= 2;
    return capacity;
}

static uint64_t cell_bytes(const frame *frame)
{
    return 2 * POSE_BYTES + cell_capacity(frame) * (sizeof(uint32_t) + sizeof(light_cell));
}

/* For one kind of light: two histories, and a word for each tile. */
static uint64_t shadow_stride(const frame *frame)
{
    gpu_extent tiles = gpu_tile_groups(frame->size);
    return (2 * frame_pixel_count(frame) + (uint64_t)tiles.width * tiles.height) * sizeof(uint32_t);
}

/* The lamps' follow the suns'. */
static uint64_t shadow_bytes(const frame *frame)
{
    return shadow_stride(frame) * (frame->constants.light_count ? 2 : 1);
}

gpu_address live_shadows_at(const frame *frame, const live *live, uint32_t kind, uint32_t part)
{
    if (!(live->next.kinds >> kind & 1)) return 0;
    return live->memory.shadows->address + kind * shadow_stride(frame) +
           part * frame_pixel_count(frame) * sizeof(uint32_t);
}

static void borrow_memory(const frame *frame, live *live)
{
    static const char *const names[2][LIVE_IMAGES] = {{"even guides", "even matte", "even slopes", "even gloss"},
                                                      {"odd guides", "odd matte", "odd slopes", "odd gloss"}};
    for (int turn = 0; turn < 2; turn++)
        for (int i = 0; i < LIVE_IMAGES; i++)
            live->memory.images[turn][i] =
                frame_image(frame, names[turn][i], FORMATS[i], frame_grid(frame, live->stride));
    live->memory.shadows = gpu_scratch_buffer(frame->gpu, "live shadows", shadow_bytes(frame));
    live->memory.cells = gpu_scratch_buffer(frame->gpu, "cells of light", cell_bytes(frame));
}

/* `has_shadows` says whether those of the last frame are still there. */
static ochre_result keep_memory(const frame *frame, live_history *history, live *live, bool *has_shadows)
{
    live_memory *memory = &history->memory;
    const gpu_extent size = frame_grid(frame, live->stride);
    const gpu_image *first = memory->images[0][0];
    if (first && (first->desc.size.width != size.width || first->desc.size.height != size.height))
        live_history_free(frame->gpu, history);
    if (memory->cells && memory->cells->size != cell_bytes(frame)) live_history_free(frame->gpu, history);
    for (int turn = 0; turn < 2; turn++)
        for (int i = 0; i < LIVE_IMAGES; i++)
            if (!memory->images[turn][i])
                TRY(gpu_image_create(frame->gpu, &(gpu_image_desc){FORMATS[i], size, 1, GPU_WRITABLE},
                                     &memory->images[turn][i]));
    if (!memory->cells) TRY(gpu_buffer_create(frame->gpu, cell_bytes(frame), GPU_DEVICE, &memory->cells));
    *has_shadows = memory->shadows && memory->shadows->size >= shadow_bytes(frame);
    if (!*has_shadows) {
        gpu_buffer_release(frame->gpu, memory->shadows);
        memory->shadows = NULL;
        TRY(gpu_buffer_create(frame->gpu, shadow_bytes(frame), GPU_DEVICE, &memory->shadows));
    }
    live->memory = *memory;
    return OCHRE_OK;
}

static light_cache describe_cache(const frame *frame, const live *live)
{
    uint32_t capacity = cell_capacity(frame);
    ochre_dvec3 eye = live->next.lights.eye;
    gpu_address poses = live->memory.cells->address;
    ochre_vec3 rounded = ochre_vec3_from_dvec3(eye);
    return (light_cache){
        .tags = poses + 2 * POSE_BYTES,
        .cells = poses + 2 * POSE_BYTES + capacity * sizeof(uint32_t),
        .poses = poses + live->next.rounds % 2 * POSE_BYTES,
        .last_poses = poses + (live->next.rounds + 1) % 2 * POSE_BYTES,
        .eye = rounded,
        .eye_rest = ochre_vec3_from_dvec3(ochre_dvec3_sub(eye, ochre_dvec3_from_vec3(rounded))),
        .capacity = capacity,
        .cells_across = sqrtf((float)capacity) / SLOTS_ACROSS,
    };
}

/* Bounces and shadows take turns at one buffer. */
static void prepare_waves(const frame *frame, live *live)
{
    gpu *gpu = frame->gpu;
    const uint32_t cells = cell_capacity(frame);
    const uint32_t kinds = live->lights.sources.samples_emitters ? BOUNCE_GLOW + 1 : BOUNCE_GLOW;
    const bool hits_lie_apart = frame->world->rays.features & FEATURE_CUSTOM;
    const uint32_t shadow_bytes = sizeof(traced_ray) + (hits_lie_apart ? sizeof(ray_hit) : 0) + sizeof(uint32_t);
    const uint32_t bounce_bytes = shadow_bytes + sizeof(bounce) + sizeof(uint32_t);
    const uint32_t texel_rays = kinds * ray_texel_count(frame_grid(frame, live->stride));
    live->wave_rays =
        MIN(MIN(rays_at_once(gpu), texel_rays), WAVE_BYTES / bounce_bytes - cells) / RAY_TILE_PIXELS * RAY_TILE_PIXELS;
    live->wave_pixels = MIN(MIN(rays_at_once(gpu), ray_pixel_count(frame)), WAVE_BYTES / shadow_bytes) /
                        RAY_TILE_PIXELS * RAY_TILE_PIXELS;
    const uint64_t count = live->wave_rays + cells;
    const gpu_address rays =
        gpu_scratch_buffer(gpu, "rays", MAX(count * bounce_bytes, (uint64_t)live->wave_pixels * shadow_bytes))->address;

    const gpu_address shadow_hits = rays + (hits_lie_apart ? live->wave_pixels * sizeof(traced_ray) : 0);
    live->shadow_waves = (shadow_rays_args){rays, shadow_hits, shadow_hits + live->wave_pixels * sizeof(ray_hit)};
    live->cell_list = gpu_scratch_buffer(gpu, "list of cells", (1 + cells) * sizeof(uint32_t));
    bounce_memory *waves = &live->waves;
    *waves = (bounce_memory){live->lights.sources, rays, rays + (hits_lie_apart ? count * sizeof(traced_ray) : 0),
                             .cell_list = live->cell_list->address, .kind_count = kinds};
    waves->bounces = waves->hits + count * sizeof(ray_hit);
    waves->queue = waves->bounces + count * sizeof(bounce);
    waves->shadow_queue = waves->queue + count * sizeof(uint32_t);
    live->waves_address = gpu_scratch_upload(gpu, "memory of bounces", waves, sizeof *waves)->address;
}

/* Of all that rays can find, but for the lights. */
static uint64_t scene_key(const frame *frame)
{
    const uint64_t words[] = {world_surfaces_key(frame->world), frame->constants.sun_count,
                              frame->constants.light_count};
    return hash_bytes(0, words, sizeof words);
}

static float most_cell_age_by(uint32_t round)
{
    return round > BOUNCE_ROUNDS ? 1 + (float)(round - BOUNCE_ROUNDS) / 2 : 1;
}

static void plan_steady_frame(const frame *frame, const motion *motion, const live_state *last, bool has_shadows,
                              live *live)
{
    live_state *next = &live->next;
    const float change = lights_change(frame, &last->lights);
    next->unrest = MAX(change, UNREST_KEPT * last->unrest);
    next->calm = next->key == last->key && change == 0 ? MIN(last->calm + 1, CALM_AGE) : 0;
    next->rounds = last->rounds < UINT32_MAX ? last->rounds + 1 : CALM_AGE;
    next->stillness = motion->camera_has_moved || change > 0 ? 0 : MIN(last->stillness + 1, CALM_AGE);
    const float unrest = MAX(next->unrest, 1e-6f);
    live->round_count = live->shadow_rounds = 1;
    live->steady = (live_round){
        .number = last->rounds,
        .has_history = true,
        .has_shadows = true,
        .changes = (motion->camera_has_moved ? LIVE_CAMERA_MOVED : 0) | (change > 0 ? LIVE_LIGHTS_CHANGED : 0) |
                   (MIN(next->calm, next->stillness) > MOVING_SHADOW_AGE ? LIVE_SAME_SCENE : 0),
        .most_age =
            CLAMP(LAG / unrest, 2, MOVING_AGE + (float)MIN(next->stillness, MAX(4 * next->calm, STILL_CAMERA_AGE))),
        .most_cell_age =
            MIN(CLAMP(CELL_LAG / unrest, 1,
                      MOVING_CELL_AGE + (float)MAX(next->calm, MIN(next->stillness, 3 * STILL_CAMERA_AGE)) / 4),
                most_cell_age_by(last->rounds)),
        .shadow_blend = has_shadows ? 1.0f / (float)MIN(MOVING_SHADOW_AGE + next->stillness, CALM_SHADOW_AGE) : 1,
        .exposure_change = next->exposure / last->exposure,
    };
}

static bool has_noisy_shadows(const frame *frame)
{
    const scene_queue *queue = &frame->scene->queue;
    return queue->sun_count > 1 || queue->lights.count > 1 ||
           (queue->sun_count && frame->constants.suns[0].radius > 0) ||
           (queue->lights.count && queue->lights.items[0].radius > 0);
}

static void plan_fresh_frame(const frame *frame, bool is_still, live *live)
{
    uint32_t rounds = is_still ? STILL_ROUNDS * live->stride : FIRST_FRAME_ROUNDS;
    live->is_fresh = true;
    live->is_still = is_still;
    live->round_count = live->next.rounds = WARM_UP_ROUNDS + rounds;
    live->shadow_rounds = has_noisy_shadows(frame) ? MIN(rounds, STILL_SHADOW_ROUNDS) : 1;
}

/* Halves could not hold the history at the new exposure. */
static bool is_too_different(float exposure, float before)
{
    const float most_ratio = 1000;
    return !(exposure < most_ratio * before && before < most_ratio * exposure);
}

ochre_result live_prepare(frame *frame, const motion *motion, const lights *lights, hardware_trees *hardware,
                          live_history *history, live *out)
{
    *out = (live){
        .analytic = lights,
        .cell_bytes = cell_bytes(frame),
        .stride = live_stride(&frame->imaging),
        .next = {.key = scene_key(frame), .exposure = frame->imaging.exposure, .lights = summarise_lights(frame)},
    };
    out->next.kinds = (frame->constants.sun_count ? 1 << SHADOWS_OF_SUNS : 0) |
                      (frame->constants.light_count ? 1 << SHADOWS_OF_LAMPS : 0);
    rays_prepare(frame, hardware, &out->trees);
    light_trees_prepare(frame, &out->lights);
    /* The cache has the environment's light. */
    out->lights.sources.sky_levels = 0;
    bool has_shadows = false;
    if (history)
        TRY(keep_memory(frame, history, out, &has_shadows));
    else
        borrow_memory(frame, out);
    /* A kind of light that was not there has left none. */
    has_shadows = has_shadows && history->committed.kinds == out->next.kinds;
    if (history && history->committed.rounds && !is_too_different(out->next.exposure, history->committed.exposure))
        plan_steady_frame(frame, motion, &history->committed, has_shadows, out);
    else
        plan_fresh_frame(frame, !history, out);
    frame->constants.cache = describe_cache(frame, out);
    frame->features |= FEATURE_LIVE;
    prepare_waves(frame, out);
    gpu_copy(frame->gpu, frame->constants.cache.poses, 0, POSE_BYTES);
    /* Rays need leave no room for a coarser surface. */
    if (!frame->world->rays.has_coarse_levels) frame->constants.detail_error = 0;
    return OCHRE_OK;
}

live_round live_round_of(const live *live, uint32_t index)
{
    if (!live->is_fresh) return live->steady;
    uint32_t left = live->round_count - index;
    return (live_round){
        .number = index,
        .is_warm_up = index<WARM_UP_ROUNDS, .has_history = index> WARM_UP_ROUNDS,
        .has_shadows = left <= live->shadow_rounds,
        .changes = LIVE_SAME_FRAME,
        .most_age = CALM_AGE,
        .most_cell_age = most_cell_age_by(index),
        .shadow_blend = 1.0f / (float)(live->shadow_rounds + 1 - MIN(left, live->shadow_rounds)),
        .exposure_change = 1,
    };
}
