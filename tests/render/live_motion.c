/* Live light from frame to frame: no leaks, no lag, no boiling and no trails. */
#include "base/common.h"
#include "support/room.h"

#include <stdlib.h>

static void a_sealed_room_is_dark_though_the_camera_was_outside(void **state)
{
    stage *stage = *state;
    const room room = make_room(stage, 1, false);
    float outside = 0;
    for (int frame = 0; frame < 24; frame++) {
        bool is_inside = frame >= 4;
        room_look(&room, ochre_v3(is_inside ? -1.5f : -3, 1.4f, 1.5f), ochre_v3(is_inside ? 0 : -3, 0, -2));
        draw_room(&room);
        room_daylight(&room);
        stage_render(stage);
        if (!is_inside) outside = stage_mean(stage).g;
    }
    assert_true(outside > 0.5f && stage_mean(stage).g < 0.005f * outside);
}

/* The lamp is behind a screen, so all that the camera sees of it has bounced. A dimmer one stays on. */
static float light_of_hidden_lamp(const room *room, ochre_material glow, bool is_emissive, float strength)
{
    ochre_material_desc desc = *ochre_material_get(room->stage->gfx, glow);
    desc.emissive = ochre_vec3_scale(ochre_v3(0, 100, 0), is_emissive ? strength : 0);
    assert_ok(ochre_material_update(room->stage->gfx, glow, &desc));
    draw_room(room);
    room_box(room, room->walls, ochre_v3(-2, 0, 1.2f), ochre_v3(-0.5f, 2, 1.25f));
    room_box(room, glow, ochre_v3(-1.6f, 0.5f, 1.5f), ochre_v3(-1.4f, 0.7f, 1.7f));
    room_lamp(room, ochre_v3(1, 2, -1), ochre_v3(0, 0, 1));
    if (!is_emissive && strength > 0) room_lamp(room, ochre_v3(-1.2f, 1.2f, 1.6f), ochre_v3(0, 4 * strength, 0));
    stage_render(room->stage);
    return stage_mean(room->stage).g;
}

static void a_lamps_bounce_goes_and_comes_within_15_frames(void **state)
{
    stage *stage = *state;
    const room room = make_room(stage, 1, false);
    const ochre_material glow = stage_glow(stage, 0);
    for (int is_emissive = 0; is_emissive < 2; is_emissive++) {
        ochre_cut_camera(stage->gfx);
        float on = 0;
        float now = 0;
        for (int frame = 0; frame < 10; frame++)
            on = light_of_hidden_lamp(&room, glow, is_emissive, 1);
        for (int frame = 0; frame < 15; frame++)
            now = light_of_hidden_lamp(&room, glow, is_emissive, 0);
        assert_true(on > 0.01f && now < 0.1f * on);
        for (int frame = 0; frame < 15; frame++)
            now = light_of_hidden_lamp(&room, glow, is_emissive, 1);
        assert_near(now / on, 1, 0.15f);
    }
}

static void a_still_camera_sees_no_boiling_though_something_moves(void **state)
{
    enum {
        SIDE = 128
    };
    static uint8_t before[SIDE * SIDE][4];
    stage *stage = *state;
    stage_resize(stage, SIDE);
    const room room = make_room(stage, 1, true);
    uint32_t changed = 0;
    for (int frame = 0; frame < 40; frame++) {
        draw_room(&room);
        room_daylight(&room);
        room_box(&room, room.red, ochre_v3(5, 0, 5), ochre_v3(6, 1 + 0.01f * (float)frame, 6));
        stage_render(stage);
        for (uint32_t i = 0; i < SIDE * SIDE; i++) {
            const uint8_t *now = stage_pixel(stage, i % SIDE, i / SIDE);
            changed += frame >= 36 && MAX(abs(now[0] - before[i][0]),
                                          MAX(abs(now[1] - before[i][1]), abs(now[2] - before[i][2]))) >= 3;
            memcpy(before[i], now, sizeof before[i]);
        }
    }
    assert_true(changed < 4 * SIDE * SIDE / 1000);
}

/* It gives no previous transform. */
static void render_walker(stage *stage, ochre_material material, float x)
{
    ochre_set_ambient(stage->gfx, ochre_v3(0.5f, 0.5f, 0.5f));
    ochre_add_light(stage->gfx, &(ochre_light){.color = {1, 1, 1}, .direction = {0.3f, -0.3f, -1}, .radius = 0.02f});
    ochre_draw_mesh(stage->gfx, stage->quad, material, placed_at(0, 0, 0, 8));
    ochre_draw_mesh(stage->gfx, stage->cube, material, placed_at(x, 0, 0.2f, 0.3f));
    stage_render(stage);
}

static void what_moves_leaves_no_trail(void **state)
{
    stage *stage = *state;
    stage_resize(stage, 96);
    EDIT_VIEW(stage, view.light = OCHRE_LIGHT_MODE_LIVE);
    const ochre_material grey = stage_grey(stage, 0.3f);
    for (int frame = -20; frame <= 20; frame++)
        render_walker(stage, grey, -0.6f + 0.06f * (float)MAX(frame, 0));
    float worst = 0;
    ochre_image walked = stage_keep_light(stage);
    EDIT_VIEW(stage, view.live.still = true);
    render_walker(stage, grey, 0.6f);
    /* Up to its own width behind it. */
    for (uint32_t x = 4; x < 56; x += 4) {
        float trail =
            stage_mean_of(&(struct stage){.light = walked}, x, 40, 4, 16).g / stage_mean_of(stage, x, 40, 4, 16).g;
        worst = MAX(worst, fabsf(trail - 1));
    }
    assert_true(worst < 0.04f);
    ochre_image_free(&walked);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(a_sealed_room_is_dark_though_the_camera_was_outside),
        stage_test(a_lamps_bounce_goes_and_comes_within_15_frames),
        stage_test(a_still_camera_sees_no_boiling_though_something_moves),
        stage_test(what_moves_leaves_no_trail),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
