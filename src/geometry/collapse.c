/* Ylitie, Karras and Laine, "Efficient Incoherent Ray Traversal on GPUs Through Compressed Wide BVHs" (2017). */
#include "geometry/collapse.h"

#include "base/common.h"

/* Of trying a triangle, where a node costs 1. */
#define TRIANGLE_COST 0.75f

/* From here down each node takes three binary levels, whatever that costs, which bounds the depth. */
enum {
    FULL_LEVEL = MAX_TREE_LEVELS - 1 - (BOX_TREE_MAX_DEPTH - MAX_TREE_LEVELS + 2) / 2
};

_Static_assert(FULL_LEVEL + (BOX_TREE_MAX_DEPTH - FULL_LEVEL + 2) / 3 <= MAX_TREE_LEVELS,
               "a search's stack must hold any tree");

/* The least cost of sharing `slots` between two children, and how many the first then takes. */
static inline float best_share(const slot_costs *children, int slots, int *first_slots)
{
    float least = INFINITY;
    *first_slots = 1;
    for (int first = 1; first < slots; first++) {
        float cost = children[0].within[first - 1] + children[1].within[slots - first - 1];
        *first_slots = cost < least ? first : *first_slots;
        least = MIN(cost, least);
    }
    return least;
}

void collapse_weigh(void *user, uint32_t first, uint32_t end)
{
    const collapse *tree = user;
    for (uint32_t index = end; index-- > first;) {
        const box_node *node = &tree->nodes[index];
        const bool has_children = node->count > 1;
        const slot_costs *children = &tree->costs[has_children ? node->first : index];
        float area = box_area(widen_box(node->bounds), tree->scale);
        int unused;
        float as_node = has_children ? area + best_share(children, NODE_WIDTH, &unused) : INFINITY;
        float as_leaf = area * (float)node->count * TRIANGLE_COST;
        slot_costs *costs = &tree->costs[index];
        costs->is_leaf = node->count <= LEAF_TRIANGLES && !(as_node < as_leaf);
        costs->within[0] = costs->is_leaf ? as_leaf : as_node;
#pragma GCC unroll 6
        for (int slots = 2; slots < NODE_WIDTH; slots++) {
            float shared = has_children ? best_share(children, slots, &unused) : INFINITY;
            costs->within[slots - 1] = MIN(shared, costs->within[slots - 2]);
        }
    }
}

/* Returns how many. */
static uint32_t choose_nodes(const collapse *tree, uint32_t source, bool is_full, uint32_t chosen[NODE_WIDTH])
{
    struct share {
        uint32_t node;
        int slots;
    } stack[NODE_WIDTH] = {{source, NODE_WIDTH}};
    uint32_t count = 0;
    for (uint32_t height = 1; height > 0;) {
        struct share next = stack[--height];
        const box_node *node = &tree->nodes[next.node];
        bool is_opened = node->count > 1 && next.slots > 1;
        int first_slots = next.slots / 2;
        if (is_opened && !is_full)
            is_opened =
                best_share(&tree->costs[node->first], next.slots, &first_slots) <= tree->costs[next.node].within[0] ||
                next.node == source;
        if (!is_opened) {
            chosen[count++] = next.node;
            continue;
        }
        stack[height++] = (struct share){node->first, first_slots};
        stack[height++] = (struct share){node->first + 1, next.slots - first_slots};
    }
    return count;
}

/* Each takes the corner that it lies furthest towards, the best fit first. */
static void assign_slots(const collapse *tree, const uint32_t *chosen, uint32_t count, wide_plan *plan)
{
    float fits[NODE_WIDTH][NODE_WIDTH];
    ochre_vec3 middle = ochre_box_center(tree->nodes[plan->source].bounds);
    for (uint32_t i = 0; i < count; i++) {
        ochre_vec3 offset = ochre_vec3_sub(ochre_box_center(tree->nodes[chosen[i]].bounds), middle);
        for (uint32_t slot = 0; slot < NODE_WIDTH; slot++)
            fits[i][slot] = (slot & 1 ? offset.x : -offset.x) + (slot & 2 ? offset.y : -offset.y) +
                            (slot & 4 ? offset.z : -offset.z);
    }
    for (uint32_t slot = 0; slot < NODE_WIDTH; slot++)
        plan->slots[slot] = NO_SLOT;
    uint32_t free_slots = (1u << NODE_WIDTH) - 1;
    for (uint32_t waiting = (1u << count) - 1; waiting;) {
        int best = __builtin_ctz(waiting) * NODE_WIDTH + __builtin_ctz(free_slots);
        float most = -INFINITY;
        for (uint32_t nodes = waiting; nodes; nodes &= nodes - 1)
            for (uint32_t slots = free_slots; slots; slots &= slots - 1) {
                float fit = fits[__builtin_ctz(nodes)][__builtin_ctz(slots)];
                best = fit > most ? __builtin_ctz(nodes) * NODE_WIDTH + __builtin_ctz(slots) : best;
                most = MAX(fit, most);
            }
        plan->slots[best % NODE_WIDTH] = chosen[best / NODE_WIDTH];
        waiting ^= 1u << best / NODE_WIDTH;
        free_slots ^= 1u << best % NODE_WIDTH;
    }
}

void collapse_plan(const collapse *tree, uint32_t level, wide_plan *plan)
{
    uint32_t chosen[NODE_WIDTH];
    assign_slots(tree, chosen, choose_nodes(tree, plan->source, level >= FULL_LEVEL, chosen), plan);
    plan->contents = 0;
    for (uint32_t slot = 0; slot < NODE_WIDTH; slot++) {
        uint32_t node = plan->slots[slot];
        if (node == NO_SLOT) continue;
        plan->contents |= tree->costs[node].is_leaf ? ((1u << tree->nodes[node].count) - 1) << LEAF_TRIANGLES * slot
                                                    : 1u << (CHILDREN_SHIFT + slot);
    }
}
