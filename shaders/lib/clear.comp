#version 460
// Zeroes a buffer, alongside whatever else is running.
#include "lib/prelude.glsl"
#include "shared/raster.h"

layout(local_size_x = CLEAR_GROUP_SIZE) in;
ARGS(clear_args);

void main()
{
    for (uint at = gl_GlobalInvocationID.x; at < args.count; at += gl_NumWorkGroups.x * CLEAR_GROUP_SIZE)
        args.words.at[at] = uvec4(0);
}
