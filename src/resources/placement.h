/* Transforms in the GPU's form: the top three rows of a matrix. */
#pragma once

#include "base/common.h"
#include "base/doubles.h"
#include "base/wide_box.h"
#include "shared/scene.h"

#include <math.h>

static inline void rows_from_matrix(const ochre_mat4 *matrix, vec4 rows[3])
{
    const lanes *columns = (const lanes *)matrix->m;
    lanes all[4];
    lanes_transpose(columns[0], columns[1], columns[2], columns[3], all);
    *(lanes *)&rows[0] = all[0];
    *(lanes *)&rows[1] = all[1];
    *(lanes *)&rows[2] = all[2];
}

static inline ochre_mat4 matrix_from_rows(const vec4 rows[3])
{
    return (ochre_mat4){{rows[0].x, rows[1].x, rows[2].x, 0, rows[0].y, rows[1].y, rows[2].y, 0, rows[0].z, rows[1].z,
                         rows[2].z, 0, rows[0].w, rows[1].w, rows[2].w, 1}};
}

/* Rounds once. */
static inline ochre_mat4 transform_moved(ochre_mat4 matrix, ochre_dvec3 by)
{
    ochre_vec3 place = dvec3_move(ochre_mat4_column(matrix, 3), by);
    matrix.m[12] = place.x;
    matrix.m[13] = place.y;
    matrix.m[14] = place.z;
    return matrix;
}

static inline bool box_is_finite(ochre_box box)
{
    return wide_box_is_finite(widen_box(box));
}

static inline bool transform_is_finite(const ochre_mat4 *matrix)
{
    return wide_box_is_finite(placed_wide_box(matrix, &(ochre_box){0}));
}

/* Round the cube that is 1 across, which decals and fog volumes place. */
static inline ochre_box unit_box_bounds(ochre_mat4 world_from_box)
{
    return ochre_box_transform(world_from_box, (ochre_box){{-0.5f, -0.5f, -0.5f}, {0.5f, 0.5f, 0.5f}});
}

typedef struct placed_volume {
    ochre_mat4 box_from_world;
    ochre_vec3 center;
    float radius;
} placed_volume;

/* Returns false for a flat box, which has no inside and an inverse of zeroes. */
static inline bool place_unit_box(ochre_mat4 world_from_box, placed_volume *out)
{
    const ochre_box bounds = unit_box_bounds(world_from_box);
    *out = (placed_volume){ochre_mat4_inverse(world_from_box), ochre_mat4_column(world_from_box, 3),
                           0.5f * ochre_vec3_length(ochre_box_size(bounds))};
    return out->box_from_world.m[15] != 0 && box_is_finite(ochre_box_transform(out->box_from_world, bounds));
}

/* A null `previous` is `present`. */
static inline bool transform_has_moved(const ochre_mat4 *previous, const ochre_mat4 *present)
{
    if (!previous) return false;
    const lanes *a = (const lanes *)previous->m;
    const lanes *b = (const lanes *)present->m;
    return lane_bits((a[0] != b[0]) | (a[1] != b[1]) | (a[2] != b[2]) | (a[3] != b[3])) != 0;
}

/* `mode` is its index among a frame's. */
static inline draw_extra extra_of_mode(uint32_t mode)
{
    return (draw_extra){
        .tint = {1, 1, 1, 1}, .motion = MOVES_NOT, .layer = mode / PRESENCE_COUNT, .presence = mode % PRESENCE_COUNT};
}

/* Beyond any scene, yet its square is still a float. */
#define ENDLESS 1e18f

static inline chunk_bounds chunk_bounds_of(ochre_box box)
{
    if (ochre_box_is_empty(box)) return (chunk_bounds){.extent = {-ENDLESS, -ENDLESS, -ENDLESS}};
    return (chunk_bounds){.center = ochre_box_center(box), .extent = ochre_vec3_scale(ochre_box_size(box), 0.5f)};
}
