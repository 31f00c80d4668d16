/* A studio's state. */
#pragma once

#include "kit/studio/capture.h"
#include "kit/studio/framing.h"
#include "kit/studio/ground.h"

struct ochre_studio {
    ochre_context *gfx;
    ochre_studio_desc desc; /* without its pointers */
    ochre_studio_scene scene;
    ochre_environment scene_sky;
    ochre_environment environment;
    bool has_panorama;
    bool has_warned_of_fov;

    subject subject;
    framing framing;
    ground ground;
    film films[FILM_COUNT];

    /* Of the last shot. */
    float time;
    ochre_box bounds;    /* in the world, without a sky dome */
    float metered_scale; /* that would keep the model's own lights from burning it out */
};

/* For a camera there, at the time of the last shot. */
ochre_light_mode studio_light_from(const ochre_studio *studio, ochre_vec3 eye, bool still);

/* As ochre_studio_set_view for a still, with one sample if that is one of several passes. */
void studio_set_pass_view(ochre_studio *studio);

/* As ochre_studio_draw, which is for an sRGB picture. */
ochre_result studio_draw(ochre_studio *studio, film_kind kind);

/* What that queues, less the lights and the ground. */
void studio_draw_surfaces(const ochre_studio *studio);

/* Makes a caller's description whole, with its scene in `spare` if that was shorter. */
ochre_result studio_take_desc(const ochre_hooks *hooks, const ochre_studio_desc *desc, ochre_studio_desc *out,
                              ochre_studio_scene *spare);
