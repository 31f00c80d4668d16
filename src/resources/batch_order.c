/* Orders a large batch along a Morton curve, so that its chunks are compact. Between surfaces in one plane the later
 * must win, so an item is put off until just after the earlier items that it may touch. Those are its neighbours, which
 * keeps chunks compact. After an item that may touch any other, the curve is followed again in a new round. */
#include "base/hash.h"
#include "resources/batch.h"
#include "resources/context.h"
#include "resources/placement.h"

#include <meshoptimizer.h>
#include <stdlib.h>

/* Neighbours are found through a hashed grid. An item that spans more cells is taken to touch all others. */
#define MOST_CELLS 64
#define CELL_MEAN_SIZES 2

/* Of the earlier items in a cell, it is taken to touch all but this many. */
#define MOST_TESTS 32

/* In cells. The shift keeps planes at round numbers off the cells' faces. */
#define GAP 0.005
#define GRID_SHIFT 0.37

typedef struct turn {
    uint32_t round, rank; /* the latter along the curve */
} turn;

/* An item whose order can show. */
typedef struct layered_item {
    turn turn;
    uint32_t index;
    ochre_box box;
} layered_item;

/* An item in a cell. Links are an index + 1. */
typedef struct cell_entry {
    uint32_t item, earlier;
    turn latest; /* of it and all the earlier */
} cell_entry;

typedef struct ordering {
    const ochre_context *gfx;
    const ochre_batch_item *items;
    ARRAY(layered_item) layered;
    double cell;
    uint32_t *cells; /* for each of `layered`, a link to the last entry of the cells that hash to there */
    ARRAY(cell_entry) entries;
} ordering;

/* A point at zero for a bad item, which is reported later. */
static ochre_box box_of(const ochre_context *gfx, const ochre_batch_item *item)
{
    const mesh *mesh = pool_get(&gfx->resources.meshes, item->mesh.id);
    if (!mesh || mesh->meshlet_count == 0) return (ochre_box){0};
    ochre_box box = ochre_box_transform(item->world_from_mesh, mesh->bounds);
    return box_is_finite(box) ? box : (ochre_box){0};
}

static bool is_layered(const ochre_context *gfx, const ochre_batch_item *item)
{
    const mesh *mesh = pool_get(&gfx->resources.meshes, item->mesh.id);
    const material *material = material_or_default(gfx, item->material);
    return mesh && material && (material->is_transparent || (mesh->is_overlay && !material->moves_vertices));
}

static bool is_before(turn a, turn b)
{
    return a.round != b.round ? a.round < b.round : a.rank < b.rank;
}

static turn later_of(turn a, turn b)
{
    return is_before(a, b) ? b : a;
}

static int compare_items(const void *first, const void *second)
{
    const layered_item *a = first;
    const layered_item *b = second;
    int order = is_before(b->turn, a->turn) - is_before(a->turn, b->turn);
    return order ? order : (a->index > b->index) - (a->index < b->index);
}

/* Level or upright tiles that only meet at their edges do not. */
static bool may_touch(ochre_box first, ochre_box second, float gap)
{
    const wide_box a = widen_box(first);
    const wide_box b = widen_box(second);
    const lanes overlap = lanes_min(a.max, b.max) - lanes_max(a.min, b.min);
    const lanes thinner = lanes_min(a.max - a.min, b.max - b.min);
    const lanes thicker = lanes_max(a.max - a.min, b.max - b.min);
    bool are_tiles = thicker[0] == 0 || thicker[1] == 0 || thicker[2] == 0;
    for (int axis = 0; axis < 3; axis++)
        if (overlap[axis] < (are_tiles && thinner[axis] > 0 ? 1e-4f * thinner[axis] : -gap)) return false;
    return true;
}

/* Returns how many cells it is in, or zero if it may touch anything. */
static uint32_t find_slots(const ordering *job, const layered_item *item, size_t slots[MOST_CELLS])
{
    if (material_or_default(job->gfx, job->items[item->index].material)->desc.no_depth_test) return 0;
    const wide_box box = widen_box(item->box);
    double first[3];
    uint32_t spans[3];
    for (int axis = 0; axis < 3; axis++) {
        first[axis] = floor(box.min[axis] / job->cell + GRID_SHIFT - GAP);
        double span = floor(box.max[axis] / job->cell + GRID_SHIFT + GAP) - first[axis] + 1;
        spans[axis] = (uint32_t)MIN(span, MOST_CELLS + 1);
    }
    uint32_t count = spans[0] * spans[1] * spans[2];
    if (count > MOST_CELLS) return 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t steps[3] = {i % spans[0], i / spans[0] % spans[1], i / spans[0] / spans[1]};
        const double cell[3] = {first[0] + steps[0], first[1] + steps[1], first[2] + steps[2]};
        slots[i] = hash_bytes(0, cell, sizeof cell) % job->layered.count;
    }
    return count;
}

