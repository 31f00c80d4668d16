/* Cuts triangles into meshlets, laid out as shared/mesh.h describes. */
#pragma once

#include "base/memory.h"
#include "shared/mesh.h"

typedef struct meshlet_list {
    ARRAY(meshlet) meshlets;
    ARRAY(uint32_t) words;
} meshlet_list;

/* Appends to `out`. */
ochre_result meshlets_build(const ochre_hooks *hooks, const mesh_vertex *vertices, uint32_t vertex_count,
                            const uint32_t *indices, uint32_t index_count, meshlet_list *out);
void meshlets_free(const ochre_hooks *hooks, meshlet_list *list);
