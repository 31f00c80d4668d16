/* A shot, and the files that it is written to. */
#pragma once

#include <ochre/dataset.h>

#define TEXT_OF(macro) QUOTED(macro)
#define QUOTED(text) #text

#define MAX_NAME_BYTES 4000

/* The files of a view. Colour is either of two outputs, by its file's name. */
typedef enum file_kind {
    FILE_COLOR,
    FILE_DEPTH,
    FILE_NORMALS,
    FILE_IDS,
    FILE_KIND_COUNT,
} file_kind;

typedef struct dataset_view {
    ochre_shot shot;
    const char *files[FILE_KIND_COUNT]; /* null for those that it does not have */
} dataset_view;

ochre_output file_output(file_kind kind, const char *name);

/* As ochre_output_name_problem. */
const char *file_name_problem(file_kind kind, const char *name);

/* Checks a caller's shot, and makes it whole as SIZED_COMPLETE does. */
ochre_result shot_take(const ochre_hooks *hooks, const ochre_shot **shot, ochre_shot *spare);

/* Of a shot that has neither a pose nor a camera of the model's. */
static inline bool shot_has_distance(const ochre_shot *shot)
{
    return shot->has_orbit && shot->fit == OCHRE_FIT_NONE;
}

/* Whether its camera depends on where the model is. */
static inline bool shot_is_framed(const ochre_shot *shot)
{
    return !shot->has_pose && !shot->camera && !(shot_has_distance(shot) && shot->has_target);
}

/* NAN for a shot with none. */
static inline float shot_time(const ochre_shot *shot)
{
    return shot->has_time ? shot->time : NAN;
}

/* Orders such times, with NAN first. */
static inline int compare_times(float a, float b)
{
    return isnan(a) || isnan(b) ? !isnan(a) - !isnan(b) : (a > b) - (a < b);
}
