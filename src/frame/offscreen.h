/* Draws the queue through any number of cameras of one size, as many at a time as the device and its memory allow. */
#pragma once

#include "passes/frame.h"

typedef struct camera_array {
    uint32_t width, height;
    uint32_t count;
    uint32_t group;      /* this many in a row are always drawn together; zero: 1 */
    float focus;         /* how far from the cameras their subject is, for the sun's shadows */
    float least_alpha;   /* widens the lights' highlights to this square of a roughness */
    ochre_view settings; /* of which only those that come before post-processing count */
    view (*view_at)(void *user, uint32_t index);

    /* Records the use of a batch's light, which has a layer for each camera from `first` and lasts until it returns. */
    void (*take)(void *user, frame *frame, gpu_image *light, uint32_t first);
    void *user;

    /* In place of `take`, for a batch that is not to be lit. */
    void (*take_surfaces)(void *user, frame *frame, const gbuffer *gbuffer, uint32_t first);
} camera_array;

/* Every batch is exact. The last may still be on the GPU afterwards. The stats and the pools' limits stay the same. */
ochre_result render_offscreen(ochre_context *gfx, const camera_array *cameras);
