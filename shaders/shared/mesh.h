/* Geometry as the GPU holds it. */
#ifndef SHARED_MESH_H
#define SHARED_MESH_H

#include "language.h"

CONSTANT(MESHLET_MAX_VERTICES, 96);
CONSTANT(MESHLET_TRIANGLE_BITS, 7);
CONSTANT(MESHLET_MAX_TRIANGLES, 1 << MESHLET_TRIANGLE_BITS);

/* A record that was updated while draws were queued stays as it was for them. Batches queued from `replaced_at` on
 * follow `successor`. */
STRUCT(record_header)
{
    uint replaced_at;
    uint successor;
    uint version; /* changes with the content, so that shadow maps notice */
};

STRUCT(mesh_vertex)
{
    vec3 position;
    uint normal; /* octahedral */
};
DECLARE_POINTER(mesh_vertex, 16);

/* A meshlet's words are its vertex indices in reverse, then its triangles (three bytes each). `first_triangle` is
 * the boundary, so one pointer reaches both. If they are TRIANGLE_RANKED, their ranks among the mesh's follow. */
CONSTANT(TRIANGLE_RANKED, 1 << 24);

STRUCT(meshlet)
{
    vec3 center;
    float radius;
    uint cone; /* signed bytes: the axis of its normals, and the sine of their spread */
    uint first_triangle;
    uint counts; /* bytes: vertices, triangles */
    uint extent; /* bytes: its box round the same centre, as shares of the radius */
};
DECLARE_POINTER(meshlet, 16);

/* A coarser version of a mesh. Its error is in the mesh's units, and grows with each level. */
STRUCT(detail_level)
{
    uint first_meshlet;
    uint meshlet_count;
    float error;
    uint padding;
};
DECLARE_POINTER(detail_level, 16);

CONSTANT(MESH_NORMALS, 1 << 0);
CONSTANT(MESH_TANGENTS, 1 << 1);
CONSTANT(MESH_MIRRORED, 1 << 2); /* by its pose */
CONSTANT(MESH_OVERLAY, 1 << 3);  /* it may lie in the plane of another surface, as a label does */
CONSTANT(MESH_COLORS, 1 << 4);
CONSTANT(MESH_WIRE, 1 << 5); /* lines or points: four vertices each, spread into a quad on the screen */
CONSTANT(MESH_POINTS, 1 << 6);
CONSTANT(MESH_DEFORMED, 1 << 7); /* the meshlets' bounds no longer hold */
CONSTANT(MESH_SOLID, 1 << 8);    /* closed, so its back faces add nothing to a shadow */
CONSTANT(MESH_UV_SHIFT, 16);     /* from here up, a bit for each UV set that it has */

STRUCT(mesh_record)
{
    record_header header;
    uint meshlet_count;
    vec3 center;
    float radius;
    READER(mesh_vertex) vertices;
    uint flags;
    uint detail_count;
    vec3 extent; /* of its box, round the same centre */
    uint vertex_count;
    READER(meshlet) meshlets;
    READER(uint) words;
    READER(uint) tangents; /* octahedral; the lowest bit is set when the bitangent is reversed */
    READER(uvec2) colors;  /* halves */
    READER(vec2) uvs;      /* the sets that it has, one after another */
    float pose_scale;      /* how much larger its skeleton makes it */
    uint ray_mesh;         /* its place among the resources' ray meshes */
    READER(mesh_vertex) previous_vertices;
    READER(detail_level) details;
};
DECLARE_POINTER(mesh_record, 16);

/* What one morph target adds to one vertex. */
STRUCT(morph_offset)
{
    vec3 position;
    vec3 normal;
    vec3 tangent;
};
DECLARE_POINTER(morph_offset, 4);

#endif
