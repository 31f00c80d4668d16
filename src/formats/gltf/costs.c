/* What the meshes will cost to decode and to draw, against the limits. */
#include "formats/gltf/json.h"
#include "formats/gltf/shape.h"

#include "base/limits.h"
#include "formats/placement.h"
#include "geometry/streams.h"

/* Rounded up, and with the working memory that stands for the time taken. */
enum {
    ATTRIBUTE_BYTES = 16, /* decoded, and again packed */
    CORNER_BYTES = 40,
    TANGENT_CORNER_BYTES = 32,
    DEFORMED_VERTEX_BYTES = 32,
};

/* An edge costs as a face one pixel wide, in a picture with this many along the model's diagonal. */
static const double PIXELS_ACROSS = 1024;

/* A transparent fragment is kept, sorted and shaded, where a hidden opaque one is only compared. */
static const double TRANSPARENT_WEIGHT = 16;

/* Each line or point is drawn as a quad. */
static double quad_count(const gltf_shape *shape, double corner_count)
{
    if (shape->mode >= GLTF_TRIANGLES) return 0;
    return shape->mode == GLTF_POINTS ? corner_count : corner_count / 2;
}

double shape_bytes(const gltf_shape *shape, double vertex_count, double corner_count, double attribute_count)
{
    double declared = (double)json_object_size(json_object_get(shape->json, "attributes"));
    double targets = (double)json_array_size(json_object_get(shape->json, "targets"));
    double vertex_bytes = MAX(attribute_count, declared) * ATTRIBUTE_BYTES + targets * sizeof(morph_offset);
    double corner_bytes = CORNER_BYTES + (shape->tangent_uv_set == OCHRE_NONE ? 0 : TANGENT_CORNER_BYTES);
    double quads = quad_count(shape, corner_count);
    if (quads > 0) return (vertex_count + 4 * quads) * vertex_bytes + 6 * quads * CORNER_BYTES;
    return 2 * vertex_count * vertex_bytes + corner_count * corner_bytes;
}

bool gltf_plan_shapes(gltf_reader *reader)
{
    for (uint32_t i = 0; i < reader->shapes.count; i++) {
        gltf_shape *shape = &reader->shapes.items[i];
        const gltf_accessor *indices = gltf_accessor_of(reader, shape->json, "indices", 1, 1);
        shape->corner_count = (double)shape_list_length(shape->mode, indices ? indices->count : shape->stored_count);
        shape->vertex_count = MIN(shape->stored_count, shape->corner_count);
        if (!gltf_plan(reader, shape->json, shape_bytes(shape, shape->vertex_count, shape->corner_count, 0)))
            return false;
    }
    return gltf_ok(reader);
}

bool gltf_check_draws(gltf_reader *reader)
{
    double triangles = 0;
    double deformed_bytes = 0; /* each deformed draw has vertices of its own, and visits every morph target */
    for (uint32_t i = 0; i < reader->shapes.count; i++) {
        const gltf_shape *shape = &reader->shapes.items[i];
        double quads = quad_count(shape, shape->corner_count);
        double targets = (double)json_array_size(json_object_get(shape->json, "targets"));
        triangles += shape->draw_count * (quads > 0 ? 2 * quads : shape->corner_count / 3);
        deformed_bytes += shape->deformed_count * (shape->vertex_count + 4 * quads) * (DEFORMED_VERTEX_BYTES + targets);
    }
    double most = limit_for(&reader->hooks, LIMIT_TRIANGLES, reader->bytes_read);
    if (triangles > most)
        return GLTF_FAIL(reader, OCHRE_ERROR_LIMIT, NULL, NULL,
                         "it draws %.0f triangles, past its limit of %.0f" LIMIT_ADVICE, triangles, most);
    bool fits = gltf_plan(reader, NULL, deformed_bytes);
    reader->bytes_planned -= deformed_bytes;
    return fits;
}

