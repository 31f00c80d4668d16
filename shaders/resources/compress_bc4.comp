#version 460
// Compresses to BC4, or to BC5, which is a block of BC4 for each of two channels. The Khronos Data Format Specification
// defines them under the name RGTC.
#define DIVISIBLE
#include "lib/prelude.glsl"

#include "resources/block.glsl"

const uint STARTS = 4;
const uint REFINEMENTS = 3;

struct encoding {
    uint64_t bits;
    float error;
};

// A block has eight values from end to end if its first end is the greater. Otherwise it has six, and 0 and 255.
encoding encode(uint channel, vec2 ends, bool has_extremes, out shares sums)
{
    float steps = has_extremes ? 5 : 7;
    float first = has_extremes ? ends.x : ends.y;
    float span = (has_extremes ? ends.y : ends.x) - first;
    encoding result = encoding(uint(first) | uint(first + span) << 8, 0);
    sums = NO_SHARES;
    for_unrolled (uint i = 0; i < BLOCK_TEXELS; i++) {
        float value = float(byte_of(block_texels[i], channel));
        float place = span == 0 ? 0 : round(saturate((value - first) / span) * steps);
        float miss = abs(first + span * place / steps - value);
        uint index = place == 0 ? 0 : place == steps ? 1 : uint(place) + 1;
        if (has_extremes && min(value, 255 - value) < miss) {
            miss = min(value, 255 - value);
            index = value < 128 ? 6 : 7;
        } else {
            add_share(sums, place / steps, vec4(value));
        }
        result.bits |= uint64_t(index) << 16 + 3 * i;
        result.error += square(miss);
    }
    return result;
}

// The least and the greatest value, or those between 0 and 255.
vec2 range_of(uint channel, bool has_extremes)
{
    vec2 range = vec2(255, 0);
    for_unrolled (uint i = 0; i < BLOCK_TEXELS; i++) {
        float value = float(byte_of(block_texels[i], channel));
        if (!has_extremes || (value > 0 && value < 255)) range = vec2(min(range.x, value), max(range.y, value));
    }
    return range;
}

// Least squares finds only the nearest dip in the error, so it starts from several places.
uint64_t compress_channel(uint channel)
{
    encoding best = encoding(0, NO_FIT);
    for_rolled (uint start = 0; start < STARTS && best.error > 0; start++) {
        bool has_extremes = start == 1;
        vec2 ends = range_of(channel, has_extremes);
        ends += (ends.y - ends.x) / 14 * vec2(start == 2 ? 1 : 0, start == 3 ? -1 : 0);
        for_rolled (uint pass = 0; pass < REFINEMENTS; pass++) {
            shares sums;
            ends = clamp(round(vec2(min(ends.x, ends.y), max(ends.x, ends.y))), 0, 255);
            encoding tried = encode(channel, ends, has_extremes, sums);
            if (tried.error < best.error) best = tried;
            vec4 low = vec4(ends.x);
            vec4 high = vec4(ends.y);
            solve_ends(sums, low, high);
            ends = vec2(low.x, high.x);
        }
    }
    return best.bits;
}

void main()
{
    uint block = thread_block();
    load_block(min(block, args.block_count - 1));
    if (block >= args.block_count) return;
    for_rolled (uint channel = 0; channel < args.channel_count; channel++)
        args.blocks.at[block * args.channel_count + channel] = unpackUint2x32(compress_channel(channel));
}
