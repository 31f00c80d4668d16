/* One primitive on its way to becoming a geometry. */
#pragma once

#include "formats/gltf/accessors.h"
#include "formats/gltf/draco.h"

#define PRIMITIVE_LEFT_OUT "the primitive is left out"

typedef struct shape_job {
    gltf_reader *reader;
    const gltf_shape *shape;
    uint32_t index;
    ochre_geometry *geometry;
    arena scratch;

    const json_t *attributes;
    const json_t *draco_attributes;
    draco_mesh draco;

    uint32_t stored_count; /* elements in each attribute */
    uint32_t first_vertex; /* the geometry takes only the run of them that its indices span */
    const uint32_t *picks; /* or, where they are scattered, those of that run which this lists */
    uint32_t span;         /* the end of that run */
} shape_job;

/* Memory that the plan has counted: for the geometry to own, not zeroed; and zeroed, until the job ends. */
void *shape_allocate(shape_job *job, uint64_t count, size_t size);
void *shape_scratch(shape_job *job, uint64_t count, size_t size);

ochre_topology shape_topology(gltf_mode mode);

/* The corners of the list that `count` indices make. An unfinished last line or triangle is left out. */
uint64_t shape_list_length(gltf_mode mode, uint64_t count);

/* Finds an attribute of the primitive or of one of its morph targets. It may have fewer than `most` components.
 * False if it is absent or left out. */
bool shape_attribute(shape_job *job, const json_t *owner, const char *name, uint32_t least, uint32_t most,
                     gltf_accessor *out);

/* Makes a list of the indices, and settles which vertices are needed. */
bool shape_read_indices(shape_job *job);

void shape_read_skin(shape_job *job);
