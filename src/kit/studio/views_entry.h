/* One object of a views file: a view, or the defaults. */
#pragma once

#include "kit/studio/views.h"

#include <jansson.h>

/* The kinds of file come first. */
typedef enum key {
    KEY_SIZE = FILE_KIND_COUNT,
    KEY_CAMERA,
    KEY_ORBIT,
    KEY_POSITION,
    KEY_TARGET,
    KEY_UP,
    KEY_POSE,
    KEY_EXTRINSICS,
    KEY_AXES,
    KEY_FOV,
    KEY_INTRINSICS,
    KEY_PROJECTION,
    KEY_DEPTH_RANGE,
    KEY_NEAR,
    KEY_FAR,
    KEY_TIME,
    KEY_ENV,
    KEY_ENV_ROTATION,
    KEY_EXPOSURE,
    KEY_BACKGROUND,
    KEY_VARIANT,
    KEY_CLIP,
    KEY_EXTRAS,
    KEY_COUNT,
} key;

#define BIT(key) (1u << (key))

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
    view_look look;
    bool opencv_axes;
    const char *matrix_name; /* for messages */
    bool has_radius;         /* in its orbit */
} entry;

typedef struct entry_reader {
    ochre_shot base;
    bool has_no_files;   /* a view need not name any */
    bool is_resized;     /* some frame of a transforms.json had another size than the base */
    distorted_lens lens; /* the last that a frame had, which its view points to until it is kept elsewhere */
    entry defaults;
    char *names;       /* where the next name is kept; there is room for all that the file holds */
    char problem[768]; /* to follow the object's place, as in ".fov must be" or " has no output" */
} entry_reader;

bool entry_read_defaults(entry_reader *reader, json_t *object);
bool entry_read_view(entry_reader *reader, json_t *object, dataset_view *view);

/* For another spelling of the same keys. The first reads a value, which messages call `name`, into an entry that began
 * as the defaults. The second makes the view, and the third adds to the problem and returns false. */
bool entry_read_as(entry_reader *reader, key key, const char *name, const json_t *value, entry *out);
bool entry_make_view(entry_reader *reader, const entry *entry, dataset_view *view);
__attribute__((format(OCHRE_PRINTF_STYLE, 2, 3))) bool entry_refuse(entry_reader *reader, const char *format, ...);
