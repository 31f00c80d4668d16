/* The scene that is shown when no file is given: an arcade that stands in a calm sea, late in the day. */
#pragma once

#include "command.h"

typedef struct showcase {
    ochre_batch batch;
    ochre_box focus; /* the part that the camera should frame */
    ochre_environment sky;
    ochre_probe probe;
} showcase;

/* Its resources last as long as the context. */
ochre_result showcase_create(ochre_context *gfx, showcase *out);

/* Sets its effects, and the haze that goes with its own sky, or clears them. */
void showcase_set_mood(ochre_context *gfx, bool is_shown, bool under_its_sky);

/* Those that go with its own sky. */
void showcase_add_lights(ochre_context *gfx, const showcase *showcase);
