/* Effects that wait to run as one dispatch: a stage, which may read any pixel of its source, and then steps, which need
 * only their own. Nothing is written until an effect needs its neighbours. */
#pragma once

#include "render/surface/surface.h"
#include "shared/post.h"

enum {
    CHAIN_MAX_READS = CHAIN_WORDS + 5
};

typedef struct chain {
    const char *name;  /* for the profiler */
    gpu_kernel kernel; /* with no code while there is no stage */
    struct {
        uint32_t stage[CHAIN_STAGE_WORDS];
        chain_args chain;
    } args;
    scene_light *light; /* the source, until it has been asked for */
    gpu_image *source;
    gpu_image *reads[CHAIN_MAX_READS];
    uint32_t read_count;
    /* What a stage that keeps a history also uses. Any may be null. */
    struct chain_history {
        gpu_image *result; /* of the stage, before the steps */
        gpu_image *notes;
        gpu_buffer *reads[4];
        gpu_extent samples; /* it has a thread for each of these, and not for each pixel */
    } history;
    const gpu_image *spared; /* never written over */
} chain;

chain chain_start(const frame *frame, scene_light *light);

/* Runs what is waiting, if anything is, and returns the image that then holds the picture so far. */
gpu_image *chain_resolve(const frame *frame, chain *pending);

/* A stage is the first of its chain, so the chain must be resolved before its arguments are made. */
void chain_set_stage(const frame *frame, chain *chain, const char *name, const gpu_code *code, const void *args,
                     size_t size);

/* `kind` is a STEP_, and `image` is null for a step that reads none. */
void chain_add_step(const frame *frame, chain *chain, uint32_t kind, gpu_image *image, const float *values,
                    uint32_t count);

/* Adds the light of an image whose texels are `cell` pixels a side. */
void chain_add_light(const frame *frame, chain *chain, gpu_image *image, uint32_t cell);

/* As gpu_read, for when the chain runs. */
uint32_t chain_read(chain *chain, gpu_image *image);
bool chain_reads(const chain *chain, const gpu_image *image);

/* A chain that gives the same picture once `pending` has run, and adds nothing to a history. */
chain chain_repeat(const chain *pending);

bool chain_is_empty(const chain *chain);

/* Records the dispatch, and leaves the chain as it is. `flags` are CHAIN_ ones. */
void chain_run(gpu *gpu, const chain *pending, gpu_image *result, uint32_t flags);

/* An effect's length, which is given for a frame 1080 high, in this frame's pixels. */
float effect_pixels(const frame *frame, float length);
