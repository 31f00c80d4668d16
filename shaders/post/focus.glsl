// How far out of focus a pixel is.
#ifndef FOCUS_GLSL
#define FOCUS_GLSL

#include "lib/screen.glsl"

// The radius of its disc of blur, in cells: negative in front of the focus.
float confusion_at(focus_args focus, view seen, float depth)
{
    float ranges = (distance_or_far(seen, depth) - focus.distance) / focus.range;
    return sign(ranges) * saturate(abs(ranges) - 1) * focus.radius;
}

#endif
