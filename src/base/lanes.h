/* Four floats that the compiler keeps in one vector register. */
#pragma once

#include <ochre/math.h>

typedef float lanes __attribute__((vector_size(16), aligned(4), may_alias));

typedef int32_t lane_mask __attribute__((vector_size(16))); /* what a comparison gives */

/* For a hot function: it is compiled for AVX2 too, with all that it calls, and the loader chooses. Both give the same
 * bits. The sanitizers are not ready when the loader asks. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__) &&               \
    !defined(__SANITIZE_ADDRESS__)
#define WITH_WIDE_CLONE __attribute__((target_clones("avx2", "default"), flatten))
#else
#define WITH_WIDE_CLONE
#endif

/* Bit i is set if lane i is. */
static inline uint32_t lane_bits(lane_mask mask)
{
#ifdef __SSE__
    return (uint32_t)__builtin_ia32_movmskps((lanes)mask);
#else
    return (uint32_t)((mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8));
#endif
}

/* `out[i]` gets lane i of each. */
static inline void lanes_transpose(lanes a, lanes b, lanes c, lanes d, lanes out[4])
{
    lanes tops[] = {__builtin_shufflevector(a, b, 0, 4, 1, 5), __builtin_shufflevector(c, d, 0, 4, 1, 5)};
    lanes bottoms[] = {__builtin_shufflevector(a, b, 2, 6, 3, 7), __builtin_shufflevector(c, d, 2, 6, 3, 7)};
    out[0] = __builtin_shufflevector(tops[0], tops[1], 0, 1, 4, 5);
    out[1] = __builtin_shufflevector(tops[0], tops[1], 2, 3, 6, 7);
    out[2] = __builtin_shufflevector(bottoms[0], bottoms[1], 0, 1, 4, 5);
    out[3] = __builtin_shufflevector(bottoms[0], bottoms[1], 2, 3, 6, 7);
}

static inline float lanes_dot(lanes a, lanes b)
{
    lanes product = a * b;
    lanes pairs = product + __builtin_shufflevector(product, product, 2, 3, 0, 1);
    return pairs[0] + pairs[1];
}

/* The compiler makes one instruction of each of these loops. */
static inline lanes lanes_abs(lanes a)
{
    for (int i = 0; i < 4; i++)
        a[i] = fabsf(a[i]);
    return a;
}

static inline lanes lanes_min(lanes a, lanes b)
{
    for (int i = 0; i < 4; i++)
        a[i] = a[i] < b[i] ? a[i] : b[i];
    return a;
}

static inline lanes lanes_max(lanes a, lanes b)
{
    for (int i = 0; i < 4; i++)
        a[i] = a[i] > b[i] ? a[i] : b[i];
    return a;
}

/* NH, from Black et al., "UMAC: Fast and Secure Message Authentication" (1999), with keys that follow no linear rule,
 * or changes to evenly spaced rows could cancel. */
static inline uint64_t lanes_hash(const lanes *rows, uint32_t count)
{
    typedef uint32_t words __attribute__((vector_size(16)));
    typedef uint64_t pairs __attribute__((vector_size(16)));
    const words step = {0x9e3779b9, 0x85ebca6b, 0xc2b2ae35, 0x27d4eb2f};
    words key = {0x165667b1, 0xd3a2646c, 0xfd7046c5, 0xb55a4f09};
    pairs sum = {0};
#pragma GCC unroll 4
    for (uint32_t i = 0; i < count; i++, key = (key + step) ^ key >> 7) {
        pairs keyed = (pairs)((words)rows[i] + key);
#ifdef __SSE2__
        sum += (pairs)__builtin_ia32_pmuludq128((lane_mask)keyed, (lane_mask)(keyed >> 32));
#else
        sum += (keyed & UINT32_MAX) * (keyed >> 32);
#endif
    }
    return sum[0] + sum[1];
}

/* `rotation` or its negative, which is the same rotation: whichever lies nearer to `reference`. */
static inline lanes lanes_nearest_rotation(lanes rotation, lanes reference)
{
    lanes sums = rotation * reference;
    sums += __builtin_shufflevector(sums, sums, 2, 3, 0, 1);
    sums += __builtin_shufflevector(sums, sums, 1, 0, 3, 2);
    return (lanes)((lane_mask)rotation ^ ((lane_mask)sums & INT32_MIN));
}

/* Zero becomes the identity. */
static inline lanes lanes_unit_rotation(lanes rotation)
{
    float squared = lanes_dot(rotation, rotation);
    if (squared > 0) return rotation * (1 / sqrtf(squared));
    return (lanes){0, 0, 0, 1};
}

static inline lanes lanes_of_quat(ochre_quat q)
{
    return (lanes){q.x, q.y, q.z, q.w};
}

static inline lanes lanes_of_vec3(ochre_vec3 v)
{
    return (lanes){v.x, v.y, v.z, 0};
}

static inline ochre_quat quat_of_lanes(lanes v)
{
    return (ochre_quat){v[0], v[1], v[2], v[3]};
}

static inline ochre_vec3 vec3_of_lanes(lanes v)
{
    return (ochre_vec3){v[0], v[1], v[2]};
}
