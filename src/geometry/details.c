#include "geometry/details.h"

#include "base/common.h"

#include <meshoptimizer.h>

#include <float.h>
#include <math.h>
#include <string.h>

/* A level with fewer triangles would cost as much to draw. */
#define MIN_TRIANGLES 16

/* Each level is to have half the triangles of the last, and is worth keeping with up to this share. */
#define MAX_KEPT_SHARE 0.8

/* The error of a smooth shape doubles from level to level. This many times is a sign that something is in the way. */
#define ERROR_LEAP 2.5f

/* The simplifier's time follows the number of triangles round the average corner, which is about 6. */
#define MAX_MEAN_VALENCE 256

/* About as many as the simplifier can work on within the cache. */
#define CACHED_VERTICES 16384

typedef struct simplifier {
    const float *positions;
    size_t stride;
    uint32_t vertex_count;
    float scale;     /* of relative errors */
    uint32_t *spare; /* room for a second try */
} simplifier;

static size_t simplify(simplifier mesh, const uint32_t *source, size_t count, uint32_t options, uint32_t *result,
                       float *error)
{
    return meshopt_simplify(result, source, count, mesh.positions, mesh.vertex_count, mesh.stride, count / 6 * 3,
                            FLT_MAX, options | meshopt_SimplifySparse | meshopt_SimplifyErrorAbsolute, error);
}

#if MESHOPTIMIZER_VERSION >= 250
static size_t simplify_across_seams(simplifier mesh, const uint32_t *source, size_t count, float *error)
{
    return simplify(mesh, source, count, meshopt_SimplifyPermissive, mesh.spare, error);
}

static size_t simplify_sloppily(simplifier mesh, const uint32_t *source, size_t count, uint32_t *result, float *error)
{
    return meshopt_simplifySloppy(result, source, count, mesh.positions, mesh.vertex_count, mesh.stride, NULL,
                                  count / 6 * 3, FLT_MAX, error);
}
#else
static size_t simplify_sloppily(simplifier mesh, const uint32_t *source, size_t count, uint32_t *result, float *error)
{
    return meshopt_simplifySloppy(result, source, count, mesh.positions, mesh.vertex_count, mesh.stride, count / 6 * 3,
                                  FLT_MAX, error);
}

/* Before 0.25, only the sloppy simplifier crosses seams. */
static size_t simplify_across_seams(simplifier mesh, const uint32_t *source, size_t count, float *error)
{
    size_t kept = simplify_sloppily(mesh, source, count, mesh.spare, error);
    *error *= mesh.scale;
    return kept;
}
#endif

static bool is_progress(size_t kept, size_t count)
{
    return kept && (double)kept <= MAX_KEPT_SHARE * (double)count;
}

/* Seams are kept until they cost the shape too much, and the topology until it stops all progress. */
static size_t halve(simplifier mesh, const uint32_t *source, size_t count, float error_so_far, uint32_t *result,
                    float *error)
{
    size_t kept = simplify(mesh, source, count, 0, result, error);
    if (is_progress(kept, count) && *error <= ERROR_LEAP * error_so_far) return kept;
    float with_seams = is_progress(kept, count) ? *error : INFINITY;
    float without_seams;
    size_t fewer = simplify_across_seams(mesh, source, count, &without_seams);
    if (is_progress(fewer, count) && without_seams * ERROR_LEAP < with_seams) {
        memcpy(result, mesh.spare, fewer * sizeof *result);
        *error = without_seams;
        return fewer;
    }
    if (with_seams < INFINITY) return kept;
    kept = simplify_sloppily(mesh, source, count, result, error);
    *error *= mesh.scale;
    return kept;
}

/* `counts` has room for each index, and vertices past that share a count. */
static bool is_tangled(const uint32_t *indices, uint32_t index_count, uint32_t *counts)
{
    memset(counts, 0, index_count * sizeof *counts);
    uint64_t pairs = 0;
    for (uint32_t i = 0; i < index_count; i++)
        pairs += counts[indices[i] % index_count]++;
    return 2 * pairs > (uint64_t)MAX_MEAN_VALENCE * index_count;
}

/* Whether most triangles lie far in memory from the one before, in a mesh too large for the cache. */
static bool is_scattered(const uint32_t *indices, uint32_t index_count)
{
    uint32_t jumps = 0;
    for (uint32_t i = 3; i < index_count; i += 3)
        jumps += MAX(indices[i], indices[i - 3]) - MIN(indices[i], indices[i - 3]) > CACHED_VERTICES;
    return jumps > index_count / 6;
}

ochre_result details_simplify(const ochre_hooks *hooks, detail_source source, detail_taker *take, void *user)
{
    const uint32_t *indices = source.indices;
    uint32_t index_count = source.index_count;
    if (index_count < 6 * MIN_TRIANGLES) return OCHRE_OK;
    uint32_t *buffers = memory_resize(hooks, NULL, 3 * (size_t)index_count, sizeof *buffers);
    if (!buffers) return OCHRE_ERROR_MEMORY;
    if (is_tangled(indices, index_count, buffers)) {
        memory_free(hooks, buffers);
        return OCHRE_OK;
    }
    /* The first level is written to the first buffer, so the second is free until then. */
    if (is_scattered(indices, index_count)) {
        meshopt_spatialSortTriangles(buffers + index_count, indices, index_count, source.positions, source.vertex_count,
                                     source.stride);
        indices = buffers + index_count;
    }
    simplifier mesh = {source.positions, source.stride, source.vertex_count,
                       meshopt_simplifyScale(source.positions, source.vertex_count, source.stride),
                       buffers + 2 * (size_t)index_count};

    float total_error = 0;
    for (size_t count = index_count, level = 0; level < MAX_DETAIL_LEVELS && count >= 6 * MIN_TRIANGLES; level++) {
        uint32_t *coarser = buffers + (level % 2) * (size_t)index_count;
        float error = 0;
        size_t kept = halve(mesh, indices, count, level ? total_error : INFINITY, coarser, &error);
        total_error += error;
        if (!is_progress(kept, count) || !take(user, coarser, (uint32_t)kept, total_error)) break;
        indices = coarser;
        count = kept;
    }
    memory_free(hooks, buffers);
    return OCHRE_OK;
}

typedef struct chain_builder {
    const ochre_hooks *hooks;
    const mesh_vertex *vertices;
    uint32_t vertex_count, finest_count;
    meshlet_list *list;
    detail_chain *chain;
    ochre_result result;
} chain_builder;

static bool add_meshlets(void *user, const uint32_t *indices, uint32_t index_count, float error)
{
    chain_builder *builder = user;
    meshlet_list *list = builder->list;
    uint32_t first = list->meshlets.count;
    builder->result =
        meshlets_build(builder->hooks, builder->vertices, builder->vertex_count, indices, index_count, list);
    /* A frame's pools are sized for the finest level. */
    if (builder->result != OCHRE_OK || list->meshlets.count - first > builder->finest_count) return false;
    builder->chain->levels[builder->chain->count++] = (detail_level){first, list->meshlets.count - first, error};
    return true;
}

ochre_result details_build(const ochre_hooks *hooks, const mesh_vertex *vertices, uint32_t vertex_count,
                           const uint32_t *indices, uint32_t index_count, meshlet_list *list, detail_chain *out)
{
    out->count = 0;
    chain_builder builder = {hooks, vertices, vertex_count, list->meshlets.count, list, out};
    detail_source source = {&vertices->position.x, sizeof *vertices, vertex_count, indices, index_count};
    TRY(details_simplify(hooks, source, add_meshlets, &builder));
    return builder.result;
}
