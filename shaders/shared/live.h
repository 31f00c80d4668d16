/* The arguments of live light's kernels. Light is exposed, so that halves hold it. */
#ifndef SHARED_LIVE_H
#define SHARED_LIVE_H

#include "paths.h"
#include "shading.h"

/* Each texel has a ray of each kind, if it needs one. */
CONSTANT(BOUNCE_MATTE, 0);
CONSTANT(BOUNCE_GLOSS, 1);
CONSTANT(BOUNCE_GLOW, 2); /* a shadow ray to an emissive triangle */
CONSTANT(BOUNCE_CELL, 3); /* not of a texel, but of the cache */

CONSTANT(MOST_RAYS_A_CELL, 16);

CONSTANT(BOUNCE_ESCAPED, 1 << 24);  /* nothing was in its way. `pending` is then the environment over its whole lobe */
CONSTANT(BOUNCE_SHADOWED, 1 << 25); /* `pending` waits for a shadow ray, which has taken its place */
CONSTANT(BOUNCE_IS_CAST, 1 << 26);
CONSTANT(BOUNCE_MET_MOVER, 1 << 27);

/* What a ray has found. Until it is shaded, the first two have what shading needs: see live/bounces.glsl. */
STRUCT(bounce)
{
    uvec2 light;
    uvec2 pending;
    uint flags; /* above three bytes: how the light changes as the normal turns */
    uint way;   /* its direction, and then the distance that it went */
};
DECLARE_POINTER(bounce, 8);

STRUCT(cells_args)
{
    POINTER(uint) list; /* its length, and then the slots in use */
};

/* The same for all the rounds of a frame. */
STRUCT(bounce_memory)
{
    light_sources lights;
    POINTER(traced_ray) rays;
    POINTER(ray_hit) hits; /* in the place of their rays, unless a custom shader may have those resumed */
    POINTER(bounce) bounces;
    POINTER(uint) queue;
    POINTER(uint) shadow_queue;
    READER(uint) cell_list;
    uint kind_count; /* of each texel */
    uint padding;
};
DECLARE_POINTER(bounce_memory, 16);

/* A wave has each kind of ray for a run of texels, and then any of the cells. */
STRUCT(bounce_args)
{
    READER(bounce_memory) memory;
    POINTER(uint) counts; /* of the two queues, a line apart */
    gbuffer_indices gbuffer;
    live_images previous;
    live_images results; /* zeroes while only the cache is being filled */
    uint first_texel;
    uint texel_count;
    uint cell_rays; /* at most */
    uint round;
    float most_cell_age;
    uint shader_slot;
};

CONSTANT(QUEUE_COUNTS_WORDS, 64);

STRUCT(accumulate_args)
{
    READER(uvec2) visibility;
    gbuffer_indices gbuffer;
    live_images samples;
    live_images previous; /* zeroes: there is none */
    live_images results;
    float most_age;
    float exposure_change;
    uint changes;
};

CONSTANT(LIVE_CAMERA_MOVED, 1 << 0);
CONSTANT(LIVE_LIGHTS_CHANGED, 1 << 1);
CONSTANT(LIVE_SAME_FRAME, 1 << 2); /* as the last round's */
CONSTANT(LIVE_SAME_SCENE, 1 << 3); /* and camera */

STRUCT(live_filter_args)
{
    live_images sources;
    live_images results;
    uint step;       /* texels between its taps */
    float reach;     /* the step at which it ends for a young history */
    float looseness; /* how far a texel with few neighbours like itself takes others */
};

CONSTANT(SHADOWS_OF_SUNS, 0);
CONSTANT(SHADOWS_OF_LAMPS, 1);

STRUCT(shadow_rays_args)
{
    POINTER(traced_ray) rays;
    READER(ray_hit) hits;
    POINTER(uint) queue;
    POINTER(uint) counts;
    POINTER(uvec2) samples;  /* for each pixel, by its number: see live/shadow_samples.glsl */
    READER(uint) even_tiles; /* for each, whether the last round found no edge of a shadow; null: not known */
    gbuffer_indices gbuffer;
    uint first_pixel;
    uint pixel_count;
    uint round;
    uint changes;
};

STRUCT(shadow_filter_args)
{
    READER(uvec2) visibility;
    READER(uvec2) samples;
    READER(uint) previous;
    POINTER(uint) result;
    POINTER(uint) even_tiles;
    gbuffer_indices gbuffer;
    float blend; /* the new round's share, where nothing moves */
    uint changes;
    uint round;
};

#endif
