#include "render/visibility/visibility.h"

#include "render/views.h"

/* Plane 0 is for the materials that only write, and each that also tests has the next to itself. */
static ochre_result prepare_stencil(const frame *frame, stencil_planes *stencil)
{
    const workload *load = frame->load;
    if (!frame_has(frame, BIN_STENCIL)) return OCHRE_OK;
    if (load->round_count > MAX_STENCIL_ROUNDS)
        return FAIL(frame->resources->hooks, OCHRE_ERROR_LIMIT,
                    "a frame cannot have more than %d materials that both test and write stencil", MAX_STENCIL_ROUNDS);

    stencil->count = 1 + load->round_count;
    for (uint32_t i = 0; i < load->round_count; i++)
        stencil->plane_of_bin[load->rounds[i]] = 1 + i;
    stencil->rounds =
        gpu_scratch_upload(frame->gpu, "stencil rounds", stencil->plane_of_bin, sizeof stencil->plane_of_bin);
    stencil->planes = gpu_scratch_buffer(frame->gpu, "stencil planes",
                                         stencil->count * align_up(frame_sample_count(frame), 4) * sizeof(uint32_t));
    return OCHRE_OK;
}

/* Only the GPU's copies are jittered, so that shadow maps are fitted to cameras that stand still. */
static gpu_buffer *upload_cameras(frame *frame)
{
    frame_constants *constants = &frame->constants;
    uint64_t size = frame->size.layers * sizeof(view);
    gpu_buffer *cameras = gpu_scratch_buffer(frame->gpu, "cameras", size);
    constants->camera = view_shifted(frame->views[0], constants->jitter);
    constants->cameras = cameras->address;
    constants->finest_pixel = 1;

    view *staged = gpu_stage(frame->gpu, cameras->address, size);
    for (const view *camera = frame->views; staged && camera < frame->views + frame->size.layers; camera++) {
        *staged++ = view_shifted(*camera, constants->jitter);
        constants->camera_spread = MAX(constants->camera_spread, ochre_vec3_length(camera->offset));
        if (camera->flags == frame->views->flags)
            constants->finest_pixel = MIN(constants->finest_pixel, camera->pixel_size / frame->views->pixel_size);
    }
    return cameras;
}

ochre_result visibility_prepare(frame *frame, occlusion_history *history, visibility *out)
{
    *out = (visibility){0};
    draw_list *cameras = &out->cameras;
    cameras->views = upload_cameras(frame);
    cameras->target = gpu_scratch_buffer(frame->gpu, "visibility", frame_sample_count(frame) * sizeof(uvec2));
    if (frame->load->instances == 0) return OCHRE_OK;

    cameras->view_count = frame->size.layers;
    cameras->largest_view = frame->size;
    draw_list_prepare(frame, cameras);
    frame->constants.visible = cameras->draws->address;
    TRY(prepare_stencil(frame, &out->stencil));
    return history ? occlusion_culling_prepare(frame, cameras, history, &out->pyramid) : OCHRE_OK;
}

void visibility_read(const frame *frame, const visibility *visibility)
{
    if (visibility->cameras.view_count) gpu_read_buffer(frame->gpu, visibility->cameras.draws);
}
