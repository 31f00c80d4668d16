#include "resources/rigid_trees.h"

#include "base/parallel.h"
#include "geometry/details.h"
#include "geometry/streams.h"
#include "resources/resources.h"

enum {
    MESHES_AT_ONCE = 64,
    TRIANGLES_AT_ONCE = 2000000, /* which bounds the working memory */
    LEAST_TRIANGLES = 256,       /* a tree of fewer has too few levels to lose any */
};

typedef struct tree_chain {
    const ochre_hooks *hooks;
    const ochre_geometry *geometry;
    uint32_t count, offered;
    packed_tree trees[MAX_RIGID_LEVELS];
    float errors[MAX_RIGID_LEVELS];
    ochre_result result;
    bool simplifies;
} tree_chain;

static bool add_tree(tree_chain *chain, const ochre_geometry *geometry, float error)
{
    const tree_part whole = tree_part_whole(geometry);
    chain->result = wide_tree_build(chain->hooks, &whole, 1, &chain->trees[chain->count]);
    if (chain->result != OCHRE_OK) return false;
    chain->errors[chain->count++] = error;
    return chain->count < MAX_RIGID_LEVELS;
}

/* A search's time follows the logarithm of the triangles, so every second level is enough. */
static bool take_level(void *user, const uint32_t *indices, uint32_t index_count, float error)
{
    tree_chain *chain = user;
    if (++chain->offered % 2) return true;
    ochre_geometry coarser = *chain->geometry;
    coarser.indices = (uint32_t *)indices;
    coarser.index_count = index_count;
    return add_tree(chain, &coarser, error);
}

static ochre_result add_coarser_trees(tree_chain *chain)
{
    const ochre_geometry *geometry = chain->geometry;
    uint32_t count = 3 * tree_part_triangles(geometry);
    uint32_t *indices = memory_resize(chain->hooks, NULL, count, sizeof *indices);
    if (!indices) return OCHRE_ERROR_MEMORY;
    for (uint32_t i = 0; i < count; i++)
        indices[i] = geometry_corner_vertex(geometry, i);
    detail_source source = {&geometry->positions->x, sizeof *geometry->positions, geometry->vertex_count, indices,
                            count};
    ochre_result result = details_simplify(chain->hooks, source, take_level, chain);
    memory_free(chain->hooks, indices);
    return result != OCHRE_OK ? result : chain->result;
}

/* Simplifying keeps the shape, but would smear the colours of vertices. */
static void build_chain(void *user, uint32_t index)
{
    tree_chain *chain = (tree_chain *)user + index;
    const ochre_geometry *geometry = chain->geometry;
    if (add_tree(chain, geometry, 0) && chain->simplifies && tree_part_triangles(geometry) >= LEAST_TRIANGLES &&
        (geometry->automatic_lod || !geometry->colors))
        chain->result = add_coarser_trees(chain);
}

/* Frees the chain's trees, whatever has happened. */
static ochre_result keep_chain(resources *resources, tree_chain *chain, mesh *mesh)
{
    rigid_trees *trees = chain->result == OCHRE_OK ? NEW(resources->hooks, rigid_trees, 1) : NULL;
    ochre_result result = trees || chain->result != OCHRE_OK ? chain->result : OCHRE_ERROR_MEMORY;
    for (uint32_t i = 0; i < chain->count; i++) {
        if (!trees || result != OCHRE_OK) {
            memory_free(resources->hooks, chain->trees[i].header);
            continue;
        }
        result = ray_tree_upload(resources, chain->trees[i], false, &trees->levels[trees->level_count++]);
        trees->errors[i] = chain->errors[i];
        trees->is_simplified = chain->simplifies;
    }
    rigid_trees_free(resources, result == OCHRE_OK ? mesh->rigid : trees);
    if (result == OCHRE_OK) mesh->rigid = trees;
    return result;
}

ochre_result rigid_trees_build(resources *resources, mesh *const *meshes, uint32_t count, bool simplified)
{
    ochre_result result = OCHRE_OK;
    for (uint32_t first = 0, taken; first < count && result == OCHRE_OK; first += taken) {
        tree_chain chains[MESHES_AT_ONCE];
        uint64_t triangles = 0;
        for (taken = 0; first + taken < count && taken < MESHES_AT_ONCE && triangles < TRIANGLES_AT_ONCE; taken++) {
            chains[taken] = (tree_chain){resources->hooks, &meshes[first + taken]->geometry, .simplifies = simplified};
            triangles += meshes[first + taken]->triangle_count;
        }
        parallel_for(resources->hooks, taken, build_chain, chains);
        for (uint32_t i = 0; i < taken; i++) {
            if (result != OCHRE_OK) chains[i].result = result;
            result = keep_chain(resources, &chains[i], meshes[first + i]);
        }
    }
    return result;
}

void rigid_trees_free(resources *resources, rigid_trees *trees)
{
    for (uint32_t i = 0; trees && i < trees->level_count; i++)
        ray_tree_release(resources->gpu, &trees->levels[i]);
    memory_free(resources->hooks, trees);
}

uint64_t rigid_trees_bytes(const rigid_trees *trees)
{
    uint64_t bytes = 0;
    for (uint32_t i = 0; trees && i < trees->level_count; i++)
        bytes += ray_tree_bytes(&trees->levels[i]);
    return bytes;
}
