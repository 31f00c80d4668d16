/* Moving a geometry, and adding one to another. */
#include "base/common.h"
#include "base/memory.h"
#include "base/report.h"
#include "geometry/streams.h"
#include "geometry/validate.h"

#include <string.h>

static ochre_result validate_matrix(const ochre_hooks *hooks, ochre_mat4 matrix)
{
    for (size_t i = 0; i < COUNT_OF(matrix.m); i++)
        if (!isfinite(matrix.m[i]))
            return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "geometry: entry %zu of the matrix is not finite", i);
    return OCHRE_OK;
}

static ochre_result add_indices(ochre_geometry *geometry)
{
    if (geometry->indices) return OCHRE_OK;
    geometry->indices = NEW(&geometry->hooks, uint32_t, geometry->vertex_count);
    if (!geometry->indices) return OCHRE_ERROR_MEMORY;
    geometry->index_count = geometry->index_capacity = geometry->vertex_count;
    for (uint32_t i = 0; i < geometry->index_count; i++)
        geometry->indices[i] = i;
    return OCHRE_OK;
}

/* Moves a normal or a tangent and normalises it. Its morph offsets shrink with it, so that the sums keep their aim. */
static ochre_vec3 move_direction(ochre_geometry *geometry, stream_index kind, uint32_t vertex, const ochre_mat4 *matrix,
                                 ochre_vec3 direction)
{
    ochre_vec3 moved = ochre_mat4_direction(*matrix, direction);
    float length = ochre_vec3_length(moved);
    if (length == 0) return direction;
    for (uint32_t i = 0; i < geometry->morph_count; i++) {
        ochre_vec3 *offsets = kind == STREAM_NORMALS ? geometry->morphs[i].normals : geometry->morphs[i].tangents;
        if (offsets) offsets[vertex] = ochre_vec3_scale(ochre_mat4_direction(*matrix, offsets[vertex]), 1 / length);
    }
    return ochre_vec3_normalize(moved);
}

/* Moves the vertices and indices from the given ones on. A mirror needs indices. */
static void move_tail(ochre_geometry *geometry, uint32_t first_vertex, uint32_t first_index, ochre_mat4 matrix)
{
    ochre_mat4 for_normals = ochre_mat4_for_normals(matrix);
    bool mirrors = ochre_mat4_mirrors(matrix);
    for (uint32_t i = first_vertex; i < geometry->vertex_count; i++) {
        geometry->positions[i] = ochre_mat4_point(matrix, geometry->positions[i]);
        for (uint32_t morph = 0; morph < geometry->morph_count; morph++) {
            ochre_vec3 *offsets = geometry->morphs[morph].positions;
            if (offsets) offsets[i] = ochre_mat4_direction(matrix, offsets[i]);
        }
        if (geometry->normals)
            geometry->normals[i] = move_direction(geometry, STREAM_NORMALS, i, &for_normals, geometry->normals[i]);
        if (!geometry->tangents) continue;
        ochre_vec4 old = geometry->tangents[i];
        ochre_vec3 along = move_direction(geometry, STREAM_TANGENTS, i, &matrix, ochre_v3(old.x, old.y, old.z));
        geometry->tangents[i] = ochre_v4(along.x, along.y, along.z, mirrors ? -old.w : old.w);
    }
    if (!mirrors || geometry->topology != OCHRE_TRIANGLES) return;
    for (uint32_t i = first_index; i < geometry->index_count; i += 3) {
        uint32_t second = geometry->indices[i + 1];
        geometry->indices[i + 1] = geometry->indices[i + 2];
        geometry->indices[i + 2] = second;
    }
}

ochre_result ochre_geometry_transform(ochre_geometry *geometry, ochre_mat4 transform)
{
    TRY(validate_matrix(&geometry->hooks, transform));
    TRY(geometry_validate(&geometry->hooks, geometry));
    TRY(geometry_own(geometry));
    if (ochre_mat4_mirrors(transform)) TRY(add_indices(geometry));
    move_tail(geometry, 0, 0, transform);
    return OCHRE_OK;
}

/* Writes a geometry's skin with `width` influences a vertex, into zeroed arrays. */
static void spread_skin(const ochre_geometry *from, uint32_t width, uint16_t *joints, float *weights)
{
    for (size_t vertex = 0; vertex < from->vertex_count; vertex++) {
        weights[vertex * width] = 1;
        for (uint32_t i = 0; i < from->influence_count; i++) {
            joints[vertex * width + i] = from->joints[vertex * from->influence_count + i];
            weights[vertex * width + i] = from->weights[vertex * from->influence_count + i];
        }
    }
}

static ochre_result widen_skin(ochre_geometry *geometry, uint32_t width)
{
    if (width <= geometry->influence_count) return OCHRE_OK;
    size_t count = (size_t)MAX(geometry->vertex_count, geometry->vertex_capacity) * width;
    uint16_t *joints = NEW(&geometry->hooks, uint16_t, count);
    float *weights = joints ? NEW(&geometry->hooks, float, count) : NULL;
    if (!weights) {
        memory_free(&geometry->hooks, joints);
        return OCHRE_ERROR_MEMORY;
    }
    spread_skin(geometry, width, joints, weights);
    stream_drop(geometry, STREAM_JOINTS);
    stream_drop(geometry, STREAM_WEIGHTS);
    geometry->joints = joints;
    geometry->weights = weights;
    geometry->influence_count = width;
    return OCHRE_OK;
}

