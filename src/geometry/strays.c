#include "geometry/strays.h"

#include "base/common.h"
#include "base/memory.h"

#include <string.h>

enum {
    FEW_TRIANGLES = 1024, /* this many may be searched one by one */
    BUSY_VALENCE = UINT8_MAX,
    LEAST_SIDE = 8, /* of a division that counts as one */
    MAX_DEPTH = 48,
    LONGEST_IN_CELLS = 8, /* of a triangle, in widths of the few that lie nearest to it */
};

typedef struct center {
    float at[3];
    float width;
    uint32_t triangle;
} center;

typedef struct cell {
    center *centers;
    uint32_t count, depth;
} cell;

/* At the mean, along the axis of greatest variance, as the builder's tree does. Returns how many lie below it. */
static uint32_t divide(cell cell)
{
    double sums[3] = {0};
    double squares[3] = {0};
    for (uint32_t i = 0; i < cell.count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            double offset = (double)cell.centers[i].at[axis] - cell.centers[0].at[axis];
            sums[axis] += offset;
            squares[axis] += offset * offset;
        }
    }
    int widest = 0;
    for (int axis = 0; axis < 3; axis++) {
        squares[axis] -= sums[axis] * sums[axis] / cell.count;
        if (squares[axis] > squares[widest]) widest = axis;
    }
    float mean = (float)(cell.centers[0].at[widest] + sums[widest] / cell.count);
    uint32_t below = 0;
    for (uint32_t i = 0; i < cell.count; i++) {
        center moved = cell.centers[i];
        cell.centers[i] = cell.centers[below];
        cell.centers[below] = moved;
        below += moved.at[widest] < mean;
    }
    return below;
}

static void mark(cell cell, bool *is_stray)
{
    for (uint32_t i = 0; i < cell.count; i++)
        is_stray[cell.centers[i].triangle] = true;
}

static float width_of(ochre_box box)
{
    ochre_vec3 size = ochre_box_size(box);
    return MAX(size.x, MAX(size.y, size.z));
}

static void mark_long(cell cell, bool *is_stray)
{
    ochre_box box = ochre_box_empty();
    for (const center *each = cell.centers; each < cell.centers + cell.count; each++)
        box = ochre_box_add_point(box, ochre_v3(each->at[0], each->at[1], each->at[2]));
    float longest = LONGEST_IN_CELLS * width_of(box);
    for (const center *each = cell.centers; each < cell.centers + cell.count; each++)
        is_stray[each->triangle] = each->width > longest;
}

static void mark_undivided(cell whole, bool *is_stray)
{
    cell pending[MAX_DEPTH + 1] = {whole};
    for (uint32_t count = 1; count > 0;) {
        cell next = pending[--count];
        if (next.count < LEAST_SIDE || next.depth == MAX_DEPTH) {
            mark(next, is_stray);
        } else if (next.count <= FEW_TRIANGLES) {
            mark_long(next, is_stray);
        } else {
            uint32_t below = divide(next);
            uint32_t depth = below == 0 || below == next.count ? MAX_DEPTH : next.depth + 1;
            pending[count++] = (cell){next.centers, below, depth};
            pending[count++] = (cell){next.centers + below, next.count - below, depth};
        }
    }
}

static ochre_result mark_strays(const ochre_hooks *hooks, const mesh_vertex *vertices, uint32_t vertex_count,
                                const uint32_t *indices, uint32_t index_count, bool *is_stray)
{
    uint8_t *valences = NEW(hooks, uint8_t, vertex_count);
    cell whole = {valences ? memory_resize(hooks, NULL, index_count / 3, sizeof(center)) : NULL};
    for (uint32_t i = 0; whole.centers && i < index_count; i++)
        if (valences[indices[i]] < BUSY_VALENCE) valences[indices[i]]++;
    for (uint32_t triangle = 0; whole.centers && triangle < index_count / 3; triangle++) {
        ochre_vec3 sum = {0};
        ochre_box box = ochre_box_empty();
        for (uint32_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
            sum = ochre_vec3_add(sum, vertices[indices[corner]].position);
            box = ochre_box_add_point(box, vertices[indices[corner]].position);
            is_stray[triangle] |= valences[indices[corner]] == BUSY_VALENCE;
        }
        if (!is_stray[triangle])
            whole.centers[whole.count++] = (center){{sum.x / 3, sum.y / 3, sum.z / 3}, width_of(box), triangle};
    }
    mark_undivided(whole, is_stray);
    memory_free(hooks, valences);
    memory_free(hooks, whole.centers);
    return whole.centers ? OCHRE_OK : OCHRE_ERROR_MEMORY;
}

ochre_result strays_separate(const ochre_hooks *hooks, const mesh_vertex *vertices, uint32_t vertex_count,
                             const uint32_t *indices, uint32_t index_count, uint32_t **sorted, uint32_t *stray_count)
{
    *sorted = NULL;
    *stray_count = 0;
    uint32_t count = index_count / 3;
    if (count <= FEW_TRIANGLES) return OCHRE_OK;
    bool *is_stray = NEW(hooks, bool, count);
    if (!is_stray) return OCHRE_ERROR_MEMORY;
    ochre_result result = mark_strays(hooks, vertices, vertex_count, indices, index_count, is_stray);
    for (uint32_t i = 0; result == OCHRE_OK && i < count; i++)
        *stray_count += is_stray[i];
    if (*stray_count) {
        *sorted = memory_resize(hooks, NULL, index_count, sizeof *indices);
        if (!*sorted) result = OCHRE_ERROR_MEMORY;
    }
    size_t places[2] = {0, count - *stray_count};
    for (size_t i = 0; *sorted && i < count; i++)
        memcpy(*sorted + 3 * places[is_stray[i]]++, indices + 3 * i, 3 * sizeof *indices);
    memory_free(hooks, is_stray);
    return result;
}
