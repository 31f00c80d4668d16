/* What rays need of a mesh. It outlives the mesh for as long as queued draws do, since their first ray comes later. */
#pragma once

#include "geometry/wide_tree.h"
#include "gpu/gpu.h"

/* Valid when zeroed. */
typedef struct ray_tree_buffers {
    gpu_buffer *buffer; /* null until it is built */
    gpu_tree *hardware;
    uint32_t node_count, triangle_count; /* as in its header */
} ray_tree_buffers;

typedef struct ray_mesh {
    uint64_t id;
    const ochre_geometry *geometry; /* the mesh's own, or `kept` */
    ochre_geometry kept;
    uint32_t triangle_count;
    ray_tree_buffers tree;
    uint64_t listed_in; /* the last census that found it to need a tree */
    struct ray_mesh *next_retired;
} ray_mesh;

struct resources;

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

/* Frees the packed tree, even on failure. One that serves ray queries gets the driver's tree too, if there are any. */
ochre_result ray_tree_upload(struct resources *resources, packed_tree packed, bool serves_queries,
                             ray_tree_buffers *out);

/* The same in steps, which free nothing. Between them, the caller copies the packed tree into the buffer. */
ochre_result ray_tree_open(gpu *gpu, packed_tree packed, bool serves_queries, ray_tree_buffers *out);
ochre_result ray_tree_close(gpu *gpu, packed_tree packed, ray_tree_buffers *tree);

void ray_tree_release(gpu *gpu, ray_tree_buffers *tree);
uint64_t ray_tree_bytes(const ray_tree_buffers *tree);
