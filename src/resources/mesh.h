/* Meshes, as the rest of the library sees them. */
#pragma once

#include "base/memory.h"
#include "geometry/packing.h"
#include "geometry/ray_tree.h"
#include "gpu/gpu.h"

#include <ochre/mesh.h>

typedef struct mesh {
    uint32_t record;
    uint32_t meshlet_count, triangle_count;
    uint32_t features;
    ochre_box bounds;

    gpu_buffer *buffer;
    uint32_t vertex_count; /* as packed */
    gpu_address influences, morphs;
    uint32_t joint_count;
    ochre_box *joint_bounds; /* of the vertices that each joint moves */
    ochre_box *morph_bounds; /* of each target's offsets */

    ochre_geometry geometry;
    ray_tree tree; /* built by the first ray */
    bool has_tree;
} mesh;

/* ochre_mesh_create for geometry that was packed already, perhaps on another thread. */
ochre_result mesh_create_packed(ochre_context *gfx, const ochre_geometry *geometry, const packed_mesh *packed,
                                ochre_mesh *out);
