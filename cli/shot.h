/* One view to draw: its camera, its moment and its files. The command line holds one, and a views file many. */
#pragma once

#include <ochre/app.h>
#include <ochre/asset.h>

#define TEXT_OF(macro) QUOTED(macro)
#define QUOTED(text) #text

#define MAX_NAME_BYTES 4000

typedef enum output_kind {
    OUTPUT_COLOR,
    OUTPUT_DEPTH,
    OUTPUT_NORMALS,
    OUTPUT_IDS,
    OUTPUT_COUNT,
} output_kind;

/* A null or a zero was not given. With no camera, pose or orbit, the model is framed. Angles are in radians. */
typedef struct shot {
    const char *outputs[OUTPUT_COUNT];
    const char *camera; /* one of the model's */
    uint32_t width, height;
    ochre_orbit orbit; /* its fov_y is not used */

    /* The lens stands at the origin, so that its target is a direction. Only a pose uses that, and its up. */
    ochre_vec3 position;
    ochre_camera lens;

    float time;
    bool has_target, has_orbit, has_pose, has_time;
} shot;

/* Degrees from +Z towards +X, degrees down from +Y, and the distance. */
void shot_set_orbit(shot *shot, float theta, float phi, float radius);

/* With no size given, the picture takes the shape of its camera. `contents` may be null. */
void shot_settle_size(shot *shot, const ochre_contents *contents);

bool name_ends_in(const char *name, const char *extension);

/* Whether this kind of output can be written in the format that the name asks for. */
bool name_suits(const char *name, output_kind kind);

/* Spells a name without "./", "folder/../" and doubled slashes, for comparing. */
void name_simplify(const char *name, char out[MAX_NAME_BYTES + 1]);

bool names_match(const char *first, const char *second);
