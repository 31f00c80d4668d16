/* Uploads the frame's draws and cameras. */
#include "frame/renderer.h"
#include "frame/views.h"

#include <string.h>

#define MAX_SAMPLES 8

/* The pool of transparent fragments starts with this many for each pixel. */
#define FRAGMENTS_A_PIXEL 2

/* Cameras that are drawn together take 36 bytes for each of these. */
#define MESHLETS_AT_ONCE (MAX_MESHLET_DRAWS / 4)

uint32_t cameras_at_once(const ochre_context *gfx, uint32_t most)
{
    /* Each camera has its own copy of a billboard, which is as large as two more. */
    uint64_t meshlets = 1 + 2 * (uint64_t)gfx->queue.billboards.count;
    for (uint32_t bin = NO_BIN + 1; bin < gfx->bins.count; bin++)
        if (gfx->bins.keys[bin].target != BIN_SHADOWS) meshlets += gfx->queue.load.bins[bin].meshlets;
    most = MIN(most, (uint32_t)(MESHLETS_AT_ONCE / meshlets));
    return CLAMP(most, 1, gpu_get_traits(gfx->gpu)->max_layers);
}

frame frame_of_views(ochre_context *gfx, output *output, view *views, gpu_extent size)
{
    for (uint32_t i = 0; i < size.layers; i++) {
        views[i].offset = ochre_vec3_sub(views[i].origin, views[0].origin);
        views[i].first_texel = i * size.width * size.height;
    }
    frame frame = {
        .context = gfx,
        .gpu = gfx->gpu,
        .load = &gfx->queue.load,
        .size = size,
        .views = views,
        .features = gfx->queue.load.features | (size.layers > 1 ? FEATURE_MANY_CAMERAS : 0),
        .output = output,
        .budgets = output->budgets,
    };
    budget_raise(frame.budgets, BUDGET_FRAGMENTS, FRAGMENTS_A_PIXEL * frame_pixel_count(&frame));
    return frame;
}

/* The past poses follow the present ones, so that one dispatch deforms them all. */
static deform_args upload_poses(gpu *gpu, const pose_list *present, const pose_list *past)
{
    uint64_t job_bytes = present->jobs.count * sizeof(deform_job);
    uint64_t row_bytes = present->rows.count * sizeof(vec4);
    deform_args args = {
        .jobs = gpu_scratch_buffer(gpu, "deform jobs", job_bytes + past->jobs.count * sizeof(deform_job))->address,
        .poses = gpu_scratch_buffer(gpu, "poses", row_bytes + past->rows.count * sizeof(vec4))->address,
        .job_count = present->jobs.count + past->jobs.count,
        .group_count = present->group_count + past->group_count,
    };
    gpu_upload(gpu, args.poses, present->rows.items, row_bytes);
    gpu_upload(gpu, args.poses + row_bytes, past->rows.items, past->rows.count * sizeof(vec4));

    deform_job *staged = gpu_stage(gpu, args.jobs, args.job_count * sizeof(deform_job));
    if (staged) memcpy(staged, present->jobs.items, job_bytes);
    for (uint32_t i = 0; staged && i < past->jobs.count; i++) {
        deform_job job = past->jobs.items[i];
        job.first_group += present->group_count;
        job.first_joint_row += present->rows.count;
        job.first_morph_row += present->rows.count;
        staged[present->jobs.count + i] = job;
    }
    return args;
}

static void prepare_deformation(frame *frame)
{
    ochre_context *gfx = frame->context;
    const deformation_queue *queue = &gfx->queue.deformations;
    if (queue->present.jobs.count == 0) return;
    bool wants_past = frame->past.objects_have_moved;
    deform_args *args = &frame->deformation;
    *args = upload_poses(frame->gpu, &queue->present, wants_past ? &queue->past : &(pose_list){0});
    uint64_t vertex_bytes = args->group_count * sizeof(mesh_vertex[DEFORM_GROUP_SIZE]);
    uint64_t tangent_bytes = queue->present.group_count * sizeof(uint32_t[DEFORM_GROUP_SIZE]);
    frame->posed_vertices = gpu_scratch_buffer(frame->gpu, "posed vertices", vertex_bytes + tangent_bytes);
    args->vertices = frame->posed_vertices->address;
    args->tangents = args->vertices + vertex_bytes;

    for (uint32_t i = 0; i < queue->records.count; i++) {
        const posed_record *posed = &queue->records.items[i];
        uint32_t past = wants_past && posed->has_past ? queue->present.group_count + posed->past_group : posed->group;
        mesh_record *record = records_edit(&gfx->mesh_records, posed->record);
        record->vertices = args->vertices + posed->group * sizeof(mesh_vertex[DEFORM_GROUP_SIZE]);
        record->tangents = args->tangents + posed->group * sizeof(uint32_t[DEFORM_GROUP_SIZE]);
        record->previous_vertices = args->vertices + past * sizeof(mesh_vertex[DEFORM_GROUP_SIZE]);
    }
}

