// What the kernels of worlds start with.
#ifndef WORLD_JOBS_GLSL
#define WORLD_JOBS_GLSL

#define DIVISIBLE
#include "lib/prelude.glsl"
#include "shared/worlds.h"

layout(local_size_x = WORLD_GROUP_SIZE) in;

layout(binding = BINDING_CONSTANTS, scalar) uniform tables_block
{
    layout(offset = WORLD_TABLES_OFFSET) world_tables TABLES;
};

#define JOB ((GROUP_ID.z * gl_NumWorkGroups.y + GROUP_ID.y) * WORLD_GRID_WIDTH + GROUP_ID.x)
#define THREAD_JOB (JOB * WORLD_GROUP_SIZE + gl_LocalInvocationIndex)

void move_light(inout local_light light, mat3 turn, vec3 position)
{
    light.position = position;
    light.cone.xyz = turn * light.cone.xyz;
    light.up = turn * light.up;
}

#endif
