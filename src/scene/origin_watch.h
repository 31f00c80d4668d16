/* A target takes the frame's origin so that the same draws serve both. But it may show a scene of its own, which does
 * not move when that origin does. Only its draws tell which: those of the world are shifted back by as much. */
#pragma once

#include "base/memory.h"

#include <ochre/math.h>

typedef struct origin_watch {
    ochre_dvec3 inherited;    /* at its last picture */
    ochre_dvec3 taken;        /* that, less the moves that it took no part in */
    bool is_apart;            /* as far as the last move could tell */
    ARRAY(ochre_vec3) places; /* of some of that picture's draws */
} origin_watch;

struct scene;

/* Once all is queued in a target: holds its origin still if its scene is its own. */
ochre_result origin_watch_settle(const ochre_hooks *hooks, struct scene *scene);
