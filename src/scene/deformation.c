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
static bool bound_joints(const mesh *mesh, const ochre_mat4 *joints, ochre_box offsets, ochre_box *out)
{
    lanes low = {INFINITY, INFINITY, INFINITY};
    lanes high = -low;
    lanes probe = {0}; /* sums every value, since min and max would drop a NaN */
    for (uint32_t joint = 0; joint < mesh->joint_count; joint++) {
        const ochre_box *box = &mesh->joint_bounds[joint];
        if (box->min.x > box->max.x) continue;
        lanes first = lanes_of_vec3(box->min) + lanes_of_vec3(offsets.min);
        lanes last = lanes_of_vec3(box->max) + lanes_of_vec3(offsets.max);
        lanes center = (first + last) / 2;
        lanes half = last - center;
        const lanes *column = (const lanes *)joints[joint].m;
        lanes middle = column[0] * center[0] + column[1] * center[1] + column[2] * center[2] + column[3];
        lanes reach = lanes_abs(column[0]) * half[0] + lanes_abs(column[1]) * half[1] + lanes_abs(column[2]) * half[2];
        low = lanes_min(low, middle - reach);
        high = lanes_max(high, middle + reach);
        probe += middle;
    }
    *out = (ochre_box){vec3_of_lanes(low), vec3_of_lanes(high)};
    return ochre_vec3_is_finite(vec3_of_lanes(probe));
}

bool deformation_bounds(const mesh *mesh, mesh_pose pose, ochre_box *out)
{
    ochre_box offsets;
    if (!bound_morphs(mesh, pose, &offsets)) return false;
    *out = grown(mesh->bounds, offsets);
    return (!pose.joints || bound_joints(mesh, pose.joints, offsets, out)) && box_is_finite(*out);
}

/* The columns go in end to end, without their fourth values, which takes half the work of a transposition. */
static void store_joints(const ochre_mat4 *joints, uint32_t count, lanes *rows)
{
    for (uint32_t joint = 0; joint < count; joint++, rows += 3) {
        const float *m = joints[joint].m;
        lanes first = __builtin_shufflevector(*(const lanes *)m, *(const lanes *)(m + 1), 0, 1, 2, 7);
        lanes second = __builtin_shufflevector(*(const lanes *)(m + 4), *(const lanes *)(m + 8), 1, 2, 4, 5);
        lanes third = __builtin_shufflevector(*(const lanes *)(m + 10), *(const lanes *)(m + 11), 0, 5, 6, 7);
        rows[0] = first;
        rows[1] = second;
        rows[2] = third;
    }
}

static ochre_result add_job(ochre_context *gfx, pose_list *list, const mesh *mesh, const mesh_record *rest,
                            mesh_pose pose)
{
    const deformation_queue *queue = &gfx->scene->queue.deformations;
    uint32_t joint_count = pose.joints ? mesh->joint_count : 0;
    uint32_t groups = divide_up(mesh->vertex_count, DEFORM_GROUP_SIZE);
    if (groups > UINT32_MAX / DEFORM_GROUP_SIZE - queue->present.group_count - queue->past.group_count)
        return FAIL(&gfx->hooks, OCHRE_ERROR_LIMIT, "a frame cannot deform more than %u vertices", UINT32_MAX);
    if (!ARRAY_RESERVE(&gfx->hooks, &list->rows, (size_t)list->rows.count + 3 * joint_count + pose.weight_count))
        return OCHRE_ERROR_MEMORY;

    deform_job job = {
        .vertices = rest->vertices,
        .tangents = list == &queue->present && rest->flags & MESH_TANGENTS ? rest->tangents : 0,
        .influences = mesh->influences,
        .morphs = mesh->morphs,
        .vertex_count = mesh->vertex_count,
        .first_group = list->group_count,
        .first_joint_row = list->rows.count,
        .influence_count = pose.joints ? mesh->geometry.influence_count : 0,
        .first_morph_row = list->rows.count + 3 * joint_count,
    };
    store_joints(pose.joints, joint_count, (lanes *)&list->rows.items[job.first_joint_row]);
    for (uint32_t i = 0; i < pose.weight_count; i++)
        if (pose.weights[i] != 0)
            list->rows.items[job.first_morph_row + job.morph_count++] = (vec4){(float)i, pose.weights[i]};
    if (!ARRAY_PUSH(&gfx->hooks, &list->jobs, job)) return OCHRE_ERROR_MEMORY;
    list->rows.count = job.first_morph_row + job.morph_count;
    list->group_count += groups;
    return OCHRE_OK;
}

