/* Cookies and IES profiles, against where geometry and the file's numbers put their light. */
#include "base/common.h"
#include "base/file.h"
#include "support/traced.h"

#include <stdio.h>
#include <string.h>

#define ROUND_LAMP "TILT=NONE\n1 -1 1 3 1 1 2 0 0 0\n1 1 10\n0 90 180\n0\n100 100 100\n"

static const ochre_light PROJECTOR = {
    OCHRE_LIGHT_SPOT, {OCHRE_PI, OCHRE_PI, OCHRE_PI}, {0, 0, 1}, {0, 0, -1}, 0, OCHRE_PI / 4, OCHRE_PI / 4};

static void render_wall(stage *stage)
{
    ochre_material_desc desc = matte_desc();
    stage_fill_view(stage, &desc);
}

static ochre_vec3 wall_point(const stage *stage, uint32_t x, uint32_t y)
{
    return stage_ray(stage, y * STAGE_SIDE + x).origin;
}

/* What a pixel of the wall shows, as a share of what a plain lamp of pi candela at (0, 0, 1) would give it. */
static ochre_color share_at(const stage *stage, uint32_t x, uint32_t y)
{
    ochre_vec3 point = wall_point(stage, x, y);
    float scale = powf(1 + point.x * point.x + point.y * point.y, 1.5f);
    ochre_color light = stage_light(stage, x, y);
    return (ochre_color){light.r * scale, light.g * scale, light.b * scale, 1};
}

/* Red rises to the right, and green downwards. */
static ochre_texture make_ramps(stage *stage)
{
    const uint8_t texels[] = {0, 0, 255, 255, 255, 0, 255, 255, 0, 255, 255, 255, 255, 255, 255, 255};
    return stage_texture(stage, 2, 2, texels, true);
}

static void a_cookie_is_projected_upright_in_direct_and_traced_light(void **state)
{
    stage *stage = *state;
    for (int is_traced = 0; is_traced < 2; is_traced++) {
        if (is_traced) stage_trace(stage, 16);
        ochre_light light = PROJECTOR;
        light.cookie = make_ramps(stage);
        ochre_add_light(stage->gfx, &light);
        ochre_texture_destroy(stage->gfx, light.cookie);
        render_wall(stage);
        for (uint32_t y = 20; y < 44; y += 5)
            for (uint32_t x = 20; x < 44; x += 5) {
                ochre_vec3 point = wall_point(stage, x, y);
                assert_color(share_at(stage, x, y), 0.5 + point.x, 0.5 - point.y, 1, is_traced ? 0.02 : 0.01);
            }
    }
}

static void up_turns_a_cookie_and_the_cone_scales_it(void **state)
{
    stage *stage = *state;
    ochre_light light = PROJECTOR;
    light.cookie = make_ramps(stage);
    light.up = ochre_v3(3, 0, 1);
    light.inner_angle = light.outer_angle = atanf(0.5f);
    ochre_add_light(stage->gfx, &light);
    render_wall(stage);
    ochre_vec3 point = wall_point(stage, 36, 26);
    assert_color(share_at(stage, 36, 26), 0.5 - 2 * point.y, 0.5 - 2 * point.x, 1, 0.01);
    assert_color(share_at(stage, 52, 32), 0, 0, 0, 0);
}

static void a_cookie_finer_than_the_pixels_shows_its_mean(void **state)
{
    enum {
        SIDE = 512
    };
    stage *stage = *state;
    static uint8_t stripes[SIDE * SIDE * 4];
    for (size_t i = 0; i < sizeof stripes; i++)
        stripes[i] = i % 4 == 3 || i / 4 % 4 == 0 ? 255 : 0;
    ochre_light light = PROJECTOR;
    light.cookie = stage_texture(stage, SIDE, SIDE, stripes, true);
    ochre_add_light(stage->gfx, &light);
    render_wall(stage);
    for (uint32_t x = 16; x < 48; x++)
        assert_near(share_at(stage, x, 30).r, 0.25, 0.02);
}

static ochre_ies decode(stage *stage, const char *text)
{
    ochre_ies ies;
    assert_ok(ochre_ies_decode(stage->gfx, text, strlen(text), NULL, &ies));
    return ies;
}

