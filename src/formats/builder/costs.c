/* What the meshes will cost to decode and to draw, against the limits. */
#include "formats/builder/stages.h"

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
static double quad_count(const builder_shape *shape, double corner_count)
{
    if (shape->topology == OCHRE_TRIANGLES) return 0;
    return shape->topology == OCHRE_POINTS ? corner_count : corner_count / 2;
}

/* What decoding and packing the shape would take, if it had these counts and at least this many attributes. */
static double shape_bytes(const builder_shape *shape, double vertex_count, double corner_count, double attribute_count)
{
    double vertex_bytes =
        MAX(attribute_count, shape->attribute_count) * ATTRIBUTE_BYTES +
        shape->morph_count * (sizeof(morph_offset) + (double)shape->morphed_look_count * ATTRIBUTE_BYTES);
    double corner_bytes = CORNER_BYTES + (shape->tangent_uv_set == OCHRE_NONE ? 0 : TANGENT_CORNER_BYTES);
    double quads = quad_count(shape, corner_count);
    if (quads > 0) return (vertex_count + 4 * quads) * vertex_bytes + 6 * quads * CORNER_BYTES;
    return 2 * vertex_count * vertex_bytes + corner_count * corner_bytes;
}

bool builder_plan_shapes(asset_builder *builder)
{
    for (uint32_t i = 0; i < builder->shapes.count; i++) {
        builder_shape *shape = &builder->shapes.items[i];
        shape->bytes_counted = shape_bytes(shape, shape->vertex_count, shape->corner_count, 0);
        if (!loader_plan(builder->load, shape->owner, shape->bytes_counted)) return false;
    }
    return true;
}

bool builder_afford_shape(asset_builder *builder, uint32_t shape, double vertex_count, double corner_count,
                          double attribute_count)
{
    builder_shape *grown = &builder->shapes.items[shape];
    double more = shape_bytes(grown, vertex_count, corner_count, attribute_count) - grown->bytes_counted;
    if (more <= 0) return true;
    grown->bytes_counted += more;
    return loader_spend(builder->load, grown->owner, more);
}

bool builder_check_draws(asset_builder *builder)
{
    double triangles = 0;
    double deformed_bytes = 0; /* each deformed draw has vertices of its own, and visits every morph target */
    for (uint32_t i = 0; i < builder->shapes.count; i++) {
        const builder_shape *shape = &builder->shapes.items[i];
        double quads = quad_count(shape, shape->corner_count);
        triangles += shape->draw_count * (quads > 0 ? 2 * quads : shape->corner_count / 3);
        deformed_bytes += shape->deformed_count * (shape->vertex_count + 4 * quads) *
                          (DEFORMED_VERTEX_BYTES + (double)shape->morph_count);
    }
    double most = limit_for(&builder->load->hooks, LIMIT_TRIANGLES, builder->load->bytes_read);
    if (triangles > most)
        return LOAD_FAIL(builder->load, OCHRE_ERROR_LIMIT, NULL, NULL,
                         "it draws %.0f triangles, past its limit of %.0f" LIMIT_ADVICE, triangles, most);
    bool fits = loader_plan(builder->load, NULL, deformed_bytes);
    builder->load->bytes_planned -= deformed_bytes;
    return fits;
}

static void step_between(ochre_vec3 from, ochre_vec3 to, double step[3])
{
    step[0] = (double)to.x - from.x;
    step[1] = (double)to.y - from.y;
    step[2] = (double)to.z - from.z;
}

void shape_measure_cover(builder_shape *shape, const ochre_geometry *geometry)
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
static double cover_of(const asset_builder *builder, const placement *placement, double pixel)
{
    const builder_shape *shape = &builder->shapes.items[placement->part->geometry];
    ochre_box stored = builder->asset->meshes[placement->part->geometry].packed.bounds;
    /* Joints may scale a skin as they like, and only its bounds tell. */
    const ochre_part *part = placement->part;
    double scale = placement->joints && !part->instances ? diagonal_of(part->bounds) / diagonal_of(stored) : 1;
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

bool builder_check_overdraw(asset_builder *builder)
{
    const ochre_contents *shown = &builder->contents->shown;
    /* What cannot be seen is drawn all the same, so it counts on both sides. */
    ochre_box drawn = ochre_box_empty();
    for (uint32_t i = 0; i < shown->part_count; i++)
        if (shown->nodes[shown->parts[i].node].visible) drawn = ochre_box_union(drawn, shown->parts[i].bounds);
    double diagonal = fmax(diagonal_of(drawn), diagonal_of(shown->relative_bounds));
    double cover = 0;
    for (uint32_t i = 0; i < shown->part_count; i++) {
        placement placement = placement_at_rest(builder->contents, i);
        if (!placement.visible) continue;
        const ochre_material_desc *look = &shown->materials[placement.part->material].desc;
        double weight = look->alpha_mode == OCHRE_ALPHA_BLEND || look->transmission > 0 ? TRANSPARENT_WEIGHT : 1;
        cover += weight * cover_of(builder, &placement, diagonal / PIXELS_ACROSS);
    }
    double layers = diagonal > 0 ? cover / (diagonal * diagonal) : 0;
    double most = limit_for(&builder->load->hooks, LIMIT_OVERDRAW, 0);
    return !(layers > most) ||
           LOAD_FAIL(builder->load, OCHRE_ERROR_LIMIT, NULL, NULL,
                     "its faces pile up to an overdraw of %.0f, past the limit of %.0f" LIMIT_ADVICE, layers, most);
}
