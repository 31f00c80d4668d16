#include "shared/attachments.h"
#include "passes/passes.h"

_Static_assert((int)ATTACHMENT_COUNT == OCHRE_ATTACHMENT_COUNT, "the shaders number attachments as the API does");

static bool any_is_wanted(const frame *frame)
{
    bool is_wanted = false;
    for (int which = OCHRE_ATTACHMENT_COLOR + 1; which < OCHRE_ATTACHMENT_COUNT; which++)
        is_wanted |= frame_wants(frame, which);
    return is_wanted;
}

static void write_attachments(frame *frame, const gpu_code *code, uint32_t features, attachments_args *args)
{
    gpu *gpu = frame->gpu;
    args->first_layer = frame->first_layer;
    args->shown = frame->settings.show;
    args->focus = frame->focus;
    if (args->shown) {
        frame->false_colors = frame_image(frame, "false colours", GPU_RGBA16F, frame->size);
        args->images[ATTACHMENT_COLOR] = gpu_write(gpu, frame->false_colors);
    }
    for (int which = OCHRE_ATTACHMENT_COLOR + 1; which < OCHRE_ATTACHMENT_COUNT; which++)
        if (frame->attachments[which]) args->images[which] = gpu_write(gpu, frame->attachments[which]);
    frame_read_visible(frame);
    gpu_kernel kernel = frame_kernel(frame, code, features);
    if (frame_wants(frame, OCHRE_ATTACHMENT_MOTION)) kernel.features |= frame_motion_kernel(frame, code).features;
    gpu_dispatch(gpu, kernel, gpu_tile_groups(frame->size), args, sizeof *args);
    frame_time(frame, "attachments");
}

void pass_attachments(frame *frame, const gbuffer *gbuffer)
{
    if (!any_is_wanted(frame)) return;
    attachments_args args = {
        .visibility = gpu_read_buffer(frame->gpu, frame->cameras.target),
        .gbuffer = {.depth = gpu_read(frame->gpu, gbuffer->depth),
                    .thin = gpu_read(frame->gpu, gbuffer->thin),
                    .emission = gpu_read(frame->gpu, gbuffer->light)},
    };
    write_attachments(frame, &shader_attachments_comp, 0, &args);
}

void pass_layer_attachments(frame *frame)
{
    if (!frame->layer_lists || !any_is_wanted(frame)) return;
    attachments_args args = {
        .lists = gpu_read_buffer(frame->gpu, frame->layer_lists),
        .fragments = gpu_read_buffer(frame->gpu, frame->layer_fragments),
    };
    write_attachments(frame, &shader_attachments_layers_comp, SURFACE_FEATURES & ~FEATURE_LAYERED, &args);
}
