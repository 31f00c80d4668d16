/* 2D, text and debug drawing. */
#include "monkey.h"

extern const unsigned char built_in_font[];
extern const size_t built_in_font_size;

static ochre_rect any_rect(monkey *m)
{
    ochre_rect rect = {between(m, -8, 40), between(m, -8, 40), between(m, 1, 30), between(m, 1, 30)};
    FLOATS(m, rect);
    return rect;
}

static void set_view_size(monkey *m)
{
    ochre_set_view_size(m->gfx, ochre_v2(real(m, 100), real(m, 75)));
    ochre_set_canvas_effects(m->gfx, below(m, 2));
    judge_queued(m);
}

static void canvas_queries(monkey *m)
{
    ochre_get_view_size(m->gfx);
    ochre_project(m->gfx, any_point(m), &(ochre_vec2){0});
    ochre_screen_ray(m->gfx, any_pixel(m));
    judge_query(m);
}

static void set_pen(monkey *m)
{
    ochre_set_pen(m->gfx, (ochre_pen){(int32_t)number(m, 1), choice(m, below(m, OCHRE_PEN_SCREEN + 1)), below(m, 2)});
    assert_true(ochre_get_pen(m->gfx).blend <= OCHRE_PEN_SCREEN);
    judge_queued(m);
}

static void push_clip(monkey *m)
{
    ochre_push_clip(m->gfx, any_rect(m));
    judge_queued(m);
}

static void pop_clip(monkey *m)
{
    expect(m, MAY_FAIL); /* none may have been pushed */
    ochre_pop_clip(m->gfx);
    judge_queued(m);
}

static void draw_sprite(monkey *m)
{
    ochre_sprite sprite = {HANDLE(m, texture), any_pixel(m), {9, 9}, .region = any_rect(m), .nearest = below(m, 2)};
    FLOAT_FIELDS(m, sprite.size, sprite.rotation);
    ochre_draw_sprite(m->gfx, NEEDED(m, &sprite), any_color(m));
    judge_queued(m);
}

static void draw_rect(monkey *m)
{
    if (below(m, 2))
        ochre_draw_rounded_rect(m->gfx, any_rect(m), real(m, 3), any_color(m));
    else
        ochre_draw_rect(m->gfx, any_rect(m), any_color(m));
    judge_queued(m);
}

static void draw_line(monkey *m)
{
    ochre_draw_line(m->gfx, any_pixel(m), any_pixel(m), real(m, 2), any_color(m));
    judge_queued(m);
}

static void draw_triangle(monkey *m)
{
    ochre_draw_triangle(m->gfx, any_pixel(m), any_pixel(m), any_pixel(m), any_color(m));
    judge_queued(m);
}

static void draw_triangles(monkey *m)
{
    ochre_vertex_2d vertices[3];
    for (size_t i = 0; i < COUNT_OF(vertices); i++)
        vertices[i] = (ochre_vertex_2d){any_pixel(m), {real(m, 1), 0}, {255, 128, 0, 200}};
    const uint32_t indices[] = {0, 1, spoils(m, MUST_FAIL) ? 3 : 2};
    ochre_rect clip = any_rect(m);
    ochre_triangles triangles = {
        vertices, indices, 3, 3, HANDLE_OR_NULL(m, texture), &clip, .mix_in_srgb = below(m, 2)};
    ochre_draw_triangles(m->gfx, NEEDED(m, &triangles));
    judge_queued(m);
}

static void font_create(monkey *m)
{
    size_t size = spoils(m, MUST_FAIL) ? below(m, 300) : built_in_font_size;
    judge(m, ochre_font_create(m->gfx, NEEDED(m, built_in_font), size, OPTIONAL(m, "font"), &(ochre_font){0}));
}

static void font_load(monkey *m)
{
    judge(m, ochre_font_load(m->gfx, any_path(m, m->museum.files->font), &(ochre_font){0}));
}

static void font_set_fallbacks(monkey *m)
{
    ochre_font fallback = HANDLE_OR_NULL(m, font);
    judge(m, ochre_font_set_fallbacks(m->gfx, HANDLE_OR_NULL(m, font), NEEDED(m, &fallback), 1));
}

