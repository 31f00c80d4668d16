/* The arguments of culling and rasterising. */
#ifndef SHARED_RASTER_H
#define SHARED_RASTER_H

#include "scene.h"

/* Triangles that the small-triangle kernel passes on. The first four words are a VkDrawIndirectCommand. */
STRUCT(triangle_queue)
{
    uint corner_count; /* three for each whole triangle */
    uint instance_count;
    uvec2 zero;
    uint part_count;
    uint spill_count;
    uint padding[2];
};
DECLARE_POINTER(triangle_queue, 16);

/* A large triangle is shared among up to this many workgroups, each taking some of its tiles. */
CONSTANT(RASTER_MAX_PARTS, 256);
CONSTANT(RASTER_PART_CAPACITY, 1 << 18);
CONSTANT(RASTER_GROUP_SIZE, 32);

STRUCT(bin_state)
{
    uint first; /* of its run in the list of binned draws */
    uint count;
    uint drawn_early;
    uint overlay_count;       /* they are listed again, in a run of their own */
    triangle_queue queues[3]; /* one for each time that a bin is drawn */
};
DECLARE_POINTER(bin_state, 16);

STRUCT(list_counters)
{
    uint task_counts[2]; /* of the first round, and of a late one */
    uint draw_count;
    uint padding;
};
DECLARE_POINTER(list_counters, 16);

/* With occlusion, the early round draws what the last frame's pyramid does not hide. A new pyramid is made from that,
 * and the late round draws whatever else it does not hide, so nothing is ever missing. */
CONSTANT(ROUND_ONLY, 0);
CONSTANT(ROUND_EARLY, 1);
CONSTANT(ROUND_LATE, 2);

STRUCT(pyramid_args)
{
    READER(uvec2) visibility;
    READER(uint) occluders; /* their depths; may be null */
    POINTER(bin_state) bins;
    uint bin_count;
};

CONSTANT(PYRAMID_LEVELS, 6);
CONSTANT(PYRAMID_TILE_SIDE, 1 << PYRAMID_LEVELS);
CONSTANT(PYRAMID_TILE_WORDS, 1376); /* a third of its pixels, and padding to whole lines */

STRUCT(cull_args)
{
    READER(view) views;
    POINTER(list_counters) counters;
    POINTER(bin_state) bins;
    POINTER(uvec2) tasks;       /* a view and chunk, and the first of up to CHUNK_SIZE meshlets among its instances */
    POINTER(uint) chunk_totals; /* cameras: meshlets in each view and chunk */
    POINTER(uint) block_totals; /* and in each CHUNK_SIZE of those */
    POINTER(uvec2) hashes;      /* shadow maps: of each one's casters */
    POINTER(uint) target;
    POINTER(meshlet_draw) draws;
    POINTER(uint) binned;
    uint overlay_offset; /* from a bin's run to that of its overlays; zero: they are not listed */
    uint view_count;
    uint task_capacity;
    uint draw_capacity;
    uint keeps_maps; /* zero: all are drawn regardless, and need no hashes */
    uint parity;     /* which of a map's two hashes is the last frame's */
};

/* Where a fragment goes. */
CONSTANT(SINK_VISIBILITY, 0); /* the nearest depth and id */
CONSTANT(SINK_DEPTH, 1);      /* the nearest depth */
CONSTANT(SINK_DEPTH_HALF, 2); /* without 64-bit atomics, visibility takes two rounds: depth, */
CONSTANT(SINK_ID_HALF, 3);    /* and then the id of whatever has that depth */
CONSTANT(SINK_STENCIL, 4);    /* the nearest writer's value, under the upper bits of its depth */
CONSTANT(SINK_TIES, 5);       /* the latest id among what lies in the plane of the nearest surface */
CONSTANT(SINK_ATTACHMENT, 6); /* the nearest depth, kept by the hardware */
CONSTANT(SINK_COUNT_FRAGMENTS, 7);
CONSTANT(SINK_FILL_FRAGMENTS, 8);
CONSTANT(SINK_WEIGH_FRAGMENTS, 9); /* shades and sums the fragments of tiles that found the pool full */

/* A pixel's transparent fragments. Those of FRAGMENT_STRIDE neighbours are interleaved, so that they fill whole lines
 * of memory together. `end` first counts them, in strides, and then climbs from `first` as they are filled in. */
CONSTANT(FRAGMENT_STRIDE, 4);
CONSTANT(NO_LIST, 1 << 30);
CONSTANT(BLOCK_LISTS, TILE_SIDE *TILE_SIDE);
CONSTANT(ON_TOP_DEPTH, 0x7fffffff); /* the bits of a depth that is nearer than any float */

STRUCT(fragment_list)
{
    uint end;
    uint first;
};
DECLARE_POINTER(fragment_list, 8);

/* Which of a bin's draws are drawn. */
CONSTANT(SHARE_ALL, 0);
CONSTANT(SHARE_LATE, 1);
CONSTANT(SHARE_OVERLAYS, 2);

STRUCT(raster_args)
{
    READER(view) views;
    READER(meshlet_draw) draws;
    READER(bin_state) bin;
    READER(uint) binned;
    POINTER(triangle_queue) queue;
    POINTER(uint) whole_triangles;
    POINTER(uvec2) parts; /* the spills follow the whole triangles */
    POINTER(uint) target;
    READER(uvec2) opaque;     /* fragments: the visibility buffer, for their depth test */
    POINTER(uvec2) fragments; /* fragments: id and depth, or the sums */
    POINTER(uint) stencil_planes;
    POINTER(uint) stencil_rounds; /* for each bin that writes stencil, its plane */
    uint triangle_capacity;
    uint stencil_plane_count;
    uint stencil_plane_size;
    uint share; /* SHARE_ */
    uint page;  /* hardware: only the shadow maps of this page are drawn */
    uint counts_area;
};

STRUCT(merge_args)
{
    READER(view) views;
    POINTER(uint) atlas;
    uint depths;
    uint page;
};

CONSTANT(CLEAR_GROUP_SIZE, 256);

STRUCT(clear_args)
{
    POINTER(uvec4) words;
    uint count;
};

#endif
