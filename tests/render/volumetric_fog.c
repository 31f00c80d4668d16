/* Volumetric fog and lit particles, against single scattering that is worked out here. Most frames have a shadowed sun
 * and a shadowed lamp, though either may be black, so that they share their pipelines. */
#include "base/common.h"
#include "support/outdoors.h"
#include "support/particles.h"

enum {
    MIDDLE = STAGE_SIDE / 2 * STAGE_SIDE + STAGE_SIDE / 2,
    BORDER = 6, /* pixels, in which the grid's filter is one-sided */
    STEPS = 400,
};

typedef struct air {
    stage *stage;
    ochre_volumetric_fog fog;
    ochre_light sun, lamp;
    float ambient;
    bool is_plain; /* no shadows and no lamp, for the kernels that are slow to compile with them */
} air;

/* Dark, even and isotropic, with the sun overhead. */
static air still_air(stage *stage, float density)
{
    air air = {stage,
               ochre_volumetric_fog_default(),
               {.direction = {0, -1, 0}, .shadow_size = 128},
               {OCHRE_LIGHT_POINT, .range = 1000, .shadows = true, .shadow_size = 64}};
    air.fog.density = density;
    air.fog.height_falloff = 0;
    air.fog.forward = 0;
    return air;
}

/* Red, and dark unless it is `bright`. */
static void draw_block(const air *air, ochre_vec3 center, ochre_vec3 size, float bright)
{
    ochre_draw_mesh(air->stage->gfx, air->stage->cube, stage_unlit(air->stage, (ochre_color){bright, 0, 0, 1}),
                    stretched(center, size));
}

static void render(const air *air)
{
    ochre_context *gfx = air->stage->gfx;
    ochre_set_volumetric_fog(gfx, &air->fog);
    ochre_set_ambient(gfx, ochre_v3(0, air->ambient, 0));
    ochre_light sun = air->sun;
    sun.shadows = !air->is_plain;
    ochre_add_light(gfx, &sun);
    if (!air->is_plain) ochre_add_light(gfx, &air->lamp);
    stage_render(air->stage);
}

/* The stage's own camera is at z = 5. */
static void render_before_wall(const air *air, float z)
{
    draw_block(air, ochre_v3(0, 0, z - 0.05f), ochre_v3(40, 40, 0.1f), 1);
    render(air);
}

static double phase(double forward, ochre_vec3 travel, ochre_vec3 sight)
{
    double cosine = -ochre_vec3_dot(ochre_vec3_normalize(travel), sight);
    return (1 - forward * forward) / (4 * OCHRE_PI * pow(1 + forward * forward - 2 * forward * cosine, 1.5));
}

static double lamp_light(const air *air, ochre_vec3 point, ochre_vec3 sight)
{
    const ochre_light *lamp = &air->lamp;
    ochre_vec3 travel = ochre_vec3_sub(point, lamp->position);
    double cone = 1;
    if (lamp->type == OCHRE_LIGHT_SPOT) {
        double cosine = ochre_vec3_dot(ochre_vec3_normalize(travel), lamp->direction);
        cone = CLAMP((cosine - cosf(lamp->outer_angle)) / (cosf(lamp->inner_angle) - cosf(lamp->outer_angle)), 0, 1);
    }
    return lamp->color.y * cone * cone * phase(air->fog.forward, travel, sight) / ochre_vec3_dot(travel, travel);
}

/* With no shadows: the share of red that gets through, and the green that is added. */
static ochre_vec2 integrate(const air *air, ochre_ray ray, double distance)
{
    const ochre_volumetric_fog *fog = &air->fog;
    double even = air->ambient + air->sun.color.y * phase(fog->forward, air->sun.direction, ray.direction);
    double through = 1;
    double light = 0;
    for (int i = 0; i < STEPS; i++) {
        ochre_vec3 point =
            ochre_vec3_add(ray.origin, ochre_vec3_scale(ray.direction, (float)((i + 0.5) * distance / STEPS)));
        double density = fog->density * exp(-fog->height_falloff * fmax(point.y - fog->height, 0));
        double stopped = through * (1 - exp(-density * distance / STEPS));
        light += stopped * fog->color.y * (even + lamp_light(air, point, ray.direction));
        through -= stopped;
    }
    return ochre_v2((float)through, (float)light);
}

