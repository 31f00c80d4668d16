/* Fog, and the passes that light it. */
#pragma once

#include "render/lighting/lighting.h"

void distance_fog_prepare(frame *frame);
