/* Times one scene, in a context of its own. */
#pragma once

#include "scene.h"

enum {
    DEFAULT_WIDTH = 1920,
    DEFAULT_HEIGHT = 1080,
};

double now_ms(void);

/* Prints one line of JSON. Returns false after saying what went wrong. */
bool measure(const scene_type *type, const options *options);

/* Draws one frame and prints nothing, which leaves the caches on disk warm. */
bool rehearse(const scene_type *type, const options *options);
