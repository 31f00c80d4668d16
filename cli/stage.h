/* A model or the showcase, with its light and its camera: what `view` and `render` both draw. */
#pragma once

#include "showcase.h"

typedef struct stage {
    ochre_context *gfx;
    options options;
    ochre_environment environment;
    bool studio_lit;
    float studio_strength; /* keeps the studio in the picture when the file's lights have lowered the exposure */

    showcase showcase;
    ochre_model model;
    const ochre_contents *contents; /* null for the showcase */
    ochre_player *player;
    uint32_t clip, variant, camera; /* each may be OCHRE_NONE */

    /* The model is drawn with this point of it at the world's origin, where floats are finest. */
    ochre_vec3 origin;
    ochre_orbit orbit;
} stage;

/* A null asset is the showcase. The asset may be freed afterwards. Close the stage even if this fails. */
ochre_result stage_open(stage *stage, ochre_context *gfx, const options *options, const ochre_asset *asset);
void stage_close(stage *stage);

/* Multisamples in place of FXAA, for a picture that is saved. */
void stage_set_still(const stage *stage);

/* Replaces the model, or the panorama. After a failure the old one stays. */
ochre_result stage_set_model(stage *stage, const options *options, const ochre_asset *asset);
ochre_result stage_set_panorama(stage *stage, const char *path);

/* Puts the camera where the options say, or else where it frames the scene. */
void stage_aim(stage *stage);

ochre_camera stage_camera(const stage *stage);

/* Queues one frame. */
void stage_draw(const stage *stage);
