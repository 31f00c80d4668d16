/* The arguments of ambient occlusion, anti-aliasing and the effects. */
#ifndef SHARED_POST_H
#define SHARED_POST_H

#include "raster.h"
#include "shading.h"

/* A chain is one dispatch: a stage that may read any pixel, then steps that need only their own. A step is a word with
 * its kind in the low byte and an image or a choice above that, followed by its floats. */
CONSTANT(STEP_ADD, 0); /* the image's coordinates for each pixel, in x and y */
CONSTANT(STEP_TONEMAP, 1);
CONSTANT(STEP_GRADE, 2);      /* saturation, contrast */
CONSTANT(STEP_LUT, 3);        /* strength */
CONSTANT(STEP_VIGNETTE, 4);   /* strength */
CONSTANT(STEP_GRAIN, 5);      /* strength */
CONSTANT(STEP_CROSSHATCH, 6); /* strength, spacing */
CONSTANT(STEP_FOG, 7);        /* colour and alpha, density, start */
CONSTANT(STEP_BACKGROUND, 8); /* in place of a tone mapper */
CONSTANT(STEP_MASK, 9);       /* clears where a depth image is empty */
CONSTANT(STEP_SCALE, 10);     /* by the one texel of an image */
CONSTANT(STEP_OPERAND_SHIFT, 8);

CONSTANT(CHAIN_WORDS, 19);
CONSTANT(CHAIN_STAGE_WORDS, 9); /* what is left of the push constants */
CONSTANT(CHAIN_ENCODE, 1 << 0); /* as sRGB with straight alpha */
CONSTANT(CHAIN_DITHER, 1 << 1);
CONSTANT(CHAIN_STAGE_ONLY, 1 << 2); /* for a stage that stores its own result */

STRUCT(chain_args)
{
    uint source;
    uint result;
    uint flags;
    uint word_count;
    uint words[CHAIN_WORDS];
};

/* What is left of a tile when its outermost threads work only for their neighbours. */
CONSTANT(INNER_TILE_SIDE, TILE_SIDE - 2);

STRUCT(occlusion_args)
{
    gbuffer_indices gbuffer;
    uint surveyed_depth;
    uint result;
    float strength;
    float radius; /* zero: by the distance */
};

STRUCT(show_occlusion_args)
{
    uint occlusion;
    uint depth;
};

/* The modes of a kernel that follows objects as well as the camera, and their poses too. */
CONSTANT(MOTION_OF_OBJECTS, 1);
CONSTANT(MOTION_OF_POSES, 2);

/* The mode in which sway.comp takes transparent fragments, in place of opaque pixels. */
CONSTANT(SWAYS_FRAGMENTS, 1);

STRUCT(sway_args)
{
    READER(uvec2) visibility;
    POINTER(uint) tile_shaders;
    READER(fragment_list) fragment_lists;
    uint shader_slot;
    float previous_time;
    uint queue_number; /* as in past_uniforms */
    uint padding;
};

/* A pair of images has the last frame's in its upper half, or zero if there is none. */
STRUCT(temporal_args)
{
    READER(uvec2) visibility;
    READER(fragment_list) fragment_lists; /* null unless something moves, and something is transparent */
    uint depth;
    uint colors; /* a pair */
    uint notes;  /* a pair */
    uint traces; /* a pair, both of which are read */
};

/* All but the depth may be null. */
STRUCT(enlarge_args)
{
    uint depth, large_depth;
    uint thin, large_thin;
};

STRUCT(sharpen_args)
{
    float strength;
};

STRUCT(motion_args)
{
    READER(uvec2) visibility;
    uint depth;
    uint blur_vectors; /* each pixel's reach, as a share of the limit */
    uint tiles;        /* the longest reach in each, and its direction */
    float strength;
    float limit; /* pixels */
};

/* A workgroup looks at the tiles round it with a thread for each. */
CONSTANT(MOTION_MAX_TILES, (TILE_SIDE - 1) / 2);

STRUCT(motion_blur_args)
{
    uint depth;
    uint blur_vectors;
    uint tiles;
    float limit;
    uint pairs; /* of samples */
};

CONSTANT(BOKEH_MAX_RADIUS, 8); /* cells */

STRUCT(focus_args)
{
    uint depth;
    uint blurred;
    uint spill; /* how much of a cell the blurred foreground covers */
    float distance;
    float range;
    float radius;    /* cells */
    vec2 grid_scale; /* from pixels to the grid's coordinates */
};

STRUCT(bokeh_args)
{
    focus_args focus;
    uvec2 size;
    uint source;
    uint cell; /* pixels a side */
};

/* One dispatch halves three times, and a workgroup ends with a tile of this side. Later dispatches have few texels, and
 * smaller tiles to spread them over the GPU. */
CONSTANT(BLOOM_HALVINGS, 3);
CONSTANT(BLOOM_TILE_SIDE, 5);
CONSTANT(BLOOM_LATER_TILE_SIDE, 2);
CONSTANT(BLOOM_MAX_LEVELS, 8);
CONSTANT(BLOOM_BATCH, 5); /* levels that are sampled at once, so that their waits overlap */

/* The mode for a source that is not bloom already. */
CONSTANT(BLOOM_FROM_LIGHT, 1);

STRUCT(bloom_reduce_args)
{
    uint source;
    float source_level;
    float threshold;
    uvec2 size; /* after one halving */
    vec2 source_texel;
    uint results[BLOOM_HALVINGS];
    uint result_mask; /* the halvings to keep */
};

STRUCT(bloom_sum_args)
{
    uint levels;
    uint result;
    uvec2 size;
    vec2 padded_size;
    uint level_count;
    uint ghost_level;
    float ghosts;
    float weights[2 * BLOOM_BATCH];
};

/* Samples are asked for this many at once, so that their waits overlap. */
CONSTANT(GOD_RAYS_BATCH, 4);

STRUCT(god_rays_args)
{
    uint depth;
    uint result;
    uvec2 size;
    float cell; /* pixels a side */
    float strength;
    float decay; /* from one sample to the next */
    float density;
    uint samples;
};

/* Exposures are in stops. */
STRUCT(exposure_args)
{
    READER(float) previous; /* for each camera; not read if `blend` is 1 */
    POINTER(float) present;
    uint source;
    uint gains;   /* over the view's own exposure */
    float target; /* the brightness that it aims at */
    float least;
    float most;
    float blend;
};

STRUCT(lens_args)
{
    float split; /* red's and blue's change of scale */
    float bend;  /* the change of scale at a corner */
};

STRUCT(blur_args)
{
    vec2 axis;
    float radius;
};

STRUCT(outline_args)
{
    uvec2 color; /* halves */
    uint width;
    uint depth;
    uint thin;
};

STRUCT(custom_effect_args)
{
    float parameters[CHAIN_STAGE_WORDS - 1];
    uint images; /* the depth, and in the upper half the user's texture */
};

STRUCT(upscale_args)
{
    uint source;
    uint result;
    uvec2 size;
    uint is_encoded; /* sRGB with straight alpha; otherwise premultiplied light */
};

#endif
