/* Levels of detail: ever coarser triangles over a mesh's own vertices. */
#pragma once

#include "geometry/meshlets.h"

enum {
    MAX_DETAIL_LEVELS = 24
};

typedef struct detail_chain {
    uint32_t count;
    detail_level levels[MAX_DETAIL_LEVELS]; /* not the finest, which is the mesh itself */
} detail_chain;

/* Appends each level's meshlets to `list`. */
ochre_result details_build(const ochre_hooks *hooks, const mesh_vertex *vertices, uint32_t vertex_count,
                           const uint32_t *indices, uint32_t index_count, meshlet_list *list, detail_chain *out);
