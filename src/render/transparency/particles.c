/* Particles: place each on the screen, list them by macrotile without losing their order, then blend tile by tile. */
#include "render/transparency/transparency.h"

#include <stdlib.h>

enum {
    /* A macrotile whose list finds no room looks through every sprite. That happens only when sprites are so large
     * that blending them costs more than the search. */
    ENTRIES_A_PARTICLE = 4,
    MOST_UNLISTED = 2 * SPRITE_BATCH, /* so few are found sooner without lists */
    MOST_GROUPS_AT_ONCE = 1 << 12,    /* of sprites, over several cameras: about 100 MB */
    TILE_SHIFT = 4,
};

_Static_assert(1 << TILE_SHIFT == TILE_SIDE && TILE_SIDE * TILE_SIDE == PARTICLE_GROUP_SIZE, "a workgroup is a tile");

static void cut_into_macrotiles(gpu_extent size, particles_args *args)
{
    for (args->cell_shift = TILE_SHIFT;; args->cell_shift++) {
        uint32_t side = MACROTILE_CELLS << args->cell_shift;
        args->macrotile_columns = divide_up(size.width, side);
        args->macrotile_count = args->macrotile_columns * divide_up(size.height, side);
        if (args->macrotile_count <= MAX_MACROTILES) return;
    }
}

static void reserve_lists(gpu *gpu, uint64_t cameras, particles_args *args)
{
    uint64_t groups = cameras * args->group_count;
    uint64_t macrotiles = cameras * (args->macrotile_count + 1);
    args->sprites = gpu_scratch_buffer(gpu, "sprites", groups * sizeof(sprite[PARTICLE_GROUP_SIZE]))->address;
    args->boxes = gpu_scratch_buffer(gpu, "sprite boxes", groups * sizeof(uvec2[PARTICLE_GROUP_SIZE]))->address;
    args->starts = gpu_scratch_buffer(gpu, "sprite starts", groups * args->macrotile_count * sizeof(uint32_t))->address;
    args->macrotiles = gpu_scratch_buffer(gpu, "macrotiles", macrotiles * sizeof(uvec2))->address;
    args->entries = gpu_scratch_buffer(gpu, "sprite entries", cameras * args->capacity * sizeof(uint32_t))->address;
}

/* Each step needs all of the one before. */
static void run_step(const frame *frame, gpu_kernel kernel, gpu_extent groups, const particles_args *args)
{
    gpu_barrier(frame->gpu);
    gpu_dispatch(frame->gpu, kernel, groups, args, sizeof *args);
}

static gpu_extent sprite_groups(const frame *frame, uint32_t cameras, const particles_args *args)
{
    gpu_extent groups = gpu_looping_groups(frame->gpu, args->group_count, PARTICLE_GROUP_SIZE);
    groups.layers = cameras;
    return groups;
}

static gpu_kernel placing_kernel(const frame *frame, uint32_t lighting_features)
{
    if (!frame->scene->queue.particles.are_lit) return frame_kernel(frame, &shader_particles_place_comp, FEATURE_AIR);
    gpu_kernel kernel = frame_kernel(frame, &shader_particles_place_comp, lighting_features);
    kernel.features |= PARTICLES_LIT << FEATURE_MODE_SHIFT;
    return kernel;
}

static void list_sprites(const frame *frame, const motion *motion, uint32_t cameras, const particles_args *args)
{
    gpu_extent groups = sprite_groups(frame, cameras, args);
    gpu_kernel place = placing_kernel(frame, AIR_LIGHTING_FEATURES);
    if (motion->traces) place.features |= PARTICLES_LEAVE_TRACES << FEATURE_MODE_SHIFT;
    run_step(frame, place, groups, args);
    if (args->capacity == 0) return;
    run_step(frame, frame_kernel(frame, &shader_particles_reserve_comp, 0),
             (gpu_extent){args->macrotile_count, 1, cameras}, args);
    run_step(frame, frame_kernel(frame, &shader_particles_list_comp, 0), groups, args);
}

