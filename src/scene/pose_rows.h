/* The joints and morph weights of a frame's poses, in the form of deform_job. */
#pragma once

#include "base/name_table.h"
#include "gpu/gpu.h"
#include "shared/deform.h"

#define MAX_POSE_ROWS (1 << 29)

/* Valid when zeroed. Joints that have a name are stored once, however many draws use them. */
typedef struct pose_rows {
    gpu_buffer *buffer; /* mapped, so that they are written only once */
    uint32_t row_count;
    name_table first_rows;
} pose_rows;

/* False if no joints have the name, as none have zero. */
bool pose_rows_find(const pose_rows *poses, uint64_t name, uint32_t *first_row);

/* Makes room for so many joints and weights. */
ochre_result pose_rows_reserve(const ochre_hooks *hooks, gpu *gpu, pose_rows *poses, uint32_t joints, uint32_t weights);

/* Finds the joints by their name, or else adds them. Returns their first row. */
uint32_t pose_rows_add_joints(pose_rows *poses, uint64_t name, const ochre_mat4 *joints, uint32_t count);

/* Adds a row for each weight that is not zero. */
void pose_rows_add_weights(pose_rows *poses, const float *weights, uint32_t count);

void pose_rows_clear(pose_rows *poses);
void pose_rows_free(const ochre_hooks *hooks, gpu *gpu, pose_rows *poses);