static void step_between(ochre_vec3 from, ochre_vec3 to, double step[3])
{
    step[0] = (double)to.x - from.x;
    step[1] = (double)to.y - from.y;
    step[2] = (double)to.z - from.z;
}

void shape_measure_cover(gltf_shape *shape, const ochre_geometry *geometry)
{
    if (geometry->topology == OCHRE_POINTS) return;
    uint32_t corners = geometry->topology == OCHRE_LINES ? 2 : 3;
    for (uint32_t corner = 0; corner < geometry_corner_count(geometry); corner += corners) {
        ochre_vec3 start = geometry->positions[geometry_corner_vertex(geometry, corner)];
        double a[3];
        double b[3];
        step_between(start, geometry->positions[geometry_corner_vertex(geometry, corner + 1)], a);
        step_between(start, geometry->positions[geometry_corner_vertex(geometry, corner + corners - 1)], b);
        for (int axis = 0; axis < 3; axis++) {
            int next = (axis + 1) % 3;
            int last = (axis + 2) % 3;
            shape->areas[axis] += fabs(a[next] * b[last] - a[last] * b[next]) / 2;
            shape->lengths[axis] += MAX(fabs(a[axis]), fabs(b[axis]));
        }
    }
}

static double diagonal_of(ochre_box box)
{
    return ochre_vec3_length(ochre_box_size(box));
}

/* An upper bound on the area that a part's triangles are drawn with. */
static double cover_of(const gltf_shape *shape, const placement *placement, double pixel)
{
    /* Joints may scale a skin as they like, and only its bounds tell. */
    const ochre_part *part = placement->part;
    double scale = placement->joints && !part->instances ? diagonal_of(part->bounds) / diagonal_of(shape->bounds) : 1;
    outer_space model_space = model_space_from((ochre_dvec3){0});
    double cover = 0;
    for (uint32_t i = 0; i < part->instance_count; i++) {
        ochre_mat4 matrix = placement_matrix(placement, &model_space, i);
        double scales[3];
        for (int axis = 0; axis < 3; axis++)
            scales[axis] = scale * ochre_vec3_length(ochre_mat4_column(matrix, axis));
        for (int axis = 0; axis < 3; axis++)
            cover += shape->areas[axis] * scales[(axis + 1) % 3] * scales[(axis + 2) % 3] +
                     shape->lengths[axis] * scales[axis] * pixel;
    }
    return isnan(cover) ? 0 : cover;
}

bool gltf_check_overdraw(gltf_reader *reader)
{
    const ochre_contents *shown = &reader->contents->shown;
    /* What cannot be seen is drawn all the same, so it counts on both sides. */
    ochre_box drawn = ochre_box_empty();
    for (uint32_t i = 0; i < shown->part_count; i++)
        if (shown->nodes[shown->parts[i].node].visible) drawn = ochre_box_union(drawn, shown->parts[i].bounds);
    double diagonal = fmax(diagonal_of(drawn), diagonal_of(shown->relative_bounds));
    double cover = 0;
    for (uint32_t i = 0; i < shown->part_count; i++) {
        placement placement = placement_at_rest(reader->contents, i);
        if (!placement.visible) continue;
        const ochre_material_desc *look = &shown->materials[placement.part->material].desc;
        double weight = look->alpha_mode == OCHRE_ALPHA_BLEND || look->transmission > 0 ? TRANSPARENT_WEIGHT : 1;
        cover +=
            weight * cover_of(&reader->shapes.items[placement.part->geometry], &placement, diagonal / PIXELS_ACROSS);
    }
    double layers = diagonal > 0 ? cover / (diagonal * diagonal) : 0;
    double most = limit_for(&reader->hooks, LIMIT_OVERDRAW, 0);
    return !(layers > most) ||
           GLTF_FAIL(reader, OCHRE_ERROR_LIMIT, NULL, NULL,
                     "its faces pile up to an overdraw of %.0f, past the limit of %.0f" LIMIT_ADVICE, layers, most);
}
