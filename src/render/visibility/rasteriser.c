/* A compute kernel takes every meshlet first. What it does not draw itself it queues: for a second kernel, or for the
 * hardware. */
#include "render/visibility/bin_draw.h"
#include "shading/shader.h"

enum {
    QUEUE_ALIGNMENT_BYTES = 16,
    STEPS_A_MESHLET = 2 * MESHLET_MAX_TRIANGLES,
    MOST_TILE_GROUPS = 4096, /* about as many as the largest GPUs hold at once */
};

/* The hardware cannot leave out a part of a triangle, so a hybrid keeps the rounds that need few of their pixels. */
static ochre_raster mode_of(const frame *frame, const raster_round *round)
{
    ochre_raster mode = gpu_get_traits(frame->gpu)->info.raster;
    bool is_sparse = round->list->may_be_sparse || round->sink == SINK_TIES;
    return mode == OCHRE_RASTER_HYBRID && is_sparse ? OCHRE_RASTER_COMPUTE : mode;
}

static bin_load load_of(const frame *frame, const raster_round *round, uint32_t bin)
{
    return round->share == SHARE_OVERLAYS ? frame->load->overlays[bin] : frame->load->bins[bin];
}

/* Returns MAX_BINS when there are no more. */
static uint32_t next_bin(const frame *frame, const visibility *visibility, const raster_round *round, uint32_t after)
{
    const bin_table *bins = &frame->resources->bins;
    for (uint32_t bin = after + 1; round->list->view_count && bin < bins->count; bin++)
        if (load_of(frame, round, bin).meshlets && bins->keys[bin].target == round->bins &&
            (round->bins != BIN_STENCIL || visibility->stencil.plane_of_bin[bin] == round->plane))
            return bin;
    return MAX_BINS;
}

static uint32_t features_of(const frame *frame, const raster_round *round, bin_key key)
{
    uint32_t features =
        key.features | (round->list->casters ? caster_features(round->list)
                                             : frame->features & (FEATURE_SPREAD | FEATURE_MANY_CAMERAS));
    if (key.features & FEATURE_CUTOUT)
        features |= FEATURE_MAPS | (frame->features & (FEATURE_REGIONS | FEATURE_RARE_MAPS));
    if (!round->list->casters && round->bins != BIN_MARKS && round->bins != BIN_OCCLUDERS)
        features |= frame->features & FEATURE_MULTISAMPLED;
    if (!round->list->casters && frame->scene->queue.has_first_person) features |= FEATURE_FIRST_PERSON;
    if (round->sink == SINK_WEIGH_FRAGMENTS)
        features |= frame_kernel(frame, NULL, SURFACE_FEATURES | LIGHTING_FEATURES | FEATURE_TRANSMISSION).features;
    if (mode_of(frame, round) != OCHRE_RASTER_COMPUTE) features |= FEATURE_HARDWARE_LARGE;
    return features;
}

static bin_draw prepare(frame *frame, const visibility *visibility, const raster_round *round, uint32_t bin)
{
    const draw_list *list = round->list;
    bin_load load = load_of(frame, round, bin);
    uint64_t bound = load.triangles * list->view_count;
    uint32_t capacity = (uint32_t)align_up(MIN(bound, frame->pools.budgets.of[BUDGET_TRIANGLES].limit), 2);
    bin_draw draw = {
        .key = frame->resources->bins.keys[bin],
        .meshlet_bound = load.meshlets * list->view_count,
    };
    if (bound > capacity)
        draw.spill_bound = MIN(draw.meshlet_bound, list->draw_capacity) * (MESHLET_MAX_TRIANGLES / RASTER_GROUP_SIZE);
    draw.features = features_of(frame, round, draw.key);
    gpu_address state = list->bins->address + bin * sizeof(bin_state);
    uint64_t plane_size = align_up(frame_sample_count(frame), 4);
    draw.args = (raster_args){
        .views = list->views->address,
        .draws = list->draws->address,
        .bin = state,
        .binned =
            list->binned->address + (round->share == SHARE_OVERLAYS ? list->overlay_offset * sizeof(uint32_t) : 0),
        .queue = state + offsetof(bin_state, queues) + round->repeat * sizeof(triangle_queue),
        .target = round->target->address + round->plane * plane_size * sizeof(uint32_t),
        .opaque = visibility->cameras.target->address,
        .fragments = round->fragments ? round->fragments->address : 0,
        .stencil_planes = visibility->stencil.count ? visibility->stencil.planes->address : 0,
        .stencil_rounds = visibility->stencil.count ? visibility->stencil.rounds->address : state,
        .triangle_capacity = capacity,
        .stencil_plane_count = visibility->stencil.count,
        .stencil_plane_size = (uint32_t)plane_size,
        .share = round->share,
        .counts_area = round->bins == BIN_SHADOWS || (round->bins == BIN_OPAQUE && round->sink == SINK_VISIBILITY),
    };
    return draw;
}

