#include "render/world.h"

#include "base/common.h"
#include "base/hash.h"
#include "base/report.h"
#include "render/instances.h"
#include "shaders.h"
#include "shared/rays.h"

#include <string.h>

static void copy_rows(gpu *gpu, gpu_address poses, uint32_t first, const pose_rows *rows, uint32_t count)
{
    if (count) gpu_copy(gpu, poses + first * sizeof(vec4), rows->buffer->address, count * sizeof(vec4));
}

/* The past poses follow the present ones, so that one dispatch deforms them all. */
static deform_args upload_poses(gpu *gpu, const deformation_queue *queue, bool wants_past)
{
    const pose_list *present = &queue->present;
    static const pose_list NONE;
    const pose_list *past = wants_past ? &queue->past : &NONE;
    uint32_t first_past_row = present->poses[queue->turn].row_count;
    uint32_t first_last_row = first_past_row + past->poses[queue->turn].row_count;
    uint32_t last_count = wants_past && queue->uses_last ? deformation_last_poses(queue)->row_count : 0;
    uint64_t job_bytes = present->jobs.count * sizeof(deform_job);
    deform_args args = {
        .jobs = gpu_scratch_buffer(gpu, "deform jobs", job_bytes + past->jobs.count * sizeof(deform_job))->address,
        .poses = gpu_scratch_buffer(gpu, "poses", (first_last_row + last_count) * sizeof(vec4))->address,
        .job_count = present->jobs.count + past->jobs.count,
        .group_count = present->group_count + past->group_count,
    };
    copy_rows(gpu, args.poses, 0, &present->poses[queue->turn], first_past_row);
    copy_rows(gpu, args.poses, first_past_row, &past->poses[queue->turn], first_last_row - first_past_row);
    copy_rows(gpu, args.poses, first_last_row, deformation_last_poses(queue), last_count);

    deform_job *staged = gpu_stage(gpu, args.jobs, args.job_count * sizeof(deform_job));
    if (staged) memcpy(staged, present->jobs.items, job_bytes);
    for (uint32_t i = 0; staged && i < past->jobs.count; i++) {
        deform_job job = past->jobs.items[i];
        job.first_group += present->group_count;
        job.first_joint_row +=
            job.first_joint_row & ROW_OF_LAST_FRAME ? first_last_row - ROW_OF_LAST_FRAME : first_past_row;
        job.first_morph_row += first_past_row;
        staged[present->jobs.count + i] = job;
    }
    return args;
}

/* Morphed colours and UVs lie behind the tangents. */
static gpu_address address_of_looks(const deformation_queue *queue, const deform_args *args, const posed_looks *looks)
{
    return args->tangents + queue->present.group_count * sizeof(uint32_t[DEFORM_GROUP_SIZE]) + looks->args.result;
}

static deform_args prepare_deformation(world *world)
{
    resources *resources = world->desc.resources;
    const deformation_queue *queue = &world->desc.scene->queue.deformations;
    if (queue->present.jobs.count == 0) return (deform_args){0};

    bool wants_past = world->objects_have_moved;
    deform_args args = upload_poses(resources->gpu, queue, wants_past);
    uint64_t vertex_bytes = args.group_count * sizeof(mesh_vertex[DEFORM_GROUP_SIZE]);
    uint64_t tangent_bytes = queue->present.group_count * sizeof(uint32_t[DEFORM_GROUP_SIZE]);
    world->posed_vertices =
        gpu_scratch_buffer(resources->gpu, "posed vertices", vertex_bytes + tangent_bytes + queue->look_bytes);
    args.vertices = world->posed_vertices->address;
    args.tangents = args.vertices + vertex_bytes;

    for (uint32_t i = 0; i < queue->records.count; i++) {
        const posed_record *posed = &queue->records.items[i];
        uint32_t past = wants_past && posed->has_past ? queue->present.group_count + posed->past_group : posed->group;
        mesh_record *record = records_edit(&resources->mesh_records, posed->record);
        record->vertices = args.vertices + posed->group * sizeof(mesh_vertex[DEFORM_GROUP_SIZE]);
        record->tangents = args.tangents + posed->group * sizeof(uint32_t[DEFORM_GROUP_SIZE]);
        record->previous_vertices = args.vertices + past * sizeof(mesh_vertex[DEFORM_GROUP_SIZE]);
    }
    for (uint32_t i = 0; i < queue->looks.count; i++) {
        const posed_looks *looks = &queue->looks.items[i];
        mesh_record *record = records_edit(&resources->mesh_records, looks->record);
        *(looks->args.are_colors ? &record->colors : &record->uvs) = address_of_looks(queue, &args, looks);
    }
    return args;
}

static void deform(const world *world, gpu *gpu, const deform_args *args)
{
    if (args->job_count == 0) return;
    gpu_write_buffer(gpu, world->posed_vertices);
    gpu_dispatch(gpu, (gpu_kernel){&shader_deform_comp}, gpu_looping_groups(gpu, args->group_count, DEFORM_GROUP_SIZE),
                 args, sizeof *args);
    const deformation_queue *queue = &world->desc.scene->queue.deformations;
    for (uint32_t i = 0; i < queue->looks.count; i++) {
        morph_looks_args looks = queue->looks.items[i].args;
        looks.poses = args->poses;
        looks.result = address_of_looks(queue, args, &queue->looks.items[i]);
        gpu_dispatch(gpu, (gpu_kernel){&shader_morph_looks_comp},
                     gpu_looping_groups(gpu, divide_up(looks.count, DEFORM_GROUP_SIZE), DEFORM_GROUP_SIZE), &looks,
                     sizeof looks);
    }
    timer_mark(world->desc.timer, gpu, "deform");
}

ochre_result world_make(const world_desc *desc, world *out)
{
    resources *resources = desc->resources;
    gpu *gpu = resources->gpu;
    scene_queue *queue = &desc->scene->queue;
    *out = (world){*desc};
    if (desc->notes) TRY(census_take(resources, queue, desc->time, desc->notes, &out->rays));
    if (queue->particles.count) {
        out->particle_runs = UPLOAD_ARRAY(gpu, "particle runs", queue->particles.runs);
        out->listed_particles = UPLOAD_ARRAY(gpu, "particles", queue->particles.listed);
    }
    if (queue->load.instances == 0) return OCHRE_OK;

    out->poses_have_changed = desc->needs_motion && queue->deformations.past.jobs.count > 0;
    out->objects_have_moved = out->poses_have_changed || (desc->needs_motion && queue->has_moved);
    TRY(queue_close_segment(resources->hooks, queue));
    deform_args deformation = prepare_deformation(out);
    TRY(records_upload(&resources->mesh_records, gpu, &out->meshes));
    TRY(records_upload(&resources->material_records, gpu, &out->materials));
    copies_args copies;
    instances_upload(out, gpu, &copies);
    if (desc->notes && (uint64_t)out->chunk_count * CHUNK_SIZE > MOVED_DRAWS)
        return FAIL(resources->hooks, OCHRE_ERROR_LIMIT, "rays cannot see more than about 16 million instances");
    if (queue->decals.count) out->decals = UPLOAD_ARRAY(gpu, "decals", queue->decals);
    deform(out, gpu, &deformation);
    pass_copies(out, gpu, &copies);
    return OCHRE_OK;
}

uint64_t world_surfaces_key(const world *world)
{
    const world_desc *desc = &world->desc;
    const uint64_t words[] = {world->rays.hash, desc->resources->texture_version,
                              desc->scene->queue.load.shows_any ? desc->frame_number : 0};
    return hash_bytes(0, words, sizeof words);
}
