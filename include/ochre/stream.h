/* Streaming: models that arrive while frames go on. Other threads read and prepare them, and each ochre_frame_end
 * uploads a little. Until a model is ready its draws draw nothing, and it has no contents. */
#ifndef OCHRE_STREAM_H
#define OCHRE_STREAM_H

#include "model.h"

/* Starts to read the file, and gives its model at once. A fault in the file shows later, in the model's status.
 * `options` and `desc` may be null. Of `options->hooks` only `limit_scale` is read: the rest are the context's. The
 * strings are copied. The options' functions are called on other threads, until the model leaves OCHRE_MODEL_READING
 * or ochre_model_destroy returns. */
OCHRE_API ochre_result ochre_model_stream(ochre_context *gfx, const char *path, const ochre_asset_options *options,
                                          const ochre_model_desc *desc, ochre_model *out);

/* The same for an asset that you have read, on any thread. You may free it at once: its memory then goes on another
 * thread, when the model has done with it. */
OCHRE_API ochre_result ochre_model_stream_asset(ochre_context *gfx, const ochre_asset *asset,
                                                const ochre_model_desc *desc, ochre_model *out);

typedef enum ochre_model_state {
    OCHRE_MODEL_FAILED,
    OCHRE_MODEL_READING,   /* on other threads, or waiting for its turn */
    OCHRE_MODEL_UPLOADING, /* its meshes and textures */
    OCHRE_MODEL_FINISHING, /* its trees for rays, and the pipelines that its draws will need */
    OCHRE_MODEL_READY,
} ochre_model_state;

typedef struct ochre_model_status {
    ochre_model_state state;
    ochre_result result; /* OCHRE_OK unless it has failed */
    const char *message; /* why it failed, or empty. It lasts as long as the model */

    /* Of its meshes and textures, from when a streamed model has been read. */
    uint64_t uploaded_bytes, total_bytes;
} ochre_model_status;

/* It changes only in ochre_frame_end and ochre_model_wait. A model that was made at once is ready, and a stale handle
 * has failed. A model that has failed draws nothing and holds no GPU memory, but is still yours to destroy. */
OCHRE_API ochre_model_status ochre_model_get_status(const ochre_context *gfx, ochre_model model);

/* Does all that is left now, with no budget, and returns the status's result. It compiles no pipelines ahead. */
OCHRE_API ochre_result ochre_model_wait(ochre_context *gfx, ochre_model model);

/* What each ochre_frame_end may spend on all streamed models together. It stops at whichever comes first, but always
 * takes one step. */
typedef struct ochre_stream_budget {
    uint64_t bytes;     /* that it uploads; zero: 4 MiB */
    float milliseconds; /* of the calling thread; zero: 1. INFINITY leaves the bytes alone to decide */
} ochre_stream_budget;

/* Null restores the defaults. */
OCHRE_API ochre_result ochre_set_stream_budget(ochre_context *gfx, const ochre_stream_budget *budget);

#endif
