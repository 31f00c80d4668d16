/* A model or the showcase, with its light and its camera: what `view` and `render` both draw. */
#pragma once

#include "load.h"
#include "showcase.h"

typedef struct stage {
    ochre_context *gfx;
    options options;
    ochre_environment environment;
    bool studio_lit;       /* no panorama was given; the showcase then brings a sky of its own */
    float studio_strength; /* keeps the studio in the picture when the file's lights have lowered the exposure */

    showcase showcase;
    ochre_model model;
    const ochre_contents *contents; /* null for the showcase */
    ochre_player *player;
    uint32_t clip, variant, camera; /* each may be OCHRE_NONE */
    ochre_box bounds;               /* at the shot's time */

    /* The model is drawn with this point of it at the world's origin, where floats are finest. */
    ochre_vec3 origin;
    shot shot;
    ochre_orbit orbit;
} stage;

/* The inputs may be freed afterwards. Close the stage even if this fails. */
ochre_result stage_open(stage *stage, ochre_context *gfx, const options *options, const inputs *inputs);
void stage_close(stage *stage);

/* Replaces the model, or the panorama, for which null is the studio. After a failure the old one stays. */
ochre_result stage_set_model(stage *stage, const options *options, const ochre_asset *asset);
ochre_result stage_set_panorama(stage *stage, const ochre_image *panorama);

/* Takes the shot's camera and time. A camera of the model's must exist. */
ochre_result stage_set_shot(stage *stage, const shot *shot);

/* Puts the orbit where the shot says, or else where it frames the scene. */
void stage_aim(stage *stage);

ochre_camera stage_camera(const stage *stage);

/* These act on the frame, or on the target that is begun. The first two last. */
void stage_light(stage *stage);
void stage_set_still(const stage *stage); /* multisamples in place of FXAA, for a picture that is saved */
void stage_draw(const stage *stage, bool lit);
