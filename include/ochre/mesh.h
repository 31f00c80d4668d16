/* Meshes: geometry on the GPU. */
#ifndef OCHRE_MESH_H
#define OCHRE_MESH_H

#include "geometry.h"

/* Copies the geometry, after checking its indices and positions. It may be empty. */
OCHRE_API ochre_result ochre_mesh_create(ochre_context *gfx, const ochre_geometry *geometry, ochre_mesh *out);

/* As in geometry.h: centred on the origin and one unit across. Round ones have 48 segments. */
typedef enum ochre_shape {
    OCHRE_SHAPE_CUBE,
    OCHRE_SHAPE_SPHERE,
    OCHRE_SHAPE_CYLINDER,
    OCHRE_SHAPE_CONE,
    OCHRE_SHAPE_PLANE, /* faces +Y */
    OCHRE_SHAPE_QUAD,  /* faces +Z */
    OCHRE_SHAPE_COUNT,
} ochre_shape;

/* A mesh that is made when first asked for, and is the same from then on, unless you destroy it. On failure it returns
 * null, and ochre_frame_end reports. */
OCHRE_API ochre_mesh ochre_get_shape(ochre_context *gfx, ochre_shape shape);

/* Replaces the geometry. Draws already queued keep the old one. On failure the mesh is unchanged. It is
 * far quicker when the indices and the number of vertices stay the same, and there is no automatic LOD. */
OCHRE_API ochre_result ochre_mesh_update(ochre_context *gfx, ochre_mesh mesh, const ochre_geometry *geometry);

/* The mesh's own copy, valid until it is updated or destroyed. Null for a stale handle. */
OCHRE_API const ochre_geometry *ochre_mesh_geometry(const ochre_context *gfx, ochre_mesh mesh);

/* In mesh space, at rest. Empty for a stale handle. */
OCHRE_API ochre_box ochre_mesh_bounds(const ochre_context *gfx, ochre_mesh mesh);

/* Replaces the bounds that culling goes by, for a mesh that a vertex program takes elsewhere. Updates keep them. */
OCHRE_API ochre_result ochre_mesh_set_bounds(ochre_context *gfx, ochre_mesh mesh, ochre_box bounds);

/* The nearest hit on the mesh at rest. The first ray builds a tree, and later ones take microseconds. */
OCHRE_API bool ochre_mesh_intersect(ochre_context *gfx, ochre_mesh mesh, ochre_mat4 world_from_mesh, ochre_ray ray,
                                    ochre_hit *out);

/* Draws already queued still appear. */
OCHRE_API void ochre_mesh_destroy(ochre_context *gfx, ochre_mesh mesh);

#endif
