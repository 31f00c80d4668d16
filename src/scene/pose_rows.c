#include "scene/pose_rows.h"

#include "base/common.h"
#include "base/lanes.h"
#include "base/report.h"

#include <string.h>

#define FIRST_BUFFER_BYTES 16384

/* The GPU read the buffer last, so each of its lines has to be fetched before it can be written. */
#define PREFETCHED_ROWS 128

bool pose_rows_find(const pose_rows *poses, uint64_t name, uint32_t *first_row)
{
    return name_table_find(&poses->first_rows, name, first_row);
}

static ochre_result grow_buffer(const ochre_hooks *hooks, gpu *gpu, pose_rows *poses, uint64_t size)
{
    if (size > MAX_POSE_ROWS * sizeof(vec4))
        return FAIL(hooks, OCHRE_ERROR_LIMIT, "a frame's poses cannot have more than %d joints", MAX_POSE_ROWS / 3);
    uint64_t capacity = FIRST_BUFFER_BYTES;
    while (capacity < size)
        capacity *= 2;
    gpu_buffer *grown;
    TRY(gpu_buffer_create(gpu, capacity, GPU_HOST, &grown));
    if (poses->buffer) memcpy(grown->mapped, poses->buffer->mapped, poses->row_count * sizeof(vec4));
    gpu_buffer_release(gpu, poses->buffer);
    poses->buffer = grown;
    return OCHRE_OK;
}

ochre_result pose_rows_reserve(const ochre_hooks *hooks, gpu *gpu, pose_rows *poses, uint32_t joints, uint32_t weights)
{
    uint64_t size = (poses->row_count + (uint64_t)3 * joints + weights + PREFETCHED_ROWS) * sizeof(vec4);
    if (!poses->buffer || size > poses->buffer->size) TRY(grow_buffer(hooks, gpu, poses, size));
    return name_table_reserve(hooks, &poses->first_rows);
}

/* The columns go in end to end, without their fourth values, which takes half the work of a transposition. */
static void store_joints(const ochre_mat4 *joints, uint32_t count, lanes *rows)
{
    for (uint32_t joint = 0; joint < count; joint++, rows += 3) {
        const float *m = joints[joint].m;
        lanes first = __builtin_shufflevector(*(const lanes *)m, *(const lanes *)(m + 1), 0, 1, 2, 7);
        lanes second = __builtin_shufflevector(*(const lanes *)(m + 4), *(const lanes *)(m + 8), 1, 2, 4, 5);
        lanes third = __builtin_shufflevector(*(const lanes *)(m + 10), *(const lanes *)(m + 11), 0, 5, 6, 7);
        __builtin_prefetch(rows + PREFETCHED_ROWS, 1);
        rows[0] = first;
        rows[1] = second;
        rows[2] = third;
    }
}

uint32_t pose_rows_add_joints(pose_rows *poses, uint64_t name, const ochre_mat4 *joints, uint32_t count)
{
    uint32_t first_row;
    if (pose_rows_find(poses, name, &first_row)) return first_row;
    first_row = name_table_add(&poses->first_rows, name, poses->row_count);
    store_joints(joints, count, (lanes *)poses->buffer->mapped + first_row);
    poses->row_count += 3 * count;
    return first_row;
}

void pose_rows_add_weights(pose_rows *poses, const float *weights, uint32_t count)
{
    vec4 *rows = poses->buffer->mapped;
    for (uint32_t i = 0; i < count; i++)
        if (weights[i] != 0) rows[poses->row_count++] = (vec4){(float)i, weights[i]};
}

void pose_rows_clear(pose_rows *poses)
{
    name_table_clear(&poses->first_rows);
    poses->row_count = 0;
}

void pose_rows_free(const ochre_hooks *hooks, gpu *gpu, pose_rows *poses)
{
    gpu_buffer_release(gpu, poses->buffer);
    name_table_free(hooks, &poses->first_rows);
}
