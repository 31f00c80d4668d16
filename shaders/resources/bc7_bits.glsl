// Lays out a block of BC7.
#ifndef BC7_BITS_GLSL
#define BC7_BITS_GLSL

#include "resources/bc7_line.glsl"
#include "shared/bc7.h"

// A mode, and the choices that it leaves.
struct shape {
    uint mode;
    uint partitioning;
    uint lone_channel; // in a mode with two sets of indices, the channel that has one to itself
    bool swaps_indices;
};

// A block has a line for each subset, or else one for three channels and a second for the lone one.
struct encoding {
    shape shape;
    uvec3 lows, highs; // of each line
    uint64_t indices, lone_indices;
    float error;
};

// A bit for each texel.
uint subset_members(uint subset_count, uint partitioning, uint subset)
{
    if (subset_count == 1) return ALL_TEXELS;
    uint subsets = BC7_SUBSETS[subset_count - 2][partitioning];
    if (subset_count == 2) return subset == 1 ? subsets : subsets ^ ALL_TEXELS;
    uint members = (subset == 0 ? ~(subsets | subsets >> 1) : subsets >> subset - 1) & 0x55555555;
    members = (members | members >> 1) & 0x33333333;
    members = (members | members >> 2) & 0x0f0f0f0f;
    members = (members | members >> 4) & 0x00ff00ff;
    return (members | members >> 8) & ALL_TEXELS;
}

struct bit_writer {
    uint64_t low, high;
};

// The block's bits come in at the top, and all 128 must be written.
void put_bits(inout bit_writer bits, uint value, uint count)
{
    if (count == 0) return;
    bits.low = bits.low >> count | bits.high << 64 - count;
    bits.high = bits.high >> count | uint64_t(value) << 64 - count;
}

uint index_at(uint64_t indices, uint texel)
{
    return uint(indices >> 4 * texel) & 15;
}

void put_indices(inout bit_writer bits, uint64_t indices, uint index_bits, uint anchors)
{
    for_rolled (uint i = 0; i < BLOCK_TEXELS && index_bits > 0; i++)
        put_bits(bits, index_at(indices, i), index_bits - (anchors >> i & 1));
}

// An anchor's index has no room for its top bit, so a line is turned round if that is set.
void orient_line(inout encoding block, uint line, inout uint64_t indices, uint index_bits, uint members, uint anchors)
{
    if (index_at(indices, findLSB(anchors & members)) >> index_bits - 1 == 0) return;
    uint low = block.lows[line];
    block.lows[line] = block.highs[line];
    block.highs[line] = low;
    for_rolled (uint i = 0; i < BLOCK_TEXELS; i++)
        if (is_member(members, i)) indices ^= uint64_t((1u << index_bits) - 1) << 4 * i;
}

// The lone channel is stored as alpha, and alpha in its place.
uint join_lone_channel(uint others, uint lone, uint channel)
{
    return bitfieldInsert(bitfieldInsert(others, others >> 24, int(8 * channel), 8), byte_of(lone, channel), 24, 8);
}

uvec4 pack_block(encoding block)
{
    shape shape = block.shape;
    bc7_mode mode = BC7_MODES[shape.mode];
    uint anchors = mode.subsets > 1 ? BC7_ANCHORS[max(mode.subsets, 2) - 2][shape.partitioning] : 1;
    for_rolled (uint subset = 0; subset < mode.subsets; subset++)
        orient_line(block, subset, block.indices, shape.swaps_indices ? mode.second_index : mode.index,
                    subset_members(mode.subsets, shape.partitioning, subset), anchors);
    if (mode.second_index > 0) {
        orient_line(block, 1, block.lone_indices, shape.swaps_indices ? mode.index : mode.second_index, ALL_TEXELS, 1);
        block.lows.x = join_lone_channel(block.lows.x, block.lows.y, shape.lone_channel);
        block.highs.x = join_lone_channel(block.highs.x, block.highs.y, shape.lone_channel);
    }

    bit_writer bits = bit_writer(0, 0);
    put_bits(bits, 1u << shape.mode, shape.mode + 1);
    put_bits(bits, shape.partitioning, mode.partitioning);
    put_bits(bits, (shape.lone_channel + 1) % 4, mode.rotation);
    put_bits(bits, uint(shape.swaps_indices), mode.index_swap);
    for_rolled (uint channel = 0; channel < 4; channel++) {
        uint width = channel < 3 ? mode.color : mode.alpha;
        for_rolled (uint subset = 0; subset < mode.subsets; subset++) {
            put_bits(bits, byte_of(block.lows[subset], channel) >> 8 - width, width);
            put_bits(bits, byte_of(block.highs[subset], channel) >> 8 - width, width);
        }
    }
    for_rolled (uint subset = 0; subset < mode.subsets; subset++) {
        put_bits(bits, block.lows[subset] >> 7 - mode.color & 1, mode.low_per_end + mode.low_per_subset);
        put_bits(bits, block.highs[subset] >> 7 - mode.color & 1, mode.low_per_end);
    }
    put_indices(bits, shape.swaps_indices ? block.lone_indices : block.indices, mode.index, anchors);
    put_indices(bits, shape.swaps_indices ? block.indices : block.lone_indices, mode.second_index, 1);
    return uvec4(unpackUint2x32(bits.low), unpackUint2x32(bits.high));
}

#endif
