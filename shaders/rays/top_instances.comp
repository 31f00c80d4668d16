#version 460
// Lists the leaves for a driver's top tree, in the order of their keys.
#include "lib/prelude.glsl"
#include "shared/rays.h"

#include "rays/keys.glsl"

layout(local_size_x = RAY_GROUP_SIZE) in;
ARGS(top_instances_args);

void list_instances(uint group)
{
    uint index = group * RAY_GROUP_SIZE + gl_LocalInvocationIndex;
    if (index < args.count)
        args.result.at[index] = args.instances.at[index_in_key(args.keys.at[index], args.index_bits)];
}

void main()
{
    RUN_JOBS((args.count + RAY_GROUP_SIZE - 1) / RAY_GROUP_SIZE, list_instances);
}