static const char *any_text(monkey *m)
{
    static const char *const texts[] = {NULL, "", "\n\n", "\xff\xc0\xe2\x82", "a\xd7\x90\xe2\x80\xae %n\t\r"};
    return spoils(m, MUST_SUCCEED) ? texts[below(m, COUNT_OF(texts))] : "Ab c";
}

static ochre_text_style any_style(monkey *m)
{
    ochre_text_style style = {HANDLE_OR_NULL(m, font), 12, 20, choice(m, below(m, OCHRE_ALIGN_RIGHT + 1))};
    style.outline = (float)below(m, 2);
    FLOAT_FIELDS(m, style.size, style.wrap_width);
    FLOAT_FIELDS(m, style.pivot, style.outline_color);
    return style;
}

static void draw_text(monkey *m)
{
    ochre_text_style style = any_style(m);
    ochre_draw_text(m->gfx, any_text(m), any_pixel(m), any_color(m), OPTIONAL(m, &style));
    judge_queued(m);
}

static void measure_text(monkey *m)
{
    ochre_text_style style = any_style(m);
    ochre_measure_text(m->gfx, any_text(m), OPTIONAL(m, &style));
    judge_queued(m);
}

static void draw_text_3d(monkey *m)
{
    ochre_text_style style = any_style(m);
    ochre_text_place place = {any_point(m), 0.05f};
    FLOAT_FIELDS(m, place.scale, place.up);
    ochre_draw_text_3d(m->gfx, any_text(m), NEEDED(m, &place), any_color(m), OPTIONAL(m, &style));
    judge_queued(m);
}

static void debug_line_width(monkey *m)
{
    ochre_debug_line_width(m->gfx, real(m, 2));
    judge_queued(m);
}

static void debug_line(monkey *m)
{
    ochre_debug_line(m->gfx, any_point(m), any_point(m), any_color(m));
    judge_queued(m);
}

static void debug_box(monkey *m)
{
    ochre_box box = {{-1, -1, -1}, {1, 1, 1}};
    LOOSE_FLOATS(m, box); /* which makes it empty */
    ochre_debug_box(m->gfx, box, any_color(m));
    judge_queued(m);
}

static void debug_cube(monkey *m)
{
    ochre_debug_cube(m->gfx, any_place(m), any_color(m));
    judge_queued(m);
}

static void debug_sphere(monkey *m)
{
    ochre_debug_sphere(m->gfx, any_point(m), real(m, 1), any_color(m));
    judge_queued(m);
}

static void debug_frustum(monkey *m)
{
    ochre_camera camera = any_camera(m);
    ochre_debug_frustum(m->gfx, NEEDED(m, &camera), real(m, 1.5f), any_color(m));
    judge_queued(m);
}

static void debug_axes(monkey *m)
{
    ochre_debug_axes(m->gfx, any_place(m), real(m, 1));
    judge_queued(m);
}

static void debug_light_grid(monkey *m)
{
    ochre_debug_light_grid(m->gfx, HANDLE(m, light_grid));
    judge_queued(m);
}

static void debug_text(monkey *m)
{
    if (below(m, 2))
        ochre_debug_text(m->gfx, real(m, 2), real(m, 2), any_text(m));
    else
        ochre_debug_printf(m->gfx, real(m, 2), real(m, 2), "%*d", spoils(m, MUST_SUCCEED) ? 5000 : 2, 1);
    judge_queued(m);
}

static void debug_text_3d(monkey *m)
{
    ochre_debug_text_3d(m->gfx, any_point(m), any_text(m));
    judge_queued(m);
}

const move overlay_moves[] = {
    RARE(set_view_size, 2),
    MOVE(canvas_queries),
    MOVE(set_pen),
    MOVE(push_clip),
    MOVE(pop_clip),
    MOVE(draw_sprite),
    MOVE(draw_rect),
    MOVE(draw_line),
    MOVE(draw_triangle),
    MOVE(draw_triangles),
    RARE(font_create, 2),
    RARE(font_load, 2),
    MOVE(font_set_fallbacks),
    MOVE(draw_text),
    MOVE(measure_text),
    MOVE(draw_text_3d),
    MOVE(debug_line_width),
    MOVE(debug_line),
    MOVE(debug_box),
    MOVE(debug_cube),
    MOVE(debug_sphere),
    MOVE(debug_frustum),
    MOVE(debug_axes),
    MOVE(debug_text),
    MOVE(debug_text_3d),
    RARE(debug_light_grid, 4),
    {0},
};
