/* The picture that every program draws: a red square, one unit a side, right of and above the centre of a blue view. */
#pragma once

#include <ochre/ochre.h>

enum {
    PICTURE_SIDE = 64,
    PIXELS_PER_UNIT = 16
};

static inline void draw_square(ochre_context *gfx, ochre_model square)
{
    ochre_view view = ochre_view_default();
    view.background = ochre_rgb(0, 0, 255);
    view.tonemap = OCHRE_TONEMAP_NONE;
    ochre_set_view(gfx, &view);
    ochre_camera camera = {.position = {0, 0, 5}, .ortho_half_height = 0.5f * PICTURE_SIDE / PIXELS_PER_UNIT};
    ochre_set_camera(gfx, &camera);
    ochre_draw_model(gfx, square, ochre_mat4_identity());
}
