/* What is left to do to an output on the CPU. */
#pragma once

#include <ochre/studio.h>

/* Turns an attachment that `camera` saw into the output, in place. `origin` is the world's, in model space. */
ochre_result finish_output(const ochre_hooks *hooks, ochre_output output, const ochre_camera *camera,
                           ochre_dvec3 origin, ochre_image *image);