static void assert_matches_before_wall(const air *air, float z, double share)
{
    render_before_wall(air, z);
    for (uint32_t y = BORDER; y < STAGE_SIDE - BORDER; y += 5) {
        for (uint32_t x = BORDER; x < STAGE_SIDE - BORDER; x += 5) {
            ochre_ray ray = stage_ray(air->stage, y * STAGE_SIDE + x);
            ochre_vec2 expected = integrate(air, ray, (z - ray.origin.z) / ray.direction.z);
            assert_color(stage_light(air->stage, x, y), expected.x, expected.y, 0, share * MAX(expected.x, expected.y));
        }
    }
}

static void fog_dims_and_scatters_as_its_integral_says(void **state)
{
    air air = still_air(*state, 0.1f);
    air.is_plain = true;
    air.fog.color = ochre_v3(1, 0.8f, 1);
    air.fog.forward = 0.4f;
    air.ambient = 0.3f;
    air.sun.color.y = 6;
    air.sun.direction = ochre_v3(1, -1, -0.5f);
    assert_matches_before_wall(&air, -3, 0.005);
    ochre_set_camera(air.stage->gfx, &(ochre_camera){{1, 2, 5}, {0, 1, -3}, .fov_y = 0.6f});
    assert_matches_before_wall(&air, -3, 0.01);
    air.fog.height = 1;
    air.fog.height_falloff = 0.5f;
    assert_matches_before_wall(&air, -3, 0.02);
    /* The fog goes on beyond the grid. */
    air.fog.reach = 3;
    assert_matches_before_wall(&air, -3, 0.02);
}

/* Above the height there is density / falloff of it straight up, and 1 / sine times that on a slant. */
static void the_sky_and_the_background_show_through_all_of_the_fog(void **state)
{
    air air = still_air(*state, 0.1f);
    air.is_plain = true;
    air.fog.height_falloff = 0.2f;
    air.sun.color.z = 4 * OCHRE_PI;
    ochre_view view = ochre_get_view(air.stage->gfx);
    view.background = RED;
    air.ambient = 1;
    air.fog.ambient = 0;
    stage_gaze(air.stage, ochre_v3(0, 0, 0), towards(0.6f, 0), 0.3f);
    for (int shows_sky = 0; shows_sky < 2; shows_sky++) {
        view.show_environment = shows_sky;
        ochre_set_view(air.stage->gfx, &view);
        draw_block(&air, ochre_v3(0, -2, 0), ochre_v3(1, 1, 1), 0);
        render(&air);
        double through = exp(-0.5 / stage_ray(air.stage, MIDDLE).direction.y);
        assert_color(stage_light_of(air.stage, MIDDLE), shows_sky ? 0 : through, shows_sky ? through : 0, 1 - through,
                     0.004);
    }
}

/* The sun falls through a slot in a roof, from 3 to 4 away, and to the right of the middle a shelf stops it at y = 0.
 * A shaft from a to b adds exp(-density a) - exp(-density b). */
static void draw_slotted_roof(const air *air)
{
    draw_block(air, ochre_v3(0, 2, 5), ochre_v3(8, 0.1f, 6), 0);
    draw_block(air, ochre_v3(0, 2, -1), ochre_v3(8, 0.1f, 4), 0);
    draw_block(air, ochre_v3(2, 0, 1.5f), ochre_v3(4, 0.01f, 2), 0);
    draw_block(air, ochre_v3(0, 0, -3), ochre_v3(8, 4, 0.1f), 0);
}

