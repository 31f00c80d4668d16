/* Rasterises glyphs, and packs them on shelves. The atlas grows by pages, so queued text never has to move. */
#include "base/half.h"
#include "base/hash.h"
#include "kit/font.h"

#include FT_OUTLINE_H

enum {
    FIRST_PAGE_SIDE = 512,
    LARGEST_PAGE_SIDE = 2048,
    FIRST_TABLE_CAPACITY = 512,
    BORDER = 1,      /* empty texels round a glyph */
    LARGEST_EMS = 4, /* a glyph that spans more than this many fields' ems is taken as damaged */
};

void atlas_free(ochre_context *gfx, glyph_atlas *atlas)
{
    for (uint32_t i = 0; i < atlas->page_count; i++)
        ochre_texture_destroy(gfx, atlas->pages[i]);
    memory_free(&gfx->hooks, atlas->table);
    *atlas = (glyph_atlas){0};
}

static glyph_image *slot_of(const glyph_atlas *atlas, glyph_key key)
{
    for (uint64_t place = hash_bytes(0, &key, sizeof key);; place++) {
        glyph_image *slot = &atlas->table[place & (atlas->capacity - 1)];
        if (!slot->is_used || memcmp(&slot->key, &key, sizeof key) == 0) return slot;
    }
}

static ochre_result remember(const ochre_hooks *hooks, glyph_atlas *atlas, const glyph_image *image)
{
    if (!atlas->table || atlas->count >= atlas->capacity / 2) {
        glyph_atlas larger = *atlas;
        larger.capacity = MAX(2 * atlas->capacity, FIRST_TABLE_CAPACITY);
        larger.table = NEW(hooks, glyph_image, larger.capacity);
        if (!larger.table) return OCHRE_ERROR_MEMORY;
        for (uint32_t i = 0; atlas->table && i < atlas->capacity; i++)
            if (atlas->table[i].is_used) *slot_of(&larger, atlas->table[i].key) = atlas->table[i];
        memory_free(hooks, atlas->table);
        *atlas = larger;
    }
    *slot_of(atlas, image->key) = *image;
    atlas->count++;
    return OCHRE_OK;
}

/* A texture, so that the glyphs of text in the world can be billboards. */
static ochre_result make_page(ochre_context *gfx, uint32_t side, ochre_texture *out)
{
    TRY(texture_create_hidden(gfx, &(gpu_image_desc){GPU_R16F, {side, side, 1}}, out));
    texture *page = pool_get(&gfx->resources.textures, out->id);
    page->holds_glyphs = true;
    return OCHRE_OK;
}

static ochre_result make_room(ochre_context *gfx, glyph_atlas *atlas, uint32_t width, uint32_t height)
{
    uint32_t side = atlas->page_count ? page_image(gfx, atlas->pages[atlas->page_count - 1])->desc.size.width : 0;
    if (atlas->x + width > side) {
        atlas->y += atlas->shelf_height;
        atlas->x = atlas->shelf_height = 0;
    }
    if (atlas->y + height <= side) return OCHRE_OK;
    /* Released pages outlive the frame, so what has been queued still draws. */
    if (atlas->page_count == MAX_ATLAS_PAGES) atlas_free(gfx, atlas);
    side = CLAMP(2 * side, FIRST_PAGE_SIDE, LARGEST_PAGE_SIDE);
    TRY(make_page(gfx, side, &atlas->pages[atlas->page_count]));
    atlas->page_count++;
    atlas->x = atlas->y = atlas->shelf_height = 0;
    return OCHRE_OK;
}

static bool has_sane_outline(FT_GlyphSlot slot)
{
    FT_BBox box;
    FT_Outline_Get_CBox(&slot->outline, &box);
    FT_Pos reach = MAX(MAX(-box.xMin, box.xMax), MAX(-box.yMin, box.yMax));
    FT_Pos span = MAX(box.xMax - box.xMin, box.yMax - box.yMin);
    return slot->outline.n_points > 0 && MAX(reach, span) <= (FT_Pos)LARGEST_EMS * FIELD_EM * SUBPIXELS;
}

