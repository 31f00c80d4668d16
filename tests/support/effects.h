/* What the tests of post-processing share. */
#pragma once

#include "support/stage.h"

#define WHITE ((ochre_color){1, 1, 1, 1})
#define GREY(level) ((ochre_color){level, level, level, 1})

/* Runs statements that change `view`, and sets it. */
#define edit_view(stage, ...)                                                                                          \
    do {                                                                                                               \
        ochre_view view = ochre_get_view((stage)->gfx);                                                                \
        __VA_ARGS__;                                                                                                   \
        ochre_set_view((stage)->gfx, &view);                                                                           \
    } while (0)

#define set_stack(stage, ...)                                                                                          \
    stage_set_stack(stage, (const ochre_effect[]){__VA_ARGS__},                                                        \
                    sizeof((const ochre_effect[]){__VA_ARGS__}) / sizeof(ochre_effect))
void stage_set_stack(stage *stage, const ochre_effect *effects, uint32_t count);

/* An effect's length that comes to this many of the stage's pixels. */
float stage_length(const stage *stage, float pixels);

ochre_mat4 rectangle_at(float left, float bottom, float right, float top, float z);

/* Unlit, and facing +Z. */
void stage_rectangle(stage *stage, ochre_color color, float left, float bottom, float right, float top, float z);

/* The red light of the whole frame: its sum, its centre, and its deviation along X, in pixels. */
typedef struct light_spread {
    double total, x, y, deviation;
} light_spread;

light_spread stage_spread(const stage *stage);
