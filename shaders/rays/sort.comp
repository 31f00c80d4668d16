#version 460
// Merges SORT_WAYS sorted runs into one: each key counts those below it in all of them.
#include "lib/prelude.glsl"
#include "shared/rays.h"

layout(local_size_x = RAY_GROUP_SIZE) in;
ARGS(sort_args);

void place_keys(uint group)
{
    uint index = group * RAY_GROUP_SIZE + gl_LocalInvocationIndex;
    if (index >= args.count) return;
    uint64_t key = args.keys.at[index];
    uint first = (index >> args.run_bits) / SORT_WAYS * SORT_WAYS << args.run_bits;
    uint below[SORT_WAYS];
    for_unrolled (uint way = 0; way < SORT_WAYS; way++)
        below[way] = 0;
    // The searches go side by side, so that their loads do.
    for (uint stride = 1u << args.run_bits; stride > 0; stride /= 2) {
        for_unrolled (uint way = 0; way < SORT_WAYS; way++) {
            uint tried = below[way] + stride;
            uint last = first + (way << args.run_bits) + tried - 1;
            bool is_lower = args.keys.at[min(last, args.count - 1)] < key;
            if (is_lower && tried <= 1u << args.run_bits && last < args.count) below[way] = tried;
        }
    }
    for_unrolled (uint way = 0; way < SORT_WAYS; way++)
        first += below[way];
    args.result.at[first] = key;
}

void main()
{
    RUN_JOBS((args.count + RAY_GROUP_SIZE - 1) / RAY_GROUP_SIZE, place_keys);
}
