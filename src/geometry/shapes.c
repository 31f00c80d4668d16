/* The built-in shapes: flat ones are grids, and round ones are outlines turned about Y. */
#include "base/common.h"
#include "base/memory.h"
#include "base/report.h"
#include "geometry/streams.h"

static const double HALF_TURN = 3.14159265358979323846;
static const float RADIUS = 0.5f;

/* Replaces `out` with an empty shape that has room for a grid of `rows` by `columns` cells. */
static ochre_result begin_shape(const char *name, uint64_t rows, uint64_t columns, ochre_geometry *out)
{
    if (rows + 1 > UINT32_MAX / 6 / (columns + 1))
        return FAIL(&out->hooks, OCHRE_ERROR_LIMIT, "%s: %llu by %llu cells need more than %u indices", name,
                    (unsigned long long)rows, (unsigned long long)columns, UINT32_MAX);
    ochre_geometry shape = {
        .vertex_capacity = (uint32_t)((rows + 1) * (columns + 1)),
        .index_capacity = (uint32_t)(rows * columns * 6),
        .owned = true,
        .hooks = out->hooks,
    };
    if (stream_add(&shape, STREAM_POSITIONS) == OCHRE_OK && stream_add(&shape, STREAM_NORMALS) == OCHRE_OK &&
        stream_add(&shape, STREAM_UVS) == OCHRE_OK)
        shape.indices = NEW(&shape.hooks, uint32_t, shape.index_capacity);
    if (!shape.indices) {
        ochre_geometry_free(&shape);
        return OCHRE_ERROR_MEMORY;
    }
    ochre_geometry_free(out);
    *out = shape;
    return OCHRE_OK;
}

static ochre_result check_count(const ochre_geometry *out, const char *name, const char *what, uint32_t count,
                                uint32_t least)
{
    if (count >= least) return OCHRE_OK;
    return FAIL(&out->hooks, OCHRE_ERROR_ARGUMENT, "%s: %s is %u, and must be at least %u", name, what, count, least);
}

static void add_vertex(ochre_geometry *shape, ochre_vec3 position, ochre_vec3 normal, ochre_vec2 uv)
{
    shape->positions[shape->vertex_count] = ochre_vec3_add(position, ochre_v3(0, 0, 0)); /* turns -0 into 0 */
    shape->normals[shape->vertex_count] = normal;
    shape->uvs[0][shape->vertex_count++] = uv;
}

static void add_triangle(ochre_geometry *shape, uint32_t a, uint32_t b, uint32_t c)
{
    shape->indices[shape->index_count++] = a;
    shape->indices[shape->index_count++] = b;
    shape->indices[shape->index_count++] = c;
}

/* Joins two rows of vertices that run left to right, seen from the front. */
static void add_strip(ochre_geometry *shape, uint32_t upper, uint32_t lower, uint32_t cells)
{
    for (uint32_t i = 0; i < cells; i++) {
        add_triangle(shape, upper + i, lower + i, lower + i + 1);
        add_triangle(shape, upper + i, lower + i + 1, upper + i + 1);
    }
}

/* A unit square, `offset` along its normal from the origin. */
static void add_grid(ochre_geometry *shape, ochre_vec3 right, ochre_vec3 down, float offset, uint32_t columns,
                     uint32_t rows)
{
    ochre_vec3 normal = ochre_vec3_cross(down, right);
    for (uint32_t row = 0; row <= rows; row++) {
        uint32_t first = shape->vertex_count;
        for (uint32_t column = 0; column <= columns; column++) {
            ochre_vec2 uv = {(float)column / (float)columns, (float)row / (float)rows};
            ochre_vec3 across =
                ochre_vec3_add(ochre_vec3_scale(right, uv.x - 0.5f), ochre_vec3_scale(down, uv.y - 0.5f));
            add_vertex(shape, ochre_vec3_add(across, ochre_vec3_scale(normal, offset)), normal, uv);
        }
        if (row > 0) add_strip(shape, first - columns - 1, first, columns);
    }
}

ochre_result ochre_geometry_cube(ochre_geometry *out)
{
    static const struct {
        ochre_vec3 right, down;
    } faces[] = {
        {{0, 0, -1}, {0, -1, 0}}, {{0, 0, 1}, {0, -1, 0}}, {{1, 0, 0}, {0, 0, 1}},
        {{1, 0, 0}, {0, 0, -1}},  {{1, 0, 0}, {0, -1, 0}}, {{-1, 0, 0}, {0, -1, 0}},
    };
    TRY(begin_shape(__func__, 2 * COUNT_OF(faces) - 1, 1, out));
    for (size_t i = 0; i < COUNT_OF(faces); i++)
        add_grid(out, faces[i].right, faces[i].down, RADIUS, 1, 1);
    return OCHRE_OK;
}

