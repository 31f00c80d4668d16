// Lens distortion.
#ifndef LENS_GLSL
#define LENS_GLSL

// From a place in the bent picture to the one that it shows, both as offsets from the centre. A barrel keeps the
// corners where they are, so nothing outside the frame is needed.
vec2 unbend(vec2 offset, vec2 center, float bend)
{
    return offset * ((1 + bend * dot(offset, offset) / dot(center, center)) / (1 + max(bend, 0)));
}

#endif
