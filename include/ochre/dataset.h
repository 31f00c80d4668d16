/* Data sets: a model's file in, and the pictures of one view or of a views file out. This is all of `ochre render`. */
#ifndef OCHRE_DATASET_H
#define OCHRE_DATASET_H

#include "context.h"
#include "studio.h"

/* What becomes of a views file's output that exists, where no record says that Ochre drew it. */
typedef enum ochre_unrecorded {
    OCHRE_UNRECORDED_FAIL,      /* before anything is written */
    OCHRE_UNRECORDED_OVERWRITE, /* also one that an earlier run kept */
    OCHRE_UNRECORDED_KEEP,      /* it counts as done from now on, and is never replaced unasked */
} ochre_unrecorded;

/* Of one shard's views. */
typedef struct ochre_dataset_counts {
    uint32_t drawn, left, done_before;
} ochre_dataset_counts;

/* Start from ochre_dataset_desc_default(). A pointer that is null selects the defaults. */
typedef struct ochre_dataset_desc {
    uint32_t struct_size;
    const char *model;                        /* a file; null: the studio's scene */
    const char *panorama;                     /* a file; null: the studio's own light */
    const ochre_asset_options *asset_options; /* with no `read` function; its hooks are not used */
    const ochre_studio_desc *studio;          /* with no asset or panorama */
    const ochre_desc *context;                /* for the context that is opened if none is given */

    /* One view, whose files are always replaced: .png or .exr for the colour, .exr for depth and normals, and .png for
     * ids. With a views file, the shot has the size, field of view and time for views that give none. */
    const ochre_shot *shot;
    const char *output, *depth, *normals, *ids;

    const char *views;           /* a views file, as docs/views.md describes it, in place of those four files */
    uint32_t shard, shard_count; /* draws one of that many equal runs of the views, counted from 0; default 0 of 1 */
    ochre_unrecorded unrecorded;

    /* Called on your thread before the first batch of views and after each. Returning false stops early, with no error
     * and with every view that was drawn saved. */
    bool (*progress)(void *user, const ochre_dataset_counts *counts);

    /* Called from any thread, several at once, before each file is written and after. A program that is asked to end
     * can wait for those in hand. */
    void (*saving)(void *user, const char *path, bool finished);
    void *user;

    /* For a context that it opens, as in ochre_set_progress: how much of a batch of traced views is done. */
    ochre_progress_function *tracing;
} ochre_dataset_desc;

OCHRE_API void ochre_dataset_desc_init(ochre_dataset_desc *desc, size_t size);

static inline ochre_dataset_desc ochre_dataset_desc_default(void)
{
    ochre_dataset_desc desc;
    ochre_dataset_desc_init(&desc, sizeof desc);
    return desc;
}

/* Null if that file can hold the output; otherwise what its name must be, as a sentence fragment. OCHRE_OUTPUT_COLOR
 * takes an .exr too, which then holds OCHRE_OUTPUT_LINEAR. */
OCHRE_API const char *ochre_output_name_problem(ochre_output output, const char *name);

/* Draws and writes what is missing or out of date, and makes the folders. With a null `gfx` it opens a context while
 * the files load, if there is anything to draw, and closes it again. `counts` may be null. */
OCHRE_API ochre_result ochre_dataset_render(ochre_context *gfx, const ochre_dataset_desc *desc,
                                            ochre_dataset_counts *counts);

#endif
