#include "geometry/wide_tree.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/report.h"
#include "geometry/collapse.h"
#include "geometry/presplit.h"
#include "geometry/triangle.h"

#include <string.h>

_Static_assert(sizeof(tree_header) <= TREE_HEADER_BYTES && sizeof(portal) == sizeof(wide_node),
               "as the GPU reads them");
_Static_assert(MAX_TREE_TRIANGLES / 3 * 4 < BOX_TREE_MAX_ITEMS, "with their splits");

enum {
    RUN_TRIANGLES = 8192,
    RUN_NODES = 512,
};

typedef struct tree_job {
    const ochre_hooks *hooks;
    const tree_part *parts;
    uint32_t part_count;
    uint32_t *firsts; /* of each part's triangles, and then their number */
    tree_triangle *triangles;
    uint32_t *indices;
    wide_box *run_bounds;
    numbered_box *items;
    box_node *nodes;
    collapse collapse;
    wide_plan *plans;
    uint32_t level;
    tree_header header;
    char *bytes;
} tree_job;

uint32_t tree_part_triangles(const ochre_geometry *geometry)
{
    return geometry && geometry->topology == OCHRE_TRIANGLES ? geometry_corner_count(geometry) / 3 : 0;
}

static float apply_row(vec4 row, ochre_vec3 point)
{
    return row.x * point.x + row.y * point.y + row.z * point.z + row.w;
}

static void gather_run(void *user, uint32_t run)
{
    const tree_job *job = user;
    wide_box bounds = widen_box(ochre_box_empty());
    uint32_t part = 0;
    for (size_t i = (size_t)run * RUN_TRIANGLES; i < MIN((run + 1) * RUN_TRIANGLES, job->firsts[job->part_count]);
         i++) {
        while (job->firsts[part + 1] <= i)
            part++;
        const tree_part *own = &job->parts[part];
        uint32_t number = (uint32_t)i - job->firsts[part];
        ochre_vec3 corners[3];
        for (uint32_t corner = 0; corner < 3; corner++) {
            job->indices[3 * i + corner] = geometry_corner_vertex(own->geometry, 3 * number + corner);
            ochre_vec3 point = own->geometry->positions[job->indices[3 * i + corner]];
            corners[corner] = ochre_v3(apply_row(own->rows[0], point), apply_row(own->rows[1], point),
                                       apply_row(own->rows[2], point));
        }
        job->triangles[i] = (tree_triangle){corners[0], part, corners[1], number, corners[2]};
        wide_box_add(&bounds, box_of_triangle(&job->triangles[i]));
    }
    job->run_bounds[run] = bounds;
}

/* It is not zeroed, so pages that stay unused cost nothing. */
static bool take_memory(const tree_job *job, void *pointer, size_t count, size_t size)
{
    void *memory = memory_resize(job->hooks, NULL, count, size);
    memcpy(pointer, &memory, sizeof memory);
    return memory != NULL;
}

#define TAKE(job, member, count) take_memory(job, &(job)->member, count, sizeof *(job)->member)

static ochre_result gather_triangles(tree_job *job, wide_box *bounds)
{
    if (!TAKE(job, firsts, job->part_count + 1)) return OCHRE_ERROR_MEMORY;
    uint32_t count = job->firsts[0] = 0;
    for (uint32_t i = 0; i < job->part_count; i++) {
        job->firsts[i + 1] = count += tree_part_triangles(job->parts[i].geometry);
        if (count > MAX_TREE_TRIANGLES)
            return FAIL(job->hooks, OCHRE_ERROR_LIMIT, "rays cannot see a mesh of more than %d triangles",
                        MAX_TREE_TRIANGLES);
    }
    uint32_t run_count = divide_up(count, RUN_TRIANGLES);
    if (!TAKE(job, triangles, count) || !TAKE(job, indices, 3 * (size_t)count) || !TAKE(job, run_bounds, run_count))
        return OCHRE_ERROR_MEMORY;
    parallel_for(job->hooks, run_count, gather_run, job);
    *bounds = widen_box(ochre_box_empty());
    for (uint32_t run = 0; run < run_count; run++)
        wide_box_add(bounds, job->run_bounds[run]);
    return OCHRE_OK;
}

static void plan_run(void *user, uint32_t run)
{
    const tree_job *job = user;
    uint32_t first = job->header.level_starts[job->level] + run * RUN_NODES;
    for (uint32_t i = first; i < MIN(first + RUN_NODES, job->header.node_count); i++)
        collapse_plan(&job->collapse, job->level, &job->plans[i]);
}

static void plan_levels(tree_job *job)
{
    tree_header *header = &job->header;
    job->plans[header->node_count++].source = 0;
    uint32_t triangle_count = 0;
    for (job->level = 0; job->level < MAX_TREE_LEVELS; job->level++) {
        uint32_t first = header->level_starts[job->level];
        uint32_t end = header->level_starts[job->level + 1] = header->node_count;
        parallel_for(job->hooks, divide_up(end - first, RUN_NODES), plan_run, job);
        for (wide_plan *plan = job->plans + first; plan < job->plans + end; plan++) {
            plan->first_child = header->node_count;
            plan->first_triangle = triangle_count;
            triangle_count += (uint32_t)__builtin_popcount(plan->contents << NODE_WIDTH);
            for (uint32_t slots = plan->contents >> CHILDREN_SHIFT; slots; slots &= slots - 1)
                job->plans[header->node_count++].source = plan->slots[__builtin_ctz(slots)];
        }
    }
}

static lane_mask whole_steps(lanes steps)
{
    return __builtin_convertvector(lanes_min(lanes_max(steps, lanes_all(0)), lanes_all(NODE_STEPS)), lane_mask);
}