ochre_result ochre_geometry_quad(ochre_geometry *out)
{
    TRY(begin_shape(__func__, 1, 1, out));
    add_grid(out, ochre_v3(1, 0, 0), ochre_v3(0, -1, 0), 0, 1, 1);
    return OCHRE_OK;
}

ochre_result ochre_geometry_plane(uint32_t segments, ochre_geometry *out)
{
    TRY(check_count(out, __func__, "segments", segments, 1));
    TRY(begin_shape(__func__, segments, segments, out));
    add_grid(out, ochre_v3(1, 0, 0), ochre_v3(0, 0, 1), 0, segments, segments);
    return OCHRE_OK;
}

/* The rise from one sample to the next: a central difference, or a one-sided one at the border. */
static float rise_at(const float *sample, uint32_t index, uint32_t count, size_t stride)
{
    const float *before = index > 0 ? sample - stride : sample;
    const float *after = index + 1 < count ? sample + stride : sample;
    return (*after - *before) / (before == sample || after == sample ? 1.0f : 2.0f);
}

ochre_result ochre_geometry_heightfield(const float *heights, uint32_t columns, uint32_t rows, float cell,
                                        ochre_geometry *out)
{
    TRY(check_count(out, __func__, "columns", columns, 2));
    TRY(check_count(out, __func__, "rows", rows, 2));
    if (!heights) return FAIL(&out->hooks, OCHRE_ERROR_ARGUMENT, "%s: heights is null", __func__);
    if (!(cell > 0 && isfinite(cell)))
        return FAIL(&out->hooks, OCHRE_ERROR_ARGUMENT, "%s: cell is %g, and must be above zero", __func__, cell);
    for (size_t i = 0; i < (size_t)columns * rows; i++)
        if (!isfinite(heights[i]))
            return FAIL(&out->hooks, OCHRE_ERROR_ARGUMENT, "%s: the height at column %zu, row %zu is not finite",
                        __func__, i % columns, i / columns);

    TRY(begin_shape(__func__, rows - 1, columns - 1, out));
    add_grid(out, ochre_v3(1, 0, 0), ochre_v3(0, 0, 1), 0, columns - 1, rows - 1);
    for (uint32_t i = 0; i < out->vertex_count; i++) {
        uint32_t column = i % columns;
        uint32_t row = i / columns;
        out->positions[i] = ochre_v3(((float)column - (float)(columns - 1) / 2) * cell, heights[i],
                                     ((float)row - (float)(rows - 1) / 2) * cell);
        out->normals[i] = ochre_vec3_normalize(
            ochre_v3(-rise_at(&heights[i], column, columns, 1), cell, -rise_at(&heights[i], row, rows, columns)));
    }
    return OCHRE_OK;
}

/* A point of an outline, as (distance from the axis, height). One on the axis is a pole. */
typedef struct outline_point {
    ochre_vec2 position, normal;
    float v;
} outline_point;

typedef struct lathe {
    ochre_geometry *shape;
    uint32_t segments;
    bool flat_uvs; /* the texture lies on the surface as on a lid, and is not wrapped round it */
    uint32_t ring_count, last_ring;
    bool last_was_pole;
} lathe;

/* Adds the next ring of an outline that runs downwards when seen from outside. A pole has a vertex for each segment,
 * midway along it. */
static void turn(lathe *lathe, outline_point point)
{
    ochre_geometry *shape = lathe->shape;
    uint32_t ring = shape->vertex_count;
    bool pole = point.position.x == 0;
    for (uint32_t i = 0; i < lathe->segments + !pole; i++) {
        double shift = pole ? 0.5 : 0;
        double angle = 2 * HALF_TURN * (i % lathe->segments + shift) / lathe->segments;
        ochre_vec2 out = {(float)-sin(angle), (float)-cos(angle)};
        ochre_vec3 position = {out.x * point.position.x, point.position.y, out.y * point.position.x};
        ochre_vec2 uv = {(float)((i + shift) / lathe->segments), point.v};
        if (lathe->flat_uvs) uv = ochre_v2(0.5f + position.x, 0.5f + position.z * point.normal.y);
        add_vertex(shape, position, ochre_v3(out.x * point.normal.x, point.normal.y, out.y * point.normal.x), uv);
    }

    uint32_t above = lathe->last_ring;
    if (lathe->ring_count > 0) {
        if (!pole && !lathe->last_was_pole) add_strip(shape, above, ring, lathe->segments);
        for (uint32_t i = 0; pole != lathe->last_was_pole && i < lathe->segments; i++)
            add_triangle(shape, above + i, ring + i, (pole ? above : ring) + i + 1);
    }
    lathe->ring_count++;
    lathe->last_ring = ring;
    lathe->last_was_pole = pole;
}

