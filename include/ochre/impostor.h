/* Impostors: a model baked into pictures of itself, drawn as one card that is lit, and casts a shadow. */
#ifndef OCHRE_IMPOSTOR_H
#define OCHRE_IMPOSTOR_H

#include "draw.h"

#define OCHRE_MAX_IMPOSTOR_VIEWS 32
#define OCHRE_MAX_IMPOSTOR_RINGS 4
#define OCHRE_MAX_IMPOSTOR_RESOLUTION 512

typedef struct ochre_impostor {
    uint64_t id;
} ochre_impostor;

/* Start from ochre_impostor_default(). */
typedef struct ochre_impostor_desc {
    uint32_t struct_size;

    /* What it stands for: a model at rest, meshes, or both. The list is copied, and the resources are borrowed. */
    ochre_model model;
    const ochre_batch_item *parts;
    uint32_t part_count;

    uint32_t views;      /* in each ring round +Y; default 8 */
    uint32_t rings;      /* spread from `pitch` to overhead; default 4 */
    float pitch;         /* how far the lowest ring looks down, under a right angle either way; default 5 degrees */
    uint32_t resolution; /* pixels along a view's side, from 8; default 128 */
    float distance;      /* from which it replaces the model; default 50 */
    float fade;          /* the share of that distance, just short of it, over which they cross-fade; default 0.1 */

    uint32_t padding;
} ochre_impostor_desc;

OCHRE_API void ochre_impostor_init(ochre_impostor_desc *desc, size_t size);

static inline ochre_impostor_desc ochre_impostor_default(void)
{
    ochre_impostor_desc desc;
    ochre_impostor_init(&desc, sizeof desc);
    return desc;
}

/* Draws the views, and waits for them. */
OCHRE_API ochre_result ochre_impostor_bake(ochre_context *gfx, const ochre_impostor_desc *desc, ochre_impostor *out);

/* Draws already queued still appear. */
OCHRE_API void ochre_impostor_destroy(ochre_context *gfx, ochre_impostor impostor);

OCHRE_API ochre_result ochre_impostor_set_distance(ochre_context *gfx, ochre_impostor impostor, float distance);

/* The impostor's own, with the atlases as its maps. It is yours to update, but for its shader, that shader's maps and
 * uniforms, and its vertex bound. Null for a stale handle. */
OCHRE_API ochre_material ochre_impostor_material(const ochre_context *gfx, ochre_impostor impostor);

/* The card, whatever the distance. `yaw` turns the model about +Y, and `tint` may be null. */
OCHRE_API void ochre_draw_impostor(ochre_context *gfx, ochre_impostor impostor, ochre_vec3 position, float yaw,
                                   const ochre_color *tint);

/* The model while its origin is nearer to the camera than the impostor's distance, and otherwise the card, with a
 * fade between them. */
OCHRE_API void ochre_draw_model_or_impostor(ochre_context *gfx, ochre_impostor impostor, ochre_mat4 world_from_model);

/* Many copies that stand still. Their cards stay on the GPU, and the CPU looks only at those near the camera. */
typedef struct ochre_forest {
    uint64_t id;
} ochre_forest;

/* Copies the transforms and the impostor's material. The impostor must outlive the forest's draws. */
OCHRE_API ochre_result ochre_forest_create(ochre_context *gfx, ochre_impostor impostor,
                                           const ochre_mat4 *world_from_model, uint32_t count, ochre_forest *out);
OCHRE_API void ochre_forest_destroy(ochre_context *gfx, ochre_forest forest);

/* The point of the world that its transforms are measured from. It starts at zero, which null gives too. */
OCHRE_API ochre_result ochre_forest_set_origin(ochre_context *gfx, ochre_forest forest, const ochre_dvec3 *origin);

/* As ochre_draw_model_or_impostor for each. */
OCHRE_API void ochre_draw_forest(ochre_context *gfx, ochre_forest forest);

#endif
