#version 460
// The meshlet kernel when it only queues, as on a device that lacks 64-bit atomics.
#define NO_ATOMICS_64
#define QUEUES_ALL true
#include "lib/prelude.glsl"

#include "visibility/raster_meshlets.glsl"
