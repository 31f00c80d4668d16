/* A tree for rays on the GPU: a mesh's, a merged batch's, or a level of detail for worlds. */
#pragma once

#include "geometry/wide_tree.h"
#include "gpu/gpu.h"

/* Valid when zeroed. */
typedef struct ray_tree_buffers {
    gpu_buffer *buffer; /* null until it is built */
    gpu_tree *hardware;
    uint32_t node_count, triangle_count; /* as in its header */
} ray_tree_buffers;

struct resources;

/* Frees the packed tree, even on failure. One that serves ray queries gets the driver's tree too, if there are any. */
ochre_result ray_tree_upload(struct resources *resources, packed_tree packed, bool serves_queries,
                             ray_tree_buffers *out);

/* The same in steps, which free nothing. Between them, the caller copies the packed tree into the buffer. */
ochre_result ray_tree_open(gpu *gpu, packed_tree packed, bool serves_queries, ray_tree_buffers *out);
ochre_result ray_tree_close(gpu *gpu, packed_tree packed, ray_tree_buffers *tree);

void ray_tree_release(gpu *gpu, ray_tree_buffers *tree);
uint64_t ray_tree_bytes(const ray_tree_buffers *tree);
