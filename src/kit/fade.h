/* The cross-fade from a near version of something to a far one. */
#pragma once

#include <stdbool.h>

static inline bool fade_is_valid(float fade)
{
    return fade >= 0 && fade <= 1;
}

/* The far version's share at a distance short of the hand-over. The fade takes the last `fade` of the way there. */
static inline float fade_share(float distance, float hand_over, float fade)
{
    float left = 1 - distance / hand_over;
    return left < fade ? 1 - left / fade : 0;
}
