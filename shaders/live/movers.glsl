// Tells which instances have moved, whatever the order of the draws and whether or not they give their last transform:
// one whose hash the last frame did not have is new, or has moved, or has another pose.
#ifndef MOVERS_GLSL
#define MOVERS_GLSL

#include "lib/packing.glsl"

uint pose_bit(instance_reader placement, uint mesh)
{
    uint sum = frame.meshes.at[mesh].header.version;
    for_unrolled (uint i = 0; i < 3; i++) {
        uvec4 terms =
            floatBitsToUint(placement.at[0].rows[i]) * uvec4(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du, 0x27d4eb2fu);
        sum = hash(sum + terms.x + terms.y + terms.z + terms.w);
    }
    return sum % (32 * POSE_WORDS);
}

bool has_moved(instance_reader placement, uint mesh)
{
    uint bit = pose_bit(placement, mesh);
    return !has_flag(frame.cache.last_poses.at[bit / 32], 1u << bit % 32);
}

#endif