/* Each plane's candela fall evenly to nothing at 90 degrees. */
static void every_symmetry_fills_in_the_planes_that_it_leaves_out(void **state)
{
    stage *stage = *state;
    const struct {
        int count;
        const char *planes_and_values;
        float diagonals[4]; /* at 45, 135, 225 and 315 degrees */
    } files[] = {
        {1, "0  8 0", {8, 8, 8, 8}},
        {3, "0 30 90  8 0 4 0 0 0", {3, 3, 3, 3}},
        {3, "0 90 180  8 0 4 0 2 0", {6, 3, 3, 6}},
        {3, "90 180 270  8 0 4 0 2 0", {6, 6, 3, 3}},
        {5, "0 90 180 270 360  8 0 4 0 2 0 0 0 8 0", {6, 3, 1, 4}},
        {4, "0 90 180 270  8 0 4 0 2 0 0 0", {6, 3, 1, 4}},
    };
    /* Anticlockwise from the top. */
    const uint32_t pixels[4][2] = {{16, 16}, {16, 47}, {47, 47}, {47, 16}};
    for (size_t i = 0; i < 2 * COUNT_OF(files); i++) {
        char text[200];
        snprintf(text, sizeof text, "TILT=NONE\n1 -1 1 2 %d 1 2 0 0 0 1 1 10\n0 90 %s", files[i / 2].count,
                 files[i / 2].planes_and_values);
        ochre_ies ies = decode(stage, text);
        ochre_add_light(stage->gfx, &(ochre_light){i % 2 ? OCHRE_LIGHT_SPOT : OCHRE_LIGHT_POINT,
                                                   {OCHRE_PI * ies.candela},
                                                   {0, 0, 1},
                                                   {0, 0, -1},
                                                   .profile = ies.profile});
        render_wall(stage);
        ochre_vec3 point = wall_point(stage, 16, 16);
        float fall = 1 - atanf(hypotf(point.x, point.y)) / (OCHRE_PI / 2);
        for (int k = 0; k < 4; k++)
            assert_near(share_at(stage, pixels[k][0], pixels[k][1]).r, fall * files[i / 2].diagonals[k], 0.03);
    }
}

static void a_point_hangs_downwards_and_shines_behind_itself(void **state)
{
    stage *stage = *state;
    ochre_ies uplight = decode(stage, "TILT=NONE\n1 -1 1 2 1 1 2 0 0 0 1 1 10 90 180 0 5 5");
    ochre_add_light(stage->gfx, &(ochre_light){OCHRE_LIGHT_POINT, {OCHRE_PI}, {0, 0, 1}, .profile = uplight.profile});
    render_wall(stage);
    assert_near(share_at(stage, 32, 28).r, 1, 0.005);
    assert_near(share_at(stage, 32, 36).r, 0, 0);
}

/* It shines alike in all directions, and is tilted by 0, 30, 90 and 180 degrees. */
static void a_tilted_lamp_dims_by_its_factors(void **state)
{
    stage *stage = *state;
    ochre_ies lamp = decode(stage, "TILT=INCLUDE\n1 3 0 60 120 1 0.8 0.4\n1 -1 1 2 1 1 2 0 0 0 1 1 10 0 180 0 5 5");
    const ochre_vec3 directions[] = {{0}, {1, -sqrtf(3), 0}, {1, 0, 0}, {0, 1, 0}};
    const double factors[] = {1, 0.9, 0.6, 0.4};
    for (size_t i = 0; i < COUNT_OF(factors); i++) {
        ochre_add_light(
            stage->gfx,
            &(ochre_light){OCHRE_LIGHT_POINT, {OCHRE_PI}, {0, 0, 1}, directions[i], .profile = lamp.profile});
        render_wall(stage);
        assert_near(share_at(stage, 32, 28).r, factors[i], 0.005);
    }
}

static void files_are_read_as_people_save_them(void **state)
{
    stage *stage = *state;
    const struct {
        const char *text;
        double candela;
    } files[] = {
        {ROUND_LAMP, 100},
        {"A lamp of 1986, 25\xb0\rTILT=NONE\r1 1000 2 3 1 1 1 0 0 0\r.5 .5 10\r0 90 180\r0\r100 100 100\r\x1a", 50},
        {"IESNA91\n[TEST] TILT=45\nTILT = include\n1\n2\n0 90\n1 .9\n1,-1,1,3,1,1,2,\n0,0,0,0,0,10,0,90,\n180,0,7,7,7,",
         7},
        {"\xef\xbb\xbfIESNA:LM-63-1995\r\n\r\nTILT=NONE \r\n1\t-1 1E1 3\r\n1 1 2 0 0 0 1 1 10 0 90 180 0 +3 3. "
         "3\r\nEND",
         30},
        {"IESNA:LM-63-2002\n[MORE] x\n" ROUND_LAMP, 100},
        {"IES:LM-63-2019\nTILT=NONE\n1 -1 1 3 1 1 2 0 0 0\n0.9 1.11000 10\n0 90 180\n0\n100 100 100\n", 90},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const char *path = test_scratch_path("lamp.ies");
        assert_ok(file_write(NULL, path, files[i].text, strlen(files[i].text)));
        ochre_ies ies;
        assert_ok(ochre_ies_load(stage->gfx, path, &ies));
        assert_near(ies.candela, files[i].candela, 1e-4);
        assert_near(ies.lumens / files[i].candela, 4 * OCHRE_PI, 1e-3);
    }
}

