#version 460
// For the sinks that need no 64-bit atomics.
#define NO_ATOMICS_64
#include "lib/prelude.glsl"

#include "visibility/raster_fragment.glsl"
