/* The probes and light grids that a scene has been given. */
#pragma once

#include "resources/probe.h"

/* These hold handles, since the resource may go before the frame is drawn. Places are from the scene's origin. */
typedef struct queued_probe {
    ochre_probe handle;
    ochre_probe_desc desc;
    float intensity;
} queued_probe;

typedef struct queued_grid {
    ochre_light_grid handle;
    ochre_vec3 first_cell;
    float intensity;
} queued_grid;

typedef struct probe_queue {
    ARRAY(queued_probe) probes; /* each covers those after it */
    uint32_t refused;
    queued_grid grids[MAX_LIGHT_GRIDS];
    uint32_t grid_count;
} probe_queue;