static void a_shaft_ends_where_geometry_says(void **state)
{
    air air = still_air(*state, 0.1f);
    air.sun.color.y = 4 * OCHRE_PI;
    air.sun.shadow_size = 512;
    const double shaft = exp(-0.3) - exp(-0.4);
    draw_slotted_roof(&air);
    render(&air);
    assert_near(stage_color_at(air.stage, -0.5f, 0.5f).g, shaft, 0.03 * shaft);
    assert_near(stage_color_at(air.stage, -0.3f, -0.5f).g, shaft, 0.03 * shaft);
    assert_near(stage_color_at(air.stage, 0.5f, 0.3f).g, shaft, 0.03 * shaft);
    assert_near(stage_color_at(air.stage, 0.3f, -0.3f).g, 0, 0.001 * shaft);
    double edge = (stage_light(air.stage, 31, 48).g + stage_light(air.stage, 32, 48).g) / 2;
    assert_near(edge, shaft / 2, 0.05 * shaft);
}

/* The slices move with the camera, and the shaft must not show it. */
static void a_shaft_is_steady_still_and_moving(void **state)
{
    air air = still_air(*state, 0.1f);
    air.sun.color.y = 4 * OCHRE_PI;
    air.sun.shadow_size = 512;
    for (int step = 0; step < 5; step++) {
        float back = 0.037f * (float)step;
        ochre_set_camera(air.stage->gfx, &(ochre_camera){{-1, 0.5f, 5 + back}, {-1, 0.5f, 0}, .fov_y = 0.3f});
        draw_slotted_roof(&air);
        render(&air);
        double shaft = exp(-0.1 * (3 + back)) - exp(-0.1 * (4 + back));
        assert_near(stage_light_of(air.stage, MIDDLE).g, shaft, 0.03 * shaft);
    }
    ochre_image before = stage_keep_light(air.stage);
    draw_slotted_roof(&air);
    render(&air);
    assert_int_equal(stage_count_differences(air.stage, &before, 0), 0);
    ochre_image_free(&before);
}

/* The grid ends a unit before the shaft begins, and the roof goes on. */
static void fog_beyond_the_reach_has_the_suns_shadows(void **state)
{
    air air = still_air(*state, 0.1f);
    air.sun.color.y = 4 * OCHRE_PI;
    air.sun.shadow_size = 512;
    air.fog.reach = 2;
    draw_slotted_roof(&air);
    render(&air);
    /* The shaft has five or six of the 32 samples. */
    const double shaft = exp(-0.3) - exp(-0.4);
    assert_near(stage_color_at(air.stage, -0.5f, 0.5f).g, shaft, shaft / 5);
    assert_near(stage_color_at(air.stage, 0.3f, -0.3f).g, 0, 0.001 * shaft);
}

static void lamps_glow_and_spots_make_cones(void **state)
{
    air air = still_air(*state, 0.05f);
    air.fog.forward = 0.3f;
    air.lamp.color.y = 400;
    air.lamp.position = ochre_v3(0, 2, 0);
    assert_matches_before_wall(&air, -3, 0.02);

    air.lamp.type = OCHRE_LIGHT_SPOT;
    air.lamp.direction = ochre_v3(0, -1, 0);
    air.lamp.inner_angle = 0.1f;
    air.lamp.outer_angle = 0.4f;
    air.lamp.position.y = 4;
    air.lamp.color.y = 1000;
    assert_matches_before_wall(&air, -3, 0.03);

    draw_block(&air, ochre_v3(2, 1.5f, 0), ochre_v3(4, 0.1f, 4), 0);
    render_before_wall(&air, -3);
    assert_true(stage_color_at(air.stage, -0.4f, 0).g > 0.1);
    assert_near(stage_color_at(air.stage, 0.4f, 0).g, 0, 1e-4);
}

static double brightest_green(const stage *stage)
{
    double brightest = 0;
    for (uint32_t pixel = 0; pixel < STAGE_SIDE * STAGE_SIDE; pixel++)
        brightest = fmax(brightest, stage_light_of(stage, pixel).g);
    return brightest;
}

