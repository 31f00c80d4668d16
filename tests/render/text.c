#include "base/half.h"
#include "base/hash.h"
#include "kit/font.h"
#include "shared/canvas.h"
#include "support/canvas.h"

#include <math.h>

extern const unsigned char built_in_font[];
extern const size_t built_in_font_size;

/* From the tables of DejaVu Sans, which has 2048 units to the em. */
enum {
    EM = 2048,
    ASCENT = 1901,
    LINE = 2384,
    DIGIT = 1303,
    SPACE = 651,
    I_ADVANCE = 604,
    I_LEFT = 201,
    I_RIGHT = 403,
    CAP_HEIGHT = 1493,
};

static ochre_text_extent measure(stage *stage, const char *text, ochre_text_style style)
{
    style.size = EM;
    return ochre_measure_text(stage->gfx, text, &style);
}

static uint64_t picture_of(stage *stage, const char *text)
{
    ochre_draw_text(stage->gfx, text, ochre_v2(1, 1), WHITE, &(ochre_text_style){.size = 12});
    stage_render(stage);
    assert_true(ink_of(stage, 0).area > 5);
    return hash_bytes(0, stage->picture.pixels, 4 * STAGE_SIDE * STAGE_SIDE);
}

static void measuring_follows_the_fonts_tables(void **state)
{
    stage *stage = *state;
    const ochre_text_style plain = {0};
    ochre_text_extent extent = measure(stage, "12\r\n345\n", plain);
    assert_int_equal(extent.line_count, 3);
    assert_near(extent.size.x, 3 * DIGIT, 0.01);
    assert_near(extent.size.y, 3 * LINE, 0.01);
    assert_near(extent.baseline, ASCENT, 0.01);
    extent = measure(stage, "123\n4", (ochre_text_style){.letter_spacing = 100, .line_spacing = 2});
    assert_near(extent.size.x, 3 * DIGIT + 200, 0.01);
    assert_near(extent.size.y, 3 * LINE, 0.01);
    assert_near(measure(stage, "1\t2", plain).size.x, 2 * EM + DIGIT, 0.01);
    assert_true(measure(stage, "AV", plain).size.x <
                measure(stage, "A", plain).size.x + measure(stage, "V", plain).size.x - 50);
    assert_int_equal(measure(stage, "", plain).line_count, 0);
}

static void lines_wrap_at_spaces_and_then_within_words(void **state)
{
    ochre_text_extent extent = measure(*state, "12 34 56", (ochre_text_style){.wrap_width = 4 * DIGIT + SPACE});
    assert_int_equal(extent.line_count, 2);
    assert_near(extent.size.x, 4 * DIGIT + SPACE, 0.01);
    assert_int_equal(measure(*state, "1234567", (ochre_text_style){.wrap_width = 3.5f * DIGIT}).line_count, 3);
    assert_int_equal(measure(*state, "123", (ochre_text_style){.wrap_width = 1}).line_count, 3);
}

/* The characters' numbers, from left to right. */
static void assert_order(stage *stage, const char *text, const char *expected)
{
    measure(stage, text, (ochre_text_style){0});
    const font *font = font_find(stage->gfx, (ochre_font){0});
    char order[16] = "";
    for (uint32_t i = 0, count = 0; i < font->glyphs.count; i++)
        if (font->glyphs.items[i].advance > 0) order[count++] = (char)('0' + font->glyphs.items[i].cluster);
    assert_string_equal(order, expected);
}

static void right_to_left_runs_are_reversed(void **state)
{
    stage *stage = *state;
    if (!OCHRE_FRIBIDI) {
        assert_order(stage, "a \u05d0 b", "01234");
        return;
    }
    assert_order(stage, "a \u05d0\u05d1 \u05d2 b", "01543267");
    assert_order(stage, "\u05d0\u05d1 1.5 ab!", "9786345210");
    assert_order(stage, "a \u05d0 12 \u05d1", "01764532");
    ochre_draw_text(stage->gfx, "\u05d0", ochre_v2(0, 0), RED, &(ochre_text_style){.wrap_width = STAGE_SIDE});
    stage_render(stage);
    assert_int_in_range(ink_of(stage, 0).left, 50, 60);
    /* Arabic letters join, and are narrower for it. */
    float joined = measure(stage, "\u0628\u0628\u0628", (ochre_text_style){0}).size.x;
    if (OCHRE_HARFBUZZ) assert_true(joined < 2 * measure(stage, "\u0628", (ochre_text_style){0}).size.x);
}

