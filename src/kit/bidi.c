/* The directions and scripts of a paragraph. FriBidi applies Unicode's bidirectional algorithm (UAX #9). */
#include "kit/font.h"

#if OCHRE_FRIBIDI

#include <fribidi.h>

_Static_assert(sizeof(FriBidiCharType) == sizeof(uint32_t) && sizeof(FriBidiBracketType) == sizeof(uint32_t),
               "FriBidi's arrays are carved from words");

/* Returns whether any may raise a level. Most text has none, and is spared FriBidi's allocations. */
static bool classify(const uint32_t *text, uint32_t count, FriBidiCharType *types)
{
    fribidi_get_bidi_types(text, (FriBidiStrIndex)count, types);
    bool is_mixed = false;
    for (uint32_t i = 0; i < count; i++) {
        /* The control characters that FriBidi would end a paragraph at do not end ours. */
        if (types[i] == FRIBIDI_TYPE_BS) types[i] = FRIBIDI_TYPE_WS;
        is_mixed |= FRIBIDI_IS_RTL(types[i]) || FRIBIDI_IS_ARABIC(types[i]);
    }
    return is_mixed;
}

static bool resolve_levels(font *font, const uint32_t *text, character *characters, uint32_t count, uint8_t *level)
{
    if (!ARRAY_RESERVE(font->hooks, &font->bidi_words, 2 * count + divide_up(count, sizeof(uint32_t)))) return false;
    FriBidiCharType *types = font->bidi_words.items;
    FriBidiBracketType *brackets = types + count;
    FriBidiLevel *levels = (FriBidiLevel *)(brackets + count);
    if (!classify(text, count, types)) return true;
    fribidi_get_bracket_types(text, (FriBidiStrIndex)count, types, brackets);
    FriBidiParType direction = FRIBIDI_PAR_ON;
    if (!fribidi_get_par_embedding_levels_ex(types, brackets, (FriBidiStrIndex)count, &direction, levels)) {
        report(font->hooks, OCHRE_LOG_ERROR, OCHRE_ERROR_MEMORY, "%s: out of memory while ordering", font->label);
        return false;
    }
    *level = FRIBIDI_IS_RTL(direction) != 0;
    for (uint32_t i = 0; i < count; i++)
        characters[i].level = (uint8_t)MAX(levels[i], *level);
    return true;
}

#endif

/* What all scripts share takes the script before it, or at the start the one after. */
static void resolve_scripts(const uint32_t *code_points, character *text, uint32_t count)
{
    uint32_t script = 0;
    for (uint32_t i = 0; i < count && !script; i++)
        script = script_of(code_points[i]);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t own = script_of(code_points[i]);
        if (own) script = own;
        text[i].script = script;
    }
}

bool resolve_paragraph(font *font, uint32_t first, uint32_t end, uint8_t *level)
{
    const uint32_t *text = font->code_points.items + first;
    character *characters = font->characters.items + first;
    uint32_t count = end - first;
    for (uint32_t i = 0; i < count; i++)
        characters[i] = (character){0};
    resolve_scripts(text, characters, count);
    *level = 0;
#if OCHRE_FRIBIDI
    if (count > 0) return resolve_levels(font, text, characters, count, level);
#endif
    return true;
}
