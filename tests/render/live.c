/* Stills in live light, against the path tracer and against what geometry says. */
#include "base/common.h"
#include "support/attachments.h"
#include "support/room.h"

typedef enum lighting {
    DAYLIGHT,
    TWO_LAMPS,
    GLOWING_PANEL,
    RECTANGLE,
    LIGHTING_COUNT,
} lighting;

static void render_lit(const room *room, lighting lighting, ochre_material glow)
{
    ochre_context *gfx = room->stage->gfx;
    draw_room(room);
    room_box(room, room->walls, ochre_v3(-0.6f, 0, -1.2f), ochre_v3(0.2f, 0.9f, -0.4f));
    ochre_set_ambient(gfx, ochre_v3(0, 0, 0));
    if (lighting == DAYLIGHT) room_daylight(room);
    if (lighting == TWO_LAMPS) room_lamp(room, ochre_v3(-1, 1.8f, 0.5f), ochre_v3(2, 1, 0.2f));
    if (lighting == TWO_LAMPS) room_lamp(room, ochre_v3(1.2f, 1.2f, 0.8f), ochre_v3(0.2f, 0.5f, 1));
    if (lighting == GLOWING_PANEL) room_box(room, glow, ochre_v3(-0.1f, 2.2f, 1), ochre_v3(0.1f, 2.25f, 1.2f));
    if (lighting == RECTANGLE)
        ochre_add_light(
            gfx, &(ochre_light){OCHRE_LIGHT_RECTANGLE, {4, 4, 4}, {0, 2.4f, 0.3f}, {0, -1, 0}, .size = {1.5f, 0.6f}});
    stage_render(room->stage);
}

static ochre_image traced_light(const room *room, lighting lighting, ochre_material glow)
{
    const ochre_view before = ochre_get_view(room->stage->gfx);
    stage_trace(room->stage, 96);
    render_lit(room, lighting, glow);
    ochre_set_view(room->stage->gfx, &before);
    return stage_keep_light(room->stage);
}

static room make_still_room(stage *stage, float scale, bool has_window)
{
    room made = make_room(stage, scale, has_window);
    EDIT_VIEW(stage, view.live.still = true);
    return made;
}

static void rooms_come_near_the_path_tracers(void **state)
{
    stage *stage = *state;
    const room room = make_still_room(stage, 1, true);
    const ochre_material glow = stage_glow(stage, 100);
    for (lighting lighting = 0; lighting < LIGHTING_COUNT; lighting++) {
        ochre_image truth = traced_light(&room, lighting, glow);
        render_lit(&room, lighting, glow);
        assert_true(stage_error_from(stage, &truth, 8) < 0.1f);
        ochre_image_free(&truth);
    }
}

static void every_quality_scale_and_place_gives_that_picture(void **state)
{
    stage *stage = *state;
    room room = make_still_room(stage, 1, true);
    ochre_image truth = traced_light(&room, DAYLIGHT, room.walls);
    const float scales[] = {1e-3f, 1, 1e3f};
    for (ochre_live_quality quality = 0; quality <= OCHRE_LIVE_HIGH; quality++) {
        ochre_set_origin(stage->gfx, &(ochre_dvec3){(double)quality * 6.4e6, 0, -1e5});
        room = make_still_room(stage, scales[quality], true);
        EDIT_VIEW(stage, view.live.quality = quality; view.samples = quality == OCHRE_LIVE_HIGH ? 4 : 1);
        render_lit(&room, DAYLIGHT, room.walls);
        assert_true(stage_error_from(stage, &truth, 8) < 0.1f);
    }
    ochre_set_origin(stage->gfx, NULL);
    ochre_image_free(&truth);
}

static void a_still_has_the_same_bytes_whatever_came_before(void **state)
{
    stage *stage = *state;
    const room room = make_still_room(stage, 1, true);
    render_lit(&room, DAYLIGHT, room.walls);
    ochre_image first = stage_keep_light(stage);
    render_lit(&room, TWO_LAMPS, room.walls);
    render_lit(&room, DAYLIGHT, room.walls);
    assert_int_equal(stage_count_differences(stage, &first, 0), 0);
    ochre_image_free(&first);
}

/* With nothing to bounce off, it is the direct picture, with no noise. */
static void a_lone_ball_looks_as_it_does_in_direct_light(void **state)
{
    stage *stage = *state;
    ochre_material_desc desc = ochre_material_default();
    desc.roughness = 0.4f;
    desc.clearcoat = 1;
    const ochre_material coated = stage_material(stage, &desc);
    ochre_image direct = {0};
    for (int is_live = 0; is_live < 2; is_live++) {
        EDIT_VIEW(stage, view.light = is_live ? OCHRE_LIGHT_MODE_LIVE : OCHRE_LIGHT_MODE_DIRECT);
        ochre_set_ambient(stage->gfx, ochre_v3(0.4f, 0.5f, 0.6f));
        ochre_add_light(stage->gfx, &(ochre_light){.color = {2, 2, 2}, .direction = {-1, -1, -1}});
        ochre_draw_mesh(stage->gfx, stage->sphere, coated, placed_at(0, 0, 0, 1.8f));
        stage_render(stage);
        if (!is_live) direct = stage_keep_light(stage);
    }
    assert_true(stage_error_from(stage, &direct, 1) < 0.01f);
    ochre_image_free(&direct);
}

