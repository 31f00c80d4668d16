/* A view's settings and its own stack, as the one list that a frame runs. */
#pragma once

#include <ochre/view.h>

enum {
    SETTING_EFFECTS = 11 /* those that a view has a field for */
};

typedef struct effect_list {
    ochre_effect effects[SETTING_EFFECTS + OCHRE_MAX_EFFECTS];
    uint32_t count;
    uint32_t tonemap; /* its index */
} effect_list;

void list_effects(const ochre_view *view, effect_list *list);

/* What effects read beside the picture. */
typedef struct effect_reads {
    bool depth, normals;
} effect_reads;

effect_reads effects_read(const ochre_view *view);

bool imaging_needs_motion(const ochre_view *imaging);

/* Effects' lengths in pixels are those of a frame this high. */
#define EFFECT_ROWS 1080.0f

static inline float blur_radius(ochre_depth_of_field settings)
{
    const float default_pixels = 12;
    return settings.radius > 0 ? settings.radius : default_pixels;
}
