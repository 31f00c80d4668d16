#version 460
// Morphs the colours or the UVs of one posed draw.
#include "lib/prelude.glsl"
#include "shared/deform.h"

#include "lib/packing.glsl"

layout(local_size_x = DEFORM_GROUP_SIZE) in;
ARGS(morph_looks_args);

vec4 unpack(uvec2 words)
{
    return args.are_colors != 0 ? unpack_halves(words) : vec4(uintBitsToFloat(words), 0, 0);
}

void morph_group(uint group)
{
    uint index = group * DEFORM_GROUP_SIZE + gl_LocalInvocationID.x;
    if (index >= args.count) return;
    vec4 value = unpack(args.rest.at[index]);
    for (uint i = 0; i < args.morph_count; i++) {
        vec2 morph = args.poses.at[args.first_morph_row + i].xy;
        value += morph.y * unpack(args.offsets.at[uint(morph.x) * args.count + index]);
    }
    args.result.at[index] = args.are_colors != 0 ? pack_halves(max(value, 0)) : floatBitsToUint(value.xy);
}

void main()
{
    RUN_JOBS((args.count + DEFORM_GROUP_SIZE - 1) / DEFORM_GROUP_SIZE, morph_group);
}
