/* Karras and Aila, "Fast Parallel Construction of High-Quality Bounding Volume Hierarchies" (2013), section 5. */
#include "geometry/presplit.h"

#include "base/common.h"
#include "base/memory.h"
#include "base/parallel.h"

/* Splitting adds at most this share of the triangles, or in a mesh of millions a third. */
#define EXTRA_SHARE 0.75
#define MOST_GENEROUS_EXTRAS 0x1p19

enum {
    GRID_BITS = 20,
    MOST_PIECES = 256, /* of one triangle */
    RUN_TRIANGLES = 4096,
};

typedef struct triangle_run {
    double priority;
    uint32_t first_box;
} triangle_run;

typedef struct splitting {
    const tree_triangle *triangles;
    uint32_t count;
    lanes grid_origin;
    float cells_a_unit;
    float *priorities;
    float cuts_a_priority;
    triangle_run *runs;
    numbered_box *boxes;
} splitting;

typedef struct grid_plane {
    int axis;
    int level; /* of its spacing; negative if no plane crosses the box */
    float place;
} grid_plane;

/* The most widely spaced plane through the box: the sort that the top of a tree splits at. */
static grid_plane plane_through(const splitting *job, wide_box box)
{
    const lanes last_cell = lanes_all((1 << GRID_BITS) - 1);
    lanes lows = lanes_min(lanes_max((box.min - job->grid_origin) * job->cells_a_unit + 1, lanes_all(0)), last_cell);
    lanes highs = lanes_min(lanes_max((box.max - job->grid_origin) * job->cells_a_unit - 1, lanes_all(0)), last_cell);
    grid_plane best = {.level = -1};
    for (int axis = 0; axis < 3; axis++) {
        uint32_t low = (uint32_t)lows[axis];
        uint32_t high = (uint32_t)highs[axis];
        int level = high > low ? 31 - __builtin_clz(low ^ high) : -1;
        if (level > best.level)
            best =
                (grid_plane){axis, level, job->grid_origin[axis] + (float)(high >> level << level) / job->cells_a_unit};
    }
    return best;
}

static float priority_of(const splitting *job, const tree_triangle *triangle)
{
    const float scale = job->cells_a_unit / (1 << GRID_BITS);
    wide_box box = box_of_triangle(triangle);
    int level = plane_through(job, box).level;
    ochre_vec3 normal = ochre_vec3_cross(ochre_vec3_scale(ochre_vec3_sub(triangle->b, triangle->a), scale),
                                         ochre_vec3_scale(ochre_vec3_sub(triangle->c, triangle->a), scale));
    float waste = 2 * box_area(box, scale) - (fabsf(normal.x) + fabsf(normal.y) + fabsf(normal.z));
    return level >= 0 && waste > 0 ? cbrtf(waste * (float)(1 << level)) : 0;
}

static uint32_t run_end(const splitting *job, uint32_t run)
{
    return MIN((run + 1) * RUN_TRIANGLES, job->count);
}

static void weigh_run(void *user, uint32_t run)
{
    splitting *job = user;
    double sum = 0;
    for (uint32_t i = run * RUN_TRIANGLES; i < run_end(job, run); i++) {
        job->priorities[i] = priority_of(job, &job->triangles[i]);
        sum += job->priorities[i];
    }
    job->runs[run].priority = sum;
}

static uint32_t piece_count(const splitting *job, uint32_t triangle)
{
    return 1 + (uint32_t)MIN(job->priorities[triangle] * job->cuts_a_priority, MOST_PIECES - 1);
}

