/* What rays need of a mesh. It outlives the mesh for as long as queued draws do, since their first ray comes later. */
#pragma once

#include "resources/ray_tree_buffers.h"

typedef struct ray_mesh {
    uint64_t id;
    const ochre_geometry *geometry; /* the mesh's own, or `kept` */
    ochre_geometry kept;
    uint32_t triangle_count;
    ray_tree_buffers tree;
    uint64_t listed_in; /* the last census that found it to need a tree */
    struct ray_mesh *next_retired;
} ray_mesh;

/* The geometry must stay where it is, with the same triangles, until the ray mesh is retired. */
ochre_result ray_mesh_create(struct resources *resources, const ochre_geometry *geometry, uint32_t triangle_count,
                             ray_mesh **out);

/* Takes over the geometry. Null is harmless. */
void ray_mesh_retire(struct resources *resources, ray_mesh *mesh, ochre_geometry *geometry);

/* Frees the retired ones. Nothing may be queued. */
void ray_meshes_settle(struct resources *resources);

/* Builds their trees, on all cores. */
ochre_result ray_meshes_build(struct resources *resources, ray_mesh *const *meshes, uint32_t count);

/* What a mesh record knows it by. */
static inline uint32_t ray_mesh_index(const ray_mesh *mesh)
{
    return (uint32_t)mesh->id - 1;
}
