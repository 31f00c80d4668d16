/* One object of a views file: a view, or the defaults. */
#pragma once

#include "kit/studio/shot.h"

#include <jansson.h>

/* The values of its keys, as they are written. Matrices are by rows. */
typedef struct entry {
    uint32_t given; /* a bit for each key that it has or inherits */
    const char *outputs[FILE_KIND_COUNT];
    const char *camera;
    double size[2], position[3], target[3], up[3], orbit[3], depth_range[2];
    double fov, near, far, time;
    double pose[4][4]; /* or the extrinsics */
    double projection[4][4];
    ochre_intrinsics intrinsics;
    bool opencv_axes;
} entry;

typedef struct entry_reader {
    ochre_shot base;
    entry defaults;
    char *names;       /* where the next name is kept; there is room for all that the file holds */
    char problem[768]; /* to follow the object's place, as in ".fov must be" or " has no output" */
} entry_reader;

bool entry_read_defaults(entry_reader *reader, json_t *object);
bool entry_read_view(entry_reader *reader, json_t *object, dataset_view *view);

const char *file_key(file_kind kind);
