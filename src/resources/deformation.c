#include "resources/deformation.h"

#include "base/hash.h"
#include "resources/context.h"
#include "resources/placement.h"

typedef struct pose {
    const ochre_mat4 *joints; /* null: not skinned */
    const float *weights;
    uint32_t weight_count;
} pose;

static bool changes_anything(pose pose)
{
    for (uint32_t i = 0; i < pose.weight_count; i++)
        if (pose.weights[i] != 0) return true;
    return pose.joints != NULL;
}

static ochre_box grown(ochre_box box, ochre_box offsets)
{
    return (ochre_box){ochre_vec3_add(box.min, offsets.min), ochre_vec3_add(box.max, offsets.max)};
}

/* A skinned vertex is a weighted mean of its joints' results, so it lies in the union of their boxes. */
static bool find_bounds(const mesh *mesh, pose pose, ochre_box *out)
{
    ochre_box offsets = {0};
    float probe = 0; /* sums every value, since min and max would drop a NaN */
    for (uint32_t i = 0; i < pose.weight_count; i++) {
        ochre_vec3 low = ochre_vec3_scale(mesh->morph_bounds[i].min, pose.weights[i]);
        ochre_vec3 high = ochre_vec3_scale(mesh->morph_bounds[i].max, pose.weights[i]);
        offsets = grown(offsets, (ochre_box){ochre_vec3_min(low, high), ochre_vec3_max(low, high)});
        probe += pose.weights[i];
    }
    *out = pose.joints ? ochre_box_empty() : grown(mesh->bounds, offsets);
    for (uint32_t joint = 0; pose.joints && joint < mesh->joint_count; joint++) {
        if (ochre_box_is_empty(mesh->joint_bounds[joint])) continue;
        ochre_box box = placed_box(&pose.joints[joint], grown(mesh->joint_bounds[joint], offsets));
        *out = ochre_box_union(*out, box);
        probe += box.max.x + box.max.y + box.max.z;
    }
    return isfinite(probe) && box_is_finite(*out);
}

static ochre_result add_job(ochre_context *gfx, const mesh *mesh, const mesh_record *rest, pose pose, bool tangents)
{
    deformation_queue *queue = &gfx->queue.deformations;
    uint32_t joint_count = pose.joints ? mesh->joint_count : 0;
    uint32_t groups = divide_up(mesh->vertex_count, DEFORM_GROUP_SIZE);
    if (groups > UINT32_MAX / DEFORM_GROUP_SIZE - queue->group_count)
        return FAIL(&gfx->hooks, OCHRE_ERROR_LIMIT, "a frame cannot deform more than %u vertices", UINT32_MAX);
    if (!ARRAY_RESERVE(&gfx->hooks, &queue->poses, (size_t)queue->poses.count + 3 * joint_count + pose.weight_count))
        return OCHRE_ERROR_MEMORY;

    deform_job job = {
        .vertices = rest->vertices,
        .tangents = tangents && rest->flags & MESH_TANGENTS ? rest->tangents : 0,
        .influences = mesh->influences,
        .morphs = mesh->morphs,
        .vertex_count = mesh->vertex_count,
        .first_group = queue->group_count,
        .first_joint_row = queue->poses.count,
        .influence_count = pose.joints ? mesh->geometry.influence_count : 0,
        .first_morph_row = queue->poses.count + 3 * joint_count,
    };
    for (uint32_t joint = 0; joint < joint_count; joint++)
        rows_from_matrix(&pose.joints[joint], &queue->poses.items[job.first_joint_row + 3 * joint]);
    for (uint32_t i = 0; i < pose.weight_count; i++)
        if (pose.weights[i] != 0)
            queue->poses.items[job.first_morph_row + job.morph_count++] = (vec4){(float)i, pose.weights[i]};
    if (!ARRAY_PUSH(&gfx->hooks, &queue->jobs, job)) return OCHRE_ERROR_MEMORY;
    queue->poses.count = job.first_morph_row + job.morph_count;
    queue->group_count += groups;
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

static ochre_result skip(ochre_context *gfx, const char *reason, uint32_t number)
{
    frame_report(gfx, OCHRE_ERROR_ARGUMENT, "a draw is skipped: %s %u joints", reason, number);
    return OCHRE_ERROR_ARGUMENT;
}

ochre_result deformation_add(ochre_context *gfx, const mesh *mesh, const ochre_draw_options *options, uint32_t *record,
                             ochre_box *bounds)
{
    pose now = {mesh->joint_count ? options->joints : NULL, options->morph_weights,
                options->morph_weights ? MIN(options->morph_weight_count, mesh->geometry.morph_count) : 0};
    pose before = {now.joints && options->previous_joints ? options->previous_joints : now.joints,
                   options->previous_morph_weights ? options->previous_morph_weights : now.weights, now.weight_count};
    if (!changes_anything(now) && !changes_anything(before)) return OCHRE_OK;
    if (now.joints && options->joint_count < mesh->joint_count)
        return skip(gfx, "it gives too few matrices for a mesh that uses", mesh->joint_count);
    if (!find_bounds(mesh, now, bounds))
        return skip(gfx, "a matrix or a morph weight is not finite in its pose of", mesh->joint_count);

    deformation_queue *queue = &gfx->queue.deformations;
    mesh_record posed = *(const mesh_record *)records_get(&gfx->mesh_records, *record);
    posed_record place = {.group = queue->group_count, .previous_group = queue->group_count};
    uint32_t first_row = queue->poses.count;
    TRY(add_job(gfx, mesh, &posed, now, true));
    posed.header.version =
        pose_version(posed.header.version, queue->poses.items + first_row, queue->poses.count - first_row);
    if (before.joints != now.joints || before.weights != now.weights) {
        place.previous_group = queue->group_count;
        TRY(add_job(gfx, mesh, &posed, before, false));
    }
    posed.flags |= MESH_DEFORMED;
    posed.center = ochre_box_center(*bounds);
    posed.radius = 0.5f * ochre_vec3_length(ochre_box_size(*bounds));
    TRY(records_add_temporary(&gfx->mesh_records, &posed, &place.record));
    *record = place.record;
    return ARRAY_PUSH(&gfx->hooks, &queue->records, place) ? OCHRE_OK : OCHRE_ERROR_MEMORY;
}

void deformation_clear(deformation_queue *queue)
{
    queue->jobs.count = 0;
    queue->poses.count = 0;
    queue->records.count = 0;
    queue->group_count = 0;
}

void deformation_free(const ochre_hooks *hooks, deformation_queue *queue)
{
    memory_free(hooks, queue->jobs.items);
    memory_free(hooks, queue->poses.items);
    memory_free(hooks, queue->records.items);
}