/* As set_boxes in shaders/rays/boxes.glsl. */
static void set_boxes(const box_node *nodes, const wide_plan *plan, wide_node *node)
{
    wide_box whole = widen_box(nodes[plan->source].bounds);
    lanes spare = (whole.max - whole.min) * (2 * SPARE_STEPS / NODE_STEPS) + SPARE_SHARE * box_longest_side(whole);
    lanes corner = whole.min - 2 * spare - lanes_abs(whole.min) * (SPARE_SHARE / 4);
    lanes least = lanes_max((whole.max - corner + 2 * spare) / NODE_STEPS, lanes_all(LEAST_STEP));
    lane_mask steps = ((lane_mask)least >> STEP_SHIFT) + 1;
    lanes inverse_step = 1 / (lanes)(steps << STEP_SHIFT);
    node->corner = vec3_of_lanes(corner);
    node->steps = (uint32_t)(steps[0] | steps[1] << STEP_BITS | steps[2] << 2 * STEP_BITS);
    uint8_t planes[3][2][NODE_WIDTH] = {0};
    for (uint32_t slot = 0; slot < NODE_WIDTH; slot++) {
        if (plan->slots[slot] == NO_SLOT) continue;
        wide_box box = widen_box(nodes[plan->slots[slot]].bounds);
        lane_mask lows = whole_steps((box.min - corner - spare) * inverse_step);
        lane_mask highs = whole_steps((box.max - corner + spare) * inverse_step + 1);
        for (int axis = 0; axis < 3; axis++) {
            planes[axis][0][slot] = (uint8_t)lows[axis];
            planes[axis][1][slot] = (uint8_t)highs[axis];
        }
    }
    memcpy(node->planes, planes, sizeof planes);
}

static void write_node(const tree_job *job, const wide_plan *plan, wide_node *node)
{
    tree_triangle *next = (tree_triangle *)(job->bytes + job->header.triangles) + plan->first_triangle;
    *node = (wide_node){
        .first_child = plan->first_child,
        .first_triangle = (uint32_t)((size_t)((char *)next - job->bytes - TREE_HEADER_BYTES) / sizeof(vec4)),
        .contents = plan->contents,
    };
    set_boxes(job->nodes, plan, node);
    for (uint32_t slot = 0, child = 0; slot < NODE_WIDTH; slot++) {
        if (plan->contents >> CHILDREN_SHIFT >> slot & 1) node->order |= child++ << 3 * slot;
        if (!(plan->contents >> LEAF_TRIANGLES * slot & 1)) continue;
        const box_node *leaf = &job->nodes[plan->slots[slot]];
        uint32_t count = leaf->count;
        while (leaf->count > 1)
            leaf = &job->nodes[leaf->first];
        for (uint32_t i = 0; i < count; i++)
            *next++ = job->triangles[box_number(&job->items[leaf->first + i])];
    }
}

static void write_run(void *user, uint32_t run)
{
    const tree_job *job = user;
    for (uint32_t i = run * RUN_NODES; i < MIN((run + 1) * RUN_NODES, job->header.node_count); i++)
        write_node(job, &job->plans[i], (wide_node *)(job->bytes + TREE_HEADER_BYTES) + i);
}

static ochre_result write_tree(tree_job *job, packed_tree *out)
{
    tree_header *header = &job->header;
    size_t index_bytes = job->firsts[job->part_count] * sizeof(uint32_t[3]);
    size_t part_bytes = (job->part_count + 1) * sizeof(uint32_t);
    header->triangles = TREE_HEADER_BYTES + header->node_count * sizeof(wide_node);
    header->indices = header->triangles + header->triangle_count * sizeof(tree_triangle);
    header->parts = header->indices + index_bytes;
    if (!TAKE(job, bytes, header->parts + part_bytes)) return OCHRE_ERROR_MEMORY;
    parallel_for(job->hooks, divide_up(header->node_count, RUN_NODES), write_run, job);
    memset(job->bytes, 0, TREE_HEADER_BYTES);
    memcpy(job->bytes, header, sizeof *header);
    memcpy(job->bytes + header->indices, job->indices, index_bytes);
    memcpy(job->bytes + header->parts, job->firsts, part_bytes);
    *out = (packed_tree){(tree_header *)job->bytes, header->parts + part_bytes};
    return OCHRE_OK;
}

static ochre_result build(tree_job *job, packed_tree *out)
{
    wide_box bounds;
    TRY(gather_triangles(job, &bounds));
    TRY(presplit(job->hooks, job->triangles, job->firsts[job->part_count], bounds, &job->items,
                 &job->header.triangle_count));
    uint32_t count = job->header.triangle_count;
    if (!TAKE(job, nodes, box_tree_room(count)) || !TAKE(job, collapse.costs, box_tree_room(count)) ||
        !TAKE(job, plans, count))
        return OCHRE_ERROR_MEMORY;
    job->collapse.nodes = job->nodes;
    job->collapse.scale = 1 / MAX(box_longest_side(bounds), 1e-30f);
    box_tree_build(job->hooks, &(box_tree){job->items, count, 1, job->nodes, collapse_weigh, &job->collapse});
    job->header.low = job->nodes->bounds.min;
    job->header.high = job->nodes->bounds.max;
    plan_levels(job);
    return write_tree(job, out);
}

ochre_result wide_tree_build(const ochre_hooks *hooks, const tree_part *parts, uint32_t part_count, packed_tree *out)
{
    *out = (packed_tree){0};
    tree_job job = {hooks, parts, part_count};
    ochre_result result = build(&job, out);
    void *const spent[] = {job.firsts, job.triangles, job.indices,        job.run_bounds,
                           job.items,  job.nodes,     job.collapse.costs, job.plans};
    for (size_t i = 0; i < COUNT_OF(spent); i++)
        memory_free(hooks, spent[i]);
    return result;
}
