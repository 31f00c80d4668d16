#include "scene/pose_rows.h"

#include "base/common.h"
#include "base/lanes.h"

#include <string.h>

#define FIRST_TABLE_SIZE 64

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

/* A table that grows forgets its names, which costs only a second copy of some joints. */
static bool add_name(const ochre_hooks *hooks, pose_rows *poses, uint64_t name)
{
    if (2 * poses->name_count >= poses->table.count) {
        uint32_t size = MAX(2 * poses->table.count, FIRST_TABLE_SIZE);
        if (!ARRAY_RESERVE(hooks, &poses->table, size)) return false;
        poses->table.count = size;
        forget_names(poses);
    }
    *place_of(poses, name) = (named_joints){name, poses->rows.count};
    poses->name_count++;
    return true;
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

bool pose_rows_add_joints(const ochre_hooks *hooks, pose_rows *poses, uint64_t name, const ochre_mat4 *joints,
                          uint32_t count, uint32_t *first_row)
{
    if (pose_rows_find(poses, name, first_row)) return true;
    if (!ARRAY_RESERVE(hooks, &poses->rows, poses->rows.count + (size_t)3 * count) ||
        (name && !add_name(hooks, poses, name)))
        return false;
    *first_row = poses->rows.count;
    store_joints(joints, count, (lanes *)&poses->rows.items[poses->rows.count]);
    poses->rows.count += 3 * count;
    return true;
}

bool pose_rows_add_weights(const ochre_hooks *hooks, pose_rows *poses, const float *weights, uint32_t count)
{
    if (!ARRAY_RESERVE(hooks, &poses->rows, (size_t)poses->rows.count + count)) return false;
    for (uint32_t i = 0; i < count; i++)
        if (weights[i] != 0) poses->rows.items[poses->rows.count++] = (vec4){(float)i, weights[i]};
    return true;
}

void pose_rows_clear(pose_rows *poses)
{
    if (poses->name_count) forget_names(poses);
    poses->name_count = 0;
    poses->rows.count = 0;
}

void pose_rows_free(const ochre_hooks *hooks, pose_rows *poses)
{
    memory_free(hooks, poses->rows.items);
    memory_free(hooks, poses->table.items);
}
