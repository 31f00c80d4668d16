/* Turns geometry into the block of memory that the GPU reads. It needs no context, and may run on any thread. */
#pragma once

#include "shared/mesh.h"

#include <ochre/geometry.h>

typedef struct packed_mesh {
    uint8_t *bytes;
    size_t size;
    mesh_record record; /* its pointers are offsets into `bytes` */
    uint32_t vertex_count;
    uint32_t triangle_count;
    ochre_box bounds;

    /* Offsets of what deforms it. An influence is a joint in the upper half of a word, and a weight in the lower. */
    uint64_t influences;
    uint64_t morphs;                  /* morph_offset, a target's vertices together */
    uint64_t color_morphs, uv_morphs; /* for each target, laid out as the record's own; zero: no target has any */
} packed_mesh;

/* Validates the geometry first. */
ochre_result mesh_pack(const ochre_hooks *hooks, const ochre_geometry *geometry, packed_mesh *out);

/* The same with no meshlets, which take nearly all of the time. */
ochre_result mesh_pack_vertices(const ochre_hooks *hooks, const ochre_geometry *geometry, packed_mesh *out);

/* Harmless on a zeroed one. */
void packed_mesh_free(const ochre_hooks *hooks, packed_mesh *mesh);