/* The tip of a cone is thinner than a froxel, and must not flash as it crosses them. */
static void a_moving_cone_keeps_its_brightness(void **state)
{
    air air = still_air(*state, 0.01f);
    air.lamp = (ochre_light){OCHRE_LIGHT_SPOT,     {0, 100, 0},         .direction = {0, -1, 0}, .range = 1000,
                             .inner_angle = 0.25f, .outer_angle = 0.4f, .shadows = true,         .shadow_size = 32};
    stage_look(air.stage, ochre_v3(0, 0, 5), ochre_v3(0, 0, 0));
    double least = INFINITY;
    double most = 0;
    for (int step = 0; step < 6; step++) {
        air.lamp.position = ochre_vec3_scale(ochre_v3(0.053f, 0.037f, 0.01f), (float)step);
        render_before_wall(&air, -3);
        least = fmin(least, brightest_green(air.stage));
        most = fmax(most, brightest_green(air.stage));
    }
    assert_true(least > 0.01 && most < 1.2 * least);
}

/* A beam that is far thinner than a slice crosses the view. Each row of pixels sums to the flux that passes it, times
 * the share that the air scatters to the eye, over a pixel's width. A cone that fades as a square from its axis has a
 * third of the flux of an even one. */
static void a_narrow_beam_keeps_its_light_as_the_camera_walks(void **state)
{
    const float density = 0.01f;
    const float fov_y = 0.2f;
    air air = still_air(*state, density);
    air.lamp.type = OCHRE_LIGHT_SPOT;
    air.lamp.color.y = 1e6f;
    air.lamp.position = ochre_v3(0, 3, 0);
    air.lamp.direction = ochre_v3(0, -1, 0);
    for (int step = 0; step < 6; step++) {
        air.lamp.outer_angle = step % 2 ? 0.08f : 0.015f;
        float distance = 14 - 0.15f * (float)step;
        float x = 0.017f * (float)step;
        ochre_set_camera(air.stage->gfx, &(ochre_camera){{x, 0, distance}, {x, 0, 0}, .fov_y = fov_y});
        render_before_wall(&air, -3);
        double flux = air.lamp.color.y * 2 * OCHRE_PI * (1 - cos((double)air.lamp.outer_angle)) / 3;
        double pixel_width = 2 * distance * tan(fov_y / 2.0) / STAGE_SIDE;
        double expected = flux * density * exp((double)(-density * distance)) / (4 * OCHRE_PI * pixel_width);
        for (uint32_t y = 24; y < 48; y += 3) {
            double sum = 0;
            for (uint32_t column = 0; column < STAGE_SIDE; column++)
                sum += stage_light(air.stage, column, y).g;
            assert_near(sum, expected, 0.05 * expected);
        }
    }
}

/* A closed room with walls a centimetre thick, in bright fog, with a lamp just behind the far wall. */
static void no_light_leaks_into_a_closed_room(void **state)
{
    air air = still_air(*state, 0.05f);
    air.sun.color.y = 100;
    air.sun.shadow_size = 512;
    air.sun.direction = ochre_v3(1, -1, 1);
    air.lamp.color.y = 100;
    air.lamp.position = ochre_v3(0, 0, -6.2f);
    ochre_set_camera(air.stage->gfx, &(ochre_camera){{-0.7f, 0.6f, 5}, {0, 0, 0}, .fov_y = 1});
    for (int side = -1; side <= 1; side += 2) {
        draw_block(&air, ochre_v3((float)side, 0, 0), ochre_v3(0.01f, 2, 12), 0);
        draw_block(&air, ochre_v3(0, (float)side, 0), ochre_v3(2, 0.01f, 12), 0);
        draw_block(&air, ochre_v3(0, 0, 6 * (float)side), ochre_v3(2, 2, 0.01f), 0);
    }
    render(&air);
    /* The air outside shows 8. */
    for (uint32_t pixel = 0; pixel < STAGE_SIDE * STAGE_SIDE; pixel++)
        assert_near(stage_light_of(air.stage, pixel).g, 0, 0.008);
}

static double red_behind_volume(air *air, const ochre_fog_volume *volume, float x)
{
    ochre_add_fog_volume(air->stage->gfx, volume);
    render_before_wall(air, -3);
    ochre_color seen = stage_color_at(air->stage, x, 0);
    assert_near(seen.g, volume->color.y * (1 - seen.r), 0.003);
    return seen.r;
}