static void bad_files_say_what_is_wrong(void **state)
{
    stage *stage = *state;
#define HEADER(counts_and_type) "TILT=NONE\n1 -1 1 " counts_and_type " 2 0 0 0 1 1 10 "
    const struct {
        const char *text;
        ochre_result result;
        const char *words;
    } files[] = {
        {"", OCHRE_ERROR_FORMAT, "lamp: it has no line TILT="},
        {"TILT=lamp.tlt\n", OCHRE_ERROR_UNSUPPORTED, "in another file"},
        {HEADER("2 1 2"), OCHRE_ERROR_UNSUPPORTED, "type A or B"},
        {HEADER("2.5 1 1"), OCHRE_ERROR_FORMAT, "two vertical angles"},
        {HEADER("3602 1 1"), OCHRE_ERROR_LIMIT, "3601"},
        {HEADER("2 1 1") "90 0 0 1 1", OCHRE_ERROR_FORMAT, "vertical angles must rise"},
        {HEADER("2 2 1") "0 90 0 45 1 1 1 1", OCHRE_ERROR_FORMAT, "from 0 to 90, 180 or 360"},
        {HEADER("2 1 1") "0 90 0 1", OCHRE_ERROR_FORMAT, "ends after 1 of the 2 numbers of its candela values"},
        {HEADER("2 1 1") "0 90 0 1 nan", OCHRE_ERROR_FORMAT, "\"nan\" in its candela values"},
        {HEADER("2 1 1") "0 90 0 1,5 1,5", OCHRE_ERROR_FORMAT, "more numbers"},
        {HEADER("2 1 1") "0 90 0 0 0", OCHRE_ERROR_FORMAT, "brightest direction"},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        ochre_ies ies;
        assert_int_equal(ochre_ies_decode(stage->gfx, files[i].text, strlen(files[i].text), "lamp", &ies),
                         files[i].result);
        assert_logged(&stage->host, files[i].words);
        assert_int_equal(ies.profile.id, 0);
    }
}

static void misplaced_and_stale_patterns_are_refused(void **state)
{
    stage *stage = *state;
    ochre_texture live = make_ramps(stage);
    ochre_texture stale = make_ramps(stage);
    ochre_texture_destroy(stage->gfx, stale);
    const struct {
        ochre_light light;
        const char *words;
    } cases[] = {
        {{OCHRE_LIGHT_POINT, .cookie = live}, "only a spot can"},
        {{.direction = {0, 0, 1}, .profile = live}, "only a spot or a point"},
        {{OCHRE_LIGHT_SPOT, .direction = {0, 0, 1}, .outer_angle = 1.55f, .cookie = live}, "too wide"},
        {{OCHRE_LIGHT_POINT, .up = {NAN}, .profile = live}, "up is not finite"},
        {{OCHRE_LIGHT_POINT, .profile = stale}, "destroyed"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ochre_add_light(stage->gfx, &cases[i].light);
        assert_frame_fails(stage, OCHRE_ERROR_ARGUMENT, cases[i].words);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(a_cookie_is_projected_upright_in_direct_and_traced_light),
        stage_test(up_turns_a_cookie_and_the_cone_scales_it),
        stage_test(a_cookie_finer_than_the_pixels_shows_its_mean),
        stage_test(every_symmetry_fills_in_the_planes_that_it_leaves_out),
        stage_test(a_point_hangs_downwards_and_shines_behind_itself),
        stage_test(a_tilted_lamp_dims_by_its_factors),
        stage_test(files_are_read_as_people_save_them),
        stage_test(bad_files_say_what_is_wrong),
        stage_test(misplaced_and_stale_patterns_are_refused),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
