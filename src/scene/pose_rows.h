/* The joints and morph weights of a frame's poses, in the form of deform_job. */
#pragma once

#include "base/memory.h"
#include "shared/deform.h"

typedef struct named_joints {
    uint64_t name; /* zero: the place is free */
    uint32_t first_row;
} named_joints;

/* Valid when zeroed. Joints that have a name are stored once, however many draws use them. */
typedef struct pose_rows {
    ARRAY(vec4) rows;
    ARRAY(named_joints) table; /* open-addressed, and a power of two long */
    uint32_t name_count;
} pose_rows;

/* False if no joints have the name, as none have zero. */
bool pose_rows_find(const pose_rows *poses, uint64_t name, uint32_t *first_row);

/* Finds the joints by their name, or else adds them. False if memory ran out. */
bool pose_rows_add_joints(const ochre_hooks *hooks, pose_rows *poses, uint64_t name, const ochre_mat4 *joints,
                          uint32_t count, uint32_t *first_row);

/* Adds a row for each weight that is not zero. */
bool pose_rows_add_weights(const ochre_hooks *hooks, pose_rows *poses, const float *weights, uint32_t count);

void pose_rows_clear(pose_rows *poses);
void pose_rows_free(const ochre_hooks *hooks, pose_rows *poses);
