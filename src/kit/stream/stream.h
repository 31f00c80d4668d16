/* A model on its way to the GPU. It passes through stages, each of which is either a job on another thread, or a
 * series of small steps on the context's. While a job runs, the context's thread leaves alone all that it may write. */
#pragma once

#include "base/background.h"
#include "formats/asset.h"
#include "frame/rehearsal.h"
#include "kit/model.h"
#include "resources/mesh.h"
#include "resources/texture.h"

#include <ochre/stream.h>

typedef enum stream_stage {
    STAGE_QUEUED,
    STAGE_READ, /* a job */
    STAGE_MESHES,
    STAGE_TEXTURES,
    STAGE_PARTS,
    STAGE_BUILD_TREES, /* a job */
    STAGE_SEND_TREES,
    STAGE_UPLOADED, /* it waits for the next series of rehearsals */
    STAGE_REHEARSED,
    STAGE_TIDY, /* a job: freeing a large asset takes as long as several frames */
} stream_stage;

/* A tree for rays: a mesh's, or that of the model's batch. */
typedef struct streamed_tree {
    ray_tree_buffers *home;
    tree_part *parts;
    uint32_t part_count;
    packed_tree packed;
    ochre_result result;
} streamed_tree;

typedef struct model_stream {
    struct model_stream *next;
    ochre_model handle; /* stale once the model has been destroyed */
    stream_stage stage;
    background_job job;
    atomic_bool is_cancelled;
    ochre_hooks hooks;   /* the context's, with an error slot of its own */
    ochre_result result; /* of the last job */
    const gpu_traits *traits;

    char *path;                  /* null if the asset was given */
    ochre_asset_options options; /* with strings of its own */
    ochre_asset *asset;

    model made;             /* moves into the handle's place when it is ready */
    mesh *meshes;           /* for each geometry, until it is placed */
    texture_plan *textures; /* for each of the model's */
    ARRAY(streamed_tree) trees;
    forecast forecast;

    uint32_t item;      /* of the stage */
    uint64_t item_sent; /* bytes */
    bool awaits_kernel;
    gpu_buffer *texels; /* gathers a texture's */
    uint64_t uploaded_bytes, total_bytes;
} model_stream;

/* What is left of a frame's budget. */
typedef struct allowance {
    uint64_t bytes; /* in whole copies: see GPU_COPY_ALIGNMENT */
    double until_ms;
    bool may_stall; /* for a pipeline */
} allowance;

/* prepare.c: the jobs, which take a stream. */
void stream_read(void *user);
void stream_build_trees(void *user);
void stream_tidy(void *user);

/* upload.c: takes one step of a stage that is no job, and may move to the next. */
ochre_result stream_step(ochre_context *gfx, model_stream *stream, allowance *allowance);

/* streamer.c: takes over a stream that has its source, even on failure, and makes its model's handle. */
ochre_result streamer_add(ochre_context *gfx, model_stream *stream, const char *label, ochre_model *out);

/* start.c: for one that has no job running, and no model of its own left. */
void stream_free(ochre_context *gfx, model_stream *stream);
