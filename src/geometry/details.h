/* Levels of detail: ever coarser triangles over a mesh's own vertices. */
#pragma once

#include "geometry/meshlets.h"

enum {
    MAX_DETAIL_LEVELS = 24
};

typedef struct detail_source {
    const float *positions;
    size_t stride; /* bytes */
    uint32_t vertex_count;
    const uint32_t *indices;
    uint32_t index_count;
} detail_source;

/* Gets each level in turn, with about half the triangles of the last, until it returns false. */
typedef bool detail_taker(void *user, const uint32_t *indices, uint32_t index_count, float error);

ochre_result details_simplify(const ochre_hooks *hooks, detail_source source, detail_taker *take, void *user);

typedef struct detail_chain {
    uint32_t count;
    detail_level levels[MAX_DETAIL_LEVELS]; /* not the finest, which is the mesh itself */
} detail_chain;

/* Appends each level's meshlets to `list`. */
ochre_result details_build(const ochre_hooks *hooks, const mesh_vertex *vertices, uint32_t vertex_count,
                           const uint32_t *indices, uint32_t index_count, meshlet_list *list, detail_chain *out);