static ochre_result measure_coverage(font *font, FT_GlyphSlot slot, glyph_bitmap *out)
{
    if (FT_Render_Glyph(slot, FT_RENDER_MODE_NORMAL)) return OCHRE_OK;
    const FT_Bitmap *bitmap = &slot->bitmap;
    if (!ARRAY_RESERVE(font->hooks, &font->texels, bitmap->width * bitmap->rows)) return OCHRE_ERROR_MEMORY;
    for (uint32_t y = 0; y < bitmap->rows; y++)
        for (uint32_t x = 0; x < bitmap->width; x++)
            font->texels.items[y * bitmap->width + x] =
                half_from_float((float)bitmap->buffer[(ptrdiff_t)y * bitmap->pitch + x] / UINT8_MAX);
    *out = (glyph_bitmap){font->texels.items, bitmap->width, bitmap->rows, slot->bitmap_left, slot->bitmap_top};
    return OCHRE_OK;
}

/* Small text is hinted, but only vertically, so that its widths are those that were measured. */
static ochre_result rasterise(font *font, glyph_key key, glyph_bitmap *out)
{
    FT_Face face = font->face;
    bool is_field = key.half_pixels == 0;
    FT_F26Dot6 em = is_field ? FIELD_EM * SUBPIXELS : key.half_pixels * SUBPIXELS / 2;
    FT_Int32 flags = FT_LOAD_NO_BITMAP | (is_field ? FT_LOAD_NO_HINTING : FT_LOAD_TARGET_LIGHT);
    if (FT_Set_Char_Size(face, em, em, 0, 0) || FT_Load_Glyph(face, key.index, flags)) return OCHRE_OK;
    FT_GlyphSlot slot = face->glyph;
    if (slot->format != FT_GLYPH_FORMAT_OUTLINE || !has_sane_outline(slot)) return OCHRE_OK;
    if (is_field) return measure_field(font, &slot->outline, out);
    FT_Outline_Translate(&slot->outline, key.phase * SUBPIXELS / GLYPH_PHASES, 0);
    return measure_coverage(font, slot, out);
}

static ochre_result store(ochre_context *gfx, glyph_atlas *atlas, const glyph_bitmap *bitmap, glyph_image *image)
{
    uint32_t width = bitmap->width + 2 * BORDER;
    uint32_t height = bitmap->height + 2 * BORDER;
    TRY(make_room(gfx, atlas, width, height));
    image->page = atlas->pages[atlas->page_count - 1];
    gpu_region region = {.x = atlas->x, .y = atlas->y, .width = width, .height = height};
    size_t bytes = sizeof(uint16_t) * width * height;
    uint16_t *texels = gpu_stage_image(gfx->gpu, page_image(gfx, image->page), region, bytes);
    if (texels) memset(texels, 0, bytes);
    for (size_t y = 0; texels && y < bitmap->height; y++)
        memcpy(texels + (y + BORDER) * width + BORDER, bitmap->texels + y * bitmap->width,
               bitmap->width * sizeof *texels);
    image->x = (uint16_t)atlas->x;
    image->y = (uint16_t)atlas->y;
    image->width = (uint16_t)width;
    image->height = (uint16_t)height;
    image->left = (int16_t)(bitmap->left - BORDER);
    image->top = (int16_t)(-bitmap->top - BORDER);
    atlas->x += width;
    atlas->shelf_height = MAX(atlas->shelf_height, height);
    return gpu_settle_uploads(gfx->gpu);
}

ochre_result atlas_find(ochre_context *gfx, font *font, glyph_key key, glyph_image *out)
{
    glyph_atlas *atlas = &font->atlas;
    *out = atlas->table ? *slot_of(atlas, key) : (glyph_image){0};
    if (out->is_used) return OCHRE_OK;
    *out = (glyph_image){.key = key, .is_used = true};
    glyph_bitmap bitmap = {0};
    TRY(rasterise(font, key, &bitmap));
    /* A damaged glyph is remembered as empty, but this one can be had later. */
    if (font->ran_out) return OCHRE_ERROR_MEMORY;
    if (bitmap.texels) TRY(store(gfx, atlas, &bitmap, out));
    return remember(&gfx->hooks, atlas, out);
}