static void a_mirror_shows_what_is_behind_the_camera_and_no_sky(void **state)
{
    stage *stage = *state;
    const room room = make_still_room(stage, 1, false);
    ochre_material_desc chrome = ochre_material_default();
    chrome.metallic = 1;
    chrome.roughness = 0;
    room_look(&room, ochre_v3(0, 1.2f, 0), ochre_v3(0, 1.2f, -2));
    draw_room(&room);
    room_daylight(&room);
    room_box(&room, stage_material(stage, &chrome), ochre_v3(-1, 0.2f, -2), ochre_v3(1, 2.2f, -1.9f));
    room_box(&room, stage_unlit(stage, (ochre_color){0, 1, 0, 1}), ochre_v3(-0.6f, 0.6f, 1),
             ochre_v3(0.6f, 1.8f, 1.1f));
    stage_render(stage);
    assert_color(stage_light_at(stage, ochre_v3(0, 1.2f, -1.9f)), 0, 1, 0, 0.03f);
    assert_near(stage_light_at(stage, ochre_v3(0.7f, 1.2f, -1.9f)).b, 0, 1e-3f);
}

/* The shadow of an edge at X = 0, seen from above. Returns how many pixels of a row are neither lit nor dark. */
static int penumbra_pixels(stage *stage, ochre_material floor, float height)
{
    const float slant = 1.5f;
    ochre_draw_mesh(stage->gfx, stage->quad, floor, placed_at(0, 0, 0, 4));
    ochre_draw_mesh(stage->gfx, stage->quad, floor, placed_at(-4 - slant * height, 0, height, 8));
    ochre_add_light(
        stage->gfx,
        &(ochre_light){.color = {OCHRE_PI, OCHRE_PI, OCHRE_PI}, .direction = {slant, 0, -1}, .radius = 0.06f});
    stage_render(stage);
    float lit = stage_light(stage, STAGE_SIDE - 2, 32).g;
    assert_near(lit, 1 / hypotf(slant, 1), 0.01f);
    int count = 0;
    for (uint32_t x = 0; x < STAGE_SIDE; x++) {
        float share = stage_mean_of(stage, x, 8, 1, 48).g / lit;
        count += x >= 26 && share > 0.05f && share < 0.95f;
    }
    return count;
}

static void a_shadow_is_hard_at_contact_and_soft_further_off(void **state)
{
    stage *stage = *state;
    EDIT_VIEW(stage, view.light = OCHRE_LIGHT_MODE_LIVE; view.live.still = true);
    const ochre_material white = stage_grey(stage, 1);
    assert_int_in_range(penumbra_pixels(stage, white, 0.15f), 0, 3);
    /* It is 2 * 0.06 * 1 * (1 + 1.5 * 1.5) units wide, of which four fifths are between those shares. */
    assert_int_in_range(penumbra_pixels(stage, white, 1), 8, 13);
}

static void glass_and_veils_cast_tinted_shadows(void **state)
{
    stage *stage = *state;
    EDIT_VIEW(stage, view.light = OCHRE_LIGHT_MODE_LIVE; view.live.still = true);
    ochre_material_desc glass = clear_glass_desc(0);
    glass.base_color = (ochre_color){1, 0.5f, 0, 1};
    glass.specular = 0;
    ochre_material_desc veil = matte_desc();
    veil.base_color = (ochre_color){0, 0, 0, 0.75f};
    veil.alpha_mode = OCHRE_ALPHA_BLEND;
    ochre_draw_mesh(stage->gfx, stage->quad, stage_grey(stage, 1), placed_at(0, 0, 0, 2));
    ochre_draw_mesh(stage->gfx, stage->quad, stage_material(stage, &glass), placed_at(-3, 0.5f, 3, 0.8f));
    ochre_draw_mesh(stage->gfx, stage->quad, stage_material(stage, &veil), placed_at(-3, -0.5f, 3, 0.8f));
    const float lux = OCHRE_PI * sqrtf(2);
    ochre_add_light(stage->gfx, &(ochre_light){.color = {lux, lux, lux}, .direction = {1, 0, -1}});
    stage_render(stage);
    assert_color(stage_light_at(stage, ochre_v3(0, 0.5f, 0)), 1, 0.5f, 0, 0.02f);
    assert_color(stage_light_at(stage, ochre_v3(0, -0.5f, 0)), 0.25f, 0.25f, 0.25f, 0.02f);
    assert_color(stage_light_at(stage, ochre_v3(0.8f, 0, 0)), 1, 1, 1, 0.02f);
}

