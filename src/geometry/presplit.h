/* Cuts the boxes of large or slanting triangles into tighter ones, before a tree is built over them. */
#pragma once

#include "geometry/box_tree.h"
#include "shared/ray_tree.h"

/* Gives boxes that together cover each triangle, numbered as they are: a third more than those, at most. */
ochre_result presplit(const ochre_hooks *hooks, const tree_triangle *triangles, uint32_t count, wide_box bounds,
                      numbered_box **out, uint32_t *out_count);

static inline wide_box box_of_triangle(const tree_triangle *triangle)
{
    lanes a = lanes_of_vec3(triangle->a);
    lanes b = lanes_of_vec3(triangle->b);
    lanes c = lanes_of_vec3(triangle->c);
    return (wide_box){lanes_min(a, lanes_min(b, c)), lanes_max(a, lanes_max(b, c))};
}