/* The marks are put in by number, since compilers warn of them in a literal. */
static void assert_marked_order(stage *stage, const char *format, uint32_t open, uint32_t close, const char *expected)
{
    char text[64];
    char *end = text;
    for (; *format; format++) {
        uint32_t mark = *format == '<' ? open : close;
        if (*format == '<' || *format == '>') {
            *end++ = (char)(0xe0 | mark >> 12);
            *end++ = (char)(0x80 | (mark >> 6 & 0x3f));
            *end++ = (char)(0x80 | (mark & 0x3f));
        } else {
            *end++ = *format;
        }
    }
    *end = 0;
    assert_order(stage, text, expected);
}

/* Worked out by hand from the rules of UAX #9. */
static void brackets_isolates_and_overrides_order_text(void **state)
{
    if (!OCHRE_FRIBIDI) skip();
    stage *stage = *state;
    assert_order(stage, "\u05d0 a(b)", "234510");                      /* N0: the last bracket stays with the first */
    assert_order(stage, "\u0628 1-2", "43210");                        /* W2: after Arabic, a minus parts two numbers */
    assert_order(stage, "\u05d0 1-2", "23410");                        /* W4: after Hebrew, it joins them */
    assert_marked_order(stage, "<\u05d0>: 5", 0x2068, 0x2069, "1345"); /* an isolate leaves the paragraph alone */
    assert_marked_order(stage, "a<bcd>e", 0x202e, 0x202c, "04326");    /* an override reverses any letters */
    assert_order(stage, "\u05d0\u05d1\n\nab", "1045");
}

static uint8_t *table_of(uint8_t *bytes, const char *tag)
{
    uint8_t *entry = bytes + 12;
    while (memcmp(entry, tag, 4) != 0)
        entry += 16;
    return bytes + (entry[9] << 16 | entry[10] << 8 | entry[11]);
}

/* The built-in font with another em, in which only a range of characters remains. They show the glyphs from "0" on. */
static ochre_font font_of_digits(stage *stage, uint16_t em, uint16_t first, uint16_t last)
{
    enum {
        ZERO_GLYPH = 19
    };
    uint8_t *bytes = test_malloc(built_in_font_size);
    memcpy(bytes, built_in_font, built_in_font_size);
    const uint16_t map[] = {0, 1, 3, 10, 0, 12, 12, 0, 0, 28, 0, 0, 0, 1, 0, first, 0, last, 0, ZERO_GLYPH};
    uint8_t *out = table_of(bytes, "cmap");
    for (size_t i = 0; i < COUNT_OF(map); i++) {
        *out++ = (uint8_t)(map[i] >> 8);
        *out++ = (uint8_t)map[i];
    }
    out = table_of(bytes, "head") + 18;
    out[0] = (uint8_t)(em >> 8);
    out[1] = (uint8_t)em;
    ochre_font made;
    assert_ok(ochre_font_create(stage->gfx, bytes, built_in_font_size, "digits", &made));
    test_free(bytes);
    return made;
}

