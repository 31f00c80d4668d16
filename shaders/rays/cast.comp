#version 460
#include "lib/prelude.glsl"

#include "rays/cast.glsl"
