#include "support/stage.h"

#include <math.h>
#include <stdlib.h>

#define assert_seen(stage, x, y, z, red, green, blue)                                                                  \
    assert_color(stage_light_at(stage, ochre_v3(x, y, z)), red, green, blue, 0.01)

/* Red and green over blue and nothing. */
static ochre_billboard quadrants(stage *stage)
{
    const uint8_t texels[] = {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 0, 0, 0, 0};
    ochre_billboard billboard = ochre_billboard_default();
    billboard.texture = stage_texture(stage, 2, 2, texels, false);
    billboard.nearest = true;
    return billboard;
}

static void look_from(stage *stage, float x, float y, float z)
{
    ochre_set_camera(stage->gfx, &(ochre_camera){.position = {x, y, z}, .ortho_half_height = 1});
}

static uint32_t count_covered(const stage *stage, uint32_t column)
{
    uint32_t count = 0;
    for (uint32_t y = 0; y < STAGE_SIDE; y++)
        count += stage_light(stage, column, y).r > 0.5f;
    return count;
}

static void it_faces_a_camera_that_is_set_after_the_draw(void **state)
{
    stage *stage = *state;
    ochre_billboard billboard = quadrants(stage);
    billboard.tint = (ochre_color){0.5f, 1, 1, 0.5f};
    ochre_draw_billboard(stage->gfx, &billboard);
    ochre_texture_destroy(stage->gfx, billboard.texture);
    look_from(stage, 5, 0, 0);
    stage_render(stage);
    assert_seen(stage, 0, 0.4f, 0.4f, 0.25, 0, 0);
    assert_seen(stage, 0, 0.4f, -0.4f, 0, 0.5, 0);
    assert_seen(stage, 0, -0.4f, 0.4f, 0, 0, 0.5);
    assert_seen(stage, 0, -0.4f, -0.4f, 0, 0, 0);
    assert_seen(stage, 0, 0.4f, 0.6f, 0, 0, 0);
    assert_int_equal(stage->host.warnings, 0);
}

static void an_upright_one_is_foreshortened_from_above_and_an_offset_stands_it_up(void **state)
{
    stage *stage = *state;
    ochre_billboard billboard = ochre_billboard_default();
    billboard.size = (ochre_vec2){0.5f, 0.75f};
    billboard.offset = (ochre_vec2){-1, 0.5f};
    ochre_draw_billboard(stage->gfx, &billboard);
    billboard.offset.x = 1;
    billboard.upright = true;
    ochre_draw_billboard(stage->gfx, &billboard);
    look_from(stage, -2, 2 * sqrtf(3), 0); /* 60 degrees up */
    stage_render(stage);
    assert_int_equal(count_covered(stage, 16), 24);
    assert_int_equal(count_covered(stage, 32), 0);
    assert_int_equal(count_covered(stage, 48), 12);
    assert_near(stage_light(stage, 48, 31).r, 1, 0.01);
    assert_near(stage_light(stage, 48, 32).r, 0, 0);
}

static void only_one_on_top_shows_through_a_wall_and_only_a_lit_one_is_shaded(void **state)
{
    stage *stage = *state;
    ochre_draw_mesh(stage->gfx, stage->quad, stage_unlit(stage, (ochre_color){0, 0, 1, 1}), placed_at(0, 0, 0, 4));
    ochre_set_ambient(stage->gfx, ochre_v3(0.5f, 0.5f, 0.5f));
    ochre_billboard billboard = ochre_billboard_default();
    billboard.size = (ochre_vec2){0.5f, 0.5f};
    for (int i = 0; i < 4; i++) {
        billboard.position = ochre_v3(i % 2 ? 0.5f : -0.5f, i < 2 ? 0.5f : -0.5f, i < 2 ? -1 : 1);
        billboard.on_top = i == 1;
        billboard.lit = i == 3;
        ochre_draw_billboard(stage->gfx, &billboard);
    }
    stage_render(stage);
    assert_seen(stage, -0.5f, 0.5f, 0, 0, 0, 1);
    assert_seen(stage, 0.5f, 0.5f, 0, 1, 1, 1);
    assert_seen(stage, -0.5f, -0.5f, 0, 1, 1, 1);
    assert_seen(stage, 0.5f, -0.5f, 0, 0.5, 0.5, 0.5);
}

