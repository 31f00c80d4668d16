/* Draws a scene through any number of cameras of one size, as many at a time as the device and its memory allow. */
#pragma once

#include "frame/renderer.h"

typedef struct camera_array {
    uint32_t width, height;
    uint32_t count;
    uint32_t together; /* this many in a row are always drawn in one group; zero: 1 */
    camera_group like; /* the goal, the imaging, the focus and the least alpha of each group */
    view (*view_at)(void *user, uint32_t index);

    /* Records the use of a group's light or G-buffer, which has a layer for each camera from `first`. */
    void (*take)(void *user, const recording *drawn, uint32_t first);
    void *user;
} camera_array;

/* Every group is whole. The last may still be on the GPU afterwards. The stats stay the same. */
ochre_result render_offscreen(ochre_context *gfx, scene *scene, const camera_array *cameras);
