/* Finds the parts of a model that are its sky: those that give their own colour, and surround the rest. */
#pragma once

#include "kit/studio/subject.h"

/* Sets the subject's roles if it has any such part. It goes by the rest pose and the file's own materials. */
ochre_result sky_dome_find(subject *subject);

/* How far a ray in the world goes before it leaves a dome that cannot be seen into, in the probe's pose. */
float sky_dome_distance(const subject *subject, ochre_ray ray);
