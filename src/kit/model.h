/* A model's resources. */
#pragma once

#include "base/memory.h"
#include "formats/placement.h"
#include "geometry/ray_tree.h"

#include <ochre/model.h>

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

/* Handles are null for what the scene does not use. */
typedef struct model {
    const contents *contents;
    ochre_mesh *meshes;
    ochre_texture *textures; /* USE_COUNT for each image */
    ochre_material *materials;
    ochre_material *animated_materials; /* twins that take a player's values, just before each draw */
    posed_shape *posed_shapes;          /* for each geometry; null until one is needed */
} model;

/* Null for a stale handle. */
model *model_get(const ochre_context *gfx, ochre_model handle);

/* `variant` may be OCHRE_NONE. */
static inline uint32_t model_part_material(const model *model, uint32_t part, uint32_t variant)
{
    const uint32_t *variants = model->contents->part_variants[part];
    return variants && variant != OCHRE_NONE ? variants[variant] : model->contents->shown.parts[part].material;
}

/* Brings the player, which may be null, up to date. False if it was made for another file. */
bool model_accepts(const model *model, ochre_player *player);

#define FOREIGN_PLAYER "%s: the player was made from the contents of another asset"

/* model_get and model_accepts. Null for a stale handle, and for a foreign player, which is reported. */
model *model_posed(const ochre_context *gfx, ochre_model handle, ochre_player *player);

/* In the pose of an accepted player, or at rest. */
placement model_placement(const model *model, const ochre_player *player, uint32_t part);
