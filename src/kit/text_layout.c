/* Decodes text, breaks it into lines, and places its glyphs. */
#include "kit/font.h"

#include <math.h>

enum {
    BYTE_ORDER_MARK = 0xfeff,
    ZERO_WIDTH_SPACE = 0x200b,
    LINE_SEPARATOR = 0x2028,
    PARAGRAPH_SEPARATOR = 0x2029,
};

static const float TAB_EMS = 2;

/* Text must fit the width that it measured, however the two sums round. */
static const float WRAP_SLACK = 1.0001f;

typedef struct setter {
    ochre_context *gfx;
    font *font;
    const ochre_text_style *style;
    float scale; /* view units for each font unit */
    float pen;
} setter;

/* Each maximal part of an ill-formed sequence is one replacement, as the Unicode Standard advises. */
static uint32_t decode(const uint8_t **text)
{
    uint32_t lead = *(*text)++;
    if (lead < 0x80) return lead;
    if (lead < 0xc2 || lead > 0xf4) return REPLACEMENT_CHARACTER;
    int following = 1 + (lead >= 0xe0) + (lead >= 0xf0);
    uint32_t code_point = lead & 0x3fu >> following;
    uint8_t low = 0x80;
    uint8_t high = 0xbf;
    if (lead == 0xe0) low = 0xa0;
    if (lead == 0xf0) low = 0x90;
    if (lead == 0xed) high = 0x9f;
    if (lead == 0xf4) high = 0x8f;
    for (; following > 0; following--, low = 0x80, high = 0xbf) {
        if (**text < low || **text > high) return REPLACEMENT_CHARACTER;
        code_point = code_point << 6 | (*(*text)++ & 0x3f);
    }
    return code_point;
}

/* Every kind of line break becomes a newline. */
static void decode_text(font *font, const uint8_t *text)
{
    font->code_points.count = 0;
    while (*text) {
        uint32_t code_point = decode(&text);
        if (code_point == BYTE_ORDER_MARK || (code_point == '\r' && *text == '\n')) continue;
        bool is_break = code_point == '\r' || code_point == LINE_SEPARATOR || code_point == PARAGRAPH_SEPARATOR;
        font->code_points.items[font->code_points.count++] = is_break ? '\n' : code_point;
    }
}

static bool set_run(setter *setter, uint32_t first, uint32_t end)
{
    font *font = setter->font;
    if (font->code_points.items[first] == '\t') {
        float stop = TAB_EMS * setter->style->size;
        setter->pen = (floorf(setter->pen / stop * WRAP_SLACK) + 1) * stop;
        return true;
    }
    uint32_t start = font->glyphs.count;
    if (!shape_run(font, first, end, setter->style->letter_spacing == 0)) return false;
    float scale = setter->style->size / (float)font->characters.items[first].source->face->units_per_EM;
    for (uint32_t i = start; i < font->glyphs.count; i++) {
        placed_glyph *glyph = &font->glyphs.items[i];
        bool ends_cluster = i + 1 == font->glyphs.count || glyph[1].cluster != glyph->cluster;
        glyph->place = (vec2){setter->pen + glyph->place.x * scale, glyph->place.y * scale};
        glyph->advance = glyph->advance * scale + (ends_cluster ? setter->style->letter_spacing : 0);
        setter->pen += glyph->advance;
    }
    return true;
}

/* Whether the characters either side of `at` belong to one piece at this level. */
static bool is_joined(const font *font, uint32_t at, uint8_t level)
{
    const character *pair = &font->characters.items[at - 1];
    if (pair[0].level > level || pair[1].level > level) return pair[0].level > level && pair[1].level > level;
    return pair[0].script == pair[1].script && pair[0].source == pair[1].source &&
           font->code_points.items[at - 1] != '\t' && font->code_points.items[at] != '\t';
}

/* Sets pieces from left to right: rule L2 of UAX #9. There are at most 127 levels. */
static bool set_range(setter *setter, uint32_t first, uint32_t end, uint8_t level) /* NOLINT(misc-no-recursion) */
{
    const font *font = setter->font;
    while (first < end) {
        uint32_t low = level % 2 ? end - 1 : first;
        uint32_t high = low + 1;
        while (low > first && is_joined(font, low, level))
            low--;
        while (high < end && is_joined(font, high, level))
            high++;
        bool is_deeper = font->characters.items[low].level > level;
        if (!(is_deeper ? set_range(setter, low, high, level + 1) : set_run(setter, low, high))) return false;
        if (level % 2)
            end = low;
        else
            first = high;
    }
    return true;
}

static bool set_line(setter *setter, uint32_t first, uint32_t end, uint8_t level)
{
    font *font = setter->font;
    setter->pen = 0;
    if (!set_range(setter, first, end, level)) return false;
    float width = MAX(setter->pen - (first < end ? setter->style->letter_spacing : 0), 0);
    return ARRAY_PUSH(font->hooks, &font->lines, (text_line){font->glyphs.count, width, level == 1});
}

