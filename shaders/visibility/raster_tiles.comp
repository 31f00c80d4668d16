#version 460
#include "lib/prelude.glsl"

#include "visibility/raster_tiles.glsl"
