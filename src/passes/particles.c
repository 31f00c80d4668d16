/* Particles: place each on the screen, list them by district without losing their order, then blend tile by tile. */
#include "passes/passes.h"

enum {
    /* A district whose list finds no room looks through every sprite. That happens only when sprites are so large
     * that blending them costs more than the search. */
    ENTRIES_A_PARTICLE = 4,
    MOST_UNLISTED = 2 * SPRITE_BATCH, /* so few are found sooner without lists */
    MOST_GROUPS_AT_ONCE = 1 << 12,    /* of sprites, over several cameras: about 100 MB */
    TILE_SHIFT = 4,
};

_Static_assert(1 << TILE_SHIFT == TILE_SIDE && TILE_SIDE * TILE_SIDE == PARTICLE_GROUP_SIZE, "a workgroup is a tile");

static void cut_into_districts(gpu_extent size, particles_args *args)
{
    for (args->cell_shift = TILE_SHIFT;; args->cell_shift++) {
        uint32_t side = DISTRICT_CELLS << args->cell_shift;
        args->district_columns = divide_up(size.width, side);
        args->district_count = args->district_columns * divide_up(size.height, side);
        if (args->district_count <= MAX_DISTRICTS) return;
    }
}

static void reserve_lists(gpu *gpu, uint64_t cameras, particles_args *args)
{
    uint64_t groups = cameras * args->group_count;
    uint64_t districts = cameras * (args->district_count + 1);
    args->sprites = gpu_scratch_buffer(gpu, "sprites", groups * sizeof(sprite[PARTICLE_GROUP_SIZE]))->address;
    args->boxes = gpu_scratch_buffer(gpu, "sprite boxes", groups * sizeof(uvec2[PARTICLE_GROUP_SIZE]))->address;
    args->starts = gpu_scratch_buffer(gpu, "sprite starts", groups * args->district_count * sizeof(uint32_t))->address;
    args->districts = gpu_scratch_buffer(gpu, "districts", districts * sizeof(uvec2))->address;
    args->entries = gpu_scratch_buffer(gpu, "sprite entries", cameras * args->capacity * sizeof(uint32_t))->address;
}

/* Each step needs all of the one before. */
static void run_step(frame *frame, gpu_kernel kernel, gpu_extent groups, const particles_args *args)
{
    gpu_barrier(frame->gpu);
    gpu_dispatch(frame->gpu, kernel, groups, args, sizeof *args);
}

static void list_sprites(frame *frame, uint32_t cameras, const particles_args *args)
{
    gpu_extent groups = gpu_looping_groups(frame->gpu, args->group_count, PARTICLE_GROUP_SIZE);
    groups.layers = cameras;
    gpu_kernel place = frame_kernel(frame, &shader_particles_place_comp, FEATURE_AIR);
    if (frame->past.traces) place.features |= PARTICLES_LEAVE_TRACES << FEATURE_MODE_SHIFT;
    run_step(frame, place, groups, args);
    if (args->capacity == 0) return;
    run_step(frame, frame_kernel(frame, &shader_particles_reserve_comp, 0),
             (gpu_extent){args->district_count, 1, cameras}, args);
    run_step(frame, frame_kernel(frame, &shader_particles_list_comp, 0), groups, args);
}

static void blend_sprites(frame *frame, uint32_t cameras, gpu_image *depth, gpu_image *light, particles_args args)
{
    gpu *gpu = frame->gpu;
    gpu_kernel kernel = frame_kernel(frame, &shader_particles_blend_comp, 0);
    args.depth = gpu_read(gpu, depth);
    args.light = gpu_read(gpu, light);
    args.result = gpu_write(gpu, light);
    if (frame->layer_panes) {
        args.layer_lists = gpu_read_buffer(gpu, frame->layer_lists);
        args.panes = gpu_read_buffer(gpu, frame->layer_panes);
        kernel.features |= PARTICLES_AMONG_LAYERS << FEATURE_MODE_SHIFT;
    }
    if (frame->past.traces) {
        args.traces = gpu_write(gpu, frame->past.traces);
        kernel.features |= PARTICLES_LEAVE_TRACES << FEATURE_MODE_SHIFT;
    }
    run_step(frame, kernel, gpu_tile_groups((gpu_extent){frame->size.width, frame->size.height, cameras}), &args);
}

void pass_particles(frame *frame, const gbuffer *gbuffer, gpu_image *light)
{
    gpu *gpu = frame->gpu;
    const particle_queue *queue = &frame->context->queue.particles;
    if (queue->count == 0) return;
    particles_args args = {
        .runs = frame->particle_runs,
        .listed = frame->listed_particles,
        .run_count = queue->runs.count,
        .count = queue->count,
        .group_count = divide_up(queue->count, PARTICLE_GROUP_SIZE),
        .capacity = queue->count > MOST_UNLISTED ? ENTRIES_A_PARTICLE * queue->count : 0,
    };
    cut_into_districts(frame->size, &args);
    uint32_t at_once = CLAMP(MOST_GROUPS_AT_ONCE / args.group_count, 1, frame->size.layers);
    reserve_lists(gpu, at_once, &args);

    for (; args.first_camera < frame->size.layers; args.first_camera += at_once) {
        uint32_t cameras = MIN(at_once, frame->size.layers - args.first_camera);
        list_sprites(frame, cameras, &args);
        frame_time(frame, "list particles");
        blend_sprites(frame, cameras, gbuffer->depth, light, args);
        frame_time(frame, "blend particles");
    }
}
