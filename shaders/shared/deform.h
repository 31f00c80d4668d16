/* The work of morphing and skinning. */
#ifndef SHARED_DEFORM_H
#define SHARED_DEFORM_H

#include "mesh.h"

CONSTANT(DEFORM_GROUP_SIZE, 64);

/* One mesh in one pose. A pose is three rows for each joint, which hold the four columns of its matrix end to end, and
 * then a row for each morph, with a target's number and weight. */
STRUCT(deform_job)
{
    POINTER(mesh_vertex) vertices;
    POINTER(uint) tangents; /* null: none are wanted */
    POINTER(uint) influences;
    POINTER(morph_offset) morphs;
    uint vertex_count;
    uint first_group; /* also places its output: DEFORM_GROUP_SIZE vertices for each group */
    uint first_joint_row;
    uint influence_count; /* zero: no skinning */
    uint first_morph_row;
    uint morph_count;
};
DECLARE_POINTER(deform_job, 8);

STRUCT(deform_args)
{
    POINTER(deform_job) jobs;
    POINTER(vec4) poses;
    POINTER(mesh_vertex) vertices;
    POINTER(uint) tangents;
    uint job_count;
    uint group_count;
};

/* The colours or the UVs of one mesh in one pose. Each value is 8 bytes: four halves, or two floats. */
STRUCT(morph_looks_args)
{
    POINTER(uvec2) rest;
    POINTER(uvec2) offsets; /* `count` for each target */
    POINTER(uvec2) result;
    POINTER(vec4) poses;
    uint count;
    uint first_morph_row;
    uint morph_count;
    uint are_colors;
};

#endif
