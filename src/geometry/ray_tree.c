#include "geometry/ray_tree.h"

#include "base/memory.h"
#include "base/report.h"
#include "geometry/triangle.h"

#include <float.h>

enum {
    PICKED_LEAF_TRIANGLES = 4
};

static inline float along(ochre_vec3 v, int axis)
{
    const float parts[3] = {v.x, v.y, v.z};
    return parts[axis];
}

static int largest_axis(ochre_vec3 v)
{
    if (fabsf(v.x) >= fabsf(v.y) && fabsf(v.x) >= fabsf(v.z)) return 0;
    return fabsf(v.y) >= fabsf(v.z) ? 1 : 2;
}

static inline ochre_box triangle_bounds(const ochre_geometry *geometry, uint32_t triangle)
{
    triangle_points points = triangle_of(geometry, triangle);
    ochre_box bounds = {points.at[0], points.at[0]};
    return ochre_box_add_point(ochre_box_add_point(bounds, points.at[1]), points.at[2]);
}

static inline bool is_leaf(const box_node *node)
{
    return node->count <= PICKED_LEAF_TRIANGLES;
}

void ray_tree_refit(ray_tree *tree, const ochre_geometry *geometry)
{
    box_node *nodes = tree->nodes;
    for (uint32_t i = tree->node_count; i-- > 0;) {
        box_node *node = &nodes[i];
        node->bounds = is_leaf(node) ? ochre_box_empty()
                                     : ochre_box_union(nodes[node->first].bounds, nodes[node->first + 1].bounds);
        for (uint32_t item = 0; is_leaf(node) && item < node->count; item++)
            node->bounds =
                ochre_box_union(node->bounds, triangle_bounds(geometry, tree->triangles[node->first + item]));
    }
}

ochre_result ray_tree_build(const ochre_hooks *hooks, const ochre_geometry *geometry, ray_tree *out)
{
    *out = (ray_tree){0};
    uint32_t count = geometry->topology == OCHRE_TRIANGLES ? geometry_corner_count(geometry) / 3 : 0;
    if (count == 0) return OCHRE_OK;

    if (count > BOX_TREE_MAX_ITEMS)
        return FAIL(hooks, OCHRE_ERROR_LIMIT, "a ray cannot pick among more than %d triangles", BOX_TREE_MAX_ITEMS);

    numbered_box *items = NEW(hooks, numbered_box, count);
    box_node *nodes = items ? memory_resize(hooks, NULL, box_tree_room(count), sizeof *nodes) : NULL;
    out->triangles = nodes ? NEW(hooks, uint32_t, count) : NULL;
    if (out->triangles) {
        for (uint32_t i = 0; i < count; i++)
            items[i] = number_box(widen_box(triangle_bounds(geometry, i)), i);
        out->node_count = box_tree_build(hooks, &(box_tree){items, count, PICKED_LEAF_TRIANGLES, nodes});
        for (uint32_t i = 0; i < count; i++)
            out->triangles[i] = box_number(&items[i]);
        out->nodes = memory_resize(hooks, nodes, out->node_count, sizeof *nodes);
    }
    memory_free(hooks, items);
    if (out->nodes) return OCHRE_OK;
    memory_free(hooks, nodes);
    ray_tree_free(hooks, out);
    return OCHRE_ERROR_MEMORY;
}

void ray_tree_free(const ochre_hooks *hooks, ray_tree *tree)
{
    memory_free(hooks, tree->nodes);
    memory_free(hooks, tree->triangles);
    *tree = (ray_tree){0};
}

/* A ray in mesh space, with a unit direction, and the nearest hit so far. */
typedef struct ray_search {
    ochre_vec3 origin, reciprocal;
    int axes[3]; /* the last is the one that the ray mostly follows */
    double shear[3];
    float distance;
    uint32_t triangle;
} ray_search;

/* A ray in the plane of a face gives NaN, which the comparisons pass over. */
static inline void clip_to_slab(float low, float high, float reciprocal, float *enter, float *leave)
{
    float first = (reciprocal < 0 ? high : low) * reciprocal;
    float last = (reciprocal < 0 ? low : high) * reciprocal;
    *enter = MAX(first, *enter);
    *leave = MIN(last, *leave);
}

/* Infinite for a miss. The slack covers rounding, after Ize, "Robust BVH Ray Traversal" (2013). */
static inline float distance_to_box(const ray_search *search, const ochre_box *box)
{
    ochre_vec3 low = ochre_vec3_sub(box->min, search->origin);
    ochre_vec3 high = ochre_vec3_sub(box->max, search->origin);
    float enter = 0;
    float leave = search->distance;
    clip_to_slab(low.x, high.x, search->reciprocal.x, &enter, &leave);
    clip_to_slab(low.y, high.y, search->reciprocal.y, &enter, &leave);
    clip_to_slab(low.z, high.z, search->reciprocal.z, &enter, &leave);
    return enter <= leave * (1 + 4 * FLT_EPSILON) ? enter : INFINITY;
}

