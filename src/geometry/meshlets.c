#include "geometry/meshlets.h"

#include "base/common.h"
#include "base/hash.h"
#include "base/parallel.h"
#include "geometry/strays.h"

#include <meshoptimizer.h>

#include <math.h>
#include <stdatomic.h>

/* How much a narrow cone of normals counts against a compact shape. */
#define CONE_WEIGHT 0.25f

enum {
    NO_CONE = 127,
    PIECE_INDICES = 3 << 15, /* a larger mesh is cut in pieces, on all cores */
    MAX_WORKERS = 32,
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

static meshlet describe(cut cut, const mesh_vertex *vertices, uint32_t vertex_count)
{
    struct meshopt_Bounds bounds = meshopt_computeMeshletBounds(cut.vertices, cut.corners, cut.triangle_count,
                                                                &vertices->position.x, vertex_count, sizeof *vertices);
    meshlet result = {
        .center = {bounds.center[0], bounds.center[1], bounds.center[2]},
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

/* A piece with vertices of its own. meshoptimizer's time follows the number of vertices that it is told of, so with
 * those of the whole mesh, cutting all the pieces would be quadratic. */
typedef struct local_piece {
    uint32_t *indices;
    uint32_t *sources; /* the mesh's vertex behind each */
    ochre_vec3 *positions;
    uint32_t *table; /* from the hash of a source to its vertex + 1 */
    uint32_t vertex_count;
} local_piece;

enum {
    TABLE_SLOTS = 2, /* for each index */
    LOCAL_WORDS = 2 + sizeof(ochre_vec3) / sizeof(uint32_t) + TABLE_SLOTS,
};

/* `space` has LOCAL_WORDS for each index. */
static local_piece localize(const mesh_vertex *vertices, const uint32_t *indices, size_t count, uint32_t *space)
{
    size_t slots = TABLE_SLOTS * count;
    uint32_t *table = memset(space, 0, slots * sizeof *space);
    local_piece piece = {table + slots, table + slots + count, (ochre_vec3 *)(table + slots + 2 * count), table};
    for (size_t i = 0; i < count; i++) {
        size_t slot = (hash_mix(indices[i]) >> 32) * slots >> 32;
        while (piece.table[slot] && piece.sources[piece.table[slot] - 1] != indices[i])
            slot = slot + 1 == slots ? 0 : slot + 1;
        if (!piece.table[slot]) {
            piece.sources[piece.vertex_count] = indices[i];
            piece.table[slot] = ++piece.vertex_count;
        }
        piece.indices[i] = piece.table[slot] - 1;
    }
    for (uint32_t i = 0; i < piece.vertex_count; i++)
        piece.positions[i] = vertices[piece.sources[i]].position;
    return piece;
}

/* A piece keeps its vertices and corners at its own first index, and its meshlets at `most` times its number. */
typedef struct cutting {
    const mesh_vertex *vertices;
    uint32_t vertex_count;
    const uint32_t *indices;
    uint32_t index_count;
    bool in_order; /* or else grouped for the fewest vertices and the tightest bounds */

    size_t most;
    struct meshopt_Meshlet *cuts; /* each piece's end with one that is empty */
    meshlet *meshlets;
    uint32_t *cut_vertices;
    uint8_t *cut_corners;
    uint32_t *spaces; /* one for each worker to make its pieces local in */
    size_t space_words;
    atomic_uint next_piece;
} cutting;

/* Older versions of meshoptimizer pad each meshlet's corners to a multiple of 4. */
static size_t corners_a_piece(const cutting *job)
{
    return MIN(job->index_count, PIECE_INDICES) + 3 * job->most;
}

static cut cut_at(const cutting *job, uint32_t piece, size_t number)
{
    const struct meshopt_Meshlet *found = &job->cuts[piece * job->most + number];
    size_t first = (size_t)piece * PIECE_INDICES;
    return (cut){job->cut_vertices + first + found->vertex_offset,
                 job->cut_corners + piece * corners_a_piece(job) + found->triangle_offset, found->vertex_count,
                 found->triangle_count};
}

static void cut_piece(const cutting *job, uint32_t piece, uint32_t *space)
{
    size_t first = (size_t)piece * PIECE_INDICES;
    size_t index_count = MIN(job->index_count - first, PIECE_INDICES);
    struct meshopt_Meshlet *cuts = job->cuts + piece * job->most;
    local_piece local = localize(job->vertices, job->indices + first, index_count, space);
    uint32_t *cut_vertices = job->cut_vertices + first;
    uint8_t *corners = job->cut_corners + piece * corners_a_piece(job);
    size_t count = 0;
    if (job->in_order)
        count = meshopt_buildMeshletsScan(cuts, cut_vertices, corners, local.indices, index_count, local.vertex_count,
                                          MESHLET_MAX_VERTICES, MESHLET_MAX_TRIANGLES);
    else
        count = meshopt_buildMeshlets(cuts, cut_vertices, corners, local.indices, index_count, &local.positions->x,
                                      local.vertex_count, sizeof(ochre_vec3), MESHLET_MAX_VERTICES,
                                      MESHLET_MAX_TRIANGLES, CONE_WEIGHT);
    cuts[count] = (struct meshopt_Meshlet){0};
    for (size_t i = 0; i < count; i++) {
        for (size_t k = cuts[i].vertex_offset; k < cuts[i].vertex_offset + cuts[i].vertex_count; k++)
            cut_vertices[k] = local.sources[cut_vertices[k]];
        job->meshlets[piece * job->most + i] = describe(cut_at(job, piece, i), job->vertices, job->vertex_count);
    }
}

static void cut_pieces(void *user, uint32_t worker)
{
    cutting *job = user;
    for (uint32_t piece; (piece = atomic_fetch_add(&job->next_piece, 1)) < divide_up(job->index_count, PIECE_INDICES);)
        cut_piece(job, piece, job->spaces + worker * job->space_words);
}

static bool append(const ochre_hooks *hooks, meshlet_list *list, cut cut, meshlet described)
{
    if (!ARRAY_RESERVE(hooks, &list->words, (size_t)list->words.count + cut.vertex_count + cut.triangle_count))
        return false;
    for (uint32_t i = cut.vertex_count; i-- > 0;)
        list->words.items[list->words.count++] = cut.vertices[i];
    described.first_triangle = list->words.count;
    for (const uint8_t *corner = cut.corners; corner < cut.corners + 3 * cut.triangle_count; corner += 3)
        list->words.items[list->words.count++] = corner[0] | corner[1] << 8 | corner[2] << 16;
    return ARRAY_PUSH(hooks, &list->meshlets, described);
}

static ochre_result build(const ochre_hooks *hooks, cutting job, meshlet_list *out)
{
    if (job.index_count == 0) return OCHRE_OK;
    uint32_t pieces = divide_up(job.index_count, PIECE_INDICES);
    job.most = 1 + meshopt_buildMeshletsBound(MIN(job.index_count, PIECE_INDICES), MESHLET_MAX_VERTICES,
                                              MESHLET_MAX_TRIANGLES);
    job.cuts = memory_resize(hooks, NULL, pieces * job.most, sizeof *job.cuts);
    job.meshlets = job.cuts ? memory_resize(hooks, NULL, pieces * job.most, sizeof(meshlet)) : NULL;
    job.cut_vertices = job.meshlets ? memory_resize(hooks, NULL, job.index_count, sizeof(uint32_t)) : NULL;
    job.cut_corners = job.cut_vertices ? memory_resize(hooks, NULL, pieces, corners_a_piece(&job)) : NULL;
    uint32_t workers = MIN(pieces, MAX_WORKERS);
    job.space_words = LOCAL_WORDS * (size_t)MIN(job.index_count, PIECE_INDICES);
    job.spaces = job.cut_corners ? memory_resize(hooks, NULL, workers * job.space_words, sizeof(uint32_t)) : NULL;
    bool built = job.spaces != NULL;
    if (built) parallel_for(hooks, workers, cut_pieces, &job);
    for (uint32_t piece = 0; built && piece < pieces; piece++)
        for (size_t i = 0; built && cut_at(&job, piece, i).triangle_count; i++)
            built = append(hooks, out, cut_at(&job, piece, i), job.meshlets[piece * job.most + i]);
    memory_free(hooks, job.cuts);
    memory_free(hooks, job.meshlets);
    memory_free(hooks, job.cut_vertices);
    memory_free(hooks, job.cut_corners);
    memory_free(hooks, job.spaces);
    return built ? OCHRE_OK : OCHRE_ERROR_MEMORY;
}

/* Sorting makes each piece compact, whatever order the triangles came in. */
static ochre_result build_compact(const ochre_hooks *hooks, cutting job, meshlet_list *out)
{
    if (job.index_count <= PIECE_INDICES) return build(hooks, job, out);
    uint32_t *sorted = memory_resize(hooks, NULL, job.index_count, sizeof *sorted);
    if (!sorted) return OCHRE_ERROR_MEMORY;
    meshopt_spatialSortTriangles(sorted, job.indices, job.index_count, &job.vertices->position.x, job.vertex_count,
                                 sizeof(mesh_vertex));
    job.indices = sorted;
    ochre_result result = build(hooks, job, out);
    memory_free(hooks, sorted);
    return result;
}

ochre_result meshlets_build(const ochre_hooks *hooks, const mesh_vertex *vertices, uint32_t vertex_count,
                            const uint32_t *indices, uint32_t index_count, meshlet_list *out)
{
    uint32_t *sorted;
    uint32_t stray_count;
    TRY(strays_separate(hooks, vertices, vertex_count, indices, index_count, &sorted, &stray_count));
    uint32_t regular = index_count - 3 * stray_count;
    ochre_result result =
        build_compact(hooks, (cutting){vertices, vertex_count, sorted ? sorted : indices, regular}, out);
    if (sorted && result == OCHRE_OK)
        result =
            build(hooks, (cutting){vertices, vertex_count, sorted + regular, 3 * stray_count, .in_order = true}, out);
    memory_free(hooks, sorted);
    return result;
}

void meshlets_free(const ochre_hooks *hooks, meshlet_list *list)
{
    memory_free(hooks, list->meshlets.items);
    memory_free(hooks, list->words.items);
    *list = (meshlet_list){0};
}
