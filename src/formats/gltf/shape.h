/* One primitive on its way to becoming a geometry. */
#pragma once

#include "formats/gltf/accessors.h"
#include "formats/gltf/draco.h"

typedef struct shape_job {
    gltf_reader *reader;
    gltf_shape *shape;
    ochre_geometry *geometry;
    arena scratch;

    const json_t *attributes;
    const json_t *draco_attributes;
    draco_mesh draco;

    uint32_t stored_count; /* elements in each attribute */
    uint32_t first_vertex; /* the geometry takes only the run of them that its indices span */
} shape_job;

/* Memory for the geometry to own: counted against the limit, and not zeroed. */
void *shape_allocate(shape_job *job, uint64_t count, size_t size);

/* Finds an attribute of the primitive or of one of its morph targets. False if it is absent, or if the load failed. */
bool shape_attribute(shape_job *job, const json_t *owner, const char *name, uint32_t least, uint32_t most,
                     gltf_accessor *out);

/* Makes a list of the indices, and settles which vertices are needed. */
bool shape_read_indices(shape_job *job);

bool shape_read_skin(shape_job *job);
