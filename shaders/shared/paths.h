/* The path tracer's state, and the arguments of its kernels. */
#ifndef SHARED_PATHS_H
#define SHARED_PATHS_H

#include "marks.h"
#include "rays.h"

/* A lamp or a glowing triangle, or all of those below it in the light tree. */
STRUCT(light_node)
{
    vec3 center;
    float radius;
    float intensity; /* of its brightest colour, in its brightest direction */
    float range;     /* beyond its radius */
    uint source;     /* of a leaf: a lamp's number, or past those an emitter's */
    uint is_spot;
};
DECLARE_POINTER(light_node, 16);

/* A triangle whose material glows. */
STRUCT(emitter)
{
    vec3 corner;
    uint material;
    vec3 edges[2];
    vec2 uvs[3]; /* of its emissive map */
};
DECLARE_POINTER(emitter, 16);

STRUCT(light_leaves_args)
{
    POINTER(light_node) leaves;
    POINTER(emitter) emitters;
    POINTER(uint64_t) keys;
    uint count;
    uint index_bits;
};

/* The light from all round, as a quadtree over the panorama's square. A node holds the sums of its four quarters. */

CONSTANT(SKY_LEVELS_AT_ONCE, 5);
CONSTANT(MOST_SKY_LEVELS, 9);

STRUCT(sky_weights_args)
{
    POINTER(vec4) weights;
    uint level_count;
    uint level; /* the lowest to make */
};

STRUCT(light_sources)
{
    READER(light_node) nodes; /* level by level from the root, each filled up to a multiple of NODE_WIDTH */
    READER(emitter) emitters;
    READER(vec4) sky_weights;
    uint leaf_count;
    uint sky_levels; /* zero: it is the same all round */
    uint samples_emitters;
    uint padding;
};

CONSTANT(PATHS_DECALS, 4 << FEATURE_MODE_SHIFT); /* beside the RAYS_ modes */

CONSTANT(PATH_SHADOWED, 1 << 0);   /* `pending` waits for the shadow ray */
CONSTANT(PATH_GUIDED, 1 << 1);     /* it has met the surface that guides the denoiser: the first that is no mirror */
CONSTANT(PATH_PENDS_SEEN, 1 << 2); /* `pending` is from before that */
CONSTANT(PATH_TURNED, 1 << 3);     /* it has done more than go through things, so it cannot show the background */
CONSTANT(PATH_BENT, 1 << 4);
CONSTANT(PATH_ONE_COLOR, 1 << 5); /* dispersion has given it a wavelength */
CONSTANT(PATH_MET_GLASS, 1 << 6); /* first of all; it was chance that sent it through or back */
CONSTANT(PATH_MET_VEIL, 1 << 7);  /* first of all: a blended surface, which stopped it by chance */
CONSTANT(PATH_ROUGH_SHIFT, 8);    /* how many rough bounces it has made, in the bits up to the next */
CONSTANT(PATH_DEPTH_SHIFT, 17);   /* how many volumes it is in */

STRUCT(path_state)
{
    vec3 weight;
    float density; /* with which it chose its direction; zero if lights were not sampled there */
    vec3 pending;
    uint flags;
    float sky_share;   /* the chance that the sky was sampled there */
    float glow_factor; /* see glow_density */
    float width;       /* of its cone */
    float travelled;
    uint matte_share; /* bytes: of each colour that it gathers, the share that the guiding surface reflects diffusely */
    uint pending_share; /* the same for `pending` */
    uint medium;        /* the material of the volume that it is in */
    float roughness;    /* the least that it finds */
};
DECLARE_POINTER(path_state, 16);

/* The denoiser filters the first two, each by its own albedo and noise. */
CONSTANT(CHANNEL_MATTE, 0);
CONSTANT(CHANNEL_GLOSS, 1);
CONSTANT(CHANNEL_SEEN, 2); /* the lights themselves, and their highlights in mirrors */
CONSTANT(CHANNEL_COUNT, 3);
CONSTANT(FILTERED_CHANNELS, 2);

/* What a path has found. */
STRUCT(path_yield)
{
    vec4 light[CHANNEL_COUNT];
    uvec2 albedos[FILTERED_CHANNELS]; /* halves */
    uvec2 background;                 /* halves: the share of it that shows */
    uint normal;
    float distance; /* zero: it met nothing that guides */
};
DECLARE_POINTER(path_yield, 16);

/* Over a pixel's paths. */
STRUCT(pixel_sums)
{
    vec4 light[CHANNEL_COUNT]; /* and the squares of its brightness */
    vec3 albedos[FILTERED_CHANNELS];
    uint count;
    uint guided_count;
    vec3 normal;
    float distance;
    vec3 background;
    uint chances; /* PATH_MET_GLASS if all of them have it, and PATH_MET_VEIL if any has */
};
DECLARE_POINTER(pixel_sums, 16);

/* The same for all the waves of a frame. */
STRUCT(path_settings)
{
    light_sources lights;
    READER(decal) decals;
    uint decal_count;
    uint bounces;
    float aperture;
    float focus_distance;
    uint is_unbiased;
    uint is_meter;      /* see camera_group */
    uint rough_bounces; /* those of the bounces that may be off anything but clear glass */
    uint padding;
};
DECLARE_POINTER(path_settings, 16);

/* A wave is some samples of each of a run of pixels. Path N has ray 2N, and for its shadows 2N + 1. */
STRUCT(path_args)
{
    READER(path_settings) settings;
    POINTER(traced_ray) rays;
    READER(ray_hit) hits;
    POINTER(path_state) states;
    POINTER(path_yield) yields;
    POINTER(pixel_sums) sums;
    READER(uint) queue;
    POINTER(uint) next_queue;
    POINTER(uint) shadow_queue;
    READER(uint) counts;
    POINTER(uint) next_counts;
    uint first_pixel;
    uint pixel_count;
    uint first_sample;
    uint sample_count;
    uint bounce;
    uint shader_slot;
};

/* Images. Light is divided by albedo, and has its standard error in alpha. */
STRUCT(denoise_args)
{
    READER(pixel_sums) sums;
    READER(uvec2) visibility;        /* null unless lines and points are to stay as they were rasterised */
    uint sources[FILTERED_CHANNELS]; /* zero: the light is not denoised */
    uint results[FILTERED_CHANNELS];
    uint guides;
    uint stride;
};

#endif
