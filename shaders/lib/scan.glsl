// A running sum over a workgroup of SCAN_SIZE threads in a row, for any subgroup size. All threads must call it.
#ifndef SCAN_GLSL
#define SCAN_GLSL

const uint SMALLEST_SUBGROUP = 4;
shared uint subgroup_totals[SCAN_SIZE / SMALLEST_SUBGROUP];

// The thread's place in the order of the sum.
uint scan_lane()
{
    return gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID;
}

// Returns the sum up to and including this thread's value.
uint scan(uint value, out uint total)
{
    uint inclusive = subgroupInclusiveAdd(value);
    barrier();
    if (gl_SubgroupInvocationID == gl_SubgroupSize - 1) subgroup_totals[gl_SubgroupID] = inclusive;
    barrier();
    total = 0;
    for (uint i = 0; i < gl_NumSubgroups; i++) {
        if (i == gl_SubgroupID) inclusive += total;
        total += subgroup_totals[i];
    }
    return inclusive;
}

#endif