static void upload_particles(frame *frame)
{
    const particle_queue *queue = &frame->context->queue.particles;
    if (queue->count == 0) return;
    frame->particle_runs =
        frame_upload(frame, "particle runs", queue->runs.items, queue->runs.count * sizeof(particle_run))->address;
    frame->listed_particles =
        frame_upload(frame, "particles", queue->listed.items, queue->listed.count * sizeof(particle))->address;
}

static void upload_segments(frame *frame)
{
    const frame_queue *queue = &frame->context->queue;
    frame_constants *constants = &frame->constants;
    gpu *gpu = frame->gpu;
    uint64_t size = queue->instance_count * sizeof(instance);
    uint64_t copies = frame->size.layers > 1 ? (uint64_t)frame->size.layers * queue->billboards.count : 0;
    gpu_address immediate = size ? gpu_scratch_buffer(gpu, "instances", size + copies * sizeof(instance))->address : 0;
    if (size) gpu_copy(gpu, immediate, queue->instance_buffers[queue->flight]->address, size);
    constants->extras = gpu_scratch_buffer(gpu, "extras", (1 + queue->extras.count) * sizeof(draw_extra))->address;
    gpu_upload(gpu, constants->extras, &(draw_extra){.tint = {1, 1, 1, 1}}, sizeof(draw_extra));
    gpu_upload(gpu, constants->extras + sizeof(draw_extra), queue->extras.items,
               queue->extras.count * sizeof(draw_extra));

    frame->billboards = (billboards_args){
        .instances = immediate, .count = queue->billboards.count, .first_copy = queue->instance_count};
    if (queue->billboards.count)
        frame->billboards.billboards =
            frame_upload(frame, "billboards", queue->billboards.items, queue->billboards.count * sizeof(billboard))
                ->address;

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
                                         stencil->count * align_up(frame_sample_count(frame), 4) * sizeof(uint32_t));
    return OCHRE_OK;
}

uint32_t ochre_max_samples(const ochre_context *gfx)
{
    const gpu_traits *traits = gpu_get_traits(gfx->gpu);
    uint32_t samples = MAX_SAMPLES;
    while (samples > 1 && traits->info.raster != OCHRE_RASTER_COMPUTE && !(traits->sample_counts & samples))
        samples /= 2;
    return samples;
}

/* A count that the hardware lacks becomes the next that it has. */
static void choose_samples(frame *frame)
{
    const gpu_traits *traits = gpu_get_traits(frame->gpu);
    uint32_t most = frame->size.layers > 1 ? 1 : ochre_max_samples(frame->context);
    frame->samples = CLAMP(frame->settings.samples, 1, most);
    while (traits->info.raster != OCHRE_RASTER_COMPUTE && frame->samples < most &&
           !(traits->sample_counts & frame->samples))
        frame->samples *= 2;
    while (frame->samples > 1 && frame_sample_count(frame) * sizeof(uvec2) > UINT32_MAX)
        frame->samples = frame->samples > 4 ? 4 : 1;
    frame->constants.sample_count = frame->samples;
    frame->constants.pixel_count = (uint32_t)frame_pixel_count(frame);
    if (frame->samples == 1) return;
    frame->features |= FEATURE_MULTISAMPLED;
    /* Volumes reach one layer only, and clusters give the same picture. */
    frame->settings.lighting = OCHRE_LIGHTING_CLUSTERS;
}

/* Only the GPU's copies are jittered, so that shadow maps are fitted to cameras that stand still. */
static ochre_result upload_cameras(frame *frame)
{
    if (frame->history) TRY(history_begin(frame, frame->history, frame->context->renderer->frame_number));
    uint64_t size = frame->size.layers * sizeof(view);
    frame->camera = frame->views[0];
    frame->constants.finest_pixel = 1;
    frame->constants.camera = view_shifted(frame->camera, frame->past.jitter);
    frame->cameras.views = gpu_scratch_buffer(frame->gpu, "cameras", size);
    view *staged = gpu_stage(frame->gpu, frame->cameras.views->address, size);
    for (uint32_t i = 0; staged && i < frame->size.layers; i++) {
        staged[i] = view_shifted(frame->views[i], frame->past.jitter);
        if (frame->views[i].flags == frame->camera.flags)
            frame->constants.finest_pixel =
                MIN(frame->constants.finest_pixel, frame->views[i].pixel_size / frame->camera.pixel_size);
        frame->constants.camera_spread = MAX(frame->constants.camera_spread, ochre_vec3_length(frame->views[i].offset));
    }
    return OCHRE_OK;
}

ochre_result prepare_scene(frame *frame)
{
    choose_samples(frame);
    ochre_context *gfx = frame->context;
    frame_constants *constants = &frame->constants;
    draw_list *cameras = &frame->cameras;
    TRY(upload_cameras(frame));
    cameras->target = gpu_scratch_buffer(frame->gpu, "visibility", frame_sample_count(frame) * sizeof(uvec2));
    constants->cameras = cameras->views->address;
    upload_particles(frame);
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
