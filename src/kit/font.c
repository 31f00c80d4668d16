#include "kit/font.h"

#include "base/file.h"

#include FT_MODULE_H

#include <stdlib.h>
#include <string.h>

extern const unsigned char built_in_font[];
extern const size_t built_in_font_size;

typedef union block_header {
    bool is_borrowed;
    max_align_t alignment;
} block_header;

/* FreeType's hinter crashes when it is refused memory. So once the hooks have refused, it borrows from the C library's
 * heap to finish its call, which then fails. */
static void *allocate(FT_Memory memory, long size)
{
    font *font = memory->user;
    size_t bytes = sizeof(block_header) + (size_t)size;
    block_header *header = font->ran_out ? NULL : memory_resize(font->hooks, NULL, bytes, 1);
    font->ran_out = !header;
    if (font->ran_out) header = malloc(bytes);
    if (!header) return NULL;
    header->is_borrowed = font->ran_out;
    return header + 1;
}

static void release(FT_Memory memory, void *block)
{
    if (!block) return;
    block_header *header = (block_header *)block - 1;
    memory_free(header->is_borrowed ? NULL : ((font *)memory->user)->hooks, header);
}

static void *resize(FT_Memory memory, long old_size, long size, void *block)
{
    void *resized = allocate(memory, size);
    if (!resized || !block) return resized;
    memcpy(resized, block, (size_t)MIN(old_size, size));
    release(memory, block);
    return resized;
}

static void close_face(font *font)
{
    shaper_free(font);
    if (font->library) FT_Done_Library(font->library);
    font->shaper = NULL;
    font->buffer = NULL;
    font->library = NULL;
}

static void font_free(ochre_context *gfx, void *object)
{
    font *font = object;
    atlas_free(gfx, &font->atlas);
    close_face(font);
    void *blocks[] = {font->label,           font->bytes,       font->code_points.items, font->characters.items,
                      font->glyphs.items,    font->lines.items, font->field.items,       font->texels.items,
                      font->bidi_words.items};
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        memory_free(&gfx->hooks, blocks[i]);
}

static void measure_font(const ochre_context *gfx, const void *object, ochre_resource *out)
{
    const glyph_atlas *atlas = &((const font *)object)->atlas;
    for (uint32_t i = 0; i < atlas->page_count; i++)
        resource_add_image(gfx, page_image(gfx, atlas->pages[i]), out);
}

static const resource_kind font_kind = {"font", font_free, measure_font};

static pool *fonts_of(ochre_context *gfx)
{
    return registry_pool(gfx, &font_kind);
}

static ochre_result open_face(ochre_context *gfx, font *font)
{
    const void *bytes = font->bytes ? font->bytes : built_in_font;
    /* A library for each font, since one cannot be shared between threads. */
    font->memory = (struct FT_MemoryRec_){font, allocate, release, resize};
    if (FT_New_Library(&font->memory, &font->library)) return OCHRE_ERROR_MEMORY;
    FT_Add_Default_Modules(font->library);
    FT_Error error = FT_New_Memory_Face(font->library, bytes, (FT_Long)font->size, 0, &font->face);
    if (font->ran_out) return OCHRE_ERROR_MEMORY;
    if (error)
        return FAIL(&gfx->hooks, OCHRE_ERROR_FORMAT, "%s: not a TrueType or OpenType font, or a damaged one",
                    font->label);
    if (!FT_IS_SFNT(font->face) || !FT_IS_SCALABLE(font->face))
        return FAIL(&gfx->hooks, OCHRE_ERROR_UNSUPPORTED, "%s: the font has no TrueType or OpenType outlines",
                    font->label);
    font->replacement = FT_Get_Char_Index(font->face, REPLACEMENT_CHARACTER);
    return shaper_create(font) ? OCHRE_OK : FAIL(&gfx->hooks, OCHRE_ERROR_MEMORY, "%s: out of memory", font->label);
}