static ochre_result widen_morphs(ochre_geometry *geometry, uint32_t count)
{
    if (count <= geometry->morph_count) return OCHRE_OK;
    ochre_morph_target *morphs = memory_resize(&geometry->hooks, geometry->morphs, count, sizeof *morphs);
    if (!morphs) return OCHRE_ERROR_MEMORY;
    memset(morphs + geometry->morph_count, 0, (count - geometry->morph_count) * sizeof *morphs);
    geometry->morphs = morphs;
    geometry->morph_count = count;
    return OCHRE_OK;
}

static ochre_result add_normals(ochre_geometry *geometry)
{
    if (geometry->topology == OCHRE_TRIANGLES) return ochre_geometry_flat_shade(geometry);
    TRY(stream_add(geometry, STREAM_NORMALS));
    for (uint32_t i = 0; i < geometry->vertex_count; i++)
        geometry->normals[i].y = 1;
    return OCHRE_OK;
}

/* Gives an owned geometry every stream of `other` but the tangents, with values that change nothing. */
static ochre_result widen(ochre_geometry *geometry, const ochre_geometry *other)
{
    if (other->normals && !geometry->normals) TRY(add_normals(geometry));
    if (other->colors && !geometry->colors) TRY(ochre_geometry_fill_color(geometry, (ochre_color){1, 1, 1, 1}));
    TRY(widen_skin(geometry, other->influence_count));
    TRY(widen_morphs(geometry, other->morph_count));
    for (size_t i = STREAM_UVS; i < stream_count(other); i++)
        if (stream_at(other, i).bytes) TRY(stream_add(geometry, i));
    return OCHRE_OK;
}

static bool lacks_streams_of(const ochre_geometry *geometry, const ochre_geometry *other)
{
    for (size_t i = 0; i < stream_count(other); i++)
        if (i != STREAM_TANGENTS && stream_at(other, i).bytes && !stream_at(geometry, i).bytes) return true;
    return geometry->influence_count < other->influence_count;
}

static ochre_result make_room(ochre_geometry *geometry, const ochre_geometry *addition)
{
    uint64_t vertices = (uint64_t)geometry->vertex_count + addition->vertex_count;
    uint64_t indices = (uint64_t)geometry_corner_count(geometry) + geometry_corner_count(addition);
    if (MAX(vertices, indices) > UINT32_MAX)
        return FAIL(&geometry->hooks, OCHRE_ERROR_LIMIT,
                    "ochre_geometry_append: the result would have more than %u vertices or indices", UINT32_MAX);
    if (vertices > geometry->vertex_capacity)
        TRY(geometry_reserve_vertices(geometry,
                                      (uint32_t)CLAMP(2 * (uint64_t)geometry->vertex_count, vertices, UINT32_MAX)));
    TRY(add_indices(geometry));
    if (indices <= geometry->index_capacity) return OCHRE_OK;
    return memory_grow(&geometry->hooks, &geometry->indices, &geometry->index_capacity, indices, sizeof(uint32_t))
               ? OCHRE_OK
               : OCHRE_ERROR_MEMORY;
}

/* `scratch` holds the addition if it has to be changed first. */
static ochre_result append(ochre_geometry *geometry, const ochre_geometry *addition, ochre_mat4 placement,
                           ochre_geometry *scratch)
{
    if (!geometry->owned) TRY(geometry_validate(&geometry->hooks, geometry));
    TRY(geometry_own(geometry));
    TRY(widen(geometry, addition));
    if (addition->positions == geometry->positions || lacks_streams_of(addition, geometry)) {
        TRY(ochre_geometry_copy(addition, scratch));
        TRY(widen(scratch, geometry));
        TRY(widen(geometry, scratch)); /* flat shading may have given its morph targets normals */
        addition = scratch;
    }
    TRY(make_room(geometry, addition));
    if (!geometry->tangents || !addition->tangents) geometry_drop_tangents(geometry);

    uint32_t first_vertex = geometry->vertex_count;
    uint32_t first_index = geometry->index_count;
    for (size_t i = 0; i < stream_count(geometry); i++) {
        vertex_stream to = stream_at(geometry, i);
        vertex_stream from = stream_at(addition, i);
        if (to.bytes && from.bytes)
            memcpy(to.bytes + first_vertex * to.stride, from.bytes, addition->vertex_count * to.stride);
    }
    for (uint32_t corner = 0; corner < geometry_corner_count(addition); corner++)
        geometry->indices[geometry->index_count++] = first_vertex + geometry_corner_vertex(addition, corner);
    geometry->vertex_count += addition->vertex_count;
    move_tail(geometry, first_vertex, first_index, placement);
    return OCHRE_OK;
}

ochre_result ochre_geometry_append(ochre_geometry *geometry, const ochre_geometry *addition, ochre_mat4 placement)
{
    TRY(validate_matrix(&geometry->hooks, placement));
    TRY(geometry_validate(&geometry->hooks, addition));
    if (addition->vertex_count == 0) return OCHRE_OK;
    if (geometry->vertex_count && geometry->topology != addition->topology)
        return FAIL(&geometry->hooks, OCHRE_ERROR_ARGUMENT, "ochre_geometry_append: the two topologies differ");

    ochre_geometry scratch = {.hooks = geometry->hooks};
    bool automatic_lod = geometry->automatic_lod || addition->automatic_lod;
    ochre_result result;
    if (geometry->vertex_count) {
        result = append(geometry, addition, placement, &scratch);
    } else {
        result = ochre_geometry_copy(addition, geometry);
        if (result == OCHRE_OK) result = ochre_geometry_transform(geometry, placement);
        if (result != OCHRE_OK) ochre_geometry_free(geometry);
    }
    if (result == OCHRE_OK) geometry->automatic_lod = automatic_lod;
    ochre_geometry_free(&scratch);
    return result;
}
