/* Boxes rule most instances out, and a face is tested for being visible only when a corner would reach further. */
#include "formats/extents.h"

#include "base/common.h"
#include "geometry/streams.h"

#include <float.h>

enum {
    CACHED_VERTICES = 1024,
    CORNERS_AHEAD = 32, /* are fetched early, for vertices in random order */

    /* A small file can pile up billions of corners by repeating a mesh. Past this many visits, and a share for each
     * vertex that it stores, the remaining instances are measured by their boxes. */
    FREE_VISITS = 1 << 26,
    VISITS_PER_VERTEX = 8,
    MORPHS_PER_VISIT = 4,
};

/* What rounding may leave of a length that should be zero, as a share of the coordinates. */
static const double ROUNDING = 2 * FLT_EPSILON;

typedef struct extents {
    const ochre_vec3 *directions;
    float *reaches;
    uint32_t count;
} extents;

typedef struct instance {
    const measured_part *part;
    ochre_mat4 matrix;
    bool deforms;
} instance;

static inline bool reaches_further(extents extents, ochre_vec3 point)
{
    for (uint32_t i = 0; i < extents.count; i++)
        if (ochre_vec3_dot(extents.directions[i], point) > extents.reaches[i]) return true;
    return false;
}

static void include_point(extents extents, ochre_vec3 point)
{
    for (uint32_t i = 0; i < extents.count; i++)
        extents.reaches[i] = fmaxf(extents.reaches[i], ochre_vec3_dot(extents.directions[i], point));
}

static ochre_vec3 box_corner(const instance *instance, ochre_box box, int corner)
{
    return ochre_mat4_point(instance->matrix,
                            ochre_v3(corner & 1 ? box.max.x : box.min.x, corner & 2 ? box.max.y : box.min.y,
                                     corner & 4 ? box.max.z : box.min.z));
}

static bool box_reaches_further(extents extents, const instance *instance)
{
    for (int corner = 0; corner < 8; corner++)
        if (reaches_further(extents, box_corner(instance, instance->part->mesh_bounds, corner))) return true;
    return false;
}

static inline ochre_vec3 posed_vertex(const instance *instance, uint32_t vertex)
{
    const measured_part *part = instance->part;
    return instance->deforms ? placement_vertex(&part->placement, part->geometry, vertex)
                             : part->geometry->positions[vertex];
}

/* A texture can only lower alpha, so it cannot bring back what this hides. */
static bool alpha_shows(opacity opacity, float vertex_alpha)
{
    float alpha = opacity.alpha * vertex_alpha;
    return opacity.mode == OCHRE_ALPHA_OPAQUE ||
           (opacity.mode == OCHRE_ALPHA_CUTOUT ? alpha >= opacity.cutoff : alpha > 0);
}

/* Of a line, whose last two points are the same, or a triangle. The translation is left out, which could round a small
 * face away. */
static bool has_size(const instance *instance, const ochre_vec3 points[3], bool is_line)
{
    ochre_vec3 first = ochre_vec3_sub(points[1], points[0]);
    ochre_vec3 second = ochre_vec3_sub(points[2], points[0]);
    /* A joint that is scaled to nothing gathers its vertices only as closely as their weights sum to 1. */
    if (instance->part->placement.joints &&
        fmaxf(ochre_vec3_length(first), ochre_vec3_length(second)) <= ROUNDING * ochre_vec3_length(points[0]))
        return false;
    first = ochre_mat4_direction(instance->matrix, first);
    second = ochre_mat4_direction(instance->matrix, second);
    float longest = fmaxf(ochre_vec3_length(first), ochre_vec3_length(second));
    if (longest < FLT_MIN || is_line) return longest >= FLT_MIN;
    ochre_vec3 normal = ochre_vec3_cross(ochre_vec3_scale(first, 1 / longest), ochre_vec3_scale(second, 1 / longest));
    return ochre_vec3_length(normal) > ROUNDING;
}

