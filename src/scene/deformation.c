#include "scene/deformation.h"

#include "base/hash.h"
#include "base/lanes.h"
#include "resources/context.h"
#include "resources/placement.h"
#include "scene/scene.h"

static bool changes_anything(mesh_pose pose)
{
    for (uint32_t i = 0; i < pose.weight_count; i++)
        if (pose.weights[i] != 0) return true;
    return pose.joints != NULL;
}

static ochre_box grown(ochre_box box, ochre_box offsets)
{
    return (ochre_box){ochre_vec3_add(box.min, offsets.min), ochre_vec3_add(box.max, offsets.max)};
}

/* Returns false if a weight is not finite. */
static bool bound_morphs(const mesh *mesh, mesh_pose pose, ochre_box *offsets)
{
    *offsets = (ochre_box){0};
    for (uint32_t i = 0; i < pose.weight_count; i++) {
        if (!isfinite(pose.weights[i])) return false;
        ochre_vec3 low = ochre_vec3_scale(mesh->morph_bounds[i].min, pose.weights[i]);
        ochre_vec3 high = ochre_vec3_scale(mesh->morph_bounds[i].max, pose.weights[i]);
        *offsets = grown(*offsets, (ochre_box){ochre_vec3_min(low, high), ochre_vec3_max(low, high)});
    }
    return true;
}

/* A skinned vertex is a weighted mean of its joints' results, so it lies in the union of their boxes. */
WITH_WIDE_CLONE static bool bound_joints(const mesh *mesh, const ochre_mat4 *joints, const ochre_box *offsets,
                                         ochre_box *out)
{
    wide_box whole = widen_box(ochre_box_empty());
    lanes probe = {0}; /* sums every value, since min and max would drop a NaN */
    for (const joint_box *own = mesh->joint_boxes; own < mesh->joint_boxes + mesh->joint_box_count; own++) {
        wide_box box = offsets ? wide_box_transform(&joints[own->joint],
                                                    widen_box(grown(mesh->joint_bounds[own->joint], *offsets)))
                               : spread_box_transform(&joints[own->joint], &own->bounds);
        wide_box_add(&whole, box);
        probe += box.min;
    }
    *out = narrow_box(whole);
    return ochre_vec3_is_finite(vec3_of_lanes(probe));
}

bool deformation_bounds(const mesh *mesh, mesh_pose pose, ochre_box *out)
{
    ochre_box offsets;
    if (!bound_morphs(mesh, pose, &offsets)) return false;
    *out = grown(mesh->bounds, offsets);
    return (!pose.joints || bound_joints(mesh, pose.joints, pose.weight_count ? &offsets : NULL, out)) &&
           box_is_finite(*out);
}

/* Joints with a name are stored whole, for all the meshes that share them. */
typedef struct named_pose {
    mesh_pose pose;
    uint64_t name;
    uint32_t joint_count;
} named_pose;

/* Returns their first row. */
static uint32_t add_joints(deformation_queue *queue, pose_list *list, const named_pose *named)
{
    uint32_t first_row;
    if (list == &queue->present || !pose_rows_find(deformation_last_poses(queue), named->name, &first_row))
        return pose_rows_add_joints(&list->poses[queue->turn], named->name, named->pose.joints, named->joint_count);
    queue->uses_last = true;
    return first_row | ROW_OF_LAST_FRAME;
}

