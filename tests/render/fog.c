/* Fog, against its formulas. */
#include "base/common.h"
#include "support/outdoors.h"

static const ochre_fog BLUE_RAMP = {.color = {0, 0, 1}, .end = 10};

static double fog_amount(const ochre_fog *fog, double distance, double y)
{
    double linear = fog->end > 0 ? CLAMP((distance - fog->start) / (fog->end - fog->start), 0, 1) : 0;
    double fogged = fog->end > 0 ? distance : fmax(distance - fog->start, 0);
    double amount = fog->end > 0 || fog->density > 0 ? fmax(linear, 1 - exp(-fog->density * fogged)) : 1;
    return y > fog->height ? amount * exp(-fog->height_falloff * (y - fog->height)) : amount;
}

/* Fills the stage's view, `distance` from its camera. */
static void draw_wall(stage *stage, ochre_material material, float distance)
{
    ochre_draw_mesh(stage->gfx, stage->quad, material, placed_at(0, 0, 5 - distance, 100));
}

static void every_pixel_follows_the_formulas(void **state)
{
    stage *stage = *state;
    const ochre_fog fogs[] = {
        {{0, 0, 2}, .start = 9, .end = 12},
        {{0, 0, 2}, .density = 0.1f},
        {{0, 0, 2}, .start = 9, .density = 0.3f},
        {{0, 0, 2}, .start = 7, .end = 13, .density = 0.05f},
        {{0, 0, 2}, .density = 0.2f, .height = 1, .height_falloff = 0.7f},
        {{0, 0, 2}, .height = -1, .height_falloff = 2},
    };
    ochre_material red = stage_unlit(stage, RED);
    for (size_t i = 0; i < 2 * COUNT_OF(fogs); i++) {
        ochre_camera camera = {{2, 3, 5}, {0, 1, -3}, .ortho_half_height = i % 2 ? 6 : 0};
        ochre_set_camera(stage->gfx, &camera);
        ochre_set_fog(stage->gfx, &fogs[i / 2]);
        draw_wall(stage, red, 8);
        stage_render(stage);
        for (uint32_t pixel = 0; pixel < STAGE_SIDE * STAGE_SIDE; pixel++) {
            ochre_ray ray = stage_ray(stage, pixel);
            double distance = (-3 - ray.origin.z) / ray.direction.z;
            double amount = fog_amount(&fogs[i / 2], distance, ray.origin.y + distance * ray.direction.y);
            assert_color(stage_light_of(stage, pixel), 1 - amount, 0, 2 * amount, 0.003);
        }
    }
}

/* The wall's middle is 10 up in the world, where the fog has thinned to 1 / e. */
static void its_height_is_the_worlds_wherever_the_origin_is(void **state)
{
    stage *stage = *state;
    ochre_set_camera(stage->gfx, &(ochre_camera){{0, 0, 5}, .ortho_half_height = 0.01f, .origin = {6.4e6, 10}});
    ochre_set_fog(stage->gfx, &(ochre_fog){{0, 0, 1}, .height = 5, .height_falloff = 0.2f});
    draw_wall(stage, stage_unlit(stage, RED), 8);
    stage_render(stage);
    assert_color(stage_light(stage, STAGE_SIDE / 2, STAGE_SIDE / 2), 1 - exp(-1), 0, exp(-1), 0.003);
}

static void the_sky_and_the_background_stay_clear(void **state)
{
    stage *stage = *state;
    ochre_set_fog(stage->gfx, &BLUE_RAMP);
    stage_render(stage);
    assert_color(stage_light(stage, 0, 0), 0, 0, 0, 0);
    ochre_set_ambient(stage->gfx, ochre_v3(0.5f, 0.25f, 0));
    stage_show_environment(stage, true);
    stage_render(stage);
    assert_color(stage_light(stage, 0, 0), 0.5, 0.25, 0, 1e-3);
}

/* Under an exposure of 2, a layer 2 away and a red wall 6 away: the fog takes 0.2 of one and 0.6 of the other. */
static ochre_color layer_before_wall(stage *stage, const ochre_material_desc *layer)
{
    ochre_view view = ochre_get_view(stage->gfx);
    view.exposure = 2;
    ochre_set_view(stage->gfx, &view);
    ochre_set_fog(stage->gfx, &BLUE_RAMP);
    draw_wall(stage, stage_unlit(stage, RED), 6);
    draw_wall(stage, stage_material(stage, layer), 2);
    stage_render(stage);
    return stage_light(stage, 32, 32);
}

static void layers_are_fogged_at_their_own_distance(void **state)
{
    stage *stage = *state;
    ochre_material_desc green = unlit_desc((ochre_color){0, 1, 0, 0.25f});
    green.alpha_mode = OCHRE_ALPHA_BLEND;
    assert_color(layer_before_wall(stage, &green), 2 * 0.75 * 0.4, 2 * 0.25 * 0.8, 2 * (0.25 * 0.2 + 0.75 * 0.6),
                 0.004);
    green.alpha_mode = OCHRE_ALPHA_ADDITIVE;
    assert_color(layer_before_wall(stage, &green), 2 * 0.4, 2 * 0.25 * 0.8, 2 * 0.6, 0.004);
}

