/* From characters to glyphs. */
#include "kit/font.h"

#include FT_ADVANCES_H

static float advance_of(const font *font, uint32_t index)
{
    FT_Fixed advance = 0;
    FT_Get_Advance(font->face, index, FT_LOAD_NO_SCALE, &advance);
    return (float)advance;
}

static bool append(font *font, placed_glyph glyph)
{
    struct font *source = glyph.source;
    if (glyph.index == 0)
        glyph =
            (placed_glyph){source, source->replacement, glyph.cluster, {0}, advance_of(source, source->replacement)};
    return ARRAY_PUSH(font->hooks, &font->glyphs, glyph);
}

#if OCHRE_HARFBUZZ

#include <hb-ft.h>

bool shaper_create(font *font)
{
    hb_face_t *face = hb_ft_face_create_referenced(font->face);
    font->shaper = hb_font_create(face);
    hb_face_destroy(face);
    font->buffer = hb_buffer_create();
    return font->shaper != hb_font_get_empty() && hb_buffer_allocation_successful(font->buffer);
}

void shaper_free(font *font)
{
    hb_buffer_destroy(font->buffer);
    hb_font_destroy(font->shaper);
}

uint32_t script_of(uint32_t code_point)
{
    hb_script_t script = hb_unicode_script(hb_unicode_funcs_get_default(), code_point);
    return script == HB_SCRIPT_COMMON || script == HB_SCRIPT_INHERITED || script == HB_SCRIPT_UNKNOWN ? 0 : script;
}

bool is_combining(uint32_t code_point)
{
    hb_unicode_general_category_t category = hb_unicode_general_category(hb_unicode_funcs_get_default(), code_point);
    return category == HB_UNICODE_GENERAL_CATEGORY_NON_SPACING_MARK ||
           category == HB_UNICODE_GENERAL_CATEGORY_SPACING_MARK ||
           category == HB_UNICODE_GENERAL_CATEGORY_ENCLOSING_MARK;
}

uint32_t composed(uint32_t base, uint32_t mark)
{
    hb_codepoint_t whole;
    return hb_unicode_compose(hb_unicode_funcs_get_default(), base, mark, &whole) ? whole : 0;
}

bool shape_run(font *font, uint32_t first, uint32_t end, bool ligatures)
{
    static const hb_feature_t no_ligatures[] = {{HB_TAG('l', 'i', 'g', 'a'), 0, 0, HB_FEATURE_GLOBAL_END},
                                                {HB_TAG('c', 'l', 'i', 'g'), 0, 0, HB_FEATURE_GLOBAL_END}};
    const character *lead = &font->characters.items[first];
    hb_buffer_t *buffer = font->buffer;
    hb_buffer_clear_contents(buffer);
    hb_buffer_add_codepoints(buffer, font->code_points.items, (int)font->code_points.count, first, (int)(end - first));
    hb_buffer_set_direction(buffer, lead->level % 2 ? HB_DIRECTION_RTL : HB_DIRECTION_LTR);
    hb_buffer_set_script(buffer, lead->script ? (hb_script_t)lead->script : HB_SCRIPT_LATIN);
    hb_shape(lead->source->shaper, buffer, no_ligatures, ligatures ? 0 : COUNT_OF(no_ligatures));
    if (!hb_buffer_allocation_successful(buffer)) {
        report(font->hooks, OCHRE_LOG_ERROR, OCHRE_ERROR_MEMORY, "%s: out of memory while shaping", font->label);
        return false;
    }
    unsigned count;
    const hb_glyph_info_t *glyphs = hb_buffer_get_glyph_infos(buffer, &count);
    const hb_glyph_position_t *places = hb_buffer_get_glyph_positions(buffer, NULL);
    for (unsigned i = 0; i < count; i++) {
        vec2 offset = {(float)places[i].x_offset, (float)-places[i].y_offset};
        if (!append(font, (placed_glyph){lead->source, glyphs[i].codepoint, glyphs[i].cluster, offset,
                                         (float)places[i].x_advance}))
            return false;
    }
    return true;
}

#else

bool shaper_create(font *font)
{
    (void)font;
    return true;
}

void shaper_free(font *font)
{
    (void)font;
}

uint32_t script_of(uint32_t code_point)
{
    (void)code_point;
    return 0;
}

/* Nothing places a mark on its letter, so they need not share a font. */
bool is_combining(uint32_t code_point)
{
    (void)code_point;
    return false;
}

uint32_t composed(uint32_t base, uint32_t mark)
{
    (void)base;
    (void)mark;
    return 0;
}

bool shape_run(font *font, uint32_t first, uint32_t end, bool ligatures)
{
    (void)ligatures;
    struct font *source = font->characters.items[first].source;
    uint32_t start = font->glyphs.count;
    for (uint32_t step = 0; step < end - first; step++) {
        uint32_t at = font->characters.items[first].level % 2 ? end - 1 - step : first + step;
        if (is_invisible(font->code_points.items[at])) continue;
        uint32_t index = FT_Get_Char_Index(source->face, font->code_points.items[at]);
        placed_glyph *previous = font->glyphs.count > start ? &font->glyphs.items[font->glyphs.count - 1] : NULL;
        FT_Vector kerning;
        if (previous && !FT_Get_Kerning(source->face, previous->index, index, FT_KERNING_UNSCALED, &kerning))
            previous->advance += (float)kerning.x;
        if (!append(font, (placed_glyph){source, index, at, {0}, advance_of(source, index)})) return false;
    }
    return true;
}

#endif