static ochre_result add_job(ochre_context *gfx, pose_list *list, const mesh *mesh, const mesh_record *rest,
                            const named_pose *named)
{
    deformation_queue *queue = &gfx->scene->queue.deformations;
    const mesh_pose *pose = &named->pose;
    uint32_t groups = divide_up(mesh->vertex_count, DEFORM_GROUP_SIZE);
    if (groups > UINT32_MAX / DEFORM_GROUP_SIZE - queue->present.group_count - queue->past.group_count)
        return FAIL(&gfx->hooks, OCHRE_ERROR_LIMIT, "a frame cannot deform more than %u vertices", UINT32_MAX);
    pose_rows *rows = &list->poses[queue->turn];
    TRY(pose_rows_reserve(&gfx->hooks, gfx->gpu, rows, pose->joints ? named->joint_count : 0, pose->weight_count));
    if (!ARRAY_RESERVE(&gfx->hooks, &list->jobs, list->jobs.count + 1)) return OCHRE_ERROR_MEMORY;

    uint32_t first_joint_row = pose->joints ? add_joints(queue, list, named) : 0;
    uint32_t first_morph_row = rows->row_count;
    pose_rows_add_weights(rows, pose->weights, pose->weight_count);
    list->jobs.items[list->jobs.count++] = (deform_job){
        .vertices = rest->vertices,
        .tangents = list == &queue->present && rest->flags & MESH_TANGENTS ? rest->tangents : 0,
        .influences = mesh->influences,
        .morphs = mesh->morphs,
        .vertex_count = mesh->vertex_count,
        .first_group = list->group_count,
        .first_joint_row = first_joint_row,
        .influence_count = pose->joints ? mesh->geometry.influence_count : 0,
        .first_morph_row = first_morph_row,
        .morph_count = rows->row_count - first_morph_row,
    };
    list->group_count += groups;
    return OCHRE_OK;
}

/* Of the last present job. The same pose gives the same version, so that a figure standing still keeps its shadow maps.
 */
static uint32_t pose_version(uint32_t mesh_version, const deformation_queue *queue, const named_pose *named,
                             const pose_names *names)
{
    const deform_job *job = &queue->present.jobs.items[queue->present.jobs.count - 1];
    const lanes *rows = queue->present.poses[queue->turn].buffer->mapped;
    uint64_t hash = hash_mix(mesh_version);
    if (named->pose.joints)
        hash += names ? names->version : lanes_hash(rows + job->first_joint_row, 3 * named->joint_count);
    if (job->morph_count) hash = hash_mix(hash) + lanes_hash(rows + job->first_morph_row, job->morph_count);
    return (uint32_t)hash_mix(hash);
}

/* One joint stands for the skeleton: the main one, unless it is scaled away. */
static void follow_skeleton(const mesh *mesh, const ochre_mat4 *joints, mesh_record *posed)
{
    for (uint32_t i = 0; i < mesh->joint_count; i++) {
        uint32_t joint = mesh->main_joint + i;
        if (joint >= mesh->joint_count) joint -= mesh->joint_count;
        ochre_vec3 x = ochre_mat4_column(joints[joint], 0);
        ochre_vec3 y = ochre_mat4_column(joints[joint], 1);
        ochre_vec3 z = ochre_mat4_column(joints[joint], 2);
        float volume = ochre_vec3_dot(x, ochre_vec3_cross(y, z));
        if (volume == 0 || ochre_box_is_empty(mesh->joint_bounds[joint])) continue;
        posed->flags |= volume < 0 ? MESH_MIRRORED : 0;
        posed->pose_scale = (ochre_vec3_length(x) + ochre_vec3_length(y) + ochre_vec3_length(z)) / 3;
        return;
    }
}

static bool add_look(ochre_context *gfx, uint32_t record, morph_looks_args args)
{
    deformation_queue *queue = &gfx->scene->queue.deformations;
    const deform_job *job = &queue->present.jobs.items[queue->present.jobs.count - 1];
    if (!args.offsets || job->morph_count == 0) return true;
    args.first_morph_row = job->first_morph_row;
    args.morph_count = job->morph_count;
    args.result = queue->look_bytes;
    queue->look_bytes += args.count * sizeof(uvec2);
    return ARRAY_PUSH(&gfx->hooks, &queue->looks, (posed_looks){record, args});
}

/* For the last present job. */
static bool add_looks(ochre_context *gfx, const mesh *mesh, const mesh_record *rest, uint32_t record)
{
    if (!mesh->color_morphs && !mesh->uv_morphs) return true;
    morph_looks_args colors = {rest->colors, mesh->color_morphs, .count = mesh->vertex_count, .are_colors = true};
    morph_looks_args uvs = {rest->uvs, mesh->uv_morphs,
                            .count = mesh->vertex_count * __builtin_popcount(rest->flags >> MESH_UV_SHIFT)};
    return add_look(gfx, record, colors) && add_look(gfx, record, uvs);
}

