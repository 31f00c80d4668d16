#version 460
// For SINK_VISIBILITY. A depth attachment, where there is one, spares it the fragments that are hidden.
#include "lib/prelude.glsl"

layout(early_fragment_tests) in;

#include "visibility/raster_fragment.glsl"
