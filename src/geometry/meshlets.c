#include "geometry/meshlets.h"

#include "base/common.h"
#include "geometry/strays.h"

#include <meshoptimizer.h>

#include <math.h>

/* How much a narrow cone of normals counts against a compact shape. */
#define CONE_WEIGHT 0.25f

enum {
    NO_CONE = 127
};

/* A meshlet in meshoptimizer's form. */
typedef struct cut {
    const uint32_t *vertices;
    const uint8_t *corners;
    uint32_t vertex_count, triangle_count;
} cut;

/* As a byte, rounded up. */
static uint32_t share_of(float part, float whole)
{
    return part < whole ? (uint32_t)ceilf(part / whole * UINT8_MAX) : UINT8_MAX;
}

static meshlet describe(cut cut, const mesh_vertex *vertices, uint32_t vertex_count, uint32_t first_triangle)
{
    struct meshopt_Bounds bounds = meshopt_computeMeshletBounds(cut.vertices, cut.corners, cut.triangle_count,
                                                                &vertices->position.x, vertex_count, sizeof *vertices);
    meshlet result = {
        .center = {bounds.center[0], bounds.center[1], bounds.center[2]},
        .first_triangle = first_triangle,
        .counts = cut.vertex_count | cut.triangle_count << 8,
    };
    /* meshoptimizer leaves out triangles with no area, and the quads of lines have none until they are drawn. */
    if (bounds.radius == 0) {
        result.center = vertices[cut.vertices[0]].position;
        bounds.cone_cutoff_s8 = NO_CONE;
    }
    ochre_vec3 extent = {0};
    for (uint32_t i = 0; i < cut.vertex_count; i++) {
        ochre_vec3 offset = ochre_vec3_sub(vertices[cut.vertices[i]].position, result.center);
        float distance = ochre_vec3_length(offset);
        result.radius = MAX(result.radius, distance);
        extent = ochre_vec3_max(extent, ochre_v3(fabsf(offset.x), fabsf(offset.y), fabsf(offset.z)));
    }
    result.extent = share_of(extent.x, result.radius) | share_of(extent.y, result.radius) << 8 |
                    share_of(extent.z, result.radius) << 16;
    for (int axis = 0; axis < 3; axis++)
        result.cone |= (uint32_t)(uint8_t)bounds.cone_axis_s8[axis] << 8 * axis;
    result.cone |= (uint32_t)(uint8_t)bounds.cone_cutoff_s8 << 24;
    return result;
}

static bool append(const ochre_hooks *hooks, meshlet_list *list, cut cut, const mesh_vertex *vertices,
                   uint32_t vertex_count)
{
    if (!ARRAY_RESERVE(hooks, &list->words, (size_t)list->words.count + cut.vertex_count + cut.triangle_count))
        return false;
    for (uint32_t i = cut.vertex_count; i-- > 0;)
        list->words.items[list->words.count++] = cut.vertices[i];
    uint32_t first_triangle = list->words.count;
    for (const uint8_t *corner = cut.corners; corner < cut.corners + 3 * cut.triangle_count; corner += 3)
        list->words.items[list->words.count++] = corner[0] | corner[1] << 8 | corner[2] << 16;
    return ARRAY_PUSH(hooks, &list->meshlets, describe(cut, vertices, vertex_count, first_triangle));
}

/* In their own order, or grouped for the fewest vertices and the tightest bounds. */
static ochre_result build(const ochre_hooks *hooks, const mesh_vertex *vertices, uint32_t vertex_count,
                          const uint32_t *indices, uint32_t index_count, bool in_order, meshlet_list *out)
{
    if (index_count == 0) return OCHRE_OK;

    size_t most = meshopt_buildMeshletsBound(index_count, MESHLET_MAX_VERTICES, MESHLET_MAX_TRIANGLES);
    struct meshopt_Meshlet *cuts = memory_resize(hooks, NULL, most, sizeof *cuts);
    uint32_t *cut_vertices = cuts ? memory_resize(hooks, NULL, index_count, sizeof *cut_vertices) : NULL;
    uint8_t *cut_corners = cut_vertices ? memory_resize(hooks, NULL, index_count, 1) : NULL;
    bool built = cut_corners != NULL;
    size_t count = 0;
    if (built && in_order)
        count = meshopt_buildMeshletsScan(cuts, cut_vertices, cut_corners, indices, index_count, vertex_count,
                                          MESHLET_MAX_VERTICES, MESHLET_MAX_TRIANGLES);
    else if (built)
        count = meshopt_buildMeshlets(cuts, cut_vertices, cut_corners, indices, index_count, &vertices->position.x,
                                      vertex_count, sizeof *vertices, MESHLET_MAX_VERTICES, MESHLET_MAX_TRIANGLES,
                                      CONE_WEIGHT);
    for (size_t i = 0; built && i < count; i++) {
        cut cut = {cut_vertices + cuts[i].vertex_offset, cut_corners + cuts[i].triangle_offset, cuts[i].vertex_count,
                   cuts[i].triangle_count};
        built = append(hooks, out, cut, vertices, vertex_count);
    }
    memory_free(hooks, cuts);
    memory_free(hooks, cut_vertices);
    memory_free(hooks, cut_corners);
    return built ? OCHRE_OK : OCHRE_ERROR_MEMORY;
}

ochre_result meshlets_build(const ochre_hooks *hooks, const mesh_vertex *vertices, uint32_t vertex_count,
                            const uint32_t *indices, uint32_t index_count, meshlet_list *out)
{
    uint32_t *sorted;
    uint32_t stray_count;
    TRY(strays_separate(hooks, vertices, vertex_count, indices, index_count, &sorted, &stray_count));
    uint32_t regular = index_count - 3 * stray_count;
    ochre_result result = build(hooks, vertices, vertex_count, sorted ? sorted : indices, regular, false, out);
    if (sorted && result == OCHRE_OK)
        result = build(hooks, vertices, vertex_count, sorted + regular, 3 * stray_count, true, out);
    memory_free(hooks, sorted);
    return result;
}

void meshlets_free(const ochre_hooks *hooks, meshlet_list *list)
{
    memory_free(hooks, list->meshlets.items);
    memory_free(hooks, list->words.items);
    *list = (meshlet_list){0};
}
