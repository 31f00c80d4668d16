#include "geometry/weld.h"

#include "base/hash.h"
#include "base/memory.h"
#include "geometry/streams.h"

typedef struct weld_key {
    uint32_t bits[8];
} weld_key;

static inline weld_key key_of(const weld_keys *keys, uint32_t vertex)
{
    ochre_vec3 position = keys->positions[vertex];
    ochre_vec3 normal = keys->normals ? keys->normals[vertex] : ochre_v3(0, 0, 0);
    ochre_vec2 uv = keys->uvs ? keys->uvs[vertex] : ochre_v2(0, 0);
    float values[8] = {position.x, position.y, position.z, normal.x, normal.y, normal.z, uv.x, uv.y};
    for (int i = 0; i < 8; i++)
        values[i] += 0.0f; /* turns -0 into 0 */
    weld_key key;
    memcpy(key.bits, values, sizeof values);
    return key;
}

static size_t table_size_for(size_t count)
{
    size_t size = 1;
    while (size < 2 * count)
        size *= 2;
    return size;
}

uint32_t *weld_vertices(const ochre_hooks *hooks, const weld_keys *keys)
{
    size_t size = table_size_for(keys->count);
    uint32_t *table = NEW(hooks, uint32_t, size); /* vertex + 1 */
    uint32_t *firsts = table ? NEW(hooks, uint32_t, keys->count) : NULL;

    /* Hashing in a pass of its own lets the processor overlap the cache misses of the next. */
    for (uint32_t vertex = 0; firsts && vertex < keys->count; vertex++) {
        weld_key key = key_of(keys, vertex);
        firsts[vertex] = (uint32_t)hash_bytes(0, &key, sizeof key);
    }
    for (uint32_t vertex = 0; firsts && vertex < keys->count; vertex++) {
        size_t slot = firsts[vertex] & (size - 1);
        for (; table[slot]; slot = (slot + 1) & (size - 1)) {
            weld_key key = key_of(keys, vertex);
            weld_key other = key_of(keys, table[slot] - 1);
            if (memcmp(&key, &other, sizeof key) == 0) break;
        }
        if (!table[slot]) table[slot] = vertex + 1;
        firsts[vertex] = table[slot] - 1;
    }
    memory_free(hooks, table);
    return firsts;
}

typedef struct stream_list {
    vertex_stream *items;
    size_t count;
} stream_list;

static uint64_t hash_vertex(stream_list streams, size_t vertex)
{
    uint64_t hash = 0;
    for (const vertex_stream *stream = streams.items; stream < streams.items + streams.count; stream++)
        hash = hash_bytes(hash, stream->bytes + vertex * stream->stride, stream->stride);
    return hash;
}

static bool are_alike(stream_list streams, size_t a, size_t b)
{
    for (const vertex_stream *stream = streams.items; stream < streams.items + streams.count; stream++)
        if (memcmp(stream->bytes + a * stream->stride, stream->bytes + b * stream->stride, stream->stride) != 0)
            return false;
    return true;
}

/* Fills in the vertices to keep and the new indices, and returns how many are kept: zero when memory ran out. */
static uint32_t pick_distinct(const ochre_geometry *geometry, uint32_t *picks, uint32_t *indices)
{
    size_t size = table_size_for(geometry->vertex_count);
    uint32_t *table = NEW(&geometry->hooks, uint32_t, size); /* pick + 1 */
    stream_list streams = {table ? NEW(&geometry->hooks, vertex_stream, stream_count(geometry)) : NULL};
    for (size_t i = 0; streams.items && i < stream_count(geometry); i++)
        if (stream_at(geometry, i).bytes) streams.items[streams.count++] = stream_at(geometry, i);

    uint32_t corner_count = streams.items ? geometry_corner_count(geometry) : 0;
    for (uint32_t corner = 0; corner < corner_count; corner++)
        indices[corner] = (uint32_t)hash_vertex(streams, geometry_corner_vertex(geometry, corner));
    uint32_t count = 0;
    for (uint32_t corner = 0; corner < corner_count; corner++) {
        uint32_t vertex = geometry_corner_vertex(geometry, corner);
        size_t slot = indices[corner] & (size - 1);
        while (table[slot] && !are_alike(streams, picks[table[slot] - 1], vertex))
            slot = (slot + 1) & (size - 1);
        if (!table[slot]) {
            picks[count++] = vertex;
            table[slot] = count;
        }
        indices[corner] = table[slot] - 1;
    }
    memory_free(&geometry->hooks, streams.items);
    memory_free(&geometry->hooks, table);
    return count;
}

ochre_result geometry_weld(ochre_geometry *geometry)
{
    uint32_t corner_count = geometry_corner_count(geometry);
    if (corner_count == 0) return OCHRE_OK;
    uint32_t *picks = NEW(&geometry->hooks, uint32_t, geometry->vertex_count);
    uint32_t *indices = picks ? NEW(&geometry->hooks, uint32_t, corner_count) : NULL;
    uint32_t count = indices ? pick_distinct(geometry, picks, indices) : 0;
    ochre_result result = count ? geometry_gather(geometry, picks, count, geometry) : OCHRE_ERROR_MEMORY;
    memory_free(&geometry->hooks, picks);
    if (result != OCHRE_OK) {
        memory_free(&geometry->hooks, indices);
        return result;
    }
    geometry->indices = indices;
    geometry->index_count = corner_count;
    return OCHRE_OK;
}