static void volumes_have_their_shapes(void **state)
{
    air air = still_air(*state, 0);
    air.is_plain = true;
    air.ambient = 1;
    ochre_set_camera(air.stage->gfx, &(ochre_camera){{0, 0, 5}, .ortho_half_height = 0.5f});
    ochre_fog_volume volume = {OCHRE_FOG_BOX, stretched(ochre_v3(-1, 0, 0), ochre_v3(2, 4, 3)), 0.4f, {0, 0.5f, 0}};
    assert_near(red_behind_volume(&air, &volume, -0.2f), exp(-0.4 * 3), 0.003);
    assert_near(red_behind_volume(&air, &volume, 0.2f), 1, 0.001);

    volume.world_from_shape = ochre_mat4_trs(
        ochre_v3(0, 0, 0), ochre_quat_between(ochre_v3(0, 0, 1), ochre_v3(0.6f, 0, 0.8f)), ochre_v3(9, 9, 1));
    assert_near(red_behind_volume(&air, &volume, 0), exp(-0.4 / 0.8), 0.003);

    /* A smooth step has a mean of a half. */
    volume.world_from_shape = stretched(ochre_v3(0, 0, 0), ochre_v3(4, 4, 3));
    volume.softness = 0.5f;
    assert_near(red_behind_volume(&air, &volume, 0), exp(-0.4 * 3 * 0.75), 0.004);

    volume = (ochre_fog_volume){OCHRE_FOG_ELLIPSOID, stretched(ochre_v3(-1.2f, 0, 0), ochre_v3(4, 4, 3)), 0.4f};
    assert_near(red_behind_volume(&air, &volume, 0), exp(-0.4 * 3 * 0.8), 0.004);

    /* It begins just behind the wall. */
    volume = (ochre_fog_volume){OCHRE_FOG_BOX, stretched(ochre_v3(0, 0, -4.01f), ochre_v3(4, 4, 2)), 50, {1, 1, 1}};
    assert_near(red_behind_volume(&air, &volume, 0), 1, 0.001);
}

static void draw_puff(stage *stage, ochre_vec3 position, float size, ochre_color color, ochre_particle_style style)
{
    ochre_draw_particles(stage->gfx, &(ochre_particle){position, .size = {size, size}, .color = color}, 1, &style);
}

static void layers_and_particles_take_the_fog_in_front_of_them(void **state)
{
    air air = still_air(*state, 0.1f);
    air.is_plain = true;
    air.ambient = 1;
    stage *stage = air.stage;
    ochre_material_desc blue = unlit_desc((ochre_color){0, 0, 1, 0.5f});
    blue.alpha_mode = OCHRE_ALPHA_BLEND;
    stage_pane(stage, &blue, placed_at(-0.5f, 0.5f, 3, 0.5f));
    draw_puff(stage, ochre_v3(0.5f, 0.5f, 3), 0.5f, blue.base_color, solid(stage, OCHRE_PARTICLES_ALPHA));
    draw_puff(stage, ochre_v3(0.5f, -0.5f, 3), 0.5f, BLUE, solid(stage, OCHRE_PARTICLES_ADDITIVE));
    render_before_wall(&air, -3);
    double near = exp(-0.2);
    double far = exp(-0.8);
    assert_color(stage_color_at(stage, -0.5f, 0.5f), far / 2, 1 - (near + far) / 2, near / 2, 0.004);
    assert_color(stage_color_at(stage, 0.5f, 0.5f), far / 2, 1 - (near + far) / 2, near / 2, 0.004);
    assert_color(stage_color_at(stage, 0.5f, -0.5f), far, 1 - far, near, 0.004);
}

/* A roof shades the right half from both the red sun and the blue lamp. No surface is in view, so the particles alone
 * ask for those parts of the shadow maps. */