static void a_cutout_casts_the_shadow_of_its_region(void **state)
{
    stage *stage = *state;
    ochre_material_desc matte = matte_desc();
    ochre_material wall = stage_material(stage, &matte);
    ochre_billboard billboard = quadrants(stage);
    billboard.cutout = true;
    billboard.position = ochre_v3(-0.5f, 0, 1);
    billboard.size = (ochre_vec2){0.8f, 0.8f};
    for (int flipped = 0; flipped < 2; flipped++) {
        billboard.region = (ochre_vec4){0.5f, (float)flipped, 1, (float)!flipped};
        ochre_draw_billboard(stage->gfx, &billboard);
        ochre_draw_mesh(stage->gfx, stage->quad, wall, placed_at(0, 0, 0, 4));
        float lux = OCHRE_PI * sqrtf(2);
        ochre_add_light(stage->gfx, &(ochre_light){.color = {lux, lux, lux},
                                                   .direction = {1, 0, -1},
                                                   .shadows = true,
                                                   .shadow_size = 256,
                                                   .cascade_count = 1});
        stage_render(stage);
        float solid = flipped ? -0.2f : 0.2f;
        assert_seen(stage, -0.7f, solid, 0, 0, 1, 0);
        assert_seen(stage, -0.7f, -solid, 0, 1, 1, 1);
        assert_seen(stage, 0.3f, solid, 0, 0, 0, 0);
        assert_seen(stage, 0.3f, -solid, 0, 1, 1, 1);
    }
}

static void thousands_of_regions_take_the_commands_of_one(void **state)
{
    stage *stage = *state;
    uint8_t texels[STAGE_SIDE * STAGE_SIDE][4];
    for (int i = 0; i < STAGE_SIDE * STAGE_SIDE; i++)
        for (int channel = 0; channel < 4; channel++)
            texels[i][channel] = (uint8_t)(int[]){i % STAGE_SIDE * 4, i / STAGE_SIDE * 4, 0, 255}[channel];
    ochre_billboard billboard = quadrants(stage);
    billboard.texture = stage_texture(stage, STAGE_SIDE, STAGE_SIDE, texels[0], true);
    billboard.cutout = true;
    const float step = 1.0f / STAGE_SIDE;
    billboard.size = (ochre_vec2){2 * step, 2 * step};
    uint32_t commands[3];
    for (int frame = 0; frame < 3; frame++) {
        for (int i = 0; i < (frame < 2 ? 1 : STAGE_SIDE * STAGE_SIDE); i++) {
            div_t place = div(i, STAGE_SIDE);
            float u = (float)place.rem * step;
            float v = (float)place.quot * step;
            billboard.position = ochre_v3(2 * v + step - 1, 1 - 2 * u - step, 0);
            billboard.region = (ochre_vec4){u, v, u + step, v + step};
            ochre_draw_billboard(stage->gfx, &billboard);
        }
        stage_render(stage);
        commands[frame] = ochre_get_stats(stage->gfx).dispatches + ochre_get_stats(stage->gfx).hardware_draws;
    }
    assert_int_equal(commands[2], commands[1]);
    assert_int_equal(ochre_get_stats(stage->gfx).billboards, STAGE_SIDE * STAGE_SIDE);
    for (uint32_t y = 0; y < STAGE_SIDE; y++)
        for (uint32_t x = 0; x < STAGE_SIDE; x++)
            assert_color(stage_light(stage, x, y), y * 4 / 255.0, x * 4 / 255.0, 0, 0.006);
}

static void a_bad_one_is_reported_and_the_next_is_drawn(void **state)
{
    stage *stage = *state;
    const char *words[] = {"ochre_billboard_default", "size", "not finite", "texture"};
    for (int i = 0; i < 4; i++) {
        ochre_billboard billboard = i ? ochre_billboard_default() : (ochre_billboard){0};
        billboard.size.x = i == 1 ? -1 : 1;
        billboard.position.x = i == 2 ? NAN : 0;
        billboard.texture.id = i == 3 ? stage->cube.id : 0;
        ochre_draw_billboard(stage->gfx, &billboard);
        assert_logged(&stage->host, words[i]);
    }
    ochre_billboard good = ochre_billboard_default();
    good.material = stage_unlit(stage, (ochre_color){0, 1, 0, 1});
    ochre_draw_billboard(stage->gfx, &good);
    assert_int_equal(ochre_frame_end(stage->gfx), OCHRE_ERROR_ARGUMENT);
    ochre_draw_billboard(stage->gfx, &good);
    assert_ok(ochre_wait(stage->gfx));
    assert_int_equal(ochre_get_stats(stage->gfx).instances_drawn, 1);
    stage_render(stage);
    assert_seen(stage, 0, 0, 0, 0, 1, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(it_faces_a_camera_that_is_set_after_the_draw),
        stage_test(an_upright_one_is_foreshortened_from_above_and_an_offset_stands_it_up),
        stage_test(only_one_on_top_shows_through_a_wall_and_only_a_lit_one_is_shaded),
        stage_test(a_cutout_casts_the_shadow_of_its_region),
        stage_test(thousands_of_regions_take_the_commands_of_one),
        stage_test(a_bad_one_is_reported_and_the_next_is_drawn),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
