#include "scene/pose_rows.h"

#include "base/common.h"
#include "base/lanes.h"
#include "base/report.h"

#include <string.h>

#define FIRST_TABLE_SIZE 64
#define FIRST_BUFFER_BYTES 16384

/* The GPU read the buffer last, so each of its lines has to be fetched before it can be written. */
#define PREFETCHED_ROWS 128

/* Names are hashes already. */
static named_joints *place_of(const pose_rows *poses, uint64_t name)
{
    uint32_t mask = poses->table.count - 1;
    uint32_t place = (uint32_t)name & mask;
    while (poses->table.items[place].name && poses->table.items[place].name != name)
        place = (place + 1) & mask;
    return &poses->table.items[place];
}

bool pose_rows_find(const pose_rows *poses, uint64_t name, uint32_t *first_row)
{
    if (!name || poses->name_count == 0) return false;
    const named_joints *found = place_of(poses, name);
    *first_row = found->first_row;
    return found->name == name;
}

static void forget_names(pose_rows *poses)
{
    if (poses->table.count) memset(poses->table.items, 0, poses->table.count * sizeof(named_joints));
}

/* It forgets its names, which costs only a second copy of some joints. */
static ochre_result grow_table(const ochre_hooks *hooks, pose_rows *poses)
{
    uint32_t size = MAX(2 * poses->table.count, FIRST_TABLE_SIZE);
    if (!ARRAY_RESERVE(hooks, &poses->table, size)) return OCHRE_ERROR_MEMORY;
    poses->table.count = size;
    forget_names(poses);
    return OCHRE_OK;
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
    return 2 * poses->name_count < poses->table.count ? OCHRE_OK : grow_table(hooks, poses);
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
    uint32_t first_row = poses->row_count;
    if (name) {
        named_joints *place = place_of(poses, name);
        if (place->name) return place->first_row;
        *place = (named_joints){name, first_row};
        poses->name_count++;
    }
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
    if (poses->name_count) forget_names(poses);
    poses->name_count = 0;
    poses->row_count = 0;
}

void pose_rows_free(const ochre_hooks *hooks, gpu *gpu, pose_rows *poses)
{
    gpu_buffer_release(gpu, poses->buffer);
    memory_free(hooks, poses->table.items);
}
