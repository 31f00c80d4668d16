#version 460
// For SINK_WEIGH_LAYERS.
#define NO_ATOMICS_64
#define SHADES_LAYERS
#include "lib/prelude.glsl"

#include "lib/raster_fragment.glsl"