static void make_queues(frame *frame, bin_group *group)
{
    uint64_t part_bytes =
        mode_of(frame, group->round) != OCHRE_RASTER_HARDWARE ? RASTER_PART_CAPACITY * sizeof(uvec2) : 0;
    uint64_t starts[MAX_BINS_AT_ONCE + 1] = {0};
    for (uint32_t i = 0; i < group->count; i++) {
        uint64_t triangle_bytes =
            group->draws[i].args.triangle_capacity * sizeof(uint32_t) + group->draws[i].spill_bound * sizeof(uvec2);
        starts[i + 1] = starts[i] + part_bytes + align_up(triangle_bytes, QUEUE_ALIGNMENT_BYTES);
    }
    const raster_round *round = group->round;
    const char *name = round->list->casters       ? "shadow triangles"
                       : round->sink == SINK_TIES ? "tie triangles"
                                                  : "camera triangles";
    group->queues = gpu_scratch_buffer(frame->gpu, name, starts[group->count]);
    for (uint32_t i = 0; i < group->count; i++) {
        group->draws[i].args.parts = group->queues->address + starts[i];
        group->draws[i].args.whole_triangles = group->draws[i].args.parts + part_bytes;
    }
}

/* Takes a round's next bins. */
static void advance(frame *frame, bin_group *group)
{
    for (group->count = 0; group->count < MAX_BINS_AT_ONCE; group->count++) {
        group->last = next_bin(frame, group->visibility, group->round, group->last);
        if (group->last == MAX_BINS) break;
        group->draws[group->count] = prepare(frame, group->visibility, group->round, group->last);
    }
    if (group->count) make_queues(frame, group);
}

void bins_declare(frame *frame, const bin_group *group)
{
    gpu *gpu = frame->gpu;
    const visibility *visibility = group->visibility;
    gpu_read_buffer(gpu, group->round->list->draws);
    gpu_write_buffer(gpu, group->queues);
    if (frame->world->posed_vertices) gpu_read_buffer(gpu, frame->world->posed_vertices);
    if (visibility->stencil.count) gpu_read_buffer(gpu, visibility->stencil.planes);
}

void bins_declare_target(frame *frame, const bin_group *group)
{
    gpu *gpu = frame->gpu;
    const raster_round *round = group->round;
    gpu_write_buffer(gpu, round->target);
    if (round->fragments) gpu_write_buffer(gpu, round->fragments);
    if (round->bins == BIN_TRANSPARENT) gpu_read_buffer(gpu, group->visibility->cameras.target);
    if (round->lights) frame_declare(frame, round->lights);
}

/* Before any frame has counted the area, each texel is taken to be drawn once. */
uint64_t bins_queued_steps(const frame *frame, const bin_group *group)
{
    const draw_list *list = group->round->list;
    uint64_t texels = list->casters ? list->texels : frame_sample_count(frame);
    return MAX(texels, frame->choices.queued_pixels[list->casters]) / group->count;
}

const gpu_code *bin_code(frame *frame, const bin_group *group, const bin_draw *draw, const gpu_code *built_in)
{
    uint32_t slot = draw->key.shader_slot;
    bool moves = shader_traits(frame->resources, slot) & PROGRAM_VERTEX;
    bool shades = draw->features & FEATURE_CUTOUT || group->round->sink == SINK_WEIGH_FRAGMENTS;
    bool places = built_in != &shader_raster_frag && built_in != &shader_raster_narrow_frag;
    bool only_places = built_in == &shader_raster_vert || built_in == &shader_raster_filter_comp;
    return (moves && places) || (shades && !only_places) ? shader_code(frame->resources, slot, built_in) : built_in;
}

static void run_kernel(frame *frame, const bin_group *group, const bin_draw *draw, gpu_kernel kernel, uint64_t jobs)
{
    kernel.code = bin_code(frame, group, draw, kernel.code);
    gpu_dispatch(frame->gpu, kernel, gpu_looping_groups(frame->gpu, jobs, RASTER_GROUP_SIZE), &draw->args,
                 sizeof draw->args);
}

