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
    const uint32_t *picks; /* or, where they are scattered, those of that run which this lists */
    double bytes_counted;  /* against the limit, so far */
} shape_job;

/* Memory that the plan has counted: for the geometry to own, not zeroed; and zeroed, until the job ends. */
void *shape_allocate(shape_job *job, uint64_t count, size_t size);
void *shape_scratch(shape_job *job, uint64_t count, size_t size);

/* What decoding and packing the shape would take, if it had these counts and at least this many attributes. */
double shape_bytes(const gltf_shape *shape, double vertex_count, double corner_count, double attribute_count);

/* Measures the faces and edges, for gltf_check_overdraw. */
void shape_measure_cover(gltf_shape *shape, const ochre_geometry *geometry);

/* The corners of the list that `count` indices make. An unfinished last line or triangle is left out. */
uint64_t shape_list_length(gltf_mode mode, uint64_t count);

/* Finds an attribute of the primitive or of one of its morph targets. False if it is absent, or if the load failed. */
bool shape_attribute(shape_job *job, const json_t *owner, const char *name, uint32_t least, uint32_t most,
                     gltf_accessor *out);

/* Makes a list of the indices, and settles which vertices are needed. */
bool shape_read_indices(shape_job *job);

bool shape_read_skin(shape_job *job);