/* The latest turn of those in the cell that it may touch. */
static turn latest_touched(const ordering *job, const layered_item *item, uint32_t link)
{
    turn latest = {0};
    for (uint32_t tests = 0; link; tests++) {
        const cell_entry *entry = &job->entries.items[link - 1];
        if (tests == MOST_TESTS) return later_of(latest, entry->latest);
        const layered_item *other = &job->layered.items[entry->item];
        if (may_touch(item->box, other->box, (float)(GAP * job->cell))) latest = later_of(latest, other->turn);
        link = entry->earlier;
    }
    return latest;
}

static ochre_result choose_turns(ordering *job)
{
    uint32_t round = 0;
    for (uint32_t i = 0; i < job->layered.count; i++) {
        layered_item *item = &job->layered.items[i];
        size_t slots[MOST_CELLS];
        uint32_t count = find_slots(job, item, slots);
        item->turn = count ? (turn){round, item->turn.rank} : (turn){++round, 0};
        for (uint32_t cell = 0; cell < count; cell++)
            item->turn = later_of(item->turn, latest_touched(job, item, job->cells[slots[cell]]));

        for (uint32_t cell = 0; cell < count; cell++) {
            uint32_t *link = &job->cells[slots[cell]];
            cell_entry entry = {i, *link, item->turn};
            if (*link) entry.latest = later_of(item->turn, job->entries.items[*link - 1].latest);
            if (!ARRAY_PUSH(&job->gfx->hooks, &job->entries, entry)) return OCHRE_ERROR_MEMORY;
            *link = job->entries.count;
        }
    }
    return OCHRE_OK;
}

static ochre_result order_layered(ordering *job)
{
    double sizes = 0;
    for (uint32_t i = 0; i < job->layered.count; i++) {
        ochre_vec3 size = ochre_box_size(job->layered.items[i].box);
        sizes += MAX(size.x, MAX(size.y, size.z));
    }
    job->cell = sizes > 0 ? CELL_MEAN_SIZES * sizes / job->layered.count : 1;
    job->cells = NEW(&job->gfx->hooks, uint32_t, job->layered.count);
    ochre_result result = job->cells ? choose_turns(job) : OCHRE_ERROR_MEMORY;
    memory_free(&job->gfx->hooks, job->cells);
    memory_free(&job->gfx->hooks, job->entries.items);
    if (result == OCHRE_OK) qsort(job->layered.items, job->layered.count, sizeof *job->layered.items, compare_items);
    return result;
}

/* The rest go first, since what is layered may lie on them. `ranks` are along the curve, and `by_rank` is free. */
static ochre_result give_places(ordering *job, uint32_t count, const uint32_t *ranks, uint32_t *by_rank,
                                batch_span *spans)
{
    for (uint32_t i = 0; i < count; i++) {
        by_rank[ranks[i]] = is_layered(job->gfx, &job->items[i]) ? BATCH_NONE : i;
        if (by_rank[ranks[i]] != BATCH_NONE) continue;
        const layered_item item = {{0, ranks[i]}, i, box_of(job->gfx, &job->items[i])};
        if (!ARRAY_PUSH(&job->gfx->hooks, &job->layered, item)) return OCHRE_ERROR_MEMORY;
    }
    if (job->layered.count) TRY(order_layered(job));
    uint32_t place = 0;
    for (uint32_t rank = 0; rank < count; rank++)
        if (by_rank[rank] != BATCH_NONE) spans[by_rank[rank]].place = place++;
    for (uint32_t i = 0; i < job->layered.count; i++)
        spans[job->layered.items[i].index].place = place++;
    return OCHRE_OK;
}

ochre_result batch_order_items(ochre_context *gfx, const ochre_batch_item *items, uint32_t count, batch_span *spans)
{
    ochre_vec3 *centers = memory_allocate(&gfx->hooks, count, sizeof *centers + 2 * sizeof(uint32_t));
    if (!centers) return OCHRE_ERROR_MEMORY;
    for (uint32_t i = 0; i < count; i++)
        centers[i] = ochre_box_center(box_of(gfx, &items[i]));
    uint32_t *ranks = (uint32_t *)(centers + count);
    /* Items at the same point keep their order. */
    meshopt_spatialSortRemap(ranks, &centers->x, count, sizeof *centers);
    ordering job = {gfx, items};
    ochre_result result = give_places(&job, count, ranks, ranks + count, spans);
    memory_free(&gfx->hooks, job.layered.items);
    memory_free(&gfx->hooks, centers);
    return result;
}
