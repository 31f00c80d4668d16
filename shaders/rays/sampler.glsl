// Pairs of numbers from 0 to 1 that spread evenly over a pixel's samples, and owe nothing to any other pair or pixel.
// Burley, "Practical Hash-based Owen Scrambling", 2020.
#ifndef SAMPLER_GLSL
#define SAMPLER_GLSL

#include "lib/packing.glsl"

// Each bit is changed by those below it alone. The constants are Nathan Vegdahl's.
uint scramble_upwards(uint bits, uint seed)
{
    bits ^= bits * 0x3d20adeau;
    bits = (bits + seed) * (seed >> 16 | 1);
    bits ^= bits * 0x05526c56u;
    return bits ^ bits * 0x53a22864u;
}

// The second dimension of Sobol's sequence, with its bits in reverse: Pascal's triangle, applied by halves.
uint reversed_sobol(uint index)
{
    index ^= index >> 1 & 0x55555555u;
    index ^= index >> 2 & 0x33333333u;
    index ^= index >> 4 & 0x0f0f0f0fu;
    index ^= index >> 8 & 0x00ff00ffu;
    return index ^ index >> 16;
}

vec2 sample_pair(uint seed, uint sample_number, uint dimension)
{
    seed = hash(seed + 0x9e3779b9u * dimension);
    uint index = bitfieldReverse(scramble_upwards(bitfieldReverse(sample_number), seed));
    uvec2 bits =
        uvec2(scramble_upwards(index, hash(seed + 1)), scramble_upwards(reversed_sobol(index), hash(seed + 2)));
    return vec2(bitfieldReverse(bits) >> 8) * exp2(-24.0);
}

// Takes the first choice with that chance, and stretches what is left of the number for the next choice.
bool choose(float chance, inout float random)
{
    bool is_chosen = random < chance;
    random = min(is_chosen ? random / chance : (random - chance) / (1 - chance), 1 - exp2(-24.0));
    return is_chosen;
}

#endif
