/* A compute kernel takes every meshlet first. What it does not draw itself it queues: for a second kernel, or for the
 * hardware. */
#include "render/visibility/rasteriser.h"
#include "render/visibility/visibility.h"
#include "shading/shader.h"

enum {
    MAX_ROUNDS = 2,
    /* Every sink is an atomic that takes fragments in any order, so bins need no barrier between them, and one fills
     * the GPU while another waits for its last workgroups. Each of them needs a queue of its own. */
    MAX_BINS_AT_ONCE = 4,
    QUEUE_ALIGNMENT_BYTES = 16,
    GROUPS_BESIDE_SHADOWS = 4096, /* about as many as the largest GPUs hold at once */
};

typedef struct bin_draw {
    const visibility *visibility;
    const raster_round *round;
    bin_key key;
    uint64_t meshlet_bound, spill_bound;
    uint32_t features;
    raster_args args;
} bin_draw;

typedef struct bin_group {
    bin_draw draws[MAX_BINS_AT_ONCE];
    uint32_t count;
    uint32_t last; /* the last bin taken */
    gpu_buffer *queues;
} bin_group;

static ochre_raster mode_of(const frame *frame)
{
    return gpu_get_traits(frame->gpu)->info.raster;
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
        key.features |
        (round->list->casters ? FEATURE_CASTERS : frame->features & (FEATURE_SPREAD | FEATURE_MANY_CAMERAS));
    if (key.features & FEATURE_CUTOUT)
        features |= FEATURE_MAPS | (frame->features & (FEATURE_REGIONS | FEATURE_RARE_MAPS));
    if (!round->list->casters && round->bins != BIN_MARKS && round->bins != BIN_OCCLUDERS)
        features |= frame->features & FEATURE_MULTISAMPLED;
    if (round->sink == SINK_WEIGH_FRAGMENTS)
        features |= frame_kernel(frame, NULL, SURFACE_FEATURES | LIGHTING_FEATURES | FEATURE_TRANSMISSION).features;
    if (mode_of(frame) != OCHRE_RASTER_COMPUTE) features |= FEATURE_HARDWARE_LARGE;
    return features;
}

static bin_draw prepare(frame *frame, const visibility *visibility, const raster_round *round, uint32_t bin)
{
    const draw_list *list = round->list;
    bin_load load = load_of(frame, round, bin);
    uint64_t bound = load.triangles * list->view_count;
    uint32_t capacity = (uint32_t)align_up(MIN(bound, frame->pools.budgets.of[BUDGET_TRIANGLES].limit), 2);
    bin_draw draw = {
        .visibility = visibility,
        .round = round,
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
        .viewport = {(float)list->largest_view.width, (float)list->largest_view.height},
    };
    return draw;
}

static void make_queues(frame *frame, bin_group *group)
{
    uint64_t part_bytes = mode_of(frame) == OCHRE_RASTER_COMPUTE ? RASTER_PART_CAPACITY * sizeof(uvec2) : 0;
    uint64_t starts[MAX_BINS_AT_ONCE + 1] = {0};
    for (uint32_t i = 0; i < group->count; i++) {
        uint64_t triangle_bytes =
            group->draws[i].args.triangle_capacity * sizeof(uint32_t) + group->draws[i].spill_bound * sizeof(uvec2);
        starts[i + 1] = starts[i] + part_bytes + align_up(triangle_bytes, QUEUE_ALIGNMENT_BYTES);
    }
    const raster_round *round = group->draws[0].round;
    const char *name =
        round->list->casters || round->sink == SINK_WEIGH_FRAGMENTS ? "other triangles" : "camera triangles";
    group->queues = gpu_scratch_buffer(frame->gpu, name, starts[group->count]);
    for (uint32_t i = 0; i < group->count; i++) {
        group->draws[i].args.parts = group->queues->address + starts[i];
        group->draws[i].args.whole_triangles = group->draws[i].args.parts + part_bytes;
    }
}

/* Takes a round's next bins. Returns whether it had any left. */
static bool advance(frame *frame, const visibility *visibility, const raster_round *round, bin_group *group)
{
    for (group->count = 0; group->count < MAX_BINS_AT_ONCE; group->count++) {
        group->last = next_bin(frame, visibility, round, group->last);
        if (group->last == MAX_BINS) break;
        group->draws[group->count] = prepare(frame, visibility, round, group->last);
    }
    if (group->count) make_queues(frame, group);
    return group->count != 0;
}

/* The bins of a round all use the same buffers. */
static void declare(frame *frame, const bin_group *group)
{
    gpu *gpu = frame->gpu;
    const bin_draw *draw = &group->draws[0];
    const visibility *visibility = draw->visibility;
    gpu_read_buffer(gpu, draw->round->list->draws);
    gpu_write_buffer(gpu, group->queues);
    /* Weighing reads only the part of the lists that filling leaves alone. */
    if (draw->round->sink != SINK_WEIGH_FRAGMENTS) gpu_write_buffer(gpu, draw->round->target);
    if (draw->round->fragments) gpu_write_buffer(gpu, draw->round->fragments);
    if (draw->round->bins == BIN_TRANSPARENT) gpu_read_buffer(gpu, visibility->cameras.target);
    if (frame->world->posed_vertices) gpu_read_buffer(gpu, frame->world->posed_vertices);
    if (visibility->stencil.count) gpu_read_buffer(gpu, visibility->stencil.planes);
    if (draw->round->lights) frame_declare(frame, draw->round->lights);
}

