/* How far a model's own lights must be dimmed, so that they do not burn it out. */
#pragma once

#include "kit/studio/subject.h"

/* A factor of 1 or less. It is the same for all the times of a clip, so that lights which change are seen to. */
ochre_result meter_lights(const subject *subject, float time, float *out);
