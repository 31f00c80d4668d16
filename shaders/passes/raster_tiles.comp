#version 460
#include "lib/prelude.glsl"

#include "lib/raster_tiles.glsl"
