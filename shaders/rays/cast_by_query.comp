#version 460
#extension GL_EXT_ray_query : require
#define RAY_QUERIES
#include "lib/prelude.glsl"

#include "rays/cast.glsl"
