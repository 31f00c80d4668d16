/* A model's resources. */
#pragma once

#include "base/memory.h"
#include "base/report.h"
#include "formats/placement.h"
#include "geometry/ray_tree.h"

#include <ochre/draw.h>
#include <ochre/model.h>
#include <ochre/texture.h>

/* An image becomes one texture for each way in which it is read. */
typedef enum texture_use {
    USE_COVERAGE, /* sRGB, with alpha that cuts or blends */
    USE_COLOR,    /* sRGB */
    USE_DATA,
    USE_NORMALS,
    USE_COUNT,
} texture_use;

/* A skinned or morphed geometry, in the pose in which a ray last came near it. */
typedef struct posed_shape {
    uint32_t mesh_version; /* zero: it holds nothing yet */
    ARRAY(ochre_mat4) joints;
    ARRAY(float) weights;
    ARRAY(ochre_vec3) positions;
    ray_tree tree;
} posed_shape;

void posed_shape_free(const ochre_hooks *hooks, posed_shape *shape);

typedef enum look_flags {
    LOOK_ID_PER_PART = 1,
    LOOK_ID_PER_NODE = 2,
    LOOK_DISSOLVES = 4,
} look_flags;

/* The parts at rest, kept on the GPU from the first draw that was a copy of them. */
typedef struct model_look {
    uint32_t variant, flags;
    ochre_batch batch; /* null or stale if they have to be queued one by one */
    uint64_t edits;    /* the context's, when they were last checked */
} model_look;

/* Handles are null for what the scene does not use. */
typedef struct model {
    const contents *contents; /* null while it is streamed, and if that has failed */
    ochre_model_desc desc;
    ochre_mesh *meshes;
    ochre_texture *textures; /* USE_COUNT for each image */
    uint8_t *channels;       /* for each of those, the OCHRE_CHANNEL_ bits that its materials read */
    ochre_material *materials;
    ochre_material *animated_materials; /* twins that take a player's values, just before each draw */
    posed_shape *posed_shapes;          /* for each geometry; null until one is needed */
    uint64_t instance_count;            /* of all parts */
    ARRAY(model_look) looks;
    ARRAY(ochre_batch_item) listed; /* working space */

    struct model_stream *stream; /* until it is ready, or has failed */
    ochre_result failure;
    char *failure_text;
    uint64_t streamed_bytes;
} model;

/* Null for a stale handle, and for a model that is not ready. */
model *model_get(const ochre_context *gfx, ochre_model handle);

/* Ready or not. */
model *model_find_any(const ochre_context *gfx, ochre_model handle);

/* Reports why model_get gave `function` none. */
ochre_result model_fail_missing(const ochre_context *gfx, const char *function, ochre_model handle);

/* A zeroed one, or null when memory ran out. */
model *model_add(ochre_context *gfx, const char *label, ochre_model *handle);

/* All that it holds. */
void model_release(ochre_context *gfx, model *model);

/* Its model is about to go. */
void model_stream_cancel(struct model_stream *stream);

static inline uint32_t model_texture_count(const model *model)
{
    return USE_COUNT * model->contents->shown.image_count;
}

/* model_upload.c: after a failure, the model is fit only to be released. */
ochre_result model_upload(ochre_context *gfx, const ochre_asset *asset, model *model);

/* Its steps. Any thread may take the first two. The last needs the textures. */
enum {
    MODEL_LABEL_BYTES = REPORT_MAX_LENGTH / 2
};
ochre_result model_begin(const ochre_hooks *hooks, const ochre_asset *asset, model *model);
ochre_texture_desc model_describe_texture(const model *model, uint32_t texture, char label[MODEL_LABEL_BYTES]);
ochre_result model_make_materials(ochre_context *gfx, model *model, uint32_t part);

/* `variant` may be OCHRE_NONE. */
static inline uint32_t model_part_material(const model *model, uint32_t part, uint32_t variant)
{
    const uint32_t *variants = model->contents->part_variants[part];
    return variants && variant != OCHRE_NONE ? variants[variant] : model->contents->shown.parts[part].material;
}

/* A model as a set of options shows it. */
typedef struct posed_model {
    const ochre_context *gfx;
    model *model;
    const ochre_model_options *options; /* never null; the player is up to date */
    uint32_t variant;                   /* or OCHRE_NONE */
} posed_model;

/* False, with the reason in `problem`, for a player that was made for another file or a variant that this one lacks. */
bool model_pose(const ochre_context *gfx, model *model, const ochre_model_options *options, posed_model *out,
                char problem[REPORT_MAX_LENGTH]);

/* model_get and model_pose. False for a stale handle, and for bad options, which are reported. */
bool model_find_posed(const ochre_context *gfx, ochre_model handle, const ochre_model_options *options,
                      posed_model *out);

/* The same, for a `holder` that takes no skinned or morphed part. */
ochre_result model_find_rigid(ochre_context *gfx, const char *function, const char *holder, ochre_model handle,
                              const ochre_model_options *options, posed_model *out);

/* All but its transform. */
ochre_batch_item model_part_item(const posed_model *posed, uint32_t part);

placement model_placement(const posed_model *posed, uint32_t part);

static inline uint32_t model_part_id(const posed_model *posed, uint32_t part)
{
    const ochre_model_options *options = posed->options;
    return options->id + (options->id_per_part ? part : 0) +
           (options->id_per_node ? posed->model->contents->shown.parts[part].node : 0);
}

/* The batch of a model at rest in its own space, with ids from zero. It is null if the parts cannot be a batch. */
struct batch;
ochre_result model_find_batch(ochre_context *gfx, const posed_model *posed, bool dissolves, struct batch **out);

/* Writes a material as the player's clips have changed it. False if none can, or if it was destroyed. */
bool model_animated_material(const posed_model *posed, uint32_t material, ochre_material_desc *out);
