/* Effects and ray shaders, which the user writes in GLSL. */
#pragma once

#include "gpu/gpu.h"

typedef struct effect_shader {
    gpu_code *code;
    bool casts_rays;
} effect_shader;