static void particles_take_light_and_shadow(void **state)
{
    air air = still_air(*state, 0);
    stage *stage = air.stage;
    air.sun.color.x = 8;
    air.lamp.color.z = 100;
    air.lamp.position = ochre_v3(0, 4, 0);
    air.ambient = 0.6f;
    ochre_particle_style style = solid(stage, OCHRE_PARTICLES_ALPHA);
    const ochre_color grey = {0.5f, 0.5f, 0.5f, 1};
    draw_puff(stage, ochre_v3(-0.5f, -0.7f, 0), 0.2f, grey, style);
    style.lit = true;
    style.forward = 0.5f;
    draw_puff(stage, ochre_v3(-0.5f, 0.7f, 0), 0.2f, grey, style);
    draw_puff(stage, ochre_v3(0.5f, 0.7f, 0), 0.2f, grey, style);
    draw_puff(stage, ochre_v3(0, 0, 0), 0.8f, grey, style);
    draw_block(&air, ochre_v3(1, 2, 0), ochre_v3(2, 0.1f, 2), 0);
    render(&air);
    double sideways = 0.5 * phase(0.5, ochre_v3(0, -1, 0), ochre_v3(0, 0, -1));
    assert_seen(stage, -0.5f, -0.7f, 0.5, 0.5, 0.5);
    assert_seen(stage, -0.5f, 0.7f, 8 * sideways, 0.3, 100 * sideways / (0.25 + 3.3 * 3.3));
    assert_seen(stage, 0.5f, 0.7f, 0, 0.3, 0);
    assert_near(stage_red_at(stage, 0, 0), 4 * sideways, 8 * sideways / 12);
}

static void bad_values_are_reported_and_the_old_fog_stays(void **state)
{
    air air = still_air(*state, 0.1f);
    stage *stage = air.stage;
    ochre_set_volumetric_fog(stage->gfx, &air.fog);
    ochre_volumetric_fog bad;
    const struct {
        float *field;
        float value;
        const char *words;
    } cases[] = {
        {&bad.density, -1, "density"}, {&bad.color.x, 2, "colour"}, {&bad.height, NAN, "height"},
        {&bad.forward, 1, "forward"},  {&bad.lamps, -1, "lamps"},   {&bad.reach, INFINITY, "reach"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        bad = ochre_volumetric_fog_default();
        *cases[i].field = cases[i].value;
        ochre_set_volumetric_fog(stage->gfx, &bad);
        assert_frame_fails(stage, OCHRE_ERROR_ARGUMENT, cases[i].words);
    }
    ochre_set_volumetric_fog(stage->gfx, &(ochre_volumetric_fog){.density = 1});
    assert_frame_fails(stage, OCHRE_ERROR_ARGUMENT, "ochre_volumetric_fog_default");
    ochre_add_fog_volume(stage->gfx, &(ochre_fog_volume){.softness = 2});
    assert_frame_fails(stage, OCHRE_ERROR_ARGUMENT, "softness");
    draw_puff(stage, ochre_v3(0, 0, 0), 1, RED, (ochre_particle_style){.forward = 1});
    assert_frame_fails(stage, OCHRE_ERROR_ARGUMENT, "forward");
    for (int i = 0; i <= OCHRE_MAX_FOG_VOLUMES; i++)
        ochre_add_fog_volume(stage->gfx, &(ochre_fog_volume){OCHRE_FOG_BOX, placed_at(9, 0, 0, 1), 1});
    assert_frame_fails(stage, OCHRE_ERROR_LIMIT, "fog volume");

    draw_block(&air, ochre_v3(0, 0, -0.5f), ochre_v3(4, 4, 1), 1);
    stage_render(stage);
    assert_near(stage_red_at(stage, 0, 0), exp(-0.5), 0.003);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(fog_dims_and_scatters_as_its_integral_says),
        stage_test(the_sky_and_the_background_show_through_all_of_the_fog),
        stage_test(a_shaft_ends_where_geometry_says),
        stage_test(a_shaft_is_steady_still_and_moving),
        stage_test(fog_beyond_the_reach_has_the_suns_shadows),
        stage_test(lamps_glow_and_spots_make_cones),
        stage_test(a_moving_cone_keeps_its_brightness),
        stage_test(a_narrow_beam_keeps_its_light_as_the_camera_walks),
        stage_test(no_light_leaks_into_a_closed_room),
        stage_test(volumes_have_their_shapes),
        stage_test(layers_and_particles_take_the_fog_in_front_of_them),
        stage_test(particles_take_light_and_shadow),
        stage_test(bad_values_are_reported_and_the_old_fog_stays),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
