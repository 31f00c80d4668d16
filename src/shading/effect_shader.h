/* Effects that the user writes in GLSL. */
#pragma once

#include "gpu/gpu.h"

typedef struct effect_shader {
    gpu_code *code;
} effect_shader;
