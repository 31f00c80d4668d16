/* What it takes to draw triangles that lie in one plane in the order of their indices. */
#pragma once

#include "geometry/meshlets.h"

/* Gives each triangle its rank among the indices that the meshlets were cut from, and puts those of each meshlet of an
 * overlay in that order. */
ochre_result meshlets_rank(const ochre_hooks *hooks, const uint32_t *indices, uint32_t triangle_count, bool is_overlay,
                           meshlet_list *list);

/* Whether an open mesh could be a label or a few of them: it is flat, or has few triangles. */
bool could_be_overlay(const mesh_vertex *vertices, const uint32_t *indices, uint32_t triangle_count, float radius);
