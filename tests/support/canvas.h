/* What the tests of 2D drawing share. */
#pragma once

#include "support/scenery.h"

/* 0xRRGGBBAA */
static inline uint32_t shown_at(const stage *stage, uint32_t x, uint32_t y)
{
    const uint8_t *pixel = stage_pixel(stage, x, y);
    return (uint32_t)pixel[0] << 24 | pixel[1] << 16 | pixel[2] << 8 | pixel[3];
}

static inline float linear_at(const stage *stage, uint32_t x, uint32_t y, int channel)
{
    return ochre_srgb_to_linear((float)stage_pixel(stage, x, y)[channel] / 255);
}

/* One channel's linear sum, and the rectangle round its pixels of a quarter or more. */
typedef struct ink {
    float area;
    int left, top, right, bottom; /* the last two are one past */
} ink;

static inline ink ink_of(const stage *stage, int channel)
{
    ink found = {0, INT32_MAX, INT32_MAX};
    for (int y = 0; y < (int)stage->picture.height; y++)
        for (int x = 0; x < (int)stage->picture.width; x++) {
            float value = linear_at(stage, x, y, channel);
            found.area += value;
            if (value < 0.25f) continue;
            found = (ink){found.area, x < found.left ? x : found.left, y < found.top ? y : found.top,
                          x < found.right ? found.right : x + 1, y + 1};
        }
    return found;
}

#define assert_ink(found, at_left, at_top, at_right, at_bottom, tolerance)                                             \
    do {                                                                                                               \
        ink seen = (found);                                                                                            \
        assert_near(seen.left, at_left, tolerance);                                                                    \
        assert_near(seen.top, at_top, tolerance);                                                                      \
        assert_near(seen.right, at_right, tolerance);                                                                  \
        assert_near(seen.bottom, at_bottom, tolerance);                                                                \
    } while (0)
