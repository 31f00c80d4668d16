/* Finds the vertices that are the same point of a surface. */
#pragma once

#include <ochre/geometry.h>

/* Compared exactly, except that -0 equals 0. Normals and UVs may be null. */
typedef struct weld_keys {
    uint32_t count;
    const ochre_vec3 *positions;
    const ochre_vec3 *normals;
    const ochre_vec2 *uvs;
} weld_keys;

/* For each vertex, the first one equal to it. Release with memory_free. Null when memory ran out. */
uint32_t *weld_vertices(const ochre_hooks *hooks, const weld_keys *keys);

/* Makes one of the vertices that are alike in every stream, and drops those that no face uses. For owned geometry. */
ochre_result geometry_weld(ochre_geometry *geometry);