/* The direction `step` of `steps` down a half circle from +Y, exactly on the axis at both ends. */
static ochre_vec2 down_half_circle(uint32_t step, uint32_t steps)
{
    double angle = HALF_TURN * step / steps;
    return ochre_v2(step == steps ? 0 : (float)sin(angle), (float)cos(angle));
}

static void add_lid(ochre_geometry *shape, uint32_t segments, float side)
{
    lathe lathe = {shape, segments, .flat_uvs = true};
    turn(&lathe, (outline_point){{side > 0 ? 0 : RADIUS, side * RADIUS}, {0, side}});
    turn(&lathe, (outline_point){{side > 0 ? RADIUS : 0, side * RADIUS}, {0, side}});
}

/* A cylinder, or a cone if the top has no radius. */
static ochre_result make_tapered(const char *name, float top_radius, uint32_t segments, ochre_geometry *out)
{
    TRY(check_count(out, name, "segments", segments, 3));
    TRY(begin_shape(name, 5, segments, out));
    ochre_vec2 normal = ochre_vec2_normalize(ochre_v2(2 * RADIUS, RADIUS - top_radius));
    lathe lathe = {out, segments};
    turn(&lathe, (outline_point){{top_radius, RADIUS}, normal, 0});
    turn(&lathe, (outline_point){{RADIUS, -RADIUS}, normal, 1});
    if (top_radius > 0) add_lid(out, segments, 1);
    add_lid(out, segments, -1);
    return OCHRE_OK;
}

ochre_result ochre_geometry_cylinder(uint32_t segments, ochre_geometry *out)
{
    return make_tapered(__func__, RADIUS, segments, out);
}

ochre_result ochre_geometry_cone(uint32_t segments, ochre_geometry *out)
{
    return make_tapered(__func__, 0, segments, out);
}

/* Turns the rings `first` to `last` of a sphere centred at `height`. V follows the length of the whole outline. */
static void turn_ball(lathe *lathe, uint32_t first, uint32_t last, uint32_t rings, float height)
{
    double arc = HALF_TURN * RADIUS;
    double straight = 2 * fabsf(height);
    for (uint32_t ring = first; ring <= last; ring++) {
        ochre_vec2 normal = down_half_circle(ring, rings);
        float v = (float)((arc * ring / rings + (height < 0 ? straight : 0)) / (arc + straight));
        turn(lathe, (outline_point){{normal.x * RADIUS, normal.y * RADIUS + height}, normal, v});
    }
}

ochre_result ochre_geometry_sphere(uint32_t rings, uint32_t segments, ochre_geometry *out)
{
    TRY(check_count(out, __func__, "rings", rings, 2));
    TRY(check_count(out, __func__, "segments", segments, 3));
    TRY(begin_shape(__func__, rings, segments, out));
    turn_ball(&(lathe){out, segments}, 0, rings, rings, 0);
    return OCHRE_OK;
}

ochre_result ochre_geometry_capsule(uint32_t rings, uint32_t segments, float half_height, ochre_geometry *out)
{
    TRY(check_count(out, __func__, "rings", rings, 1));
    TRY(check_count(out, __func__, "segments", segments, 3));
    if (!(half_height >= 0 && isfinite(half_height)))
        return FAIL(&out->hooks, OCHRE_ERROR_ARGUMENT, "%s: half_height is %g, and must be zero or more", __func__,
                    half_height);
    TRY(begin_shape(__func__, 2 * (uint64_t)rings + 1, segments, out));
    lathe lathe = {out, segments};
    turn_ball(&lathe, 0, rings, 2 * rings, half_height);
    turn_ball(&lathe, half_height > 0 ? rings : rings + 1, 2 * rings, 2 * rings, -half_height);
    return OCHRE_OK;
}

ochre_result ochre_geometry_torus(float tube_radius, uint32_t rings, uint32_t segments, ochre_geometry *out)
{
    TRY(check_count(out, __func__, "rings", rings, 3));
    TRY(check_count(out, __func__, "segments", segments, 3));
    if (!(tube_radius > 0 && tube_radius < RADIUS))
        return FAIL(&out->hooks, OCHRE_ERROR_ARGUMENT, "%s: tube_radius is %g, and must be between 0 and %g", __func__,
                    tube_radius, RADIUS);
    TRY(begin_shape(__func__, rings, segments, out));
    lathe lathe = {out, segments};
    for (uint32_t ring = 0; ring <= rings; ring++) {
        /* The seam is on the inside, where it shows least. */
        double angle = 2 * HALF_TURN * (ring % rings) / rings;
        ochre_vec2 normal = {(float)-cos(angle), (float)sin(angle)};
        turn(&lathe, (outline_point){{RADIUS + normal.x * tube_radius, normal.y * tube_radius},
                                     normal,
                                     (float)ring / (float)rings});
    }
    return OCHRE_OK;
}
