/* The work of turning copies into instances. */
#ifndef SHARED_COPIES_H
#define SHARED_COPIES_H

#include "scene.h"

STRUCT(copy_job)
{
    vec4 rows[3]; /* world from batch */
    READER(instance) source;
    uint first; /* the instances of the copies before it */
    uint place; /* among all the frame's instances */
    uint id;
    uint batch_number;
    uint extra;   /* of the frame's, whose previous rows are the whole's */
    uint details; /* an index; the first serves a copy that has none */
};
DECLARE_POINTER(copy_job, 16);

/* What few copies have. */
STRUCT(copy_details)
{
    READER(draw_extra) source_extras;
    READER(chunk_bounds) source_chunks; /* null unless it is a segment of its own */
    vec3 high;                          /* the way from the scene's origin to the batch's is the sum of these two */
    uint first_chunk;
    vec3 low;
    uint first_extra;
    float margin;   /* world units, which its transform does not scale */
    uint has_moved; /* so each instance gets an extra; otherwise only those that have one in the batch do */
};
DECLARE_POINTER(copy_details, 8);

STRUCT(copies_args)
{
    READER(copy_job) jobs;
    READER(copy_details) details;
    READER(mesh_record) meshes;
    READER(material_record) materials;
    POINTER(instance) instances;
    POINTER(draw_extra) extras;
    POINTER(chunk_bounds) chunks;
    uint job_count;
    uint instance_count;
};

#endif