static ochre_result skip(ochre_context *gfx, const char *reason, uint32_t number)
{
    frame_report(gfx, OCHRE_ERROR_ARGUMENT, "a draw is skipped: %s %u joints", reason, number);
    return OCHRE_ERROR_ARGUMENT;
}

ochre_result deformation_add(ochre_context *gfx, const mesh *mesh, const ochre_draw_options *options,
                             const pose_names *names, uint32_t *record, ochre_box *bounds)
{
    mesh_pose now = {mesh->joint_count ? options->joints : NULL, options->morph_weights,
                     options->morph_weights ? MIN(options->morph_weight_count, mesh->geometry.morph_count) : 0};
    mesh_pose before = {now.joints && options->previous_joints ? options->previous_joints : now.joints,
                        options->previous_morph_weights ? options->previous_morph_weights : now.weights,
                        now.weight_count};
    if (!changes_anything(now) && !changes_anything(before)) return OCHRE_OK;
    if (now.joints && options->joint_count < mesh->joint_count)
        return skip(gfx, "it gives too few matrices for a mesh that uses", mesh->joint_count);
    if (now.joints && !names) prefetch(now.joints, mesh->joint_count * sizeof(ochre_mat4));
    if (!deformation_bounds(mesh, now, bounds))
        return skip(gfx, "a matrix or a morph weight is not finite in its pose of", mesh->joint_count);

    deformation_queue *queue = &gfx->scene->queue.deformations;
    mesh_record posed = *(const mesh_record *)records_get(&gfx->resources.mesh_records, *record);
    posed_record place = {
        .group = queue->present.group_count,
        .past_group = queue->past.group_count,
        .has_past = before.joints != now.joints || before.weights != now.weights,
    };
    uint32_t joint_count = names ? options->joint_count : mesh->joint_count;
    named_pose present = {now, names ? names->present : 0, joint_count};
    named_pose past = {before, names ? names->past : 0, joint_count};
    TRY(add_job(gfx, &queue->present, mesh, &posed, &present));
    if (place.has_past) TRY(add_job(gfx, &queue->past, mesh, &posed, &past));
    posed.header.version = pose_version(posed.header.version, queue, &present, names);
    if (now.joints) follow_skeleton(mesh, now.joints, &posed);
    record_set_bounds(&posed, *bounds);
    TRY(records_add_temporary(&gfx->resources.mesh_records, &posed, &place.record));
    *record = place.record;
    bool is_queued = ARRAY_PUSH(&gfx->hooks, &queue->records, place) && add_looks(gfx, mesh, &posed, place.record);
    return is_queued ? OCHRE_OK : OCHRE_ERROR_MEMORY;
}

static void clear_list(pose_list *list, uint32_t turn)
{
    list->jobs.count = 0;
    pose_rows_clear(&list->poses[turn]);
    list->group_count = 0;
}

void deformation_clear(deformation_queue *queue)
{
    queue->turn = (queue->turn + 1) % POSE_TURNS;
    queue->uses_last = false;
    clear_list(&queue->present, queue->turn);
    clear_list(&queue->past, queue->turn);
    queue->records.count = 0;
    queue->looks.count = 0;
    queue->look_bytes = 0;
}

void deformation_free(const ochre_hooks *hooks, gpu *gpu, deformation_queue *queue)
{
    for (uint32_t turn = 0; turn < POSE_TURNS; turn++) {
        pose_rows_free(hooks, gpu, &queue->present.poses[turn]);
        pose_rows_free(hooks, gpu, &queue->past.poses[turn]);
    }
    memory_free(hooks, queue->present.jobs.items);
    memory_free(hooks, queue->past.jobs.items);
    memory_free(hooks, queue->records.items);
    memory_free(hooks, queue->looks.items);
}