/* Takes `owned`, even on failure. Null is the built-in font. */
static ochre_result adopt(ochre_context *gfx, void *owned, size_t size, const char *label, ochre_font *out)
{
    font *font = pool_add(fonts_of(gfx), sizeof *font, &out->id);
    if (!font) {
        memory_free(&gfx->hooks, owned);
        return OCHRE_ERROR_MEMORY;
    }
    font->hooks = &gfx->hooks;
    font->bytes = owned;
    font->size = size;
    font->label = memory_duplicate_string(&gfx->hooks, label);
    ochre_result result = font->label ? open_face(gfx, font) : OCHRE_ERROR_MEMORY;
    if (result == OCHRE_OK) result = pool_label(fonts_of(gfx), out->id, label);
    if (result != OCHRE_OK) {
        ochre_font_destroy(gfx, *out);
        *out = (ochre_font){0};
    }
    return result;
}

ochre_result ochre_font_create(ochre_context *gfx, const void *bytes, size_t size, const char *label, ochre_font *out)
{
    *out = (ochre_font){0};
    if (!label) label = "a font";
    if (!bytes || size == 0) return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: there are no bytes", label);
    void *copy = memory_duplicate(&gfx->hooks, bytes, size, 1);
    return copy ? adopt(gfx, copy, size, label, out) : OCHRE_ERROR_MEMORY;
}

ochre_result ochre_font_load(ochre_context *gfx, const char *path, ochre_font *out)
{
    *out = (ochre_font){0};
    file_bytes file;
    TRY(file_read(&gfx->hooks, path, &file));
    return adopt(gfx, file.data, file.size, path, out);
}

void ochre_font_destroy(ochre_context *gfx, ochre_font handle)
{
    registry_destroy(gfx, &font_kind, handle.id);
}

/* Gives back what was borrowed, and forgets any hints that FreeType measured while it had no memory. */
static ochre_result reopen(ochre_context *gfx, font *font)
{
    close_face(font);
    font->ran_out = false;
    ochre_result result = open_face(gfx, font);
    font->ran_out = result != OCHRE_OK;
    return result;
}

ochre_result font_open(ochre_context *gfx, ochre_font handle, font **out)
{
    *out = NULL;
    uint64_t *built_in = &registry_entry_of(gfx, &font_kind)->default_id;
    if (!handle.id && !pool_get(fonts_of(gfx), *built_in)) {
        ochre_font made;
        TRY(adopt(gfx, NULL, built_in_font_size, "the built-in font", &made));
        *built_in = made.id;
    }
    font *font = pool_get(fonts_of(gfx), handle.id ? handle.id : *built_in);
    if (font && font->ran_out) TRY(reopen(gfx, font));
    *out = font;
    return OCHRE_OK;
}

font *font_find(ochre_context *gfx, ochre_font handle)
{
    font *font;
    if (frame_check(gfx, font_open(gfx, handle, &font)) && !font)
        frame_report(gfx, OCHRE_ERROR_ARGUMENT, "a text is skipped: its font is destroyed or another context's");
    return font;
}

ochre_result ochre_font_set_fallbacks(ochre_context *gfx, ochre_font handle, const ochre_font *fallbacks,
                                      uint32_t count)
{
    font *font;
    TRY(font_open(gfx, handle, &font));
    if (!font)
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: the font is destroyed or another context's", __func__);
    if (count > OCHRE_MAX_FALLBACKS)
        return FAIL(&gfx->hooks, OCHRE_ERROR_LIMIT, "%s: a font has at most %d fallbacks", font->label,
                    OCHRE_MAX_FALLBACKS);
    if (count && !fallbacks) return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: the fallbacks are null", font->label);
    for (uint32_t i = 0; i < count; i++)
        if (fallbacks[i].id && !pool_get(fonts_of(gfx), fallbacks[i].id))
            return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: fallback %u is destroyed or another context's",
                        font->label, i);
    for (uint32_t i = 0; i < count; i++)
        font->fallbacks[i] = fallbacks[i];
    font->fallback_count = count;
    return OCHRE_OK;
}