/* The parts of `box` that the triangle has on either side. */
static void cut(const tree_triangle *triangle, wide_box box, grid_plane plane, wide_box sides[2])
{
    const lanes corners[] = {lanes_of_vec3(triangle->a), lanes_of_vec3(triangle->b), lanes_of_vec3(triangle->c)};
    sides[0] = sides[1] = widen_box(ochre_box_empty());
    for (int i = 0; i < 3; i++) {
        lanes from = corners[i];
        lanes to = corners[(i + 1) % 3];
        wide_box_add(&sides[from[plane.axis] > plane.place], (wide_box){from, from});
        if ((from[plane.axis] > plane.place) == (to[plane.axis] > plane.place)) continue;
        lanes crossing = from + (to - from) * ((plane.place - from[plane.axis]) / (to[plane.axis] - from[plane.axis]));
        wide_box_add(&sides[0], (wide_box){crossing, crossing});
        wide_box_add(&sides[1], (wide_box){crossing, crossing});
    }
    wide_box whole = box_of_triangle(triangle);
    lanes spare = SPARE_SHARE * (box_longest_side(whole) + lanes_abs(whole.max) / 4);
    for (int side = 0; side < 2; side++)
        sides[side] =
            (wide_box){lanes_max(sides[side].min - spare, box.min), lanes_min(sides[side].max + spare, box.max)};
}

static void split_triangle(const splitting *job, uint32_t number, numbered_box *out)
{
    const tree_triangle *triangle = &job->triangles[number];
    struct piece {
        wide_box box;
        uint32_t count;
    } stack[MOST_PIECES];
    wide_box whole = box_of_triangle(triangle);
    stack[0] = (struct piece){wide_box_grown(whole, SPARE_SHARE * box_longest_side(whole)), piece_count(job, number)};
    for (uint32_t height = 1; height > 0;) {
        struct piece next = stack[--height];
        if (next.count == 1) {
            *out++ = number_box(next.box, number);
            continue;
        }
        grid_plane plane = plane_through(job, next.box);
        wide_box sides[2] = {next.box, next.box};
        if (plane.level >= 0) cut(triangle, next.box, plane, sides);
        for (int side = 0; side < 2; side++)
            if (ochre_box_is_empty(narrow_box(sides[side]))) sides[side] = next.box;
        float share = box_longest_side(sides[0]) / (box_longest_side(sides[0]) + box_longest_side(sides[1]));
        uint32_t left = (uint32_t)CLAMP((float)next.count * share + 0.5f, 1, (float)next.count - 1);
        stack[height++] = (struct piece){sides[0], left};
        stack[height++] = (struct piece){sides[1], next.count - left};
    }
}

static void split_run(void *user, uint32_t run)
{
    const splitting *job = user;
    numbered_box *next = job->boxes + job->runs[run].first_box;
    for (uint32_t i = run * RUN_TRIANGLES; i < run_end(job, run); next += piece_count(job, i++))
        split_triangle(job, i, next);
}

/* Returns the number of boxes. */
static uint32_t share_out(splitting *job, uint32_t run_count)
{
    double total = 0;
    for (uint32_t run = 0; run < run_count; run++)
        total += job->runs[run].priority;
    double extras = fmax(job->count / 3.0, fmin(EXTRA_SHARE * job->count, MOST_GENEROUS_EXTRAS));
    job->cuts_a_priority = total > 0 ? (float)(extras / total) : 0;
    uint32_t box_count = 0;
    for (uint32_t i = 0; i < job->count; i++) {
        if (i % RUN_TRIANGLES == 0) job->runs[i / RUN_TRIANGLES].first_box = box_count;
        box_count += piece_count(job, i);
    }
    return box_count;
}

ochre_result presplit(const ochre_hooks *hooks, const tree_triangle *triangles, uint32_t count, wide_box bounds,
                      numbered_box **out, uint32_t *out_count)
{
    const uint32_t run_count = divide_up(count, RUN_TRIANGLES);
    splitting job = {triangles, count, bounds.min, (1 << GRID_BITS) / MAX(box_longest_side(bounds), 1e-25f)};
    job.priorities = memory_resize(hooks, NULL, count, sizeof *job.priorities);
    job.runs = job.priorities ? NEW(hooks, triangle_run, run_count) : NULL;
    if (job.runs) {
        parallel_for(hooks, run_count, weigh_run, &job);
        *out_count = share_out(&job, run_count);
        job.boxes = memory_resize(hooks, NULL, *out_count, sizeof *job.boxes);
    }
    if (job.boxes) parallel_for(hooks, run_count, split_run, &job);
    memory_free(hooks, job.priorities);
    memory_free(hooks, job.runs);
    *out = job.boxes;
    return job.boxes ? OCHRE_OK : OCHRE_ERROR_MEMORY;
}