/* The same pose gives the same version, so that a figure standing still keeps its shadow maps. */
static uint32_t pose_version(uint32_t mesh_version, const vec4 *rows, uint32_t count)
{
    uint64_t hash = mesh_version;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t words[2];
        memcpy(words, &rows[i], sizeof words);
        /* A product keeps only the parity of a top bit, so two sign changes would cancel without the shifts. */
        hash = (hash << 23 | hash >> 41) + (words[0] ^ words[0] >> 32) * 0x9e3779b97f4a7c15u +
               (words[1] ^ words[1] >> 32) * 0xc2b2ae3d27d4eb4fu;
    }
    return (uint32_t)hash_mix(hash);
}

/* One joint stands for the skeleton: the main one, unless it is scaled away. */
static void follow_skeleton(const mesh *mesh, const ochre_mat4 *joints, mesh_record *posed)
{
    for (uint32_t i = 0; i < mesh->joint_count; i++) {
        uint32_t joint = (mesh->main_joint + i) % mesh->joint_count;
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

static ochre_result skip(ochre_context *gfx, const char *reason, uint32_t number)
{
    frame_report(gfx, OCHRE_ERROR_ARGUMENT, "a draw is skipped: %s %u joints", reason, number);
    return OCHRE_ERROR_ARGUMENT;
}

ochre_result deformation_add(ochre_context *gfx, const mesh *mesh, const ochre_draw_options *options, uint32_t *record,
                             ochre_box *bounds)
{
    mesh_pose now = {mesh->joint_count ? options->joints : NULL, options->morph_weights,
                     options->morph_weights ? MIN(options->morph_weight_count, mesh->geometry.morph_count) : 0};
    mesh_pose before = {now.joints && options->previous_joints ? options->previous_joints : now.joints,
                        options->previous_morph_weights ? options->previous_morph_weights : now.weights,
                        now.weight_count};
    if (!changes_anything(now) && !changes_anything(before)) return OCHRE_OK;
    if (now.joints && options->joint_count < mesh->joint_count)
        return skip(gfx, "it gives too few matrices for a mesh that uses", mesh->joint_count);
    if (now.joints) prefetch(now.joints, mesh->joint_count * sizeof(ochre_mat4));
    if (before.joints != now.joints) prefetch(before.joints, mesh->joint_count * sizeof(ochre_mat4));
    if (!deformation_bounds(mesh, now, bounds))
        return skip(gfx, "a matrix or a morph weight is not finite in its pose of", mesh->joint_count);

    deformation_queue *queue = &gfx->scene->queue.deformations;
    mesh_record posed = *(const mesh_record *)records_get(&gfx->resources.mesh_records, *record);
    posed_record place = {
        .group = queue->present.group_count,
        .past_group = queue->past.group_count,
        .has_past = before.joints != now.joints || before.weights != now.weights,
    };
    uint32_t first_row = queue->present.rows.count;
    TRY(add_job(gfx, &queue->present, mesh, &posed, now));
    if (place.has_past) TRY(add_job(gfx, &queue->past, mesh, &posed, before));
    posed.header.version = pose_version(posed.header.version, queue->present.rows.items + first_row,
                                        queue->present.rows.count - first_row);
    if (now.joints) follow_skeleton(mesh, now.joints, &posed);
    record_set_bounds(&posed, *bounds);
    TRY(records_add_temporary(&gfx->resources.mesh_records, &posed, &place.record));
    *record = place.record;
    return ARRAY_PUSH(&gfx->hooks, &queue->records, place) ? OCHRE_OK : OCHRE_ERROR_MEMORY;
}

static void clear_list(pose_list *list)
{
    list->jobs.count = 0;
    list->rows.count = 0;
    list->group_count = 0;
}

void deformation_clear(deformation_queue *queue)
{
    clear_list(&queue->present);
    clear_list(&queue->past);
    queue->records.count = 0;
}

void deformation_free(const ochre_hooks *hooks, deformation_queue *queue)
{
    memory_free(hooks, queue->present.jobs.items);
    memory_free(hooks, queue->present.rows.items);
    memory_free(hooks, queue->past.jobs.items);
    memory_free(hooks, queue->past.rows.items);
    memory_free(hooks, queue->records.items);
}
