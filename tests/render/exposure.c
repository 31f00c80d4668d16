/* Automatic exposure. */
#include "support/traced.h"

#define GREY 0.18f
#define BIN_STOPS 0.08f /* half the width of the histogram's */

/* A card over half of the background, with a small lamp on it. Returns the card's stops above middle grey. */
static float render_card(stage *stage, float radiance)
{
    ochre_draw_mesh(stage->gfx, stage->quad, stage_glow(stage, radiance), placed_at(-1, 0, 0, 2));
    ochre_draw_mesh(stage->gfx, stage->quad, stage_glow(stage, 100 * radiance), placed_at(-0.8f, 0.8f, 0.1f, 0.2f));
    stage_render(stage);
    return log2f(stage_light_at(stage, ochre_v3(-0.5f, 0, 0)).g / GREY);
}

static void after_a_cut_any_scene_is_middle_grey_at_once(void **state)
{
    stage *stage = *state;
    EDIT_VIEW(stage, view.auto_exposure.enabled = true; view.background = ochre_rgb(255, 255, 255));
    const float radiances[] = {1e-3f, 0.5f, 300};
    for (int i = 0; i < 3; i++) {
        ochre_cut_camera(stage->gfx);
        EDIT_VIEW(stage, view.exposure = 1 / (float)(1 + i));
        assert_near(render_card(stage, radiances[i]), 0, BIN_STOPS);
        assert_near(log2f(ochre_get_stats(stage->gfx).exposure * radiances[i] / GREY), 0, BIN_STOPS);
        assert_int_equal(stage_pixel(stage, 60, 32)[0], 255);
    }
}

static void it_adapts_at_its_speed(void **state)
{
    stage *stage = *state;
    EDIT_VIEW(stage, view.auto_exposure = ((ochre_auto_exposure){true, .speed = 4}));
    ochre_cut_camera(stage->gfx);
    render_card(stage, 1);
    for (int frame = 1; frame <= 3; frame++) {
        ochre_set_time(stage->gfx, 0.1f * (float)frame);
        assert_near(render_card(stage, 16), 4 * expf(-0.4f * (float)frame), BIN_STOPS);
    }
    /* With no time, a frame counts as a sixtieth of a second. */
    assert_near(render_card(stage, 16), 4 * expf(-1.2f - 4.0f / 60), BIN_STOPS);
    ochre_set_time(stage->gfx, 0);
}

static void it_keeps_its_compensation_and_its_limits(void **state)
{
    stage *stage = *state;
    EDIT_VIEW(stage, view.auto_exposure = ((ochre_auto_exposure){true, .compensation = 1, .least = 0.25f, .most = 4}));
    const float radiances[] = {GREY, GREY / 64, GREY * 64};
    const float stops[] = {1, -4, 4};
    for (int i = 0; i < 3; i++) {
        ochre_cut_camera(stage->gfx);
        assert_near(render_card(stage, radiances[i]), stops[i], BIN_STOPS);
    }
    EDIT_VIEW(stage, view.auto_exposure.least = 8);
    assert_int_equal(ochre_frame_end(stage->gfx), OCHRE_ERROR_ARGUMENT);
    assert_logged(&stage->host, "auto_exposure.most is under its least");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(after_a_cut_any_scene_is_middle_grey_at_once),
        stage_test(it_adapts_at_its_speed),
        stage_test(it_keeps_its_compensation_and_its_limits),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
