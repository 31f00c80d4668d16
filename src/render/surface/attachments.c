#include "shared/attachments.h"
#include "render/surface/surface.h"
#include "shading/shader.h"

_Static_assert((int)ATTACHMENT_COUNT == OCHRE_ATTACHMENT_COUNT, "the shaders number attachments as the API does");

static bool has_guides(const ochre_view *imaging)
{
    return imaging->inspect.wireframe > 0 || imaging->inspect.grid_spacing > 0;
}

gpu_buffer *guided_surfaces(const frame *frame)
{
    if (!has_guides(&frame->imaging)) return NULL;
    return gpu_scratch_buffer(frame->gpu, "guided surfaces", frame_pixel_count(frame) * sizeof(uvec2));
}

bool attachments_are_wanted(const ochre_view *imaging, const attachment_images *attachments)
{
    bool is_wanted = imaging->show != OCHRE_ATTACHMENT_COLOR || has_guides(imaging);
    for (int which = OCHRE_ATTACHMENT_COLOR + 1; which < OCHRE_ATTACHMENT_COUNT; which++)
        is_wanted |= attachments->images[which] != NULL;
    return is_wanted;
}

static gpu_image *false_colors(const frame *frame)
{
    return frame->imaging.show ? frame_image(frame, "false colours", GPU_RGBA16F, frame->size) : NULL;
}

static void write_attachments(const frame *frame, const motion *motion, const attachment_images *attachments,
                              gpu_kernel kernel, attachments_args *args)
{
    gpu *gpu = frame->gpu;
    args->first_layer = attachments->first_layer;
    args->shown = frame->imaging.show;
    args->focus = frame->focus;
    const ochre_inspection *inspect = &frame->imaging.inspect;
    args->channel = inspect->channel;
    args->least_depth = inspect->depth_range[0];
    args->depth_span = inspect->depth_range[1] - inspect->depth_range[0];
    if (has_guides(&frame->imaging)) args->surfaces = gpu_write_buffer(gpu, guided_surfaces(frame));
    if (args->shown) args->images[ATTACHMENT_COLOR] = gpu_write(gpu, false_colors(frame));
    for (int which = OCHRE_ATTACHMENT_COLOR + 1; which < OCHRE_ATTACHMENT_COUNT; which++)
        if (attachments->images[which]) args->images[which] = gpu_write(gpu, attachments->images[which]);

    if (attachments->images[OCHRE_ATTACHMENT_MOTION] || args->shown == OCHRE_ATTACHMENT_MOTION)
        kernel.features |= motion_kernel(frame, motion, kernel.code).features;
    gpu_dispatch(gpu, kernel, gpu_tile_groups(frame->size), args, sizeof *args);
    frame_time(frame, "attachments");
}

gpu_image *pass_attachments(const frame *frame, const visibility *visibility, const motion *motion,
                            const gbuffer *gbuffer, const attachment_images *attachments)
{
    if (!attachments_are_wanted(&frame->imaging, attachments)) return NULL;
    attachments_args args = {
        .visibility = gpu_read_buffer(frame->gpu, visibility->cameras.target),
        .gbuffer = {.depth = gpu_read(frame->gpu, gbuffer->depth),
                    .thin = gpu_read(frame->gpu, gbuffer->thin),
                    .emission = gpu_read(frame->gpu, gbuffer->emission)},
    };
    visibility_read(frame, visibility);
    write_attachments(frame, motion, attachments, frame_kernel(frame, &shader_attachments_comp, 0), &args);
    return false_colors(frame);
}

void pass_transparent_attachments(const frame *frame, const visibility *visibility, const motion *motion,
                                  gpu_buffer *lists, gpu_buffer *fragments, const attachment_images *attachments)
{
    if (!lists || !attachments_are_wanted(&frame->imaging, attachments)) return;
    const slot_set slots = workload_shaders(frame->load, &frame->resources->bins, BIN_TRANSPARENT);
    gpu_buffer *nearest =
        next_slot(slots.bits, 0) < MAX_SHADERS
            ? gpu_scratch_buffer(frame->gpu, "nearest fragments", frame_pixel_count(frame) * sizeof(uint32_t))
            : NULL;
    for (uint32_t slot = 0; slot < MAX_SHADERS; slot = next_slot(slots.bits, slot)) {
        attachments_args args = {.lists = gpu_read_buffer(frame->gpu, lists),
                                 .fragments = gpu_read_buffer(frame->gpu, fragments),
                                 .nearest = nearest ? gpu_write_buffer(frame->gpu, nearest) : 0,
                                 .shader_slot = slot};
        visibility_read(frame, visibility);
        const gpu_code *code = shader_code(frame->resources, slot, &shader_attachments_transparent_comp);
        gpu_kernel kernel = frame_kernel(frame, code, slot ? SURFACE_FEATURES : SURFACE_FEATURES & ~FEATURE_LOBES);
        if (nearest) kernel.features |= FEATURE_CUSTOM;
        write_attachments(frame, motion, attachments, kernel, &args);
    }
}