static uint32_t with_sink(uint32_t features, uint32_t sink)
{
    return features | sink << FEATURE_MODE_SHIFT;
}

/* A custom shader's version is compiled only where it can make a difference. */
static const gpu_code *code_for(frame *frame, const bin_draw *draw, const gpu_code *built_in)
{
    uint32_t slot = draw->key.shader_slot;
    bool moves = shader_traits(frame->resources, slot) & PROGRAM_VERTEX;
    bool shades = draw->features & FEATURE_CUTOUT || draw->round->sink == SINK_WEIGH_FRAGMENTS;
    bool places = built_in != &shader_raster_frag && built_in != &shader_raster_narrow_frag;
    bool only_places = built_in == &shader_raster_vert || built_in == &shader_raster_filter_comp;
    return (moves && places) || (shades && !only_places) ? shader_code(frame->resources, slot, built_in) : built_in;
}

static void run_kernel(frame *frame, const bin_draw *draw, gpu_kernel kernel, uint64_t jobs)
{
    kernel.code = code_for(frame, draw, kernel.code);
    gpu_dispatch(frame->gpu, kernel, gpu_looping_groups(frame->gpu, jobs, RASTER_GROUP_SIZE), &draw->args,
                 sizeof draw->args);
}

static void draw_meshlets(frame *frame, const bin_draw *draw)
{
    bool weighs = draw->round->sink == SINK_WEIGH_FRAGMENTS;
    gpu_kernel kernel = {&shader_raster_meshlets_comp, with_sink(draw->features, draw->round->sink)};
    /* Shading in the rasteriser is rare and long, so it is compiled once: only for queued triangles. */
    if (mode_of(frame) == OCHRE_RASTER_HARDWARE || weighs)
        kernel = (gpu_kernel){&shader_raster_filter_comp,
                              FEATURE_QUEUE_ALL |
                                  (draw->features & (FEATURE_SPREAD | FEATURE_HARDWARE_LARGE | FEATURE_CASTERS |
                                                     FEATURE_MANY_CAMERAS | FEATURE_MULTISAMPLED))};
    if (weighs) kernel.features = with_sink(kernel.features, SINK_WEIGH_FRAGMENTS);
    run_kernel(frame, draw, kernel, draw->meshlet_bound * (MESHLET_MAX_TRIANGLES / RASTER_GROUP_SIZE));
}

static void draw_in_hardware(frame *frame, const bin_draw *draw, uint32_t sink)
{
    const draw_list *list = draw->round->list;
    gpu_draw_desc desc = {
        .vertex = code_for(frame, draw, &shader_raster_vert),
        .fragment = sink == SINK_VISIBILITY ? &shader_raster_frag : &shader_raster_narrow_frag,
        .features = with_sink(draw->features, sink),
        .size = list->largest_view,
        .samples = draw->features & FEATURE_MULTISAMPLED ? frame->samples : 1,
        .indirect = list->bins,
        .indirect_offset = draw->args.queue - list->bins->address,
    };
    if (sink == SINK_WEIGH_FRAGMENTS) desc.fragment = &shader_raster_weigh_frag;
    desc.fragment = code_for(frame, draw, desc.fragment);
    gpu_draw(frame->gpu, &desc, &draw->args, sizeof draw->args);
}

static void draw_queued(frame *frame, const bin_draw *draw)
{
    uint32_t sink = draw->round->sink;
    if (mode_of(frame) != OCHRE_RASTER_COMPUTE) {
        draw_in_hardware(frame, draw, sink);
        return;
    }
    const gpu_code *code = sink == SINK_WEIGH_FRAGMENTS ? &shader_raster_weigh_comp : &shader_raster_tiles_comp;
    uint64_t jobs = (uint64_t)draw->args.triangle_capacity * RASTER_MAX_PARTS;
    /* The shadow maps' dispatch starts only when all of this one's workgroups have. */
    if (sink == SINK_VISIBILITY && frame->features & FEATURE_SHADOWS) jobs = MIN(jobs, GROUPS_BESIDE_SHADOWS);
    run_kernel(frame, draw, (gpu_kernel){code, with_sink(draw->features, sink)}, jobs);
}

static void draw_group(frame *frame, const bin_group *group, void (*draw_bin)(struct frame *, const bin_draw *))
{
    if (group->count) declare(frame, group);
    for (uint32_t i = 0; i < group->count; i++)
        draw_bin(frame, &group->draws[i]);
}

static void rasterise_together(frame *frame, const visibility *visibility, const raster_round *rounds, uint32_t count)
{
    bin_group groups[MAX_ROUNDS] = {{.last = NO_BIN}, {.last = NO_BIN}};
    count = MIN(count, MAX_ROUNDS);
    for (;;) {
        bool has_more = false;
        for (uint32_t i = 0; i < count; i++)
            has_more |= advance(frame, visibility, &rounds[i], &groups[i]);
        if (!has_more) return;
        for (uint32_t i = 0; i < count; i++)
            draw_group(frame, &groups[i], draw_meshlets);
        for (uint32_t i = 0; i < count; i++)
            draw_group(frame, &groups[i], draw_queued);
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
