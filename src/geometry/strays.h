/* Finds the triangles that would make meshoptimizer's meshlet builder take quadratic time: those round a very busy
 * vertex; piles and far outliers, at which its search tree stops dividing; and very long ones, whose centres say little
 * about where to search. */
#pragma once

#include "shared/mesh.h"

#include <ochre/base.h>

/* If there are any, `*sorted` gets the indices with those triangles last; release it with memory_free. */
ochre_result strays_separate(const ochre_hooks *hooks, const mesh_vertex *vertices, uint32_t vertex_count,
                             const uint32_t *indices, uint32_t index_count, uint32_t **sorted, uint32_t *stray_count);
