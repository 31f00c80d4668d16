// Keys that sort the leaves of a tree, so that neighbours in their order are neighbours in space.
#ifndef KEYS_GLSL
#define KEYS_GLSL

const uint MOST_KEY_BITS = 16; // for each axis

// Skilling, "Programming the Hilbert Curve", 2004. Unlike Morton's curve it never jumps, so any run of it is compact.
uint64_t hilbert_index(uvec3 cell, uint bits)
{
    for (uint bit = 1u << bits - 1; bit > 1; bit >>= 1) {
        for_unrolled (int axis = 0; axis < 3; axis++) {
            bool is_set = has_flag(cell[axis], bit);
            uint flips = is_set ? bit - 1 : (cell.x ^ cell[axis]) & bit - 1;
            cell.x ^= flips;
            if (!is_set) cell[axis] ^= flips;
        }
    }
    cell.y ^= cell.x;
    cell.z ^= cell.y;
    uint64_t index = 0;
    uint parity = 0;
    for (int bit = int(bits) - 1; bit >= 0; bit--) {
        uvec3 digits = cell >> bit & 1;
        index = index << 3 | uint64_t((digits.x << 2 | digits.y << 1 | digits.z) ^ 7 * parity);
        parity ^= digits.z;
    }
    return index;
}

uint64_t empty_key(uint index)
{
    return uint64_t(3) << 62 | uint64_t(index);
}

// Large leaves come first, since each would spoil the box of the small ones beside it.
uint64_t leaf_key(vec3 center, float size, uint index, uint index_bits)
{
    uint bits = min((62 - index_bits) / 3, MOST_KEY_BITS);
    vec3 place = clamp((center - frame.rays.low) * frame.rays.inverse_side, 0.0, 0.99999);
    float share = size * frame.rays.inverse_side;
    uint kind = share > 0.25 ? 0 : share > 0.04 ? 1 : 2;
    return uint64_t(kind) << 62 | hilbert_index(uvec3(place * float(1u << bits)), bits) << index_bits | uint64_t(index);
}

uint index_in_key(uint64_t key, uint index_bits)
{
    return uint(key) & (1u << index_bits) - 1;
}

#endif
