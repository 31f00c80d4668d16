/* Splits by binned surface area, after Wald, "On fast Construction of SAH-based Bounding Volume Hierarchies" (2007). */
#include "geometry/box_tree.h"

#include "base/common.h"
#include "base/parallel.h"

#include <float.h>

enum {
    MOST_BINS = 16,
    AREA_SPLIT_DEPTH = 40, /* below it, nodes are halved by count, which bounds the depth whatever the input */
    TOP_NODES = 1024,
    RUN_COUNT = 96, /* about */
    LEAST_RUN_ITEMS = 2048,
};

typedef struct bin {
    wide_box bounds;
    uint32_t count;
} bin;

typedef struct binning {
    lanes start, bins_a_unit;
    int count;
} binning;

static const wide_box EMPTY = {{FLT_MAX, FLT_MAX, FLT_MAX, 0}, {-FLT_MAX, -FLT_MAX, -FLT_MAX, 0}};

static inline lanes center_of(const numbered_box *item)
{
    return item->min * 0.5f + item->max * 0.5f;
}

static inline lane_mask bins_of(const binning *binning, const numbered_box *item)
{
    lanes place = (center_of(item) - binning->start) * binning->bins_a_unit;
    return __builtin_convertvector(lanes_min(place, lanes_all((float)(binning->count - 1))), lane_mask);
}

static binning plan_bins(const numbered_box *items, uint32_t count)
{
    wide_box centers = EMPTY;
    for (uint32_t i = 0; i < count; i++)
        wide_box_add(&centers, (wide_box){center_of(&items[i]), center_of(&items[i])});
    binning plan = {centers.min, .count = (int)MIN(count, MOST_BINS)};
    for (int axis = 0; axis < 3; axis++) {
        float spread = centers.max[axis] - centers.min[axis];
        plan.bins_a_unit[axis] = spread > 1e-30f ? (float)plan.count / spread : 0;
    }
    return plan;
}

typedef struct split {
    float cost;
    int axis;
    int last_bin; /* on the left */
} split;

static inline float grow_side(bin *side, const bin *added, float scale)
{
    wide_box_add(&side->bounds, added->bounds);
    side->count += added->count;
    return side->count ? (float)side->count * box_area(side->bounds, scale) : INFINITY;
}

static void try_axis(const bin *bins, int count, int axis, float scale, split *best)
{
    float right_costs[MOST_BINS];
    bin side = {EMPTY};
    for (int i = count - 1; i > 0; i--)
        right_costs[i] = grow_side(&side, &bins[i], scale);
    side = (bin){EMPTY};
    for (int i = 0; i < count - 1; i++) {
        float cost = grow_side(&side, &bins[i], scale) + right_costs[i + 1];
        if (cost < best->cost) *best = (split){cost, axis, i};
    }
}

/* Reorders the items into two groups, neither empty, and returns the size of the first. */
static uint32_t partition(numbered_box *items, uint32_t count, wide_box bounds)
{
    const binning plan = plan_bins(items, count);
    bin bins[3][MOST_BINS];
    for (int i = 0; i < plan.count; i++)
        bins[0][i] = bins[1][i] = bins[2][i] = (bin){EMPTY};
    for (uint32_t i = 0; i < count; i++) {
        lane_mask chosen = bins_of(&plan, &items[i]);
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            wide_box_add(&bins[axis][chosen[axis]].bounds, items[i]);
            bins[axis][chosen[axis]].count++;
        }
    }
    split best = {INFINITY};
    for (int axis = 0; axis < 3; axis++)
        try_axis(bins[axis], plan.count, axis, 1 / box_longest_side(bounds), &best);
    if (isinf(best.cost)) return count / 2;

    /* Every item is swapped, since a branch here could not be predicted. */
    uint32_t left_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        numbered_box item = items[i];
        items[i] = items[left_count];
        items[left_count] = item;
        left_count += lane_bits(bins_of(&plan, &item) <= best.last_bin) >> best.axis & 1;
    }
    return left_count;
}

static box_node leaf_over(const box_tree *tree, uint32_t first, uint32_t count)
{
    wide_box bounds = EMPTY;
    for (uint32_t i = first; i < first + count; i++)
        wide_box_add(&bounds, tree->items[i]);
    return (box_node){narrow_box(bounds), first, count};
}

typedef struct open_node {
    uint32_t node, depth;
    uint32_t children; /* where they are to go */
} open_node;

static void split_node(const box_tree *tree, open_node open)
{
    box_node *node = &tree->nodes[open.node];
    bool is_halved = open.depth >= AREA_SPLIT_DEPTH || node->count == 2;
    uint32_t left =
        is_halved ? node->count / 2 : partition(tree->items + node->first, node->count, widen_box(node->bounds));
    tree->nodes[open.children] = leaf_over(tree, node->first, left);
    tree->nodes[open.children + 1] = leaf_over(tree, node->first + left, node->count - left);
    node->first = open.children;
}

/* Returns the end of the nodes that it has made. */
static uint32_t split_all_below(const box_tree *tree, open_node top)
{
    open_node stack[BOX_TREE_MAX_DEPTH + 1] = {top};
    uint32_t end = top.children;
    for (uint32_t height = 1; height > 0;) {
        open_node next = stack[--height];
        if (tree->nodes[next.node].count <= tree->leaf_items) continue;
        split_node(tree, (open_node){next.node, next.depth, end});
        stack[height++] = (open_node){end + 1, next.depth + 1};
        stack[height++] = (open_node){end, next.depth + 1};
        end += 2;
    }
    return end;
}

typedef struct open_list {
    const box_tree *tree;
    uint32_t count;
    open_node nodes[TOP_NODES];
} open_list;

static void split_listed(void *user, uint32_t index)
{
    const open_list *list = user;
    split_node(list->tree, list->nodes[index]);
}

static void make_run(void *user, uint32_t index)
{
    const open_list *list = user;
    open_node top = list->nodes[index];
    list->tree->finish_run(list->tree->user, top.children, split_all_below(list->tree, top));
}

/* The large nodes are split level by level. Each of the rest then makes a run of its own. */
static uint32_t build_on_all_cores(const ochre_hooks *hooks, const box_tree *tree)
{
    const uint32_t run_items = MAX(tree->item_count / RUN_COUNT, LEAST_RUN_ITEMS);
    open_list large = {tree};
    open_list runs = {tree};
    uint32_t top_count = 1;
    for (uint32_t first = 0, depth = 0; first < top_count; depth++) {
        large.count = 0;
        for (uint32_t end = top_count; first < end; first++) {
            const box_node *node = &tree->nodes[first];
            if (node->count <= run_items || top_count + 2 > TOP_NODES) {
                runs.nodes[runs.count++] = (open_node){first, depth, TOP_NODES + 2 * node->first};
                continue;
            }
            large.nodes[large.count++] = (open_node){first, depth, top_count};
            top_count += 2;
        }
        parallel_for(hooks, large.count, split_listed, &large);
    }
    parallel_for(hooks, runs.count, make_run, &runs);
    tree->finish_run(tree->user, 0, top_count);
    return top_count;
}

size_t box_tree_room(uint32_t item_count)
{
    return TOP_NODES + 2 * (size_t)item_count;
}

uint32_t box_tree_build(const ochre_hooks *hooks, const box_tree *tree)
{
    tree->nodes[0] = leaf_over(tree, 0, tree->item_count);
    return tree->finish_run ? build_on_all_cores(hooks, tree) : split_all_below(tree, (open_node){.children = 1});
}
