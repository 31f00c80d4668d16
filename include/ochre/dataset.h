/* Data sets: models' files in, and pictures, frames or data sets out. This is all of `ochre render`, and
 * docs/command.md and docs/views.md say more of each field under the name of its option. */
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

/* What came of one model. */
typedef struct ochre_dataset_model {
    const char *path;      /* null for the studio's scene */
    const char *name;      /* what {name} stands for */
    uint32_t index, count; /* among this shard's models */
    ochre_result result;
    ochre_dataset_counts counts;
} ochre_dataset_model;

/* Start from ochre_dataset_desc_default(). A pointer that is null selects the defaults. */
typedef struct ochre_dataset_desc {
    uint32_t struct_size;
    const char *model;                        /* a file or a folder; null: `models`, or else the studio's scene */
    const char *panorama;                     /* a file; null: the studio's own light */
    const ochre_asset_options *asset_options; /* with no `read` function; its hooks are not used */
    const ochre_studio_desc *studio;          /* with no asset or panorama */
    const ochre_desc *context;                /* for the context that is opened if none is given */

    /* One view, or the first of some frames, whose files are always replaced. {name} in their names stands for the
     * model, and {frame} for the frame. With `sphere`, `outputs` or a views file, `output` is the data set's folder,
     * and the shot has the size, field of view and time for views that give none. */
    const ochre_shot *shot;
    const char *output, *depth, *normals, *ids;

    const char *views;           /* a views file, as docs/views.md describes it, or a transforms.json */
    uint32_t shard, shard_count; /* one of that many equal runs of the views, or of several models; default 0 of 1 */
    ochre_unrecorded unrecorded;

    /* Called on your thread before a model's first batch of views and after each, with its counts. Returning false
     * stops early, with no error and with every view that was drawn saved, unless it is part of an animated file. */
    bool (*progress)(void *user, const ochre_dataset_counts *counts);

    /* Called from any thread, several at once, before each file is written and after. A program that is asked to end
     * can wait for those in hand. */
    void (*saving)(void *user, const char *path, bool finished);
    void *user;

    /* For a context that it opens, as in ochre_set_progress: how much of a batch of traced views is done. */
    ochre_progress_function *tracing;

    const char *const *models; /* files and folders, in place of `model` */
    uint32_t model_count;

    uint32_t turntable; /* frames in one turn round the model */
    float fps;          /* frames a second; zero: 30. With no turntable, it asks for the frames of the clip */

    uint32_t sphere;     /* views spread evenly round the model */
    uint32_t seed;       /* other than zero, it turns that pattern at random */
    float radius;        /* of the sphere; zero: the model fits in every view */
    const char *outputs; /* what each view of a data set has, such as "rgba,depth.png,normals"; null: "rgba" */

    const char *albedo, *positions, *metallic_roughness, *emissive; /* files, as `depth` is */

    const char *views_text; /* the views themselves; `views` is then only their name in messages */
    size_t views_size;

    float depth_scale;   /* steps of a 16-bit PNG in one unit of depth; zero: 1000 */
    bool normalize;      /* places and depths are as if the model's box were centred, with a longest side of 1 */
    bool camera_normals; /* +X is right, +Y up and +Z towards the camera */

    /* In place of `output`: is lent each OCHRE_RGBA8 picture in turn, on your thread. Returning false stops early. */
    bool (*frame)(void *user, const ochre_image *picture);

    /* Called on your thread after each model, also one that failed. */
    void (*finished)(void *user, const ochre_dataset_model *model);

    uint32_t quality; /* of JPEG and WebP files, as in ochre_save_options */
    uint32_t padding;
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

/* Reads "env", "transparent", "#RRGGBB" or one of the 16 basic colours of CSS. Returns false for any other text. */
OCHRE_API bool ochre_background_parse(const char *text, ochre_background *background, ochre_color *color);

/* Fails for fields that make no sense, alone or together, as ochre_dataset_render would. It opens no file. */
OCHRE_API ochre_result ochre_dataset_check(const ochre_hooks *hooks, const ochre_dataset_desc *desc);

/* Draws and writes what is missing or out of date, and makes the folders. With a null `gfx` it opens a context while
 * the files load, if there is anything to draw, and closes it again. After a model that fails the others go on, and
 * the result is the first failure. `counts` are those of all the models, and may be null. */
OCHRE_API ochre_result ochre_dataset_render(ochre_context *gfx, const ochre_dataset_desc *desc,
                                            ochre_dataset_counts *counts);

/* What `ochre info --json` prints. As with snprintf, the result is the length of the whole text, and `out` gets what
 * fits. It is zero if memory ran out. */
OCHRE_API size_t ochre_contents_json(const ochre_contents *contents, char *out, size_t size);
OCHRE_API size_t ochre_devices_json(const ochre_device_info *devices, uint32_t count, char *out, size_t size);

#endif