/* Sets the paragraph as one line, to learn its clusters' widths, and takes that back. */
static bool measure_clusters(setter *setter, uint32_t first, uint32_t end, uint8_t level)
{
    font *font = setter->font;
    uint32_t start = font->glyphs.count;
    if (!set_range(setter, first, end, level)) return false;
    for (uint32_t i = start; i < font->glyphs.count; i++) {
        character *lead = &font->characters.items[font->glyphs.items[i].cluster];
        lead->advance += font->glyphs.items[i].advance;
        lead->starts_cluster = true;
    }
    font->glyphs.count = start;
    return true;
}

static bool is_space(uint32_t code_point)
{
    return code_point == ' ' || code_point == '\t' || code_point == ZERO_WIDTH_SPACE;
}

/* Kana and Han. */
static bool is_ideograph(uint32_t code_point)
{
    return (code_point >= 0x3040 && code_point <= 0x9fff) || (code_point >= 0x20000 && code_point <= 0x3ffff);
}

/* The end of the line that starts at `first`. A word too long for a line is split between clusters. */
static uint32_t find_break(const setter *setter, uint32_t first, uint32_t end)
{
    const uint32_t *text = setter->font->code_points.items;
    const character *characters = setter->font->characters.items;
    float limit = setter->style->wrap_width * WRAP_SLACK + setter->style->letter_spacing;
    float width = 0;
    uint32_t last_break = first;
    for (uint32_t i = first; i < end; i++) {
        width += text[i] == '\t' ? TAB_EMS * setter->style->size : characters[i].advance;
        if (i == first || is_space(text[i]) || !characters[i].starts_cluster) continue;
        bool follows_hyphen = text[i - 1] == '-' && i - first > 1 && !is_space(text[i - 2]);
        if (is_space(text[i - 1]) || follows_hyphen || is_ideograph(text[i])) last_break = i;
        if (width > limit) return last_break > first ? last_break : i;
    }
    return end;
}

static bool set_paragraph(setter *setter, uint32_t first, uint32_t end)
{
    font *font = setter->font;
    const uint32_t *text = font->code_points.items;
    uint8_t level;
    if (!resolve_paragraph(font, first, end, &level) || choose_fonts(setter->gfx, font, first, end) != OCHRE_OK)
        return false;
    if (setter->style->wrap_width == 0) return set_line(setter, first, end, level);
    if (!measure_clusters(setter, first, end, level)) return false;
    do {
        uint32_t next = find_break(setter, first, end);
        uint32_t last = next;
        while (last > first && is_space(text[last - 1]))
            last--;
        if (!set_line(setter, first, last, level)) return false;
        first = next;
    } while (first < end);
    return true;
}

static float share_before(ochre_align align, const text_line *line)
{
    if (align == OCHRE_ALIGN_CENTER) return 0.5f;
    return align == OCHRE_ALIGN_RIGHT || (align == OCHRE_ALIGN_START && line->is_right_to_left) ? 1 : 0;
}

static void stack_lines(const setter *setter, ochre_text_extent *extent, float *box_width)
{
    font *font = setter->font;
    FT_Face face = font->face;
    float step = (float)face->height * setter->scale * setter->style->line_spacing;
    float height = (float)(face->ascender - face->descender) * setter->scale + (float)(font->lines.count - 1) * step;
    *extent = (ochre_text_extent){{0, height}, (float)face->ascender * setter->scale, font->lines.count};
    for (uint32_t i = 0; i < font->lines.count; i++)
        extent->size.x = MAX(extent->size.x, font->lines.items[i].width);
    *box_width = setter->style->wrap_width > 0 ? setter->style->wrap_width : extent->size.x;
    for (uint32_t i = 0, glyph = 0; i < font->lines.count; i++) {
        const text_line *line = &font->lines.items[i];
        vec2 start = {(*box_width - line->width) * share_before(setter->style->align, line),
                      extent->baseline + (float)i * step};
        for (; glyph < line->glyph_end; glyph++)
            font->glyphs.items[glyph].place = ochre_vec2_add(font->glyphs.items[glyph].place, start);
    }
}

ochre_result lay_out_text(ochre_context *gfx, font *font, const char *text, size_t size, const ochre_text_style *style,
                          ochre_text_extent *extent, float *box_width)
{
    if (!ARRAY_RESERVE(font->hooks, &font->code_points, size) || !ARRAY_RESERVE(font->hooks, &font->characters, size))
        return OCHRE_ERROR_MEMORY;
    decode_text(font, (const uint8_t *)text);
    font->glyphs.count = 0;
    font->lines.count = 0;
    setter setter = {gfx, font, style, style->size / (float)font->face->units_per_EM};
    uint32_t count = font->code_points.count;
    for (uint32_t first = 0, end = 0; end <= count; end++) {
        if (end < count && font->code_points.items[end] != '\n') continue;
        if (!set_paragraph(&setter, first, end)) return OCHRE_ERROR_MEMORY;
        first = end + 1;
    }
    stack_lines(&setter, extent, box_width);
    return OCHRE_OK;
}
