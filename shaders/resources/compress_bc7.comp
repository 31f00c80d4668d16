#version 460
// Compresses to BC7. A block tries the modes in turn, each with the partitions or the lone channel that an estimate
// favours, and keeps the one with the least squared error. It stops early once that is too small to see.
#define DIVISIBLE
#include "lib/prelude.glsl"

#include "resources/bc7_bits.glsl"

const uint ALPHA = 3;

// A mean squared error of 2/3 in three channels, which is 50 dB.
const float GOOD_ENOUGH = 32;

// About how much of the spread along a line its indices lose.
const float INDEX_LOSS = 0.03;

// A mode, and which of its choices to try: the rank of a partition, or one of the two below.
const uint SWAPPED = 1;
const uint LONE_ALPHA = 2;
const uvec2 TRIALS[] = {{6, 0}, {5, 0}, {4, 0}, {4, SWAPPED}, {5, LONE_ALPHA}, {4, LONE_ALPHA | SWAPPED},
                        {1, 0}, {3, 0}, {1, 1}, {3, 1},       {7, 0},          {7, 1},
                        {2, 0}, {0, 0}};

vec4 stored_channels()
{
    return vec4(1, 1, 1, args.channel_count > ALPHA ? 1 : 0);
}

vec4 one_channel(uint channel)
{
    return vec4(equal(uvec4(0, 1, 2, 3), uvec4(channel)));
}

// Estimates sort as their bits do, and the choice rides in the lowest of those.
uint ranking_key(float estimate, uint choice)
{
    return (floatBitsToUint(estimate) & ~(BC7_PARTITIONS - 1)) | choice;
}

float estimate_error(moments texels, vec4 channels)
{
    spread spread = spread_of(texels, channels);
    return spread.across + INDEX_LOSS * spread.along;
}

// The one without which the rest lie nearest to a line.
uint best_lone_channel(moments whole)
{
    uint best = ~0u;
    for_rolled (uint channel = 0; channel < args.channel_count; channel++)
        best = min(best, ranking_key(estimate_error(whole, stored_channels() - one_channel(channel)), channel));
    return best % BC7_PARTITIONS;
}

// The best partition, the second best, and the best of the first 16, which are all that mode 0 has.
uvec3 rank_partitions(moments whole, uint subset_count)
{
    uvec3 best = uvec3(~0u);
    for_rolled (uint partitioning = 0; partitioning < BC7_PARTITIONS; partitioning++) {
        moments rest = whole;
        float estimate = 0;
        for_rolled (uint subset = 1; subset < subset_count; subset++) {
            moments part = moments_of(subset_members(subset_count, partitioning, subset));
            estimate += estimate_error(part, stored_channels());
            rest = moments_without(rest, part);
        }
        uint key = ranking_key(estimate + estimate_error(rest, stored_channels()), partitioning);
        best.xy = uvec2(min(best.x, key), clamp(key, best.x, best.y));
        if (partitioning < 16) best.z = best.x;
    }
    return best % BC7_PARTITIONS;
}

line_format format_of_line(shape shape, bc7_mode mode, bool is_lone)
{
    vec4 channels = mode.alpha > 0 ? stored_channels() : vec4(1, 1, 1, 0);
    if (mode.second_index > 0)
        channels *= is_lone ? one_channel(shape.lone_channel) : 1 - one_channel(shape.lone_channel);
    uint low_bits = 2 * mode.low_per_end + mode.low_per_subset;
    return line_format(channels, (is_lone ? mode.alpha : mode.color) + min(low_bits, 1), low_bits,
                       is_lone != shape.swaps_indices ? mode.second_index : mode.index);
}

encoding encode(shape shape)
{
    bc7_mode mode = BC7_MODES[shape.mode];
    encoding block = encoding(shape, uvec3(0), uvec3(0), 0, 0, 0);
    for_rolled (uint i = 0; i < mode.subsets + min(mode.second_index, 1); i++) {
        bool is_lone = i == mode.subsets;
        line line = fit_line(subset_members(mode.subsets, shape.partitioning, i), format_of_line(shape, mode, is_lone));
        block.lows[i] = line.ends.x;
        block.highs[i] = line.ends.y;
        block.indices |= is_lone ? 0 : line.indices;
        block.lone_indices |= is_lone ? line.indices : 0;
        block.error += line.error;
    }
    return block;
}

// Mode 5 holds any one colour exactly: a value that 7 bits lack lies a third of the way to the next that they have.
encoding encode_plain()
{
    vec4 color = texel_at(0);
    vec4 code = floor(color / 2);
    vec4 low = widen(code, 7);
    vec4 high = widen(code + color - low, 7);
    uint alpha = block_texels[0];
    return encoding(shape(5, 0, ALPHA, false), uvec3(packUnorm4x8(low / 255), alpha, 0),
                    uvec3(packUnorm4x8(high / 255), alpha, 0), 0x1111111111111111ul, 0, 0);
}

encoding search()
{
    uint varied = 0;
    uint common_bits = ~0u;
    for_unrolled (uint i = 0; i < BLOCK_TEXELS; i++) {
        varied |= block_texels[i] ^ block_texels[0];
        common_bits &= block_texels[i];
    }
    bool is_opaque = byte_of(common_bits, ALPHA) == 255;
    encoding best = encode_plain();
    if (varied != 0) best.error = NO_FIT;

    moments whole = moments_of(ALL_TEXELS);
    uint lone_channel = best_lone_channel(whole);
    uint ranked_subsets = 1;
    uvec3 partitions = uvec3(0);
    for_rolled (uint i = 0; i < TRIALS.length() && best.error > GOOD_ENOUGH; i++) {
        uint number = TRIALS[i].x;
        uint choice = TRIALS[i].y;
        bc7_mode mode = BC7_MODES[number];
        shape shape = shape(number, 0, lone_channel, false);
        if (mode.subsets > 1) {
            // Mode 7 is mode 3 with alpha, for which it gives up bits.
            if (is_opaque == (mode.alpha > 0)) continue;
            if (mode.subsets != ranked_subsets) partitions = rank_partitions(whole, mode.subsets);
            ranked_subsets = mode.subsets;
            shape.partitioning = partitions[number == 0 ? 2 : choice];
        } else if (has_flag(choice, LONE_ALPHA)) {
            if (is_opaque || lone_channel == ALPHA) continue;
            shape.lone_channel = ALPHA;
        }
        shape.swaps_indices = mode.index_swap > 0 && has_flag(choice, SWAPPED);
        encoding tried = encode(shape);
        if (tried.error < best.error) best = tried;
    }
    return best;
}

void main()
{
    uint block = thread_block();
    load_block(min(block, args.block_count - 1));
    if (block < args.block_count) uvec4_pointer(args.blocks).at[block] = pack_block(search());
}
