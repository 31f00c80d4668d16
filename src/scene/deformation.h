/* Queues morphing and skinning. A posed draw gets a mesh record of its own, which points at the deformed vertices, so
 * that no later pass knows of poses. */
#pragma once

#include "resources/mesh.h"
#include "scene/pose_rows.h"

#include <ochre/draw.h>

typedef struct mesh_pose {
    const ochre_mat4 *joints; /* null: not skinned */
    const float *weights;
    uint32_t weight_count;
} mesh_pose;

/* What a player knows of a draw's joints, which spares copying and hashing them. Draws that give one name have the same
 * joints, and the same count of them. */
typedef struct pose_names {
    uint64_t present, past;
    uint64_t version; /* follows the present joints' values alone */
} pose_names;

/* In a past job's first joint row: it is among the last frame's rows. */
#define ROW_OF_LAST_FRAME 0x80000000u

/* A frame may read the rows of the one before, so they last a frame longer than those in flight. */
#define POSE_TURNS (GPU_FRAMES_IN_FLIGHT + 1)

typedef struct pose_list {
    ARRAY(deform_job) jobs;
    pose_rows poses[POSE_TURNS];
    uint32_t group_count;
} pose_list;

/* Where a record's vertices will lie in the output of each list, in groups. */
typedef struct posed_record {
    uint32_t record;
    uint32_t group, past_group;
    bool has_past;
} posed_record;

/* The colours or the UVs of a record. Few meshes morph them, so each has a dispatch of its own. */
typedef struct posed_looks {
    uint32_t record;
    morph_looks_args args; /* but for the poses, and with `result` as an offset */
} posed_looks;

/* Last frame's poses are kept apart, because only a frame that needs motion vectors sends them to the GPU. */
typedef struct deformation_queue {
    pose_list present, past;
    uint32_t turn;
    bool uses_last;
    ARRAY(posed_record) records;
    ARRAY(posed_looks) looks;
    uint64_t look_bytes;
} deformation_queue;

/* The last frame's present poses, among which most past ones are. */
static inline const pose_rows *deformation_last_poses(const deformation_queue *queue)
{
    return &queue->present.poses[(queue->turn + POSE_TURNS - 1) % POSE_TURNS];
}

/* A box that holds the posed mesh, found without visiting a vertex. False if the pose is not finite. */
bool deformation_bounds(const mesh *mesh, mesh_pose pose, ochre_box *out);

/* Replaces `record` and `bounds` if the options pose the mesh. `names` may be null. */
ochre_result deformation_add(ochre_context *gfx, const mesh *mesh, const ochre_draw_options *options,
                             const pose_names *names, uint32_t *record, ochre_box *bounds);

/* At most once in a frame. */
void deformation_clear(deformation_queue *queue);
void deformation_free(const ochre_hooks *hooks, gpu *gpu, deformation_queue *queue);
