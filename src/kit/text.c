/* Queues the glyphs of laid-out text. */
#include "base/hash.h"
#include "kit/font.h"
#include "resources/checks.h"
#include "scene/billboard.h"
#include "scene/scene.h"

#include <ochre/context.h>

#include <string.h>

static const uint64_t NAME_OF_ANY_TEXT = 1; /* so that its ids are apart from those of billboards */
static const float DEFAULT_SIZE = 16;
static const float DEBUG_SIZE = 14;
static const float DEFAULT_WORLD_SCALE = 1.0f / 64;
static const float WIDEST_OUTLINE_EMS = 0.125f;

/* Text in the world stands off its plane, and off its outline, by this many pixels. */
static const float LIFT_PIXELS = 0.125f;

/* Text between these sizes is rasterised for its pixels. All other text comes from distance fields. */
static const float SMALLEST_BITMAP_PIXELS = 4;
static const float LARGEST_BITMAP_PIXELS = 48;

/* The text that was last laid out in a font. */
typedef struct block {
    font *font;
    ochre_text_style style;
    ochre_text_extent extent;
    float width;
    const ochre_text_place *place; /* null on the screen */
    const ochre_vec3 *previous_position;
} block;

static bool is_valid(const ochre_text_style *style)
{
    return is_length(style->size) && is_length(style->wrap_width) && is_length(style->line_spacing) &&
           is_length(style->outline) && isfinite(style->letter_spacing + style->pivot.x + style->pivot.y) &&
           color_is_finite(style->outline_color) && (unsigned)style->align <= OCHRE_ALIGN_RIGHT;
}

/* False if there is nothing to draw. */
static bool lay_out(ochre_context *gfx, const char *text, const ochre_text_style *style, block *out)
{
    static const ochre_text_style plain;
    *out = (block){.style = style ? *style : plain};
    size_t size = text ? strnlen(text, OCHRE_MAX_TEXT_BYTES + 1) : 0;
    if (size > OCHRE_MAX_TEXT_BYTES) {
        frame_report(gfx, OCHRE_ERROR_LIMIT, "a text is skipped: it is past the limit of %d bytes",
                     OCHRE_MAX_TEXT_BYTES);
        return false;
    }
    if (!is_valid(&out->style)) {
        frame_report(gfx, OCHRE_ERROR_ARGUMENT,
                     "a text is skipped: its style has a negative length, an unknown alignment or a value that is "
                     "not finite");
        return false;
    }
    if (out->style.size == 0) out->style.size = DEFAULT_SIZE;
    if (out->style.line_spacing == 0) out->style.line_spacing = 1;
    out->font = size ? font_find(gfx, out->style.font) : NULL;
    return out->font &&
           frame_check(gfx, lay_out_text(gfx, out->font, text, size, &out->style, &out->extent, &out->width));
}

static bool is_placed(ochre_context *gfx, bool is_finite, ochre_color color)
{
    if (is_finite && color_is_finite(color)) return true;
    frame_report(gfx, OCHRE_ERROR_ARGUMENT, "a text is skipped: its place or colour is not finite");
    return false;
}

static vec4 texels_of(const glyph_image *image)
{
    return (vec4){image->x, image->y, (float)(image->x + image->width), (float)(image->y + image->height)};
}

/* `shape` has its style, colour and growth. */
static bool add_glyph(ochre_context *gfx, font *font, glyph_key key, vec2 pen, float texel_size, canvas_shape shape)
{
    glyph_image image;
    if (!frame_check(gfx, atlas_find(gfx, font, key, &image))) return false;
    if (image.width == 0) return true;
    vec2 half = {0.5f * (float)image.width * texel_size, 0.5f * (float)image.height * texel_size};
    shape.points[0] =
        (vec2){pen.x + (float)image.left * texel_size + half.x, pen.y + (float)image.top * texel_size + half.y};
    shape.points[1] = (vec2){half.x, 0};
    shape.points[2] = (vec2){0, half.y};
    shape.source |= page_image(gfx, image.page)->texture_index;
    shape.texels = texels_of(&image);
    canvas_add_shape(gfx, &shape);
    return true;
}

/* `growth` is in texels. */
static bool add_billboard(ochre_context *gfx, const block *block, font *font, glyph_key key, vec2 pen,
                          ochre_color color, float growth)
{
    glyph_image image;
    if (!frame_check(gfx, atlas_find(gfx, font, key, &image))) return false;
    if (image.width == 0) return true;
    const ochre_text_place *place = block->place;
    float texel_size = block->style.size / FIELD_EM;
    float side = (float)page_image(gfx, image.page)->desc.size.width;
    vec2 size = {image.width, image.height};
    ochre_billboard glyph = {
        .texture = image.page,
        .region = ochre_vec4_scale(texels_of(&image), 1 / side),
        .tint = color,
        .position = place->position,
        .size = ochre_vec2_scale(size, texel_size * place->scale),
        .offset = {(pen.x / texel_size + (float)image.left) / size.x + 0.5f,
                   -(pen.y / texel_size + (float)image.top) / size.y - 0.5f},
        .on_top = place->on_top,
    };
    billboard_details details = {place->right, place->up, growth > 0 ? LIFT_PIXELS : 2 * LIFT_PIXELS, growth,
                                 block->previous_position};
    return frame_check(gfx, billboard_add(gfx, &glyph, &details));
}