static void draw_meshlets(frame *frame, const bin_group *group)
{
    uint32_t sink = group->round->sink;
    /* Shading in the rasteriser is rare and long, so it is compiled once: only for queued triangles. Ties need the
     * final depths, but can be queued before there are any. */
    bool only_queues =
        mode_of(frame, group->round) == OCHRE_RASTER_HARDWARE || sink == SINK_WEIGH_FRAGMENTS || sink == SINK_TIES;
    const uint32_t filter_features = FEATURE_SPREAD | FEATURE_HARDWARE_LARGE | FEATURE_CASTERS | FEATURE_WANTS_TILES |
                                     FEATURE_MANY_CAMERAS | FEATURE_MULTISAMPLED;
    bins_declare(frame, group);
    if (!only_queues || group->round->list->casters) bins_declare_target(frame, group);
    for (const bin_draw *draw = group->draws; draw < group->draws + group->count; draw++) {
        gpu_kernel kernel = {&shader_raster_meshlets_comp, with_sink(draw->features, sink)};
        /* Fur does not fit in few registers beside the meshlet. */
        bool is_too_large = gpu_get_traits(frame->gpu)->few_registers && draw->features & FEATURE_CUTOUT &&
                            draw->features & FEATURE_SPREAD;
        if (only_queues || is_too_large)
            kernel = (gpu_kernel){&shader_raster_filter_comp,
                                  with_sink(draw->features & filter_features, sink == SINK_WEIGH_FRAGMENTS ? sink : 0)};
        gpu_expect(frame->gpu, MIN(draw->meshlet_bound, group->round->list->draw_capacity) * STEPS_A_MESHLET);
        run_kernel(frame, group, draw, kernel, draw->meshlet_bound * (MESHLET_MAX_TRIANGLES / RASTER_GROUP_SIZE));
    }
}

static void draw_in_compute(frame *frame, const bin_group *group)
{
    uint32_t sink = group->round->sink;
    const gpu_code *code = sink == SINK_WEIGH_FRAGMENTS ? &shader_raster_weigh_comp : &shader_raster_tiles_comp;
    bins_declare(frame, group);
    bins_declare_target(frame, group);
    for (const bin_draw *draw = group->draws; draw < group->draws + group->count; draw++) {
        gpu_expect(frame->gpu, bins_queued_steps(frame, group));
        uint64_t jobs = (uint64_t)draw->args.triangle_capacity * RASTER_MAX_PARTS;
        run_kernel(frame, group, draw, (gpu_kernel){code, with_sink(draw->features, sink)},
                   MIN(jobs, MOST_TILE_GROUPS));
    }
}

static void draw_queued(frame *frame, const bin_group *group)
{
    ochre_raster mode = mode_of(frame, group->round);
    if (mode == OCHRE_RASTER_COMPUTE || (mode == OCHRE_RASTER_HYBRID && group->round->sink != SINK_WEIGH_FRAGMENTS))
        draw_in_compute(frame, group);
    if (mode != OCHRE_RASTER_COMPUTE) draw_in_hardware(frame, group);
}

static void rasterise_together(frame *frame, const visibility *visibility, const raster_round *rounds, uint32_t count)
{
    bin_group groups[MAX_RASTER_ROUNDS];
    for (uint32_t i = 0; i < count; i++)
        groups[i] = (bin_group){visibility, &rounds[i], .last = NO_BIN};
    for (bool has_more = true; has_more;) {
        has_more = false;
        for (bin_group *group = groups; group < groups + count; group++) {
            group->count = 0;
            if (!has_more || group->round->sink != SINK_TIES) advance(frame, group);
            has_more |= next_bin(frame, visibility, group->round, group->last) != MAX_BINS;
        }
        for (const bin_group *group = groups; group < groups + count; group++)
            if (group->count) draw_meshlets(frame, group);
        for (const bin_group *group = groups; group < groups + count; group++)
            if (group->count) draw_queued(frame, group);
    }
}

void rasterise(frame *frame, const visibility *visibility, const raster_round *rounds, uint32_t count)
{
    if (gpu_get_traits(frame->gpu)->atomics_64) {
        rasterise_together(frame, visibility, rounds, count);
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        raster_round round = rounds[i];
        if (round.sink == SINK_VISIBILITY) {
            round.sink = SINK_DEPTH_HALF;
            rasterise_together(frame, visibility, &round, 1);
            round.sink = SINK_ID_HALF;
            round.repeat++;
        }
        rasterise_together(frame, visibility, &round, 1);
    }
}
