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
    if (glyph.index == 0)
        glyph = (placed_glyph){font->replacement, glyph.cluster, {0}, advance_of(font, font->replacement)};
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
    hb_shape(font->shaper, buffer, no_ligatures, ligatures ? 0 : COUNT_OF(no_ligatures));
    if (!hb_buffer_allocation_successful(buffer)) {
        report(font->hooks, OCHRE_LOG_ERROR, OCHRE_ERROR_MEMORY, "%s: out of memory while shaping", font->label);
        return false;
    }
    unsigned count;
    const hb_glyph_info_t *glyphs = hb_buffer_get_glyph_infos(buffer, &count);
    const hb_glyph_position_t *places = hb_buffer_get_glyph_positions(buffer, NULL);
    for (unsigned i = 0; i < count; i++) {
        vec2 offset = {(float)places[i].x_offset, (float)-places[i].y_offset};
        if (!append(font, (placed_glyph){glyphs[i].codepoint, glyphs[i].cluster, offset, (float)places[i].x_advance}))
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

bool shape_run(font *font, uint32_t first, uint32_t end, bool ligatures)
{
    (void)ligatures;
    for (uint32_t step = 0; step < end - first; step++) {
        uint32_t at = font->characters.items[first].level % 2 ? end - 1 - step : first + step;
        uint32_t index = FT_Get_Char_Index(font->face, font->code_points.items[at]);
        placed_glyph *previous = step ? &font->glyphs.items[font->glyphs.count - 1] : NULL;
        FT_Vector kerning;
        if (previous && !FT_Get_Kerning(font->face, previous->index, index, FT_KERNING_UNSCALED, &kerning))
            previous->advance += (float)kerning.x;
        if (!append(font, (placed_glyph){index, at, {0}, advance_of(font, index)})) return false;
    }
    return true;
}

#endif
