/* Gives the effects that follow temporal upscaling a frame of the size that is shown. */
#include "render/post/post.h"
#include "render/views.h"
#include "scene/effect_list.h"

static void upload_cameras(frame *large, const view *rendered)
{
    uint64_t size = large->size.layers * sizeof(view);
    large->constants.camera = *large->views;
    large->constants.cameras = gpu_scratch_buffer(large->gpu, "enlarged cameras", size)->address;
    view *staged = gpu_stage(large->gpu, large->constants.cameras, size);
    for (uint32_t i = 0; staged && i < large->size.layers; i++)
        staged[i] = view_resized(rendered[i], large->views->size);
}

static void enlarge_surfaces(const post_inputs *inputs, enlarged_frame *out)
{
    const frame *large = &out->frame;
    gpu *gpu = large->gpu;
    effect_reads reads = effects_read(&large->imaging);
    if (!reads.depth) return;
    out->gbuffer.depth = frame_image(large, "enlarged depth", inputs->gbuffer->depth->desc.format, large->size);
    enlarge_args args = {.depth = gpu_read(gpu, inputs->gbuffer->depth),
                         .large_depth = gpu_write(gpu, out->gbuffer.depth)};
    if (reads.normals) {
        out->gbuffer.thin = frame_image(large, "enlarged record", inputs->gbuffer->thin->desc.format, large->size);
        args.thin = gpu_read(gpu, inputs->gbuffer->thin);
        args.large_thin = gpu_write(gpu, out->gbuffer.thin);
    }
    gpu_dispatch(gpu, frame_kernel(large, &shader_enlarge_comp, 0), gpu_tile_groups(large->size), &args, sizeof args);
    frame_time(large, "enlarge");
}

void pass_enlarge(const frame *rendered, const post_inputs *inputs, enlarged_frame *out)
{
    gpu_extent size = inputs->motion->resolved->desc.size;
    *out = (enlarged_frame){
        .frame = *rendered,
        .first_view = view_resized(*rendered->views, (uvec2){size.width, size.height}),
        .inputs = {inputs->visibility, inputs->motion, &out->gbuffer},
    };
    frame *large = &out->frame;
    large->size = size;
    large->views = &out->first_view;
    large->constants.picture_size = out->first_view.size;
    large->constants.jitter = (vec2){0};
    upload_cameras(large, rendered->views);
    motion_upload_cameras(large, "enlarged previous cameras", rendered->views, inputs->motion->previous_views);
    gpu_set_constants(large->gpu, &large->constants, offsetof(frame_constants, cascades));
    enlarge_surfaces(inputs, out);
}
