/* An impostor's resources. */
#pragma once

#include "resources/context.h"
#include "shared/kit.h"

#include <ochre/impostor.h>
#include <ochre/texture.h>

typedef struct impostor {
    ochre_model model;
    ochre_batch_item *parts;
    uint32_t part_count;
    float distance, fade;

    impostor_uniforms uniforms;
    float brightest;                         /* the emission that a full texel stands for; at least 1 */
    ochre_texture atlases[IMPOSTOR_ATLASES]; /* null where the model has nothing to put in one */
    ochre_mesh card;
    ochre_material material;
} impostor;

/* Null for a stale handle. */
extern const resource_kind impostor_kind;

static inline impostor *impostor_get(const ochre_context *gfx, ochre_impostor handle)
{
    return registry_find(gfx, &impostor_kind, handle.id);
}

/* Queues what it stands for, and the card as that fades in. From its distance on it queues nothing, and returns false.
 */
bool impostor_draw_near(ochre_context *gfx, const impostor *impostor, const ochre_mat4 *world_from_model);

/* Whether it and all that it stands for still exist. */
bool impostor_is_whole(const ochre_context *gfx, ochre_impostor handle);

/* impostor_bake.c: fills in the atlases and the uniforms. */
ochre_result impostor_bake(ochre_context *gfx, impostor *impostor, const ochre_impostor_desc *desc);
