#version 460
// Turns the lengths of each chunk's runs into where they start. One workgroup.
#include "lib/prelude.glsl"

const uint SCAN_SIZE = CHUNK_SIZE;
#include "lib/scan.glsl"

layout(local_size_x = CHUNK_SIZE) in;

void main()
{
    uvec4 before = uvec4(0);
    uint first = 0;
    do {
        uint chunk = first + scan_lane();
        uvec4 lengths = chunk < frame.chunk_count ? frame.rays.chunk_firsts.at[chunk] : uvec4(0);
        uvec4 starts;
        uvec4 totals;
        for_unrolled (uint kind = 0; kind < RUN_KINDS; kind++)
            starts[kind] = scan(lengths[kind], totals[kind]) - lengths[kind];
        if (chunk <= frame.chunk_count) frame.rays.chunk_firsts.at[chunk] = before + starts;
        before += totals;
    } while ((first += CHUNK_SIZE) <= frame.chunk_count);
}