/* Of the fog's 0.6, the 0.2 in front of the glass is not tinted by it. */
static void glass_tints_only_the_fog_behind_it(void **state)
{
    stage *stage = *state;
    ochre_material_desc glass = matte_desc();
    glass.base_color = (ochre_color){0.5f, 0.5f, 0.25f, 1};
    glass.roughness = 0;
    glass.transmission = 1;
    assert_color(layer_before_wall(stage, &glass), 2 * 0.5 * 0.4, 0, 2 * (0.2 + 0.25 * 0.4), 0.006);
}

static void light_is_fogged_under_clusters_and_volumes(void **state)
{
    stage *stage = *state;
    ochre_set_fog(stage->gfx, &BLUE_RAMP);
    for (int lighting = OCHRE_LIGHTING_CLUSTERS; lighting <= OCHRE_LIGHTING_VOLUMES; lighting++) {
        ochre_view view = ochre_get_view(stage->gfx);
        view.lighting = lighting;
        ochre_set_view(stage->gfx, &view);
        draw_wall(stage, stage_matte(stage), 6);
        stage_add_sun(stage, ochre_v3(0, 0, 1));
        ochre_add_light(stage->gfx, &(ochre_light){OCHRE_LIGHT_POINT, {0, 4 * OCHRE_PI, 0}, {0, 0, 1}});
        stage_render(stage);
        assert_color(stage_light(stage, 32, 32), 0.4, 0.8, 0.4 + 0.6, 0.005);
    }
}

static void a_custom_finish_comes_before_the_fog(void **state)
{
    stage *stage = *state;
    if (!OCHRE_SHADERC) skip();
    const char *source = "void ochre_finish_color(ochre_point p, ochre_surface s, inout vec3 c) { c = c.brg; }";
    ochre_material_desc desc = unlit_desc(RED);
    assert_ok(ochre_shader_create(stage->gfx, &(ochre_shader_desc){.source = source}, &desc.shader));
    ochre_set_fog(stage->gfx, &BLUE_RAMP);
    draw_wall(stage, stage_material(stage, &desc), 6);
    stage_render(stage);
    assert_color(stage_light(stage, 32, 32), 0, 0.4, 0.6, 0.003);
}

/* The sky's colour rises evenly to the zenith as (1 - sine)^4 falls. A wall that the fog hides shows the sky behind it,
 * and below the horizon the sky just above that, not the ground. */
static void fog_can_take_the_colour_of_the_sky_behind(void **state)
{
    stage *stage = *state;
    ochre_sky sky = ochre_sky_default();
    sky.zenith = ochre_v3(0, 0, 1);
    sky.horizon = ochre_v3(0, 1, 0);
    sky.ground = ochre_v3(1, 0, 0);
    ochre_set_sky(stage->gfx, &sky);
    ochre_set_camera(stage->gfx, &(ochre_camera){.position = {0, 0, 5}, .fov_y = 1});
    ochre_set_fog(stage->gfx, &(ochre_fog){.color = {1, 0, 0}, .end = 1, .sky = 0.75f});
    draw_wall(stage, stage_unlit(stage, WHITE), 5);
    stage_render(stage);
    for (uint32_t row = 0; row < 28; row++) {
        double low = pow(1 - stage_ray(stage, row * STAGE_SIDE + 9).direction.y, 4);
        assert_color(stage_light(stage, 9, row), 0.25, 0.75 * low, 0.75 * (1 - low), 0.01);
    }
    assert_color(stage_light(stage, 9, 40), 0.25, 0.75 * pow(0.97, 4), 0.75 * (1 - pow(0.97, 4)), 0.02);
}

static void bad_fog_is_reported_and_the_old_stays(void **state)
{
    stage *stage = *state;
    const struct {
        ochre_fog fog;
        const char *words;
    } cases[] = {
        {{.color = {-1, 0, 0}}, "colour"},          {{.start = 5}, "beyond start"},
        {{.end = INFINITY}, "not finite"},          {{.density = NAN}, "density"},
        {{.height_falloff = -1}, "height_falloff"}, {{.sky = 2}, "sky"},
    };
    ochre_set_fog(stage->gfx, &BLUE_RAMP);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ochre_set_fog(stage->gfx, &cases[i].fog);
        assert_frame_fails(stage, OCHRE_ERROR_ARGUMENT, cases[i].words);
    }
    for (int is_cleared = 0; is_cleared < 2; is_cleared++) {
        draw_wall(stage, stage_unlit(stage, BLACK), 5);
        stage_render(stage);
        assert_color(stage_light(stage, 0, 0), 0, 0, is_cleared ? 0 : 0.5, 1e-3);
        ochre_set_fog(stage->gfx, NULL);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(every_pixel_follows_the_formulas),
        stage_test(the_sky_and_the_background_stay_clear),
        stage_test(its_height_is_the_worlds_wherever_the_origin_is),
        stage_test(layers_are_fogged_at_their_own_distance),
        stage_test(glass_tints_only_the_fog_behind_it),
        stage_test(light_is_fogged_under_clusters_and_volumes),
        stage_test(a_custom_finish_comes_before_the_fog),
        stage_test(fog_can_take_the_colour_of_the_sky_behind),
        stage_test(bad_fog_is_reported_and_the_old_stays),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
