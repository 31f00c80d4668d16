#version 460
// For SINK_WEIGH_FRAGMENTS.
#define NO_ATOMICS_64
#define SHADES_FRAGMENTS
#include "lib/prelude.glsl"

#include "visibility/raster_fragment.glsl"
