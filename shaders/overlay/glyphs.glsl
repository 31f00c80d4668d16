// How much of a pixel a glyph covers, on the screen or in the world.
#ifndef GLYPHS_GLSL
#define GLYPHS_GLSL

#include "shared/canvas.h"

// A pixel's place, and how that changes with the next pixel right and down.
struct footprint {
    vec2 place;
    vec2 right;
    vec2 down;
};

// Green, "Improved Alpha-Tested Magnification for Vector Textures and Special Effects", 2007. Four samples on a rotated
// grid keep small and slanted text whole. All lengths are in the page's texels, and `growth` moves the edge out.
float field_coverage(uint page, vec4 region, footprint seen, float growth)
{
    vec2 size = textureSize(textures[nonuniformEXT(page)], 0).xy;
    float ramp = min(0.65 * sqrt(length(seen.right) * length(seen.down)), 2 * (FIELD_SPREAD - 1 - growth));
    vec2 offset = vec2(0.1, 0.3);
    float coverage = 0;
    for (int i = 0; i < 4; i++) {
        vec2 place = clamp(seen.place + offset.x * seen.right + offset.y * seen.down, region.xy + 0.5, region.zw - 0.5);
        float value = textureLod(nonuniformEXT(sampler2DArray(textures[nonuniformEXT(page)], samplers[SAMPLER_CLAMP])),
                                 vec3(place / size, 0), 0)
                          .r;
        coverage += saturate(((value - 1) * FIELD_SPREAD + growth) / ramp + 0.5);
        offset = vec2(-offset.y, offset.x);
    }
    return coverage / 4;
}

// Blending in linear light thins dark text and fattens light text. This takes back most of that.
float weighted_for_text(float coverage, vec3 color)
{
    float lightness = sqrt(saturate(dot(color, vec3(0.2126, 0.7152, 0.0722))));
    return coverage + coverage * (1 - coverage) * mix(0.8, -0.6, lightness);
}

#endif