static void blend_sprites(const frame *frame, const motion *motion, const fragment_pool *pool, uint32_t cameras,
                          gpu_image *depth, gpu_image *light, particles_args args)
{
    gpu *gpu = frame->gpu;
    gpu_kernel kernel =
        frame_kernel(frame, &shader_particles_blend_comp, frame->constants.volumetric.image ? FEATURE_AIR : 0);
    args.depth = gpu_read(gpu, depth);
    args.light = gpu_read(gpu, light);
    args.result = gpu_write(gpu, light);
    if (pool->transmittance) {
        args.fragment_lists = gpu_read_buffer(gpu, pool->lists);
        args.nodes = gpu_read_buffer(gpu, pool->transmittance);
        kernel.features |= PARTICLES_AMONG_FRAGMENTS << FEATURE_MODE_SHIFT;
    }
    if (motion->traces) {
        args.traces = gpu_write(gpu, motion->traces);
        kernel.features |= PARTICLES_LEAVE_TRACES << FEATURE_MODE_SHIFT;
    }
    run_step(frame, kernel, gpu_tile_groups((gpu_extent){frame->size.width, frame->size.height, cameras}), &args);
}

static int compare_emitters(const void *first, const void *second)
{
    const queued_emitter *a = first;
    const queued_emitter *b = second;
    if (a->distance != b->distance) return a->distance > b->distance ? -1 : 1;
    return (a->run > b->run) - (a->run < b->run);
}

/* In perspective by the true distance, so that turning the camera changes no order. */
static void order_runs(const particle_queue *queue, const view *camera, uvec2 *order)
{
    queued_emitter *emitters = queue->emitters.items;
    for (uint32_t i = 0; i < queue->emitters.count; i++) {
        ochre_vec3 way = ochre_vec3_sub(emitters[i].position, camera->origin);
        emitters[i].distance =
            camera->flags & VIEW_ORTHOGRAPHIC ? ochre_vec3_dot(way, camera->forward) : ochre_vec3_length(way);
    }
    if (queue->emitters.count > 1) qsort(emitters, queue->emitters.count, sizeof *emitters, compare_emitters);
    for (uint32_t turn = 0, first = 0; turn < queue->runs.count; turn++) {
        uint32_t run = queue->runs.items[turn].ring.capacity ? emitters++->run : turn;
        order[turn] = (uvec2){first, run};
        first += queue->runs.items[run].count;
    }
}

gpu_address particles_prepare(const frame *frame)
{
    const particle_queue *queue = &frame->scene->queue.particles;
    if (queue->count == 0) return 0;
    uint64_t size = (uint64_t)frame->size.layers * queue->runs.count * sizeof(uvec2);
    gpu_address order = gpu_scratch_buffer(frame->gpu, "order of particles", size)->address;
    uvec2 *staged = gpu_stage(frame->gpu, order, size);
    for (size_t i = 0; staged && i < frame->size.layers; i++)
        order_runs(queue, &frame->views[i], staged + i * queue->runs.count);
    return order;
}

static particles_args describe_queue(const frame *frame, gpu_address order)
{
    const particle_queue *queue = &frame->scene->queue.particles;
    return (particles_args){
        .runs = frame->world->particle_runs,
        .order = order,
        .listed = frame->world->listed_particles,
        .run_count = queue->runs.count,
        .count = queue->count,
        .group_count = divide_up(queue->count, PARTICLE_GROUP_SIZE),
        .capacity = queue->count > MOST_UNLISTED ? ENTRIES_A_PARTICLE * queue->count : 0,
    };
}

void pass_particles_want_shadows(const frame *frame, gpu_address order, const lights *lights)
{
    if (!frame->scene->queue.particles.are_lit) return;
    particles_args args = describe_queue(frame, order);
    gpu_kernel kernel = placing_kernel(frame, lights_wanting_features(lights));
    kernel.features |= FEATURE_WANTS_TILES;
    run_step(frame, kernel, sprite_groups(frame, frame->size.layers, &args), &args);
}

void pass_particles(const frame *frame, gpu_address order, const motion *motion, const fragment_pool *pool,
                    scene_light *light)
{
    gpu *gpu = frame->gpu;
    if (frame->scene->queue.particles.count == 0) return;
    gpu_image *lit = light_image(frame, light);
    particles_args args = describe_queue(frame, order);
    cut_into_macrotiles(frame->size, &args);
    uint32_t at_once = CLAMP(MOST_GROUPS_AT_ONCE / args.group_count, 1, frame->size.layers);
    reserve_lists(gpu, at_once, &args);

    for (; args.first_camera < frame->size.layers; args.first_camera += at_once) {
        uint32_t cameras = MIN(at_once, frame->size.layers - args.first_camera);
        list_sprites(frame, motion, cameras, &args);
        frame_time(frame, "list particles");
        blend_sprites(frame, motion, pool, cameras, light->gbuffer->depth, lit, args);
        frame_time(frame, "blend particles");
    }
}
