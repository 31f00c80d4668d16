// For kernels that look far from their own pixel. A tile does so in a survey of the whole picture, and any other frame
// in its own images.
#ifndef SURVEY_GLSL
#define SURVEY_GLSL

#include "lib/view.glsl"

view surveying(view seen)
{
    if (HAS(FEATURE_TILED)) return frame.survey_camera;
    return seen;
}

// The nearest texel to a pixel, which may lie outside the view.
ivec2 surveyed_texel(view seen, ivec2 pixel)
{
    if (!HAS(FEATURE_TILED)) return clamp(pixel, ivec2(0), ivec2(seen.size) - 1);
    return clamp(pixel + ivec2(frame.tile_corner), ivec2(0), ivec2(frame.picture_size) - 1) / int(frame.survey_stride);
}

// The same for a pixel's centre, with no rounding.
vec2 surveyed_place(ivec2 pixel)
{
    if (!HAS(FEATURE_TILED)) return vec2(pixel) + 0.5;
    return (vec2(pixel + ivec2(frame.tile_corner)) + 0.5) / float(frame.survey_stride);
}

#endif