static void add_fields(ochre_context *gfx, const block *block, vec2 corner, ochre_color color, float outline)
{
    float texel_size = block->style.size / FIELD_EM;
    float growth = outline / texel_size;
    canvas_shape shape = {
        .style = SHAPE_FIELD,
        .source = (uint32_t)lroundf(growth / FIELD_SPREAD * UINT8_MAX) << SOURCE_GROWTH_SHIFT,
        .color = canvas_color(color),
    };
    font *font = block->font;
    bool is_going = true;
    for (uint32_t i = 0; is_going && i < font->glyphs.count; i++) {
        const placed_glyph *glyph = &font->glyphs.items[i];
        glyph_key key = {glyph->index};
        vec2 pen = ochre_vec2_add(corner, glyph->place);
        is_going = block->place ? add_billboard(gfx, block, glyph->source, key, pen, color, growth)
                                : add_glyph(gfx, glyph->source, key, pen, texel_size, shape);
    }
}

/* All outlines come first, so that none covers its neighbour. */
static void add_outlined(ochre_context *gfx, const block *block, vec2 corner, ochre_color color)
{
    ochre_color outline = block->style.outline_color;
    if (outline.r == 0 && outline.g == 0 && outline.b == 0 && outline.a == 0) outline.a = 1;
    outline.a *= CLAMP(color.a, 0, 1);
    if (block->style.outline > 0)
        add_fields(gfx, block, corner, outline, MIN(block->style.outline, WIDEST_OUTLINE_EMS * block->style.size));
    add_fields(gfx, block, corner, color, 0);
}

static void add_bitmaps(ochre_context *gfx, const block *block, vec2 corner, ochre_color color, float scale)
{
    canvas_shape shape = {.style = SHAPE_GLYPH, .color = canvas_color(color)};
    glyph_key key = {.half_pixels = (uint16_t)lroundf(2 * block->style.size * scale)};
    font *font = block->font;
    for (uint32_t i = 0; i < font->glyphs.count; i++) {
        const placed_glyph *glyph = &font->glyphs.items[i];
        vec2 pen = ochre_vec2_scale(ochre_vec2_add(corner, glyph->place), scale);
        float x = roundf(pen.x * GLYPH_PHASES) / GLYPH_PHASES;
        if (!isfinite(x)) return;
        key.index = glyph->index;
        key.phase = (uint16_t)((x - floorf(x)) * GLYPH_PHASES);
        if (!add_glyph(gfx, glyph->source, key, (vec2){floorf(x) / scale, floorf(pen.y + 0.5f) / scale}, 1 / scale,
                       shape))
            return;
    }
}

static vec2 corner_of(const block *block, vec2 position, vec2 pivot)
{
    return (vec2){position.x - pivot.x * block->width, position.y - pivot.y * block->extent.size.y};
}

static void add_flat(ochre_context *gfx, const block *block, vec2 position, ochre_color color)
{
    vec2 corner = corner_of(block, position, block->style.pivot);
    vec2 scale = canvas_scale(&gfx->scene->queue.canvas, gfx->scene->settings.width, gfx->scene->settings.height);
    bool is_square = fabsf(scale.x - scale.y) <= 1e-5f * scale.y;
    if (is_square && block->style.outline == 0 &&
        is_within(block->style.size * scale.y, SMALLEST_BITMAP_PIXELS, LARGEST_BITMAP_PIXELS))
        add_bitmaps(gfx, block, corner, color, scale.y);
    else
        add_outlined(gfx, block, corner, color);
}

void ochre_draw_text(ochre_context *gfx, const char *text, ochre_vec2 position, ochre_color color,
                     const ochre_text_style *style)
{
    block block;
    if (is_placed(gfx, isfinite(position.x + position.y), color) && lay_out(gfx, text, style, &block))
        add_flat(gfx, &block, position, color);
}

ochre_text_extent ochre_measure_text(ochre_context *gfx, const char *text, const ochre_text_style *style)
{
    block block;
    return lay_out(gfx, text, style, &block) ? block.extent : (ochre_text_extent){0};
}

void ochre_draw_text_3d(ochre_context *gfx, const char *text, const ochre_text_place *place, ochre_color color,
                        const ochre_text_style *style)
{
    if (!place || !is_length(place->scale)) {
        frame_report(gfx, OCHRE_ERROR_ARGUMENT,
                     "a text is skipped: its place is null, or its scale negative or not finite");
        return;
    }
    bool is_finite =
        ochre_vec3_is_finite(place->position) && ochre_vec3_is_finite(place->right) && ochre_vec3_is_finite(place->up);
    block block;
    if (!is_placed(gfx, is_finite, color) || !lay_out(gfx, text, style, &block)) return;
    block.place = &(ochre_text_place){
        .position = place->position,
        .scale = place->scale > 0 ? place->scale : DEFAULT_WORLD_SCALE,
        .right = ochre_vec3_normalize(place->right),
        .up = ochre_vec3_normalize(place->up),
        .on_top = place->on_top,
    };
    ochre_vec3 previous;
    uint64_t name = place->id ? NAME_OF_ANY_TEXT : hash_bytes(0, text, strlen(text));
    block.previous_position = billboard_recall(gfx, name, place->id, place->position, &previous);
    add_outlined(gfx, &block, corner_of(&block, (vec2){0}, (vec2){0.5f, 0.5f}), color);
}

void draw_debug_text(ochre_context *gfx, const char *text, vec2 position, vec2 pivot)
{
    const ochre_color white = {1, 1, 1, 1};
    const ochre_color black = {0, 0, 0, 1};
    block block;
    if (!is_placed(gfx, isfinite(position.x + position.y), white) ||
        !lay_out(gfx, text, &(ochre_text_style){.size = DEBUG_SIZE, .pivot = pivot}, &block))
        return;
    add_flat(gfx, &block, ochre_vec2_add(position, (vec2){1, 1}), black);
    add_flat(gfx, &block, position, white);
}