bool ray_meets_box(ochre_ray ray, ochre_box box)
{
    ray_search search = {
        .origin = ray.origin,
        .reciprocal = {1 / ray.direction.x, 1 / ray.direction.y, 1 / ray.direction.z},
        .distance = INFINITY,
    };
    return isfinite(distance_to_box(&search, &box));
}

/* Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection" (2013). The sheared corners are rounded to floats, so
 * that their products are exact and two triangles always agree about the edge between them. */
static void try_triangle(ray_search *search, const ochre_geometry *geometry, uint32_t triangle)
{
    triangle_points points = triangle_of(geometry, triangle);
    double x[3];
    double y[3];
    double z[3];
    for (int i = 0; i < 3; i++) {
        ochre_vec3 offset = ochre_vec3_sub(points.at[i], search->origin);
        z[i] = along(offset, search->axes[2]);
        x[i] = (float)(along(offset, search->axes[0]) - search->shear[0] * z[i]);
        y[i] = (float)(along(offset, search->axes[1]) - search->shear[1] * z[i]);
    }
    double u = x[2] * y[1] - y[2] * x[1];
    double v = x[0] * y[2] - y[0] * x[2];
    double w = x[1] * y[0] - y[1] * x[0];
    if (((u < 0 || v < 0 || w < 0) && (u > 0 || v > 0 || w > 0)) || u + v + w == 0) return;
    float distance = (float)((u * z[0] + v * z[1] + w * z[2]) * search->shear[2] / (u + v + w));
    if (!(distance >= 0 && distance < search->distance) || ochre_vec3_length(triangle_normal(&points)) == 0) return;
    search->distance = distance;
    search->triangle = triangle;
}

static void walk(const ray_tree *tree, const ochre_geometry *geometry, ray_search *search)
{
    struct pending {
        uint32_t node;
        float distance;
    } stack[BOX_TREE_MAX_DEPTH + 1];
    stack[0] = (struct pending){0, distance_to_box(search, &tree->nodes[0].bounds)};
    for (uint32_t height = 1; height > 0;) {
        struct pending next = stack[--height];
        if (next.distance >= search->distance) continue;
        const box_node *node = &tree->nodes[next.node];
        for (uint32_t i = 0; is_leaf(node) && i < node->count; i++)
            try_triangle(search, geometry, tree->triangles[node->first + i]);
        if (is_leaf(node)) continue;

        struct pending left = {node->first, distance_to_box(search, &tree->nodes[node->first].bounds)};
        struct pending right = {node->first + 1, distance_to_box(search, &tree->nodes[node->first + 1].bounds)};
        stack[height++] = left.distance < right.distance ? right : left;
        stack[height++] = left.distance < right.distance ? left : right;
    }
}

bool ray_tree_intersect(const ray_tree *tree, const ochre_geometry *geometry, ochre_mat4 world_from_mesh,
                        ochre_ray world_ray, ochre_hit *hit)
{
    if (!tree->nodes) return false;
    ochre_mat4 mesh_from_world = ochre_mat4_inverse(world_from_mesh);
    ochre_vec3 world_direction = ochre_vec3_normalize(world_ray.direction);
    ochre_vec3 step = ochre_mat4_direction(mesh_from_world, world_direction);
    ochre_vec3 direction = ochre_vec3_normalize(step);
    /* Subtracting first keeps the digits of a mesh that stands far from the origin. */
    ochre_vec3 origin =
        ochre_mat4_direction(mesh_from_world, ochre_vec3_sub(world_ray.origin, ochre_mat4_column(world_from_mesh, 3)));
    if (!(ochre_vec3_length(direction) > 0) || !ochre_vec3_is_finite(origin)) return false;

    int axis = largest_axis(direction);
    double lead = along(direction, axis);
    ray_search search = {
        .origin = origin,
        .reciprocal = {1 / direction.x, 1 / direction.y, 1 / direction.z},
        .axes = {(axis + 1) % 3, (axis + 2) % 3, axis},
        .shear = {along(direction, (axis + 1) % 3) / lead, along(direction, (axis + 2) % 3) / lead, 1 / lead},
        .distance = INFINITY,
    };
    walk(tree, geometry, &search);
    if (isinf(search.distance)) return false;

    triangle_points points = triangle_of(geometry, search.triangle);
    float distance = search.distance / ochre_vec3_length(step);
    *hit = (ochre_hit){
        .distance = distance,
        .point = ochre_vec3_add(world_ray.origin, ochre_vec3_scale(world_direction, distance)),
        .normal = ochre_vec3_normalize(
            ochre_mat4_direction(ochre_mat4_for_normals(world_from_mesh), triangle_normal(&points))),
        .triangle = search.triangle,
    };
    return true;
}