static void a_missing_character_comes_from_the_first_fallback_that_has_it(void **state)
{
    stage *stage = *state;
    ochre_font first = font_of_digits(stage, EM, 'a', 'e');
    ochre_font small = font_of_digits(stage, 2 * EM, 0x4e00, 0x4e01);
    ochre_font large = font_of_digits(stage, EM / 2, 0x4e00, 0x4e03);
    const ochre_text_style style = {first};
    assert_near(measure(stage, "aI", style).size.x, DIGIT + I_ADVANCE, 0.01);
    assert_ok(ochre_font_set_fallbacks(stage->gfx, first, (ochre_font[]){small, large}, 2));
    ochre_text_extent extent = measure(stage, "a\u4e00\u4e03I", style);
    assert_near(extent.size.x, (1 + 0.5 + 2) * DIGIT + I_ADVANCE, 0.01);
    assert_near(extent.size.y, LINE, 0.01);
    /* The first font has the letter but not its accent, so both come from the built-in one, whose "a" is 1255 wide. */
    if (OCHRE_HARFBUZZ) assert_near(measure(stage, "a\u0301", style).size.x, 1255, 0.01);

    ochre_font_destroy(stage->gfx, small);
    assert_near(measure(stage, "\u4e00", style).size.x, 2 * DIGIT, 0.01);
    assert_int_equal(ochre_font_set_fallbacks(stage->gfx, first, &small, 1), OCHRE_ERROR_ARGUMENT);
    assert_logged(&stage->host, "digits: fallback 0 is destroyed");
    assert_int_equal(ochre_font_set_fallbacks(stage->gfx, first, &large, OCHRE_MAX_FALLBACKS + 1), OCHRE_ERROR_LIMIT);
    assert_logged(&stage->host, "at most 16 fallbacks");
    assert_near(measure(stage, "\u4e00", style).size.x, 2 * DIGIT, 0.01);
    ochre_font_destroy(stage->gfx, first);
    ochre_font_destroy(stage->gfx, large);
}

static void a_fallback_draws_its_own_glyphs_everywhere(void **state)
{
    stage *stage = *state;
    ochre_font half = font_of_digits(stage, 2 * EM, 0x4e00, 0x4e09);
    assert_ok(ochre_font_set_fallbacks(stage->gfx, (ochre_font){0}, &half, 1));
    /* As a bitmap, as a field and in the world, its seven has a quarter of the ink of the built-in one. */
    for (int way = 0; way < 3; way++) {
        const ochre_text_style style = {.size = way ? 56 : 44};
        const char *const texts[] = {"7", "\u4e07"};
        float areas[2];
        for (int i = 0; i < 2; i++) {
            if (way == 2)
                ochre_draw_text_3d(stage->gfx, texts[i], &(ochre_text_place){.scale = 1.0f / 32}, WHITE, &style);
            else
                ochre_draw_text(stage->gfx, texts[i], ochre_v2(0, 0), WHITE, &style);
            stage_render(stage);
            areas[i] = ink_of(stage, 0).area;
        }
        assert_near(areas[1] / areas[0], 0.25, 0.04);
    }
    assert_ok(ochre_font_set_fallbacks(stage->gfx, (ochre_font){0}, NULL, 0));
    assert_int_equal(picture_of(stage, "\u4e07"), picture_of(stage, "\ufffd"));
    ochre_font_destroy(stage->gfx, half);
}

static void what_cannot_be_drawn_is_replaced(void **state)
{
    stage *stage = *state;
    uint64_t replaced = picture_of(stage, "a\ufffdz");
    assert_int_equal(picture_of(stage, "a\xffz"), replaced);
    assert_int_equal(picture_of(stage, "a\xe2\x82z"), replaced);
    assert_int_equal(picture_of(stage, "a\u6f22z"), replaced);
    assert_int_equal(picture_of(stage, "\xef\xbb\xbf\x61\ufffdz"), replaced);
    assert_int_equal(picture_of(stage, "\xed\xa0\x80\xf0\x9f"), picture_of(stage, "\ufffd\ufffd\ufffd\ufffd"));

    ochre_debug_text(stage->gfx, 0, 0, "%s%n");
    stage_render(stage);
    float literal = ink_of(stage, 0).area;
    ochre_debug_printf(stage->gfx, 0, 0, "%%s%%%c", 'n');
    stage_render(stage);
    assert_true(literal > 20);
    assert_near(ink_of(stage, 0).area, literal, 0);
}

