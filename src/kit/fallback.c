/* Which font draws each character. A letter and its marks stay together, since one font must place them. */
#include "kit/font.h"

/* The default ignorable code points of Unicode, less the fillers and those of single scripts. */
bool is_invisible(uint32_t code_point)
{
    static const uint32_t ranges[][2] = {{0xad, 0xad},     {0x34f, 0x34f},   {0x61c, 0x61c},   {0x200b, 0x200f},
                                         {0x202a, 0x202e}, {0x2060, 0x206f}, {0xfe00, 0xfe0f}, {0xe0000, 0xe0fff}};
    for (size_t i = 0; i < COUNT_OF(ranges) && code_point >= ranges[i][0]; i++)
        if (code_point <= ranges[i][1]) return true;
    return false;
}

static bool has_character(const font *font, uint32_t code_point)
{
    return code_point == '\t' || is_invisible(code_point) || FT_Get_Char_Index(font->face, code_point) != 0;
}

static bool has_cluster(const font *font, const uint32_t *text, uint32_t count)
{
    uint32_t base = text[0];
    if (!has_character(font, base)) return false;
    for (uint32_t i = 1; i < count; i++) {
        uint32_t whole = composed(base, text[i]);
        if (whole && has_character(font, whole))
            base = whole;
        else if (!has_character(font, text[i]))
            return false;
    }
    return true;
}

/* The first font that has all of it, or null. */
static ochre_result find_source(ochre_context *gfx, font *first, const uint32_t *text, uint32_t count, font **out)
{
    *out = first;
    if (has_cluster(first, text, count)) return OCHRE_OK;
    for (uint32_t i = 0; i <= first->fallback_count; i++) {
        TRY(font_open(gfx, i < first->fallback_count ? first->fallbacks[i] : (ochre_font){0}, out));
        if (*out && has_cluster(*out, text, count)) return OCHRE_OK;
    }
    *out = NULL;
    return OCHRE_OK;
}

ochre_result choose_fonts(ochre_context *gfx, font *font, uint32_t first, uint32_t end)
{
    const uint32_t *text = font->code_points.items;
    while (first < end) {
        uint32_t next = first + 1;
        while (next < end && (is_combining(text[next]) || is_invisible(text[next])))
            next++;
        struct font *source;
        TRY(find_source(gfx, font, text + first, next - first, &source));
        if (!source && next - first > 1) TRY(find_source(gfx, font, text + first, 1, &source));
        for (; first < next; first++)
            font->characters.items[first].source = source ? source : font;
    }
    return OCHRE_OK;
}
