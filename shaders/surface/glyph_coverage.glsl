// How much of a point of text in the world is ink.
#ifndef GLYPH_COVERAGE_GLSL
#define GLYPH_COVERAGE_GLSL

#include "overlay/glyphs.glsl"
#include "surface/material.glsl"

float glyph_coverage(meshlet_draw draw, ochre_point point)
{
    draw_extra extra = EXTRA_OF(draw.placement);
    uint page = frame.materials.at[draw.material].maps[MAP_BASE_COLOR].texture_index;
    vec2 size = textureSize(textures[nonuniformEXT(page)], 0).xy;
    footprint seen = footprint(point.uv * size, point.uv_dx * size, point.uv_dy * size);
    return weighted_for_text(field_coverage(page, extra.region * size.xyxy, seen, extra.growth), extra.tint.rgb);
}

#endif
