/* Geometry in ordinary memory: shapes, and the edits that build a mesh from them. None of this needs a context. */
#ifndef OCHRE_GEOMETRY_H
#define OCHRE_GEOMETRY_H

#include "math.h"

#define OCHRE_UV_SETS 8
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
    ochre_color *colors; /* these two are ignored unless the geometry has them too; a colour stops at zero */
    ochre_vec2 *uvs[OCHRE_UV_SETS];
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

    uint32_t *indices; /* null: the vertices in order */
    uint32_t index_count;

    uint32_t influence_count; /* joints for each vertex, up to OCHRE_MAX_INFLUENCES; zero: no skin */
    uint16_t *joints;         /* vertex_count * influence_count, a vertex's together */
    float *weights;           /* likewise; they need not sum to 1 */

    ochre_morph_target *morphs;
    uint32_t morph_count;

    uint32_t vertex_capacity, index_capacity; /* room that ochre_geometry_append has kept; leave them alone */

    /* A mesh made from it gets coarser versions too, and each draw takes the coarsest that looks the same. */
    bool automatic_lod;

    bool owned;        /* the library allocated the arrays, and ochre_geometry_free releases them */
    ochre_hooks hooks; /* for that memory, and for errors */
} ochre_geometry;

/* Replaces the content of `out` with a deep copy that it owns, through `out->hooks`. */
OCHRE_API ochre_result ochre_geometry_copy(const ochre_geometry *source, ochre_geometry *out);

/* Leaves an empty geometry with the same hooks. Arrays that are yours are not freed. */
OCHRE_API void ochre_geometry_free(ochre_geometry *geometry);

OCHRE_API ochre_box ochre_geometry_bounds(const ochre_geometry *geometry);

/* Shapes are centred on the origin, one unit across, and have normals and UVs. Each replaces the content of `out`,
 * which starts zeroed or with only its hooks set. Round ones stand along Y, with `segments` (at least 3) round it and
 * the texture's seam at -Z. Closed ones are watertight: vertices that meet are equal bit for bit. */

OCHRE_API ochre_result ochre_geometry_cube(ochre_geometry *out);

/* `rings` (at least 2) from pole to pole: 2 * segments * (rings - 1) triangles. */
OCHRE_API ochre_result ochre_geometry_sphere(uint32_t rings, uint32_t segments, ochre_geometry *out);

/* Faces +Y, with `segments` squares a side. The texture's top is at -Z. */
OCHRE_API ochre_result ochre_geometry_plane(uint32_t segments, ochre_geometry *out);

/* Faces +Z. */
OCHRE_API ochre_result ochre_geometry_quad(ochre_geometry *out);

OCHRE_API ochre_result ochre_geometry_cylinder(uint32_t segments, ochre_geometry *out);

/* Points along +Y. */
OCHRE_API ochre_result ochre_geometry_cone(uint32_t segments, ochre_geometry *out);

/* Two half spheres of `rings` rings each, centred `half_height` above and below the origin. */
OCHRE_API ochre_result ochre_geometry_capsule(uint32_t rings, uint32_t segments, float half_height,
                                              ochre_geometry *out);

/* A tube round a level circle of diameter 1. `tube_radius` is below 0.5, and `rings` (at least 3) go round the tube. */
OCHRE_API ochre_result ochre_geometry_torus(float tube_radius, uint32_t rings, uint32_t segments, ochre_geometry *out);

/* Samples `cell` apart, at least 2 by 2, centred in X and Z. heights[row * columns + column] is a vertex's Y, and
 * its index; columns run along +X and rows along +Z. */
OCHRE_API ochre_result ochre_geometry_heightfield(const float *heights, uint32_t columns, uint32_t rows, float cell,
                                                  ochre_geometry *out);

/* Edits never write to arrays that are yours: the geometry first becomes a copy that it owns, to be freed. They may
 * move its arrays. After a failure it still describes the same surface. */

/* Moves positions, normals, tangents and morph targets. A mirror reverses the winding, so fronts stay in front. */
OCHRE_API ochre_result ochre_geometry_transform(ochre_geometry *geometry, ochre_mat4 transform);

/* Adds a copy of `addition`, moved by `placement`, in time proportional to the addition. Where only one of the two has
 * a stream, the other gets flat normals (+Y for lines and points), white, zero UVs, joint 0 or no morph offset;
 * tangents are kept only if both have them. The topologies must agree, unless one geometry is empty. */
OCHRE_API ochre_result ochre_geometry_append(ochre_geometry *geometry, const ochre_geometry *addition,
                                             ochre_mat4 placement);

/* Gives every vertex this colour. Afterwards, `colors` is yours to write to. */
OCHRE_API ochre_result ochre_geometry_fill_color(ochre_geometry *geometry, ochre_color color);

/* Adds the set, zeroed, if it is missing. Afterwards, `uvs[uv_set]` is yours to write to. */
OCHRE_API ochre_result ochre_geometry_add_uvs(ochre_geometry *geometry, uint32_t uv_set);

/* The three below take triangles. The first two remake the morph targets' normals too, and drop the tangents. */

/* Averages, by angle, the triangles that meet at each position, so that a seam in the UVs does not show. */
OCHRE_API ochre_result ochre_geometry_smooth_normals(ochre_geometry *geometry);

/* Gives each triangle three vertices of its own, with its own normal. The result has no indices. */
OCHRE_API ochre_result ochre_geometry_flat_shade(ochre_geometry *geometry);

/* MikkTSpace tangents, which baked normal maps expect: the tangent follows U, and cross(normal, tangent) * w points up
 * the image. Vertices where mirrored UVs meet are split, and the copies go at the end. Geometry without normals is
 * flat-shaded first. */
OCHRE_API ochre_result ochre_geometry_generate_tangents(ochre_geometry *geometry, uint32_t uv_set);

/* Where a ray first meets a triangle, from either side. */
typedef struct ochre_hit {
    float distance;    /* from the ray's origin, in world units */
    ochre_vec3 point;  /* in the world */
    ochre_vec3 normal; /* of the triangle's front, in the world; unit length */
    uint32_t triangle; /* its place in the geometry */
    uint32_t part;     /* of a model; zero for a mesh */
} ochre_hit;

#endif
