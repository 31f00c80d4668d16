#include "animation/sample.h"

#include "base/common.h"

#include <string.h>

/* Up to this angle between two keys (52 degrees), the series in slerp is right to 2e-6. */
static const float SERIES_LEAST_COSINE = 0.9f;

/* The last key that is not after `seconds`, which lies before the group's last key and not before its first. Most clips
 * are baked at a steady rate, so the first guess is nearly always right. */
static uint32_t find_key(const key_group *group, float seconds)
{
    const float *times = group->times;
    float guess = (seconds - times[0]) * group->keys_per_second;
    uint32_t low = guess < (float)(group->key_count - 2) ? (uint32_t)guess : group->key_count - 2;
    if (times[low] <= seconds && seconds < times[low + 1]) return low;

    low = 0;
    for (uint32_t high = group->key_count - 1; high - low > 1;) {
        uint32_t middle = low + (high - low) / 2;
        if (times[middle] <= seconds)
            low = middle;
        else
            high = middle;
    }
    return low;
}

/* The weights sin(t a) / sin(a) are a series in cos(a) - 1 (Eberly, "A Fast and Accurate Algorithm for Computing
 * SLERP", 2011). Its coefficients depend on t alone, so all the rotations of a row share them. */
typedef struct series {
    lanes constant, linear, quadratic, cubic;
} series;

static inline series series_at(float t)
{
    series terms = {.constant = {t, t, t, t}};
    lanes squared = terms.constant * terms.constant;
    terms.linear = terms.constant * (squared - 1) / 3;
    terms.quadratic = terms.linear * (squared - 4) / 10;
    terms.cubic = terms.quadratic * (squared - 9) / 21;
    return terms;
}

static inline lanes series_sum(const series *terms, lanes x)
{
    return terms->constant + x * (terms->linear + x * (terms->quadratic + x * terms->cubic));
}

/* Four rotations that lie `step` apart, which may be zero. */
static inline void slerp_four(const lanes *from, const lanes *to, size_t step, const series terms[2], lanes *out)
{
    lanes products[4];
    lanes_transpose(from[0] * to[0], from[step] * to[step], from[2 * step] * to[2 * step],
                    from[3 * step] * to[3 * step], products);
    lanes cosines = (products[0] + products[2]) + (products[1] + products[3]);
    lanes leaving = series_sum(&terms[0], cosines - 1);
    lanes arriving = series_sum(&terms[1], cosines - 1);
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++)
        out[i * step] = from[i * step] * leaving[i] + to[i * step] * arriving[i];
    for (uint32_t wide = lane_bits(cosines < SERIES_LEAST_COSINE); wide; wide &= wide - 1) {
        size_t i = step * __builtin_ctz(wide);
        out[i] = lanes_of_quat(ochre_quat_slerp(quat_of_lanes(from[i]), quat_of_lanes(to[i]), terms[1].constant[0]));
    }
}

static void slerp(const lanes *from, const lanes *to, float t, uint32_t count, lanes *out)
{
    if (count == 0) return;
    const series terms[] = {series_at(1 - t), series_at(t)};
    for (uint32_t i = 0; count < 4 && i < count; i++)
        slerp_four(from + i, to + i, 0, terms, out + i);
    for (uint32_t i = 0; count >= 4 && i < count; i += 4) {
        uint32_t first = MIN(i, count - 4);
        slerp_four(from + first, to + first, 1, terms, out + first);
    }
}

/* The Hermite spline of the glTF specification's appendix C. `from` is the row of a key's values. */
static void spline(const lanes *from, size_t row, float t, float interval, uint32_t count, lanes *out)
{
    float rise = t * t * (3 - 2 * t);
    float leaving = interval * t * (1 - t) * (1 - t);
    float arriving = interval * t * t * (t - 1);
    for (uint32_t i = 0; i < count; i++)
        out[i] =
            from[i] * (1 - rise) + from[row + i] * leaving + from[2 * row + i] * arriving + from[3 * row + i] * rise;
}

/* Samples `count` of the group's channels, from `first` on. */
WITH_WIDE_CLONE static void sample_group(const key_group *group, float seconds, uint32_t first, uint32_t count,
                                         lanes *out)
{
    uint32_t last = group->key_count - 1;
    uint32_t key = seconds < group->times[0] ? 0 : last;
    bool between = seconds >= group->times[0] && seconds < group->times[last];
    if (between) key = find_key(group, seconds);

    size_t row = group->row_length;
    bool cubic = group->interpolation == INTERPOLATION_CUBIC;
    const lanes *from = group->values + row * (cubic ? 3 * (size_t)key + 1 : key) + first;
    uint32_t rotations = group->rotation_count > first ? MIN(group->rotation_count - first, count) : 0;
    if (!between || group->interpolation == INTERPOLATION_STEP) {
        memcpy(out, from, count * sizeof *out);
    } else {
        float interval = group->times[key + 1] - group->times[key];
        float t = (seconds - group->times[key]) / interval;
        if (cubic) {
            spline(from, row, t, interval, count, out);
        } else {
            slerp(from, from + row, t, rotations, out);
#pragma GCC unroll 4
            for (uint32_t i = rotations; i < count; i++)
                out[i] = from[i] + (from[row + i] - from[i]) * t;
        }
    }
    for (uint32_t i = 0; cubic && i < rotations; i++)
        out[i] = lanes_unit_rotation(out[i]);
}

void clip_sample(const clip_keys *keys, float seconds, lanes *out)
{
    for (uint32_t i = 0; i < keys->group_count; i++) {
        sample_group(&keys->groups[i], seconds, 0, keys->groups[i].channel_count, out);
        out += keys->groups[i].channel_count;
    }
}

uint32_t clip_find_channel(const clip_keys *keys, uint32_t slot)
{
    for (uint32_t i = 0; i < keys->channel_count; i++)
        if (keys->slots[i] == slot) return i;
    return OCHRE_NONE;
}

lanes clip_sample_channel(const clip_keys *keys, uint32_t channel, float seconds)
{
    const key_group *group = keys->groups;
    for (; channel >= group->channel_count; group++)
        channel -= group->channel_count;
    lanes value = {0};
    sample_group(group, seconds, channel, 1, &value);
    return value;
}
