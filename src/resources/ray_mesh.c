#include "resources/ray_mesh.h"

#include "base/parallel.h"
#include "resources/resources.h"

/* So many triangles' trees are built at once, which bounds their working memory. */
#define TRIANGLES_AT_ONCE 2000000

enum {
    MESHES_AT_ONCE = 256
};

ochre_result ray_mesh_create(resources *resources, const ochre_geometry *geometry, uint32_t triangle_count,
                             ray_mesh **out)
{
    uint64_t id;
    *out = pool_add(&resources->ray_meshes, sizeof **out, &id);
    if (!*out) return OCHRE_ERROR_MEMORY;
    **out = (ray_mesh){id, geometry, .triangle_count = triangle_count};
    return OCHRE_OK;
}

void ray_mesh_retire(resources *resources, ray_mesh *mesh, ochre_geometry *geometry)
{
    if (!mesh) return;
    mesh->kept = *geometry;
    mesh->geometry = &mesh->kept;
    *geometry = (ochre_geometry){0};
    mesh->next_retired = resources->retired_ray_meshes;
    resources->retired_ray_meshes = mesh;
    if (!resources->queued.exist) ray_meshes_settle(resources);
}

void ray_meshes_settle(resources *resources)
{
    while (resources->retired_ray_meshes) {
        ray_mesh *mesh = resources->retired_ray_meshes;
        resources->retired_ray_meshes = mesh->next_retired;
        ochre_geometry_free(&mesh->kept);
        ray_tree_release(resources->gpu, &mesh->tree);
        pool_remove(&resources->ray_meshes, mesh->id);
    }
}

typedef struct tree_builds {
    const ochre_hooks *hooks;
    ray_mesh *const *meshes;
    packed_tree trees[MESHES_AT_ONCE];
    ochre_result results[MESHES_AT_ONCE];
} tree_builds;

static void build_one(void *user, uint32_t index)
{
    tree_builds *builds = user;
    const tree_part whole = tree_part_whole(builds->meshes[index]->geometry);
    builds->results[index] = wide_tree_build(builds->hooks, &whole, 1, &builds->trees[index]);
}

ochre_result ray_meshes_build(resources *resources, ray_mesh *const *meshes, uint32_t count)
{
    ochre_result result = OCHRE_OK;
    for (uint32_t first = 0, taken; first < count && result == OCHRE_OK; first += taken) {
        tree_builds builds = {resources->hooks, meshes + first};
        uint64_t triangles = 0;
        for (taken = 0; first + taken < count && taken < MESHES_AT_ONCE && triangles < TRIANGLES_AT_ONCE; taken++)
            triangles += builds.meshes[taken]->triangle_count;
        parallel_for(resources->hooks, taken, build_one, &builds);
        for (uint32_t i = 0; i < taken; i++) {
            if (result == OCHRE_OK) result = builds.results[i];
            if (result == OCHRE_OK)
                result = ray_tree_upload(resources, builds.trees[i], true, &builds.meshes[i]->tree);
            else
                memory_free(resources->hooks, builds.trees[i].header);
        }
    }
    return result;
}
