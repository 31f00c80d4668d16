/* Who owns a geometry's arrays: copying, growing and freeing them. */
#include "geometry/streams.h"

#include "base/common.h"
#include "base/memory.h"
#include "base/report.h"

#include <string.h>

#define STREAM_OF(array, per_vertex) ((vertex_stream){(uint8_t *)(array), (per_vertex) * sizeof *(array), &(array)})

vertex_stream stream_at(const ochre_geometry *geometry, size_t index)
{
    switch (index) {
    case STREAM_POSITIONS: return STREAM_OF(geometry->positions, 1);
    case STREAM_NORMALS: return STREAM_OF(geometry->normals, 1);
    case STREAM_TANGENTS: return STREAM_OF(geometry->tangents, 1);
    case STREAM_COLORS: return STREAM_OF(geometry->colors, 1);
    case STREAM_JOINTS: return STREAM_OF(geometry->joints, geometry->influence_count);
    case STREAM_WEIGHTS: return STREAM_OF(geometry->weights, geometry->influence_count);
    default: break;
    }
    if (index < STREAM_MORPHS) return STREAM_OF(geometry->uvs[index - STREAM_UVS], 1);
    if (index >= stream_count(geometry) || !geometry->morphs) return (vertex_stream){0};

    const ochre_morph_target *morph = &geometry->morphs[(index - STREAM_MORPHS) / STREAMS_PER_MORPH];
    size_t kind = (index - STREAM_MORPHS) % STREAMS_PER_MORPH;
    switch (kind) {
    case STREAM_POSITIONS: return STREAM_OF(morph->positions, 1);
    case STREAM_NORMALS: return STREAM_OF(morph->normals, 1);
    case STREAM_TANGENTS: return STREAM_OF(morph->tangents, 1);
    case STREAM_COLORS: return STREAM_OF(morph->colors, 1);
    default: return STREAM_OF(morph->uvs[kind - MORPH_STREAM_UVS], 1);
    }
}

static void stream_point_at(ochre_geometry *geometry, size_t index, void *bytes)
{
    void *field = (void *)stream_at(geometry, index).field;
    if (field) memcpy(field, &bytes, sizeof bytes);
}

ochre_result stream_add(ochre_geometry *geometry, size_t index)
{
    vertex_stream stream = stream_at(geometry, index);
    if (stream.bytes) return OCHRE_OK;
    void *bytes =
        memory_allocate(&geometry->hooks, MAX(geometry->vertex_count, geometry->vertex_capacity), stream.stride);
    stream_point_at(geometry, index, bytes);
    return bytes ? OCHRE_OK : OCHRE_ERROR_MEMORY;
}

void stream_drop(ochre_geometry *geometry, size_t index)
{
    memory_free(&geometry->hooks, stream_at(geometry, index).bytes);
    stream_point_at(geometry, index, NULL);
}

void geometry_drop_tangents(ochre_geometry *geometry)
{
    stream_drop(geometry, STREAM_TANGENTS);
    for (size_t first = STREAM_MORPHS; first < stream_count(geometry); first += STREAMS_PER_MORPH)
        stream_drop(geometry, first + STREAM_TANGENTS);
}

ochre_result geometry_reserve_vertices(ochre_geometry *geometry, uint32_t capacity)
{
    if (capacity <= MAX(geometry->vertex_count, geometry->vertex_capacity)) return OCHRE_OK;
    for (size_t i = 0; i < stream_count(geometry); i++) {
        vertex_stream stream = stream_at(geometry, i);
        if (!stream.bytes) continue;
        void *bytes = memory_resize(&geometry->hooks, stream.bytes, capacity, stream.stride);
        if (!bytes) return OCHRE_ERROR_MEMORY;
        stream_point_at(geometry, i, bytes);
    }
    geometry->vertex_capacity = capacity;
    return OCHRE_OK;
}

