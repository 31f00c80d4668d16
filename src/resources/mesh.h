/* Meshes, as the rest of the library sees them. */
#pragma once

#include "base/memory.h"
#include "base/wide_box.h"
#include "geometry/packing.h"
#include "geometry/ray_tree.h"
#include "gpu/gpu.h"
#include "resources/ray_mesh.h"

#include <ochre/mesh.h>

typedef struct joint_box {
    spread_box bounds;
    uint32_t joint;
} joint_box;

typedef struct mesh {
    uint32_t record;
    uint32_t meshlet_count, triangle_count;
    uint32_t features;
    bool is_overlay;
    ochre_box bounds;
    spread_box spread_bounds; /* the same */
    bool has_own_bounds;      /* set by hand */

    gpu_buffer *buffer;
    gpu_buffer *meshlet_buffer; /* an earlier one, whose meshlets still serve; null: they are in `buffer` */
    uint32_t vertex_count;      /* as packed */
    gpu_address influences, morphs;
    gpu_address color_morphs, uv_morphs; /* or zero */
    uint32_t joint_count;
    uint32_t main_joint;     /* carries the most weight */
    ochre_box *joint_bounds; /* of the vertices that each joint moves */
    joint_box *joint_boxes;  /* the same, for the joints that move any */
    uint32_t joint_box_count;
    ochre_box *morph_bounds; /* of each target's offsets */

    ochre_geometry geometry;
    ray_tree tree; /* built by the first ray */
    bool has_tree;
    ray_mesh *rays;
    struct rigid_trees *rigid; /* null until a world shows it */
} mesh;

/* For a mesh whose vertices are drawn somewhere else than they lie. */
static inline void record_set_bounds(mesh_record *record, ochre_box bounds)
{
    record->flags |= MESH_DEFORMED;
    record->center = ochre_box_center(bounds);
    record->extent = ochre_vec3_scale(ochre_box_size(bounds), 0.5f);
    record->radius = ochre_vec3_length(record->extent);
}

/* ochre_mesh_create for geometry that was packed already, perhaps on another thread. */
ochre_result mesh_create_packed(ochre_context *gfx, const ochre_geometry *geometry, const packed_mesh *packed,
                                ochre_mesh *out);

/* The same in steps. The first two need no context, and the second is due even after a failure. The last takes a mesh
 * that has been given a buffer with the packed bytes, and leaves it zeroed if it has taken it over. */
ochre_result mesh_prepare(const ochre_hooks *hooks, const ochre_geometry *geometry, const packed_mesh *packed,
                          mesh *mesh);
void mesh_drop_prepared(const ochre_hooks *hooks, mesh *mesh);
ochre_result mesh_create_uploaded(ochre_context *gfx, mesh *prepared, const packed_mesh *packed, ochre_mesh *out);