static void a_stem_stands_where_the_font_says_at_any_size(void **state)
{
    stage *stage = *state;
    for (int size = 20; size <= 65; size += 15) {
        float unit = (float)size / EM;
        float left = 60 - I_ADVANCE * unit;
        /* Small text stands on a whole pixel. */
        float baseline = size <= 48 ? roundf(ASCENT * unit) : ASCENT * unit;
        ochre_draw_text(stage->gfx, "I", ochre_v2(0, 0), RED,
                        &(ochre_text_style){.size = (float)size, .wrap_width = 60, .align = OCHRE_ALIGN_RIGHT});
        stage_render(stage);
        assert_ink(ink_of(stage, 0), left + I_LEFT * unit, baseline - CAP_HEIGHT * unit, left + I_RIGHT * unit,
                   baseline, 1);
    }
    ochre_draw_text(stage->gfx, "I", ochre_v2(32, 32), RED,
                    &(ochre_text_style){.size = 40, .pivot = {0.5f, 0.5f}, .outline = 4, .outline_color = GREEN});
    stage_render(stage);
    assert_ink(ink_of(stage, 0), 30, 17, 34, 46, 1);
    assert_ink(ink_of(stage, 1), 26, 13, 38, 50, 1);
}

static void world_text_is_hidden_sorted_and_sharp(void **state)
{
    stage *stage = *state;
    ochre_material wall = stage_unlit(stage, BLUE);
    ochre_set_camera(stage->gfx, &(ochre_camera){.position = {0, 0, 1}, .fov_y = OCHRE_PI / 2});
    /* The stem is a unit wide, which is 32 pixels, and 8 texels of the field. */
    ochre_text_style style = {.size = EM};
    ochre_text_place place = {.scale = 1.0f / (I_RIGHT - I_LEFT)};
    for (int on_top = 0; on_top < 2; on_top++) {
        place.on_top = on_top;
        ochre_draw_mesh(stage->gfx, stage->quad, wall, placed_at(0, 2, 0.5f, 4));
        ochre_draw_text_3d(stage->gfx, "I", &place, RED, &style);
        ochre_draw_text_3d(stage->gfx, "I", &(ochre_text_place){{0, 0, -1}, place.scale}, GREEN, &style);
        stage_render(stage);
        assert_ink(ink_of(stage, 0), 16, on_top ? 0 : 32, 48, 64, 1);
        assert_near(ink_of(stage, 1).area, 0, 0);
        int soft = 0;
        for (uint32_t x = 0; x < STAGE_SIDE; x++)
            soft += stage_pixel(stage, x, 50)[0] % 255 != 0;
        assert_int_in_range(soft, 0, 4);
    }

    /* On a floor that it touches, and running behind the eye: a pixel y below the centre sees a distance of 16 / y. */
    ochre_draw_mesh(stage->gfx, stage->plane, wall, placed_at(0, -0.5f, 0, 20));
    ochre_draw_text_3d(stage->gfx, "I", &(ochre_text_place){{0, -0.5f, 0}, place.scale, {1, 0, 0}, {0, 0, -1}}, RED,
                       &style);
    stage_render(stage);
    for (uint32_t y = 40; y < 60; y++) {
        assert_int_equal(shown_at(stage, y - 2, y), 0xff0000ff);
        assert_int_equal(shown_at(stage, y + 2, y), 0x0000ffff);
    }
}

static void world_text_is_part_of_the_scene(void **state)
{
    stage *stage = *state;
    ochre_material_desc tinted = unlit_desc((ochre_color){0, 0, 1, 0.5f});
    tinted.alpha_mode = OCHRE_ALPHA_BLEND;
    ochre_material pane = stage_material(stage, &tinted);
    ochre_draw_mesh(stage->gfx, stage->quad, pane, placed_at(0, 1, 0.5f, 2));
    ochre_draw_mesh(stage->gfx, stage->quad, pane, placed_at(0, -1, -0.5f, 2));
    ochre_draw_text_3d(stage->gfx, "I", &(ochre_text_place){.scale = 1.0f / (I_RIGHT - I_LEFT)},
                       (ochre_color){4, 0, 0, 1}, &(ochre_text_style){.size = EM});
    stage_render(stage);
    assert_color(stage_light(stage, 32, 16), 2, 0, 0.5, 0.01);
    assert_color(stage_light(stage, 32, 48), 4, 0, 0, 0.01);
}

