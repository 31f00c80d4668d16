// What the kernels that compress textures share: the thread's block of texels, and the fitting of a line's ends.
#ifndef BLOCK_GLSL
#define BLOCK_GLSL

#include "shared/resources.h"

layout(local_size_x = COMPRESS_GROUP_SIZE) in;
ARGS(compress_args);

const uint BLOCK_SIDE = 4;
const uint BLOCK_TEXELS = BLOCK_SIDE * BLOCK_SIDE;
const float NO_FIT = 1e30; // an error that any fit beats

// In rows, with the channels that are to be stored first. Of the rest, colours are 0 and alpha is 255.
uint block_texels[BLOCK_TEXELS];

uint thread_block()
{
    return (GROUP_ID.x * gl_NumWorkGroups.y + GROUP_ID.y) * COMPRESS_GROUP_SIZE + gl_LocalInvocationIndex;
}

// A block that overhangs its level repeats the last row or column.
void load_block(uint block)
{
    uvec2 size = args.size;
    uvec2 blocks = (size + BLOCK_SIDE - 1) / BLOCK_SIDE;
    uint first_texel = 0;
    while (block >= blocks.x * blocks.y) {
        block -= blocks.x * blocks.y;
        first_texel += (size.x * size.y + 3) & ~3u;
        size = max(size / 2, 1);
        blocks = (size + BLOCK_SIDE - 1) / BLOCK_SIDE;
    }
    uvec2 corner = uvec2(block % blocks.x, block / blocks.x) * BLOCK_SIDE;
    uint kept = ~0u >> 32 - 8 * args.channel_count;
    for_unrolled (uint i = 0; i < BLOCK_TEXELS; i++) {
        uvec2 place = min(corner + uvec2(i % BLOCK_SIDE, i / BLOCK_SIDE), size - 1);
        uint texel = args.texels.at[first_texel + place.y * size.x + place.x];
        uint ordered = 0;
        for_unrolled (uint channel = 0; channel < 4; channel++)
            ordered |= byte_of(texel, byte_of(args.sources, channel)) << 8 * channel;
        block_texels[i] = (ordered & kept) | (0xff000000 & ~kept);
    }
}

// Texels that each lie some share of the way along a line.
struct shares {
    vec3 powers; // the sums of the shares to the powers 0, 1 and 2
    vec4 texels; // the sum of the texels
    vec4 weighted_texels;
};

const shares NO_SHARES = shares(vec3(0), vec4(0), vec4(0));

void add_share(inout shares sums, float share, vec4 texel)
{
    sums.powers += vec3(1, share, share * share);
    sums.texels += texel;
    sums.weighted_texels += share * texel;
}

// Moves the line's ends to where the squared error is least, unless the shares are all the same.
void solve_ends(shares sums, inout vec4 low, inout vec4 high)
{
    float determinant = sums.powers.x * sums.powers.z - square(sums.powers.y);
    if (determinant < 1e-3) return;
    vec4 span = (sums.powers.x * sums.weighted_texels - sums.powers.y * sums.texels) / determinant;
    low = (sums.texels - sums.powers.y * span) / sums.powers.x;
    high = low + span;
}

#endif
