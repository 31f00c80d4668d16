/* From what a reader has decoded to a geometry that is safe to draw. */
#include "formats/builder/stages.h"

#include "geometry/streams.h"
#include "geometry/tangents.h"

bool builder_reserve_meshes(asset_builder *builder, const void *owner, uint32_t count)
{
    builder->meshes = SCRATCH(builder->load, owner, builder_mesh, count);
    return builder->meshes != NULL;
}

uint32_t builder_add_shape(asset_builder *builder, builder_shape shape)
{
    return ARRAY_PUSH(&builder->load->hooks, &builder->shapes, shape) ? builder->shapes.count - 1 : OCHRE_NONE;
}

bool make_finite(float *values, size_t count)
{
    bool finite = true;
    for (size_t i = 0; i < count; i++) {
        if (isfinite(values[i])) continue;
        values[i] = 0;
        finite = false;
    }
    return finite;
}

void geometry_add_influence(ochre_geometry *geometry, size_t vertex, uint16_t joint, float weight)
{
    uint16_t *joints = geometry->joints + vertex * geometry->influence_count;
    float *weights = geometry->weights + vertex * geometry->influence_count;
    uint32_t place = geometry->influence_count - 1;
    if (weight <= weights[place]) return;
    for (; place > 0 && weights[place - 1] < weight; place--) {
        joints[place] = joints[place - 1];
        weights[place] = weights[place - 1];
    }
    joints[place] = joint;
    weights[place] = weight;
}

static bool face_is_finite(const ochre_geometry *geometry, uint32_t first_corner)
{
    for (uint32_t i = 0; i < topology_corners(geometry->topology); i++)
        if (!ochre_vec3_is_finite(geometry->positions[geometry_corner_vertex(geometry, first_corner + i)]))
            return false;
    return true;
}

/* Returns whether any face is left. */
static bool drop_faces_that_are_not_finite(loader *load, const builder_shape *shape, ochre_geometry *geometry)
{
    uint32_t first = 0;
    while (first < geometry->vertex_count && ochre_vec3_is_finite(geometry->positions[first]))
        first++;
    if (first == geometry->vertex_count) return true;
    loader_defect(load, "the faces there are left out", shape->owner, NULL, "has a position that is not finite");

    uint32_t corners = topology_corners(geometry->topology);
    uint32_t count = geometry_corner_count(geometry);
    uint32_t *indices = geometry->indices ? geometry->indices : NEW(&load->hooks, uint32_t, count);
    if (!indices) return false;
    uint32_t kept = 0;
    for (uint32_t corner = 0; corner < count; corner += corners) {
        if (!face_is_finite(geometry, corner)) continue;
        for (uint32_t i = 0; i < corners; i++)
            indices[kept++] = geometry_corner_vertex(geometry, corner + i);
    }
    geometry->indices = indices;
    geometry->index_count = kept;
    /* On a vertex that is in use, they do not widen the bounds. */
    for (uint32_t i = first; kept && i < geometry->vertex_count; i++)
        if (!ochre_vec3_is_finite(geometry->positions[i])) geometry->positions[i] = geometry->positions[indices[0]];
    return kept > 0;
}

static void drop_missing_joints(loader *load, builder_shape *shape, ochre_geometry *geometry)
{
    uint32_t highest = 0;
    for (size_t i = 0; i < (size_t)geometry->vertex_count * geometry->influence_count; i++) {
        highest = MAX(highest, geometry->joints[i]);
        if (shape->joint_limit && geometry->joints[i] >= shape->joint_limit) {
            geometry->joints[i] = 0;
            geometry->weights[i] = 0;
        }
        shape->joints_needed = MAX(shape->joints_needed, geometry->joints[i] + 1u);
    }
    if (highest >= MAX(shape->joints_needed, 1))
        loader_defect(load, "those weights are left out", shape->owner, NULL,
                      "uses joint %u, but its skin has %u joints", highest, shape->joint_limit);
}

/* A vertex with no weight at all follows the first joint, and does not fall to the origin. */
static void normalize_weights(ochre_geometry *geometry)
{
    for (size_t vertex = 0; geometry->influence_count && vertex < geometry->vertex_count; vertex++) {
        float *weights = geometry->weights + vertex * geometry->influence_count;
        double sum = 0;
        for (uint32_t i = 0; i < geometry->influence_count; i++)
            sum += weights[i];
        if (sum == 0) sum = weights[0] = 1;
        for (uint32_t i = 0; i < geometry->influence_count; i++)
            weights[i] = (float)(weights[i] / sum);
    }
}

typedef struct shape_in_work {
    asset_builder *builder;
    uint32_t index;
    ochre_geometry *geometry;
} shape_in_work;

static bool afford_vertices(void *user, uint32_t vertex_count)
{
    const shape_in_work *work = user;
    return builder_afford_shape(work->builder, work->index, vertex_count, geometry_corner_count(work->geometry), 0);
}

static bool complete_tangents(shape_in_work work)
{
    ochre_geometry *geometry = work.geometry;
    uint32_t set = work.builder->shapes.items[work.index].tangent_uv_set;
    bool possible =
        set != OCHRE_NONE && geometry->uvs[set] && geometry->normals && geometry->topology == OCHRE_TRIANGLES;
    return geometry->tangents || !possible || tangents_generate(geometry, set, afford_vertices, &work) == OCHRE_OK;
}

void builder_decode_shape(asset_builder *builder, uint32_t index)
{
    loader *load = builder->load;
    builder_shape *shape = &builder->shapes.items[index];
    asset_mesh *mesh = &builder->asset->meshes[index];
    ochre_geometry *geometry = &mesh->geometry;
    *geometry = (ochre_geometry){.owned = true, .hooks = load->hooks};
    shape->left_out = !builder->callbacks.decode_shape(builder->callbacks.user, index, geometry) || !loader_ok(load) ||
                      !drop_faces_that_are_not_finite(load, shape, geometry);
    if (shape->left_out) {
        builder->lost_geometry = true;
        ochre_geometry_free(geometry);
    }
    drop_missing_joints(load, shape, geometry);
    normalize_weights(geometry);
    if (!loader_ok(load) || !complete_tangents((shape_in_work){builder, index, geometry})) return;

    geometry->automatic_lod = load->options->automatic_lod;
    if (mesh_pack(&load->hooks, geometry, &mesh->packed) != OCHRE_OK) return;
    shape->topology = geometry->topology;
    shape->vertex_count = geometry->vertex_count;
    shape->corner_count = geometry_corner_count(geometry);
    shape_measure_cover(shape, geometry);
}
