/* Geometry in ordinary memory: shapes, and the edits that build a mesh from them. None of this needs a context. */
#ifndef OCHRE_GEOMETRY_H
#define OCHRE_GEOMETRY_H

#include "math.h"

#define OCHRE_UV_SETS 2
#define OCHRE_MAX_INFLUENCES 16

typedef enum ochre_topology {
    OCHRE_TRIANGLES, /* the front is counter-clockwise */
    OCHRE_LINES,
    OCHRE_POINTS,
} ochre_topology;

/* Offsets added to each vertex in proportion to the target's weight. Any array may be null. */
typedef struct ochre_morph_target {
    ochre_vec3 *positions;
    ochre_vec3 *normals;
    ochre_vec3 *tangents;
} ochre_morph_target;

/* Point the arrays at your own memory, or let the functions below allocate them. All but positions may be null. */
typedef struct ochre_geometry {
    ochre_topology topology;
    uint32_t vertex_count;
    ochre_vec3 *positions;
    ochre_vec3 *normals;            /* null: each triangle is flat */
    ochre_vec4 *tangents;           /* as in glTF, with the bitangent's sign in w; null: derived from the UVs */
    ochre_vec2 *uvs[OCHRE_UV_SETS]; /* (0, 0) is a texture's top left corner */
    ochre_color *colors;            /* multiply the base colour */

    uint32_t index_count;
    uint32_t *indices; /* null: the vertices in order */

    uint32_t influence_count; /* joints for each vertex, up to OCHRE_MAX_INFLUENCES; zero: no skin */
    uint16_t *joints;         /* vertex_count * influence_count, a vertex's together */
    float *weights;           /* likewise; they need not sum to 1 */

    uint32_t morph_count;
    ochre_morph_target *morphs;

    bool owned;        /* the library allocated the arrays, and ochre_geometry_free releases them */
    ochre_hooks hooks; /* for that memory, and for errors */
} ochre_geometry;

/* Replaces the content of `out` with a deep copy that it owns, through `out->hooks`. */
OCHRE_API ochre_result ochre_geometry_copy(const ochre_geometry *source, ochre_geometry *out);

/* Leaves an empty geometry with the same hooks. Arrays that are yours are not freed. */
OCHRE_API void ochre_geometry_free(ochre_geometry *geometry);

OCHRE_API ochre_box ochre_geometry_bounds(const ochre_geometry *geometry);

#endif