/* Letters that are pushed together, so that each outline reaches over its neighbours. */
static void no_outline_covers_a_letter(void **state)
{
    stage *stage = *state;
    ochre_set_camera(stage->gfx, &(ochre_camera){.position = {0.7f, 0.4f, 2}});
    ochre_view view = ochre_get_view(stage->gfx);
    view.samples = 4;
    ochre_set_view(stage->gfx, &view);
    for (int on_top = 0; on_top < 2; on_top++) {
        ochre_text_place place = {.right = {1, 0, 0}, .up = {0, 1, 0}, .on_top = on_top};
        ochre_text_style style = {.size = 128, .letter_spacing = -18, .outline_color = GREEN};
        ochre_draw_text_3d(stage->gfx, "IIII", &place, RED, &style);
        stage_render(stage);
        float bare = ink_of(stage, 0).area;
        style.outline = 16;
        ochre_draw_text_3d(stage->gfx, "IIII", &place, RED, &style);
        stage_render(stage);
        assert_true(bare > 500 && ink_of(stage, 1).area > 500);
        assert_near(ink_of(stage, 0).area, bare, 1);
    }
}

/* The edge of the solidus is straight, so each row's ink ends on one line. */
static void large_text_does_not_wobble(void **state)
{
    stage *stage = *state;
    ochre_draw_text(stage->gfx, "/", ochre_v2(-35, -150), RED, &(ochre_text_style){.size = 320});
    stage_render(stage);
    float ends[STAGE_SIDE] = {0};
    for (uint32_t y = 0; y < STAGE_SIDE; y++) {
        uint32_t x = STAGE_SIDE - 1;
        for (; x > 0 && linear_at(stage, x, y, 0) < 1; x--)
            ends[y] += linear_at(stage, x, y, 0);
        assert_int_in_range(x, 1, STAGE_SIDE - 3);
        ends[y] += (float)x;
    }
    for (uint32_t y = 0; y < STAGE_SIDE; y++)
        assert_near(ends[y], ends[0] + (ends[STAGE_SIDE - 1] - ends[0]) * (float)y / (STAGE_SIDE - 1), 0.1);
}

static void overlapping_contours_leave_no_seam(void **state)
{
    /* Two squares of 20 texels, the second 10 further right. */
    FT_Vector points[8];
    for (int i = 0; i < 8; i++)
        points[i] = (FT_Vector){SUBPIXELS * (i / 4 * 10 + (i & 2 ? 20 : 0)), SUBPIXELS * ((i + 1) & 2 ? 20 : 0)};
    FT_Outline outline = {2, 8, points, (void *)(uint8_t[]){1, 1, 1, 1, 1, 1, 1, 1}, (void *)(uint16_t[]){3, 7}};
    glyph_bitmap field = {0};
    assert_ok(measure_field(font_find(((stage *)*state)->gfx, (ochre_font){0}), &outline, &field));
    const uint16_t *middle = field.texels + (field.top - 10) * field.width - field.left;
    for (int x = -5; x < 35; x++)
        assert_near(fmin((float_from_half(middle[x]) - 1) * FIELD_SPREAD, 8), fmin(fmin(x + 0.5, 29.5 - x), 8), 0.02);
}

static void anchored_text_follows_the_frames_camera(void **state)
{
    stage *stage = *state;
    ochre_debug_text_3d(stage->gfx, ochre_v3(10.5f, 0.5f, 0), "H");
    ochre_set_camera(stage->gfx, &(ochre_camera){{10, 0, 5}, {10, 0, 0}, .ortho_half_height = 1});
    stage_render(stage);
    assert_ink(ink_of(stage, 0), 44, 11, 52, 21, 1);
}

