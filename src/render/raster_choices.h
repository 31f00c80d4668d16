/* Ways to rasterise that give the same picture, chosen by what earlier frames counted. */
#pragma once

#include "shared/scene.h"

/* Valid when zeroed. */
typedef struct raster_choices {
    uint64_t whole_maps_until; /* the frame from which shadow maps are again drawn only where lighting reads them */
    uint64_t queued_pixels[2]; /* the area of the cameras' large triangles, and of the casters' */
} raster_choices;

void raster_choices_learn(raster_choices *choices, uint64_t frame_number, const frame_counters *report);

/* Whether a depth attachment saves more than it costs to clear. */
bool raster_choices_test_depth(const raster_choices *choices, bool casters, uint64_t texels);
