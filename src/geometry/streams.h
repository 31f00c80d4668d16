/* A geometry's per-vertex arrays, seen alike, so that an edit carries all of them without naming each. */
#pragma once

#include <ochre/geometry.h>

typedef enum stream_index {
    STREAM_POSITIONS,
    STREAM_NORMALS,
    STREAM_TANGENTS,
    STREAM_COLORS,
    STREAM_JOINTS,
    STREAM_WEIGHTS,
    STREAM_UVS,
    STREAM_MORPHS = STREAM_UVS + OCHRE_UV_SETS, /* those of each target in turn */
} stream_index;

enum {
    MORPH_STREAM_UVS = STREAM_COLORS + 1, /* a target has the streams up to the colours, and then its UVs */
    STREAMS_PER_MORPH = MORPH_STREAM_UVS + OCHRE_UV_SETS,
};

typedef struct vertex_stream {
    uint8_t *bytes; /* null if the geometry lacks it */
    size_t stride;
    const void *field; /* where the geometry keeps the pointer */
} vertex_stream;

static inline size_t stream_count(const ochre_geometry *geometry)
{
    return STREAM_MORPHS + (size_t)geometry->morph_count * STREAMS_PER_MORPH;
}

/* An index past the count gives a missing stream. */
vertex_stream stream_at(const ochre_geometry *geometry, size_t index);

/* These take owned geometry. A stream that is added is zeroed; one that exists is left alone. */
ochre_result stream_add(ochre_geometry *geometry, size_t index);
void stream_drop(ochre_geometry *geometry, size_t index);
ochre_result geometry_reserve_vertices(ochre_geometry *geometry, uint32_t capacity);
void geometry_drop_tangents(ochre_geometry *geometry);

/* Replaces a geometry that points at the user's arrays with an owned copy. */
ochre_result geometry_own(ochre_geometry *geometry);

/* Replaces `out`, which may be `source`, with the vertices that `picks` lists, and no indices. */
ochre_result geometry_gather(const ochre_geometry *source, const uint32_t *picks, uint32_t count, ochre_geometry *out);

static inline uint32_t topology_corners(ochre_topology topology)
{
    if (topology == OCHRE_POINTS) return 1;
    return topology == OCHRE_LINES ? 2 : 3;
}

/* A corner is one end of a primitive: an index, or a vertex where there are no indices. */
static inline uint32_t geometry_corner_count(const ochre_geometry *geometry)
{
    return geometry->indices ? geometry->index_count : geometry->vertex_count;
}

static inline uint32_t geometry_corner_vertex(const ochre_geometry *geometry, uint32_t corner)
{
    return geometry->indices ? geometry->indices[corner] : corner;
}
