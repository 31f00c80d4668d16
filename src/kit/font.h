/* A font: its face, its atlas of glyphs, and the working memory in which its text is laid out. */
#pragma once

#include "resources/context.h"
#include "resources/texture.h"

#include <ochre/text.h>

#include <ft2build.h>
#include FT_FREETYPE_H
#include FT_SYSTEM_H

enum {
    REPLACEMENT_CHARACTER = 0xfffd,
    FIELD_EM = 80,       /* texels */
    GLYPH_PHASES = 4,    /* places within a pixel at which a glyph is rasterised */
    SUBPIXELS = 64,      /* FreeType's unit */
    MAX_ATLAS_PAGES = 8, /* then the atlas starts afresh */
};

typedef struct glyph_key {
    uint32_t index;
    uint16_t half_pixels; /* in the em; zero: a distance field */
    uint16_t phase;
} glyph_key;

typedef struct glyph_image {
    glyph_key key;
    bool is_used;
    ochre_texture page;
    uint16_t x, y, width, height; /* in its page; empty for a space */
    int16_t left, top;            /* from the pen, with Y down */
} glyph_image;

typedef struct glyph_bitmap {
    const uint16_t *texels; /* halves, since bytes would make large text wobble; null if there are none */
    uint32_t width, height;
    int left, top; /* from the pen, with Y up */
} glyph_bitmap;

typedef struct field_texel {
    float distance_squared;
    int winding;
} field_texel;

typedef struct glyph_atlas {
    glyph_image *table; /* open addressing; the capacity is a power of two */
    uint32_t count, capacity;
    ochre_texture pages[MAX_ATLAS_PAGES];
    uint32_t page_count;
    uint32_t x, y, shelf_height; /* where the next glyph goes in the last page */
} glyph_atlas;

typedef struct character {
    struct font *source; /* the font that draws it */
    uint32_t script;
    float advance; /* of its cluster, on the first of them; only when wrapping */
    uint8_t level; /* odd runs from right to left */
    bool starts_cluster;
} character;

typedef struct placed_glyph {
    struct font *source;
    uint32_t index;
    uint32_t cluster; /* its first character */
    vec2 place;       /* of the pen, on the baseline */
    float advance;
} placed_glyph;

typedef struct text_line {
    uint32_t glyph_end;
    float width;
    bool is_right_to_left;
} text_line;

typedef struct font {
    const ochre_hooks *hooks;
    char *label;
    void *bytes; /* null for the built-in one */
    size_t size;
    struct FT_MemoryRec_ memory;
    bool ran_out; /* of it, so that the face must be opened again */
    FT_Library library;
    FT_Face face;
    struct hb_font_t *shaper;
    struct hb_buffer_t *buffer;
    uint32_t replacement; /* a glyph */
    glyph_atlas atlas;
    ochre_font fallbacks[OCHRE_MAX_FALLBACKS];
    uint32_t fallback_count;

    ARRAY(uint32_t) code_points;
    ARRAY(character) characters;
    ARRAY(uint32_t) bidi_words;
    ARRAY(placed_glyph) glyphs;
    ARRAY(text_line) lines;
    ARRAY(field_texel) field;
    ARRAY(uint16_t) texels;
} font;

/* font.c: null after a failure, which has been reported for the frame. */
font *font_find(ochre_context *gfx, ochre_font handle);

/* The same, but it reports only to the log. A destroyed font is null, and no failure. */
ochre_result font_open(ochre_context *gfx, ochre_font handle, font **out);

/* fallback.c: sets the sources of a paragraph's characters. */
ochre_result choose_fonts(ochre_context *gfx, font *font, uint32_t first, uint32_t end);

/* Joiners, selectors and marks of direction, which need no glyph. */
bool is_invisible(uint32_t code_point);

/* glyph_atlas.c: rasterises the glyph on first use. One that the font cannot draw is empty. */
ochre_result atlas_find(ochre_context *gfx, font *font, glyph_key key, glyph_image *out);
void atlas_free(ochre_context *gfx, glyph_atlas *atlas);

static inline gpu_image *page_image(const ochre_context *gfx, ochre_texture page)
{
    return ((const texture *)pool_get(&gfx->resources.textures, page.id))->image;
}

/* glyph_field.c: the result lasts until the next call. It is left alone for an outline that is damaged. */
ochre_result measure_field(font *font, FT_Outline *outline, glyph_bitmap *out);

/* shaping.c: through HarfBuzz, or FreeType alone. */
bool shaper_create(font *font);
void shaper_free(font *font);
uint32_t script_of(uint32_t code_point); /* zero for what all scripts share */
bool is_combining(uint32_t code_point);
uint32_t composed(uint32_t base, uint32_t mark); /* zero unless shaping can make one character of them */

/* Appends the glyphs of characters that share a level, a script and a source, from left to right, in the source's
 * units. Their places are offsets from the pen. Returns false when memory ran out. */
bool shape_run(font *font, uint32_t first, uint32_t end, bool ligatures);

/* bidi.c: starts a paragraph's characters, with their levels and scripts, and gives its own level. Returns false when
 * memory ran out. */
bool resolve_paragraph(font *font, uint32_t first, uint32_t end, uint8_t *level);

/* text_layout.c: fills the font's glyphs, from the top left of a block `box_width` wide. The style has no zero that
 * stands for a default. */
ochre_result lay_out_text(ochre_context *gfx, font *font, const char *text, size_t size, const ochre_text_style *style,
                          ochre_text_extent *extent, float *box_width);

/* text.c */
void draw_debug_text(ochre_context *gfx, const char *text, vec2 position, vec2 pivot);
