/* Measures of one triangle, good at any scale. */
#pragma once

#include "base/common.h"
#include "geometry/streams.h"

typedef struct triangle_points {
    ochre_vec3 at[3];
} triangle_points;

static inline triangle_points triangle_of(const ochre_geometry *geometry, uint32_t triangle)
{
    triangle_points points;
    for (uint32_t i = 0; i < 3; i++)
        points.at[i] = geometry->positions[geometry_corner_vertex(geometry, 3 * triangle + i)];
    return points;
}

/* Of the front. Zero if the triangle has no area. */
static inline ochre_vec3 triangle_normal(const triangle_points *points)
{
    ochre_vec3 first = ochre_vec3_normalize(ochre_vec3_sub(points->at[1], points->at[0]));
    ochre_vec3 second = ochre_vec3_normalize(ochre_vec3_sub(points->at[2], points->at[0]));
    return ochre_vec3_normalize(ochre_vec3_cross(first, second));
}

/* The unit direction of `v` within the plane across `normal`. */
static inline ochre_vec3 direction_in_plane(ochre_vec3 v, ochre_vec3 normal)
{
    return ochre_vec3_normalize(ochre_vec3_sub(v, ochre_vec3_scale(normal, ochre_vec3_dot(normal, v))));
}

/* The angle at a corner, as seen along `normal`. */
static inline float triangle_angle(const triangle_points *points, uint32_t corner, ochre_vec3 normal)
{
    ochre_vec3 next = direction_in_plane(ochre_vec3_sub(points->at[(corner + 1) % 3], points->at[corner]), normal);
    ochre_vec3 previous = direction_in_plane(ochre_vec3_sub(points->at[(corner + 2) % 3], points->at[corner]), normal);
    float cosine = ochre_vec3_dot(next, previous);
    return acosf(CLAMP(cosine, -1, 1));
}