/* Of the point, line or triangle that a corner belongs to. */
static bool face_shows(const instance *instance, uint32_t corner)
{
    const ochre_geometry *geometry = instance->part->geometry;
    uint32_t corners = topology_corners(geometry->topology);
    ochre_vec3 points[3];
    bool shows = false;
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t vertex = geometry_corner_vertex(geometry, corner - corner % corners + MIN(i, corners - 1));
        points[i] = posed_vertex(instance, vertex);
        shows |= alpha_shows(instance->part->opacity, geometry->colors ? geometry->colors[vertex].a : 1);
    }
    return shows && (corners == 1 || has_size(instance, points, corners == 2));
}

/* Returns false if the visits ran out. */
static bool include_corners(extents extents, const instance *instance, uint32_t count, int64_t *visits_left)
{
    uint32_t posing_visits = instance->deforms ? instance->part->placement.morph_weight_count / MORPHS_PER_VISIT : 0;
    const ochre_geometry *geometry = instance->part->geometry;
    uint32_t settled[CACHED_VERTICES];
    uint32_t mask = count < CACHED_VERTICES ? 0 : CACHED_VERTICES - 1;
    memset(settled, UINT8_MAX, (mask + 1) * sizeof *settled);
    for (uint32_t corner = 0; corner < count; corner++) {
        uint32_t vertex = geometry_corner_vertex(geometry, corner);
        if (count - corner > CORNERS_AHEAD)
            __builtin_prefetch(&geometry->positions[geometry_corner_vertex(geometry, corner + CORNERS_AHEAD)]);
        if (--*visits_left < 0) return false;
        if (settled[vertex & mask] == vertex) continue;
        *visits_left -= posing_visits;
        ochre_vec3 point = ochre_mat4_point(instance->matrix, posed_vertex(instance, vertex));
        if (reaches_further(extents, point)) {
            if (!face_shows(instance, corner)) continue;
            include_point(extents, point);
        }
        settled[vertex & mask] = vertex;
    }
    return true;
}

static void include_instance(extents extents, const instance *instance, int64_t *visits_left)
{
    if (!instance->deforms && !box_reaches_further(extents, instance)) return;
    const measured_part *part = instance->part;
    if (include_corners(extents, instance, geometry_corner_count(part->geometry), visits_left)) return;
    ochre_box box = placement_mesh_bounds(&part->placement, part->geometry, part->mesh_bounds);
    for (int corner = 0; corner < 8; corner++)
        include_point(extents, box_corner(instance, box, corner));
}

/* With null for `visits_left`, it takes only the first corner of each instance. */
static void include_parts(extents extents, const measured_model *model, int64_t *visits_left)
{
    for (uint32_t index = 0; index < model->contents->shown.part_count; index++) {
        measured_part part = model->part(model->user, index);
        if (!part.placement.visible || !part.geometry || geometry_corner_count(part.geometry) == 0) continue;
        if (!alpha_shows(part.opacity, 1)) continue;
        bool deforms = placement_deforms(&part.placement);
        for (uint32_t i = 0; i < part.placement.part->instance_count; i++) {
            instance instance = {&part, placement_matrix(&part.placement, &model->space, i), deforms};
            if (matrix_collapses(instance.matrix)) continue;
            if (visits_left)
                include_instance(extents, &instance, visits_left);
            else
                include_corners(extents, &instance, 1, &(int64_t){1});
        }
    }
}

void extents_measure(const measured_model *model, const ochre_vec3 *directions, uint32_t count, float *out)
{
    for (uint32_t i = 0; i < count; i++)
        out[i] = -INFINITY;
    int64_t visits_left = FREE_VISITS + VISITS_PER_VERTEX * (int64_t)model->contents->shown.vertex_count;
    /* One corner of each comes close enough to the result for the boxes of the inner instances to fall short of it. */
    include_parts((extents){directions, out, count}, model, NULL);
    include_parts((extents){directions, out, count}, model, &visits_left);
}

ochre_box extents_box(const measured_model *model)
{
    static const ochre_vec3 AXES[] = {{-1, 0, 0}, {0, -1, 0}, {0, 0, -1}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    float reaches[COUNT_OF(AXES)];
    extents_measure(model, AXES, COUNT_OF(AXES), reaches);
    /* Subtracting, unlike negating, gives no negative zero. */
    return (ochre_box){{0 - reaches[0], 0 - reaches[1], 0 - reaches[2]}, {reaches[3], reaches[4], reaches[5]}};
}
