/* The soft shadow under a model: a square that darkens what is behind it, by a texture that is worked out with rays. */
#pragma once

#include "kit/studio/subject.h"

/* How far past the model the shadow can reach, as a share of the model's diagonal. */
#define GROUND_SPREAD_SHARE 0.18f

/* Whoever shows a PNG lays it over a page in sRGB, where the same alpha darkens more than it does in linear light. */
typedef enum ground_blending {
    GROUND_IN_LINEAR,
    GROUND_IN_SRGB,
    GROUND_BLENDING_COUNT,
} ground_blending;

typedef struct ground {
    ochre_texture textures[GROUND_BLENDING_COUNT];
    ochre_material veils[GROUND_BLENDING_COUNT], panes[GROUND_BLENDING_COUNT];

    /* What they show. Clear `is_current` when the model changes in any other way. */
    bool is_current;
    ochre_box bounds;
    ochre_playback playback;
} ground;

/* Follows the subject's pose, or the scene. The ground touches the bottom of `bounds`, which are not empty. */
ochre_result ground_update(ground *ground, const subject *subject, const ochre_studio_scene *scene, ochre_box bounds);

/* To suit the view that is set. */
void ground_draw(const ground *ground, ochre_context *gfx, ground_blending blending);
void ground_release(ground *ground, ochre_context *gfx);