static void the_atlas_grows_and_queued_text_outlives_its_font(void **state)
{
    stage *stage = *state;
    uint64_t expected = picture_of(stage, "Ochre");
    ochre_font handle;
    assert_ok(ochre_font_create(stage->gfx, built_in_font, built_in_font_size, NULL, &handle));
    ochre_draw_text(stage->gfx, "Oc", ochre_v2(1, 1), WHITE, &(ochre_text_style){handle, 12});
    for (int size = 36; size < 48; size++)
        ochre_draw_text(stage->gfx, "ABCDEFGHIJKLMNOPQRSTUVWXYZ@%&", ochre_v2(0, 99), WHITE,
                        &(ochre_text_style){handle, (float)size});
    assert_true(font_find(stage->gfx, handle)->atlas.page_count > 1);
    float width = ochre_measure_text(stage->gfx, "Oc", &(ochre_text_style){handle, 12}).size.x;
    ochre_draw_text(stage->gfx, "hre", ochre_v2(1 + width, 1), WHITE, &(ochre_text_style){handle, 12});
    ochre_font_destroy(stage->gfx, handle);
    stage_render(stage);
    assert_int_equal(hash_bytes(0, stage->picture.pixels, 4 * STAGE_SIDE * STAGE_SIDE), expected);

    ochre_draw_text(stage->gfx, "x", ochre_v2(0, 0), WHITE, &(ochre_text_style){handle});
    assert_logged(&stage->host, "font is destroyed");
    ochre_draw_text(stage->gfx, "x", ochre_v2(0, 0), WHITE, &(ochre_text_style){.size = NAN});
    assert_logged(&stage->host, "not finite");
    assert_int_equal(ochre_frame_end(stage->gfx), OCHRE_ERROR_ARGUMENT);
    assert_int_equal(ochre_font_create(stage->gfx, built_in_font, 300, "short.ttf", &handle), OCHRE_ERROR_FORMAT);
    assert_logged(&stage->host, "short.ttf: not a TrueType");
    assert_int_equal(ochre_font_load(stage->gfx, test_scratch_path("none.ttf"), &handle), OCHRE_ERROR_FILE);
    assert_logged(&stage->host, "none.ttf");
}

static void a_full_atlas_starts_afresh_under_queued_text(void **state)
{
    stage *stage = *state;
    ochre_font handle;
    assert_ok(ochre_font_create(stage->gfx, built_in_font, built_in_font_size, NULL, &handle));
    glyph_atlas *atlas = &font_find(stage->gfx, handle)->atlas;
    ochre_text_style style = {handle, 20};
    uint64_t pictures[3];
    for (int frame = 0; frame < 3; frame++) {
        ochre_draw_text(stage->gfx, "Och", ochre_v2(1, 1), WHITE, &style);
        ochre_draw_text_3d(stage->gfx, "re", &(ochre_text_place){0}, WHITE, &style);
        /* Each new size finds its page full. */
        for (int page = 0; frame == 1 && page < MAX_ATLAS_PAGES; page++) {
            atlas->y = UINT16_MAX;
            ochre_draw_text(stage->gfx, "x", ochre_v2(0, 99), WHITE, &(ochre_text_style){handle, (float)(30 + page)});
        }
        ochre_draw_text(stage->gfx, "Och", ochre_v2(1, 40), WHITE, &style);
        assert_int_equal(atlas->page_count, 1);
        stage_render(stage);
        pictures[frame] = hash_bytes(0, stage->picture.pixels, 4 * STAGE_SIDE * STAGE_SIDE);
    }
    assert_int_equal(pictures[1], pictures[0]);
    assert_int_equal(pictures[2], pictures[0]);
    assert_int_equal(stage->host.warnings, 0);
    ochre_font_destroy(stage->gfx, handle);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(measuring_follows_the_fonts_tables),
        stage_test(lines_wrap_at_spaces_and_then_within_words),
        stage_test(right_to_left_runs_are_reversed),
        stage_test(brackets_isolates_and_overrides_order_text),
        stage_test(a_missing_character_comes_from_the_first_fallback_that_has_it),
        stage_test(a_fallback_draws_its_own_glyphs_everywhere),
        stage_test(what_cannot_be_drawn_is_replaced),
        stage_test(a_stem_stands_where_the_font_says_at_any_size),
        stage_test(world_text_is_hidden_sorted_and_sharp),
        stage_test(world_text_is_part_of_the_scene),
        stage_test(no_outline_covers_a_letter),
        stage_test(large_text_does_not_wobble),
        stage_test(overlapping_contours_leave_no_seam),
        stage_test(anchored_text_follows_the_frames_camera),
        stage_test(the_atlas_grows_and_queued_text_outlives_its_font),
        stage_test(a_full_atlas_starts_afresh_under_queued_text),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