/* Null `picks` takes the vertices in order. */
static ochre_result gather_streams(const ochre_geometry *source, const uint32_t *picks, ochre_geometry *copy)
{
    if (copy->morph_count) {
        copy->morphs = NEW(&copy->hooks, ochre_morph_target, copy->morph_count);
        if (!copy->morphs) return OCHRE_ERROR_MEMORY;
    }
    for (size_t i = 0; i < stream_count(source); i++) {
        vertex_stream from = stream_at(source, i);
        if (!from.bytes) continue;
        uint8_t *bytes = memory_resize(&copy->hooks, NULL, copy->vertex_count, from.stride);
        if (!bytes) return OCHRE_ERROR_MEMORY;
        stream_point_at(copy, i, bytes);
        if (!picks) memcpy(bytes, from.bytes, copy->vertex_count * from.stride);
        for (uint32_t vertex = 0; picks && vertex < copy->vertex_count; vertex++)
            memcpy(bytes + vertex * from.stride, from.bytes + picks[vertex] * from.stride, from.stride);
    }
    return OCHRE_OK;
}

ochre_result geometry_gather(const ochre_geometry *source, const uint32_t *picks, uint32_t count, ochre_geometry *out)
{
    ochre_geometry copy = {
        .topology = source->topology,
        .automatic_lod = source->automatic_lod,
        .vertex_count = count,
        .influence_count = source->influence_count,
        .morph_count = source->morph_count,
        .owned = true,
        .hooks = out->hooks,
    };
    ochre_result result = gather_streams(source, picks, &copy);
    ochre_geometry_free(result == OCHRE_OK ? out : &copy);
    if (result == OCHRE_OK) *out = copy;
    return result;
}

ochre_result ochre_geometry_copy(const ochre_geometry *source, ochre_geometry *out)
{
    uint32_t index_count = source->index_count;
    uint32_t *indices = NULL;
    if (source->indices) {
        indices = memory_duplicate(&out->hooks, source->indices, index_count, sizeof *indices);
        if (!indices) return OCHRE_ERROR_MEMORY;
    }
    if (geometry_gather(source, NULL, source->vertex_count, out) != OCHRE_OK) {
        memory_free(&out->hooks, indices);
        return OCHRE_ERROR_MEMORY;
    }
    out->indices = indices;
    out->index_count = index_count;
    return OCHRE_OK;
}

ochre_result geometry_own(ochre_geometry *geometry)
{
    return geometry->owned ? OCHRE_OK : ochre_geometry_copy(geometry, geometry);
}

void ochre_geometry_free(ochre_geometry *geometry)
{
    if (!geometry) return;
    if (geometry->owned) {
        for (size_t i = 0; i < stream_count(geometry); i++)
            stream_drop(geometry, i);
        memory_free(&geometry->hooks, geometry->morphs);
        memory_free(&geometry->hooks, geometry->indices);
    }
    *geometry = (ochre_geometry){.hooks = geometry->hooks};
}

ochre_box ochre_geometry_bounds(const ochre_geometry *geometry)
{
    ochre_box bounds = ochre_box_empty();
    for (uint32_t i = 0; geometry->positions && i < geometry->vertex_count; i++)
        bounds = ochre_box_add_point(bounds, geometry->positions[i]);
    return bounds;
}

ochre_result ochre_geometry_fill_color(ochre_geometry *geometry, ochre_color color)
{
    TRY(geometry_own(geometry));
    TRY(stream_add(geometry, STREAM_COLORS));
    for (uint32_t i = 0; i < geometry->vertex_count; i++)
        geometry->colors[i] = color;
    return OCHRE_OK;
}

ochre_result ochre_geometry_add_uvs(ochre_geometry *geometry, uint32_t uv_set)
{
    if (uv_set >= OCHRE_UV_SETS)
        return FAIL(&geometry->hooks, OCHRE_ERROR_ARGUMENT,
                    "ochre_geometry_add_uvs: there is no UV set %u; the last is %d", uv_set, OCHRE_UV_SETS - 1);
    TRY(geometry_own(geometry));
    return stream_add(geometry, STREAM_UVS + uv_set);
}
