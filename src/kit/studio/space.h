/* The space that a data set's places and depths are given in: the model's own, or one where it is normalised. */
#pragma once

#include "kit/studio/shot.h"

typedef struct dataset_space {
    ochre_dvec3 center; /* its origin, in the model's space */
    double unit;        /* in the model's units */
} dataset_space;

static const dataset_space MODEL_SPACE = {.unit = 1};

/* The model's box is centred, with a longest side of 1. */
dataset_space space_normalized(const ochre_contents *contents);

/* Whether they are the same, but for rounding. */
bool space_matches(dataset_space space, dataset_space other);

ochre_dvec3 space_from_model(dataset_space space, ochre_dvec3 point);

/* Turns a shot that is given in the space into one in the model's. */
void space_place_shot(dataset_space space, ochre_shot *shot);

/* Turns depths in the model's units, or positions less `space.center`, into the space's. */
void space_scale_image(dataset_space space, ochre_image *image);
