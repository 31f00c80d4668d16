/* What is asked of a shot in several places. */
#pragma once

#include <ochre/dataset.h>

#define TEXT_OF(macro) QUOTED(macro)
#define QUOTED(text) #text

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
