/* Uploads the frame's draws and cameras. */
#include "frame/renderer.h"

static void prepare_deformation(frame *frame)
{
    ochre_context *gfx = frame->context;
    const deformation_queue *queue = &gfx->queue.deformations;
    if (queue->jobs.count == 0) return;
    uint64_t vertex_count = (uint64_t)queue->group_count * DEFORM_GROUP_SIZE;
    frame->posed_vertices =
        gpu_scratch_buffer(frame->gpu, "posed vertices", vertex_count * (sizeof(mesh_vertex) + sizeof(uint32_t)));
    deform_args *args = &frame->deformation;
    *args = (deform_args){
        .jobs = frame_upload(frame, "deform jobs", queue->jobs.items, queue->jobs.count * sizeof(deform_job))->address,
        .poses = frame_upload(frame, "poses", queue->poses.items, queue->poses.count * sizeof(vec4))->address,
        .vertices = frame->posed_vertices->address,
        .tangents = frame->posed_vertices->address + vertex_count * sizeof(mesh_vertex),
        .job_count = queue->jobs.count,
        .group_count = queue->group_count,
    };
    for (const posed_record *posed = queue->records.items; posed < queue->records.items + queue->records.count;
         posed++) {
        mesh_record *record = records_edit(&gfx->mesh_records, posed->record);
        record->vertices = args->vertices + posed->group * sizeof(mesh_vertex[DEFORM_GROUP_SIZE]);
        record->tangents = args->tangents + posed->group * sizeof(uint32_t[DEFORM_GROUP_SIZE]);
        record->previous_vertices = args->vertices + posed->previous_group * sizeof(mesh_vertex[DEFORM_GROUP_SIZE]);
    }
}

static void upload_segments(frame *frame)
{
    const frame_queue *queue = &frame->context->queue;
    frame_constants *constants = &frame->constants;
    gpu *gpu = frame->gpu;
    uint64_t size = queue->instance_count * sizeof(instance);
    gpu_address immediate = size ? gpu_scratch_buffer(gpu, "instances", size)->address : 0;
    if (size) gpu_copy(gpu, immediate, queue->instance_buffers[queue->flight]->address, size);
    constants->extras = gpu_scratch_buffer(gpu, "extras", (1 + queue->extras.count) * sizeof(draw_extra))->address;
    gpu_upload(gpu, constants->extras, &(draw_extra){.tint = {1, 1, 1, 1}}, sizeof(draw_extra));
    gpu_upload(gpu, constants->extras + sizeof(draw_extra), queue->extras.items,
               queue->extras.count * sizeof(draw_extra));

    constants->segment_count = queue->segments.count;
    constants->segments = gpu_scratch_buffer(gpu, "segments", queue->segments.count * sizeof(segment))->address;
    segment *staged = gpu_stage(gpu, constants->segments, queue->segments.count * sizeof(segment));
    for (uint32_t i = 0; staged && i < queue->segments.count; i++) {
        segment run = queue->segments.items[i];
        if (run.batch_number == 0) run.instances += immediate;
        run.first_chunk = constants->chunk_count;
        constants->chunk_count += divide_up(run.count, CHUNK_SIZE);
        staged[i] = run;
    }
}

/* Plane 0 is for the materials that only write, and each that also tests has the next to itself. */
static ochre_result prepare_stencil(frame *frame)
{
    const workload *load = frame->load;
    stencil_planes *stencil = &frame->stencil;
    if (!frame_has(frame, BIN_STENCIL)) return OCHRE_OK;
    if (load->round_count > MAX_STENCIL_ROUNDS)
        return FAIL(&frame->context->hooks, OCHRE_ERROR_LIMIT,
                    "a frame cannot have more than %d materials that both test and write stencil", MAX_STENCIL_ROUNDS);
    stencil->count = 1 + load->round_count;
    for (uint32_t i = 0; i < load->round_count; i++)
        stencil->plane_of_bin[load->rounds[i]] = 1 + i;
    stencil->rounds = frame_upload(frame, "stencil rounds", stencil->plane_of_bin, sizeof stencil->plane_of_bin);
    stencil->planes = gpu_scratch_buffer(frame->gpu, "stencil planes",
                                         stencil->count * align_up(frame_pixel_count(frame), 4) * sizeof(uint32_t));
    return OCHRE_OK;
}

ochre_result prepare_scene(frame *frame)
{
    ochre_context *gfx = frame->context;
    frame_constants *constants = &frame->constants;
    draw_list *cameras = &frame->cameras;
    frame->camera = frame->views[0];
    cameras->views = frame_upload(frame, "cameras", frame->views, frame->size.layers * sizeof(view));
    cameras->target = gpu_scratch_buffer(frame->gpu, "visibility", frame_pixel_count(frame) * sizeof(uvec2));
    constants->camera = frame->camera;
    constants->cameras = cameras->views->address;
    if (frame->load->instances == 0) return OCHRE_OK;

    TRY(queue_close_segment(gfx));
    prepare_deformation(frame);
    TRY(records_upload(&gfx->mesh_records, frame->gpu, &constants->meshes));
    TRY(records_upload(&gfx->material_records, frame->gpu, &constants->materials));
    upload_segments(frame);
    if (gfx->queue.decals.count)
        frame->decals = frame_upload(frame, "decals", gfx->queue.decals.items, gfx->queue.decals.count * sizeof(decal));
    cameras->view_count = frame->size.layers;
    cameras->largest_view = frame->size;
    prepare_draw_list(frame, cameras);
    constants->visible = cameras->draws->address;
    return prepare_stencil(frame);
}
