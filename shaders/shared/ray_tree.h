/* The trees that rays search: one for each mesh or merged batch, and a top tree over their instances. */
#ifndef SHARED_RAY_TREE_H
#define SHARED_RAY_TREE_H

#include "language.h"

CONSTANT(NODE_WIDTH, 8);
CONSTANT(LEAF_TRIANGLES, 3);
CONSTANT(CHILDREN_SHIFT, 24); /* NODE_WIDTH times LEAF_TRIANGLES */
CONSTANT(MAX_TREE_LEVELS, 31);
CONSTANT(MAX_TOP_LEVELS, 10);

/* A node's boxes are whole steps from its corner. They have this much to spare, for rounding in a search: in steps, and
 * as a share of the node's longest side. */
#define NODE_STEPS 255.0f
#define SPARE_STEPS (1.0f / 64)
#define SPARE_SHARE (1.0f / (1 << 20))
#define LEAST_STEP 1e-30f

/* A step's size is the top ten bits of a positive float. */
CONSTANT(STEP_BITS, 10);
CONSTANT(STEP_SHIFT, 21);

/* After Ylitie, Karras and Laine, "Efficient Incoherent Ray Traversal on GPUs Through Compressed Wide BVHs", 2017. The
 * bits of a slot's number say on which side of the middle it lies along X, Y and Z, which orders them for any ray. */
STRUCT(wide_node)
{
    vec3 corner;
    uint steps;          /* never zero */
    uint first_child;    /* in nodes from the root */
    uint first_triangle; /* in rows of 16 bytes from the root */
    uint contents;       /* a bit for each triangle of each slot, and then one for each slot that holds a node */
    uint order;          /* three bits for each slot: which child it holds */
    uvec4 planes[3];     /* for each axis, a byte for the low side of each slot, and then for the high sides */
};
DECLARE_POINTER(wide_node, 16);

/* A leaf of the top tree, which lies among its nodes and has their size. */
STRUCT(portal)
{
    vec3 shift; /* the tree's origin, from the first camera's */
    uint steps; /* zero, unless it leads nowhere: it is then an empty node */
    uvec2 root; /* an address */
    uint unused;
    uint first_draw; /* is added to the part of each triangle */
    vec4 rows[3];    /* XYZ: the tree's directions from the world's */
};
DECLARE_POINTER(portal, 16);

/* A large triangle may be in several leaves. */
STRUCT(tree_triangle)
{
    vec3 a;
    uint part; /* which instance of a merged batch */
    vec3 b;
    uint number; /* in that part's mesh */
    vec3 c;
    uint padding;
};
DECLARE_POINTER(tree_triangle, 16);

CONSTANT(TRIANGLE_ROWS, 3);

/* A tree's buffer starts with this. Its root follows, and the nodes go level by level. */
STRUCT(tree_header)
{
    vec3 low;
    uint node_count;
    vec3 high;
    uint triangle_count; /* in its leaves */
    READER(tree_triangle) triangles;
    READER(uint) indices;                   /* of vertices: three for each triangle of each part */
    READER(uint) parts;                     /* the first triangle of each among those, and then their number */
    uint64_t hardware;                      /* the driver's tree over the same triangles; zero without ray queries */
    uint level_starts[MAX_TREE_LEVELS + 1]; /* and then the node count, to the end */
};
DECLARE_POINTER(tree_header, 16);

CONSTANT(TREE_HEADER_BYTES, 256);

/* Beside DRAW_TWO_SIDED and DRAW_MIRRORED. */
CONSTANT(RAY_DRAW_HIDDEN, 1 << 0);
CONSTANT(RAY_DRAW_HOLED, 1 << 1);     /* any ray may pass it */
CONSTANT(RAY_DRAW_GLASS, 1 << 2);     /* a shadow ray may */
CONSTANT(RAY_DRAW_NO_SHADOW, 1 << 3); /* a shadow ray does */
CONSTANT(RAY_DRAW_CUSTOM, 1 << 4);
CONSTANT(RAY_DRAW_REVERSED, 1 << 5);    /* its tree winds its triangles the other way round */
CONSTANT(RAY_DRAW_SHADOW_ONLY, 1 << 6); /* it stops shadow rays alone */
CONSTANT(RAY_DRAW_IGNORED, 1 << 7);     /* the camera's rays pass it */

/* What a draw takes a run of. One that is posed, or has a vertex program, is moved: it has a tree for this frame. */
CONSTANT(RUN_MOVED_DRAWS, 0);
CONSTANT(RUN_MOVED_NODES, 1);
CONSTANT(RUN_MOVED_TRIANGLES, 2);
CONSTANT(RUN_EMITTERS, 3);
CONSTANT(RUN_KINDS, 4);

/* An instance, as rays know it. Draws are numbered by chunk, and by their place in it. */
STRUCT(ray_draw)
{
    uint64_t placement;
    READER(uint) indices;
    uint mesh;
    uint material;
    uint flags;
    uint portal;
    uvec4 firsts; /* of its runs, from those of its chunk */
    READER(tree_header) tree;
    float span; /* the size of the numbers that place it, which bounds their rounding */
    uint padding;
};
DECLARE_POINTER(ray_draw, 16);

STRUCT(tree_box)
{
    vec3 low; /* above `high` if it is empty */
    float padding;
    vec3 high;
    float end_padding;
};
DECLARE_POINTER(tree_box, 16);

/* Positions are from the first camera's origin. */
STRUCT(ray_scene)
{
    READER(wide_node) root;
    POINTER(ray_draw) draws;
    POINTER(portal) portals;     /* one for each draw */
    POINTER(uvec4) chunk_firsts; /* of the runs; and then their lengths */
    POINTER(wide_node) moved_nodes;
    POINTER(tree_triangle) moved_triangles;
    uint64_t hardware; /* the driver's top tree */
    vec3 low;          /* of a cube round the scene */
    float inverse_side;
};

#endif
