/* Queued triangles on the GPU's own rasteriser, with a depth attachment where that saves work. */
#include "render/visibility/bin_draw.h"

/* Layers come in powers of two, so that a scene whose lights come and go needs few images. */
static gpu_image *depth_image(const frame *frame, gpu_extent size)
{
    uint32_t layers = 1;
    while (layers < size.layers)
        layers *= 2;
    return gpu_scratch_image(frame->gpu, "raster depth",
                             &(gpu_image_desc){GPU_DEPTH, {size.width, size.height, layers}, 1, GPU_ATTACHMENT});
}

static bool is_solid(const bin_draw *draw)
{
    return !(draw->features & (FEATURE_CUTOUT | FEATURE_STENCIL_TEST));
}

static const gpu_code *fragment_code(uint32_t sink, const bin_draw *draw)
{
    if (sink == SINK_ATTACHMENT && is_solid(draw)) return NULL;
    if (sink == SINK_WEIGH_FRAGMENTS) return &shader_raster_weigh_frag;
    return sink == SINK_VISIBILITY ? &shader_raster_frag : &shader_raster_narrow_frag;
}

static void draw_bin(frame *frame, const bin_group *group, const bin_draw *draw, gpu_draw_desc desc, uint32_t page)
{
    const raster_round *round = group->round;
    uint32_t sink = desc.depth && round->list->casters ? SINK_ATTACHMENT : round->sink;
    const gpu_code *fragment = fragment_code(sink, draw);
    desc.vertex = bin_code(frame, group, draw, &shader_raster_vert);
    desc.fragment = fragment ? bin_code(frame, group, draw, fragment) : NULL;
    desc.features = with_sink(draw->features, sink);
    desc.samples = draw->features & FEATURE_MULTISAMPLED ? frame->samples : 1;
    desc.indirect = round->list->bins;
    desc.indirect_offset = draw->args.queue - round->list->bins->address;
    /* A shader that stores is tested before it runs, and so before it knows of a hole. */
    if (desc.depth)
        desc.depth_mode = is_solid(draw) || sink == SINK_ATTACHMENT ? GPU_DEPTH_NEAREST : GPU_DEPTH_TEST_ONLY;
    raster_args args = draw->args;
    args.page = page;
    gpu_expect(frame->gpu, bins_queued_steps(frame, group));
    gpu_draw(frame->gpu, &desc, &args, sizeof args);
}

/* The solid bins go first, to hide what they can of the others. */
static void draw_bins(frame *frame, const bin_group *group, gpu_extent size, gpu_image *depth, uint32_t page)
{
    bins_declare(frame, group);
    if (!group->round->list->casters || !depth) bins_declare_target(frame, group);
    gpu_draw_desc desc = {.size = size, .depth = depth, .clears_depth = depth != NULL};
    for (int turn = 0; turn < 2; turn++)
        for (const bin_draw *draw = group->draws; draw < group->draws + group->count; draw++) {
            if (is_solid(draw) != (turn == 0)) continue;
            draw_bin(frame, group, draw, desc, page);
            desc.clears_depth = false;
        }
}

static void draw_shadow_page(frame *frame, const bin_group *group, uint32_t page)
{
    const draw_list *list = group->round->list;
    gpu_extent size = {list->pages[page].side, list->pages[page].side, list->pages[page].layers};
    gpu_image *depth = raster_choices_test_depth(&frame->choices, true, list->texels) ? depth_image(frame, size) : NULL;
    draw_bins(frame, group, size, depth, page);
    if (!depth) return;
    merge_args args = {
        .views = list->views->address,
        .atlas = gpu_write_buffer(frame->gpu, list->target),
        .depths = gpu_read(frame->gpu, depth),
        .page = page,
    };
    gpu_dispatch(frame->gpu, (gpu_kernel){&shader_merge_shadows_comp}, shadow_tile_groups(frame, list), &args,
                 sizeof args);
}

void draw_in_hardware(frame *frame, const bin_group *group)
{
    const raster_round *round = group->round;
    for (uint32_t page = 0; page < round->list->page_count; page++)
        draw_shadow_page(frame, group, page);
    if (round->list->casters) return;

    /* The hardware's depth at a sample differs from ours by a rounding, so there the order of the queue would show.
     * Nor does it know of the first person. */
    bool tests_early = round->sink == SINK_VISIBILITY && round->bins == BIN_OPAQUE &&
                       frame->size.layers * frame->samples == 1 && !frame->scene->queue.has_first_person &&
                       raster_choices_test_depth(&frame->choices, false, frame_pixel_count(frame));
    draw_bins(frame, group, frame->size, tests_early ? depth_image(frame, frame->size) : NULL, 0);
}
