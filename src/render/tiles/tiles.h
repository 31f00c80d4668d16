/* Pictures that are too large to draw at once.
 *
 * A tile is a view of its own, with an apron for the passes that read their neighbours. What looks further (ambient
 * occlusion, reflections, refraction, bloom) reads a survey of the whole picture, which earlier sweeps over the tiles
 * gather. Effects that can read any pixel run once, after the last sweep. */
#pragma once

#include "render/render.h"

/* A picture, as far as its working memory goes. */
typedef struct picture_desc {
    const resources *resources;
    const scene *scene;
    uvec2 size;
    uint32_t samples;
    bool keeps_light;
} picture_desc;

/* The bytes that a picture may take beside its own pixels. */
typedef struct memory_allowance {
    uint64_t most;
    bool is_thrifty; /* a very large one is tiled even if it fits */
} memory_allowance;

/* What a sweep gathers. Sweeps go in this order. */
typedef enum sweep {
    SWEEP_SURFACES,
    SWEEP_REFLECTED,
    SWEEP_REFRACTED,
    SWEEP_GLOW,
    SWEEP_FINAL,
    SWEEP_COUNT,
} sweep;

/* Zeroed for a picture that is drawn at once. */
typedef struct tiling {
    uint32_t count;
    uint32_t columns;
    uvec2 picture_size;
    uvec2 tile_size, step;
    uint32_t apron;
    uint32_t stride, glow_stride; /* of the survey */
    bool sweeps[SWEEP_COUNT];
    bool surveys_normals;
    bool joins_light; /* the last sweep stops before the effects, which then run over the whole picture */
} tiling;

/* plan.c: an estimate of what it takes to draw the picture at once. */
uint64_t picture_working_bytes(const picture_desc *picture);
tiling tiling_plan(const picture_desc *picture, memory_allowance allowance);

/* Sets the tile's place. */
void tiling_place(const tiling *tiling, uint32_t index, picture_tile *tile);

/* The part of a camera's view that a tile draws. */
view tile_view(const tiling *tiling, const picture_tile *tile, const view *whole);

/* survey.c */
render_goal sweep_goal(const tiling *tiling, sweep sweep);

/* Takes from a tile's recording what the sweep is for, unless that is the picture, and once it has all, finishes it. */
void survey_take(const tiling *tiling, sweep sweep, const recording *drawn, survey *survey);
void survey_finish(sweep sweep, const frame *last, survey *survey);

/* Copies a tile's light or picture into an image of the whole, which it returns. */
gpu_image *tile_join(const frame *frame, gpu_image *image);

/* Fills in a tile's share of the constants, once its jitter is known. */
void tile_prepare(frame *frame);

/* Makes a tile's frame that of the whole picture, for the passes that need no scene. */
void tile_widen(frame *frame);
