/* The scene that is shown when no file is given: an arcade that stands in a calm sea, late in the day. */
#pragma once

#include "command.h"

typedef struct showcase {
    ochre_batch batch;
    ochre_environment sky;
} showcase;

/* A studio that shows it keeps its resources in `showcase`. They last as long as the context. */
ochre_studio_scene showcase_scene(showcase *showcase);

/* Sets its effects, and the haze that goes with its own sky, or clears them. */
void showcase_set_mood(ochre_context *gfx, bool is_shown, bool under_its_sky);