/* The roof has a hole where X is under -3, and is green only by its shader. */
static void a_custom_shader_makes_holes_in_shadows_and_colours_bounces(void **state)
{
    stage *stage = *state;
    EDIT_VIEW(stage, view.light = OCHRE_LIGHT_MODE_LIVE);
    stage_render(stage);
    assert_color(stage_mean(stage), 0, 0, 0, 0);

    const char *source = "void ochre_edit_surface(ochre_point p, inout ochre_surface s) {\n"
                         "    s.base_color = vec3(0, 1, 0);\n"
                         "    s.alpha = p.position.x < -3 ? 0 : 1;\n"
                         "}\n";
    ochre_material_desc desc = matte_desc();
    desc.alpha_mode = OCHRE_ALPHA_CUTOUT;
    assert_ok(ochre_shader_create(stage->gfx, &(ochre_shader_desc){.source = source}, &desc.shader));
    ochre_cut_camera(stage->gfx);
    ochre_set_camera(stage->gfx, &(ochre_camera){{0, 0, 2}, .ortho_half_height = 1});
    ochre_draw_mesh(stage->gfx, stage->quad, stage_grey(stage, 1), placed_at(0, 0, 0, 40));
    stage_pane(stage, &desc, placed_at(0, 0, 3, 40));
    const float lux = OCHRE_PI * sqrtf(2);
    ochre_add_light(stage->gfx, &(ochre_light){.color = {lux, lux, lux}, .direction = {1, 0, -1}});
    stage_render(stage);
    assert_near(stage_red_at(stage, -0.5f, 0), 1, 0.02f);
    assert_near(stage_red_at(stage, 0.5f, 0), 0, 0.02f);
    assert_true(stage_color_at(stage, 0.5f, 0).g > 0.1f);
    ochre_shader_destroy(stage->gfx, desc.shader);
}

static void bounces_reach_a_transparent_surface(void **state)
{
    stage *stage = *state;
    const room room = make_still_room(stage, 1, true);
    ochre_material_desc desc = matte_desc();
    ochre_color lights[2];
    for (int is_blended = 0; is_blended < 2; is_blended++) {
        desc.alpha_mode = is_blended ? OCHRE_ALPHA_BLEND : OCHRE_ALPHA_OPAQUE;
        draw_room(&room);
        ochre_set_ambient(stage->gfx, ochre_v3(5, 5, 5));
        ochre_draw_mesh(stage->gfx, stage->quad, stage_material(stage, &desc), placed_at(0.5f, 1, 0.8f, 0.5f));
        stage_render(stage);
        lights[is_blended] = stage_light_at(stage, ochre_v3(0.5f, 1, 0.8f));
    }
    assert_true(lights[0].g > 0.05f && lights[0].g < 1);
    assert_near(lights[1].g / lights[0].g, 1, 0.25f);
}

static void each_camera_of_an_array_gets_the_picture_that_it_gets_alone(void **state)
{
    stage *stage = *state;
    const room room = make_still_room(stage, 1, true);
    const ochre_view view = ochre_get_view(stage->gfx);
    const ochre_camera cameras[] = {{{0, 9, 9}, {0, 0, 0}}, ochre_get_camera(stage->gfx)};
    ochre_image pictures[2];
    for (uint32_t count = 1; count <= 2; count++) {
        ochre_target target = make_target(stage, (ochre_target_desc){NULL, 24, 24, count, OCHRE_TARGET_HDR});
        ochre_target_begin(stage->gfx, target);
        ochre_set_view(stage->gfx, &view);
        ochre_set_cameras(stage->gfx, cameras + 2 - count, count);
        draw_room(&room);
        room_daylight(&room);
        ochre_target_end(stage->gfx);
        assert_ok(ochre_frame_end(stage->gfx));
        pictures[count - 1] = read_attachment(stage, target, OCHRE_ATTACHMENT_COLOR);
        ochre_target_destroy(stage->gfx, target);
    }
    size_t size = ochre_image_level_size(pictures[0].format, 24, 24);
    assert_memory_equal(pictures[0].pixels, (char *)pictures[1].pixels + size, size);
    assert_memory_not_equal(pictures[0].pixels, pictures[1].pixels, size);
    ochre_image_free(&pictures[0]);
    ochre_image_free(&pictures[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(rooms_come_near_the_path_tracers),
        stage_test(every_quality_scale_and_place_gives_that_picture),
        stage_test(a_still_has_the_same_bytes_whatever_came_before),
        stage_test(a_lone_ball_looks_as_it_does_in_direct_light),
        stage_test(a_mirror_shows_what_is_behind_the_camera_and_no_sky),
        stage_test(a_shadow_is_hard_at_contact_and_soft_further_off),
        stage_test(glass_and_veils_cast_tinted_shadows),
        stage_test(a_custom_shader_makes_holes_in_shadows_and_colours_bounces),
        stage_test(bounces_reach_a_transparent_surface),
        stage_test(each_camera_of_an_array_gets_the_picture_that_it_gets_alone),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
