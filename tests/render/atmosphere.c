/* The atmosphere, against a slow integration of the same physics in metres and double precision. */
#include "base/common.h"
#include "base/half.h"
#include "frame/offscreen.h"
#include "render/views.h"
#include "support/outdoors.h"

#define HEIGHT 60000.0
#define RADIUS (100 * HEIGHT)
#define TOP (RADIUS + 2 * HEIGHT)

enum {
    SIDE = 9,
    MIDDLE = SIDE / 2,
    VIEW_STEPS = 600,
    SUN_STEPS = 150,
};

/* From the planet's centre. */
typedef struct point {
    double x, y, z;
} point;

typedef struct column {
    double air, haze;
} column;

typedef struct spectrum {
    double light[3], through[3];
} spectrum;

static point moved(point from, ochre_vec3 direction, double distance)
{
    return (point){from.x + direction.x * distance, from.y + direction.y * distance, from.z + direction.z * distance};
}

static double radius_of(point at)
{
    return sqrt(at.x * at.x + at.y * at.y + at.z * at.z);
}

static double along(point at, ochre_vec3 direction)
{
    return at.x * direction.x + at.y * direction.y + at.z * direction.z;
}

/* To the near side (-1) or the far side (1) of a sphere; NaN for a miss. */
static double distance_to_sphere(point from, ochre_vec3 direction, double radius, int side)
{
    double ahead = -along(from, direction);
    return ahead + side * sqrt(radius * radius - pow(radius_of(moved(from, direction, ahead)), 2));
}

static column column_at(point at, double length)
{
    double altitude = radius_of(at) - RADIUS;
    return (column){length * exp(-altitude / 8000), length * exp(-altitude / 1200)};
}

static double channel_of(ochre_vec3 color, int channel)
{
    return ((float[]){color.x, color.y, color.z})[channel];
}

static double dimming(const ochre_atmosphere *air, column crossed, int channel)
{
    return exp(-crossed.air * channel_of(ochre_vec3_add(air->rayleigh, air->ozone), channel) - crossed.haze * air->mie);
}

/* Steps grow with the square, since a line from the ground meets most of its air at once. */
static column column_to_sun(point from, ochre_vec3 to_sun)
{
    if (distance_to_sphere(from, to_sun, RADIUS, -1) > 0) return (column){1e30, 1e30};
    double length = distance_to_sphere(from, to_sun, TOP, 1);
    column sum = {0};
    for (int i = 0; i < SUN_STEPS; i++) {
        double share = (i + 0.5) / SUN_STEPS;
        column step = column_at(moved(from, to_sun, length * share * share), 2 * length * share / SUN_STEPS);
        sum = (column){sum.air + step.air, sum.haze + step.haze};
    }
    return sum;
}

/* Single scattering of a sun of pi, up to a black surface, the ground, or space. */
static spectrum integrate(const ochre_sky *sky, double altitude, ochre_vec3 direction, ochre_vec3 to_sun, double limit)
{
    const ochre_atmosphere *air = &sky->atmosphere;
    point eye = {0, RADIUS + altitude, 0};
    double start = fmax(distance_to_sphere(eye, direction, TOP, -1), 0);
    double to_ground = distance_to_sphere(eye, direction, RADIUS, -1);
    bool is_ground = to_ground > 0 && to_ground < limit;
    double end = is_ground ? to_ground : fmin(fmax(distance_to_sphere(eye, direction, TOP, 1), 0), limit);
    double cosine = ochre_vec3_dot(direction, to_sun);
    double g = air->forward;
    double rayleigh = 3 / (16 * M_PI) * (1 + cosine * cosine);
    double mie =
        3 / (8 * M_PI) * (1 - g * g) * (1 + cosine * cosine) / (2 + g * g) / pow(1 + g * g - 2 * g * cosine, 1.5);

    spectrum result = {0};
    column behind = {0};
    for (int i = 0; i < VIEW_STEPS && end > start; i++) {
        double share = (i + 0.5) / VIEW_STEPS;
        point at = moved(eye, direction, start + (end - start) * share * share);
        column step = column_at(at, 2 * (end - start) * share / VIEW_STEPS);
        column sunward = column_to_sun(at, to_sun);
        column crossed = {behind.air + step.air / 2 + sunward.air, behind.haze + step.haze / 2 + sunward.haze};
        for (int c = 0; c < 3; c++)
            result.light[c] += M_PI * air->intensity * dimming(air, crossed, c) *
                               (step.air * channel_of(air->rayleigh, c) * rayleigh + step.haze * air->mie * mie);
        behind = (column){behind.air + step.air, behind.haze + step.haze};
    }
    for (int c = 0; c < 3; c++)
        result.through[c] = dimming(air, behind, c);
    for (int c = 0; c < 3 && is_ground; c++) {
        point foot = moved(eye, direction, end - 1);
        result.light[c] += result.through[c] * channel_of(sky->ground, c) * fmax(along(foot, to_sun) / RADIUS, 0) *
                           dimming(air, column_to_sun(foot, to_sun), c);
        result.through[c] = 0;
    }
    return result;
}

static ochre_sky single_scattering(stage *stage)
{
    ochre_sky sky = ochre_sky_default();
    sky.sun = ochre_v3(0, 0, 0);
    sky.atmosphere = ochre_atmosphere_default((float)HEIGHT);
    sky.atmosphere.skylight = 0;
    ochre_set_sky(stage->gfx, &sky);
    stage_show_environment(stage, true);
    assert_ok(ochre_resize(stage->gfx, SIDE, SIDE));
    return sky;
}

/* To within 4% of the brightest channel. */
static void assert_spectrum(ochre_color color, spectrum expected, double behind)
{
    double sum[3];
    for (int c = 0; c < 3; c++)
        sum[c] = expected.light[c] + behind * expected.through[c];
    assert_color(color, sum[0], sum[1], sum[2], 0.04 * fmax(sum[0], fmax(sum[1], sum[2])) + 5e-4);
}

static void assert_sky(stage *stage, const ochre_sky *sky, float altitude, ochre_vec3 direction, ochre_vec3 to_sun)
{
    stage_gaze(stage, ochre_v3(0, altitude, 0), direction, 1e-3f);
    stage_add_sun(stage, to_sun);
    stage_render(stage);
    assert_spectrum(stage_light(stage, MIDDLE, MIDDLE), integrate(sky, altitude, direction, to_sun, INFINITY),
                    sky->space.id ? sky->space_intensity : 0);
}

static float horizon_from(float altitude)
{
    return (float)-acos(RADIUS / (RADIUS + altitude));
}

static void the_sky_matches_a_slow_integration_from_the_ground_to_orbit(void **state)
{
    stage *stage = *state;
    ochre_sky sky = single_scattering(stage);
    const float altitudes[] = {50, 9000, 89900, 90100, 400000};
    const float suns[] = {OCHRE_PI / 2, 0.5f, 0.03f};
    const float above_horizon[] = {-0.9f, -0.05f, 0.004f, 0.02f, 0.2f, 1.4f};
    for (size_t i = 0; i < COUNT_OF(altitudes) * COUNT_OF(suns); i++) {
        float altitude = altitudes[i / COUNT_OF(suns)];
        for (size_t view = 0; view < 2 * COUNT_OF(above_horizon); view++)
            assert_sky(stage, &sky, altitude,
                       towards(horizon_from(altitude) + above_horizon[view / 2], view % 2 ? 1.1f : 3.4f),
                       towards(suns[i % COUNT_OF(suns)], 1));
    }
}

/* The scene's origin is the first camera's, 9 km up. */
static void each_camera_has_the_sky_of_its_altitude_in_the_world(void **state)
{
    stage *stage = *state;
    ochre_context *gfx = stage->gfx;
    const ochre_sky sky = single_scattering(stage);
    const ochre_view view = ochre_get_view(gfx);
    const ochre_vec3 direction = towards(0.5f, 3.4f);
    const ochre_vec3 to_sun = towards(0.8f, 1);
    const ochre_camera cameras[] = {{.target = direction, .fov_y = 1e-3f, .origin = {0, 9000}},
                                    {.target = direction, .fov_y = 1e-3f, .origin = {0, 50}}};
    ochre_target target;
    assert_ok(ochre_target_create(gfx, &(ochre_target_desc){NULL, 1, 1, 2, OCHRE_TARGET_HDR}, &target));
    ochre_target_begin(gfx, target);
    ochre_set_view(gfx, &view);
    ochre_set_sky(gfx, &sky);
    ochre_set_cameras(gfx, cameras, 2);
    stage_add_sun(stage, to_sun);
    ochre_target_end(gfx);
    assert_ok(ochre_frame_end(gfx));
    ochre_image image;
    assert_ok(ochre_texture_read(gfx, ochre_get_attachment(gfx, target, OCHRE_ATTACHMENT_COLOR), NULL, &image));
    for (int i = 0; i < 2; i++)
        assert_spectrum(((const ochre_color *)image.pixels)[i],
                        integrate(&sky, cameras[i].origin.y, direction, to_sun, INFINITY), 0);
    ochre_image_free(&image);
    ochre_target_destroy(gfx, target);
}

static void other_air_dims_space_and_the_planet_hides_it(void **state)
{
    stage *stage = *state;
    ochre_sky sky = single_scattering(stage);
    sky.space = stage_white_environment(stage);
    sky.space_intensity = 0.5f;
    sky.atmosphere.rayleigh = ochre_v3(9e-6f, 4e-6f, 0);
    sky.atmosphere.mie = 3e-5f;
    sky.atmosphere.forward = 0.95f;
    sky.atmosphere.intensity = 1;
    ochre_set_sky(stage->gfx, &sky);
    const float altitudes[] = {300, 2e7f};
    const float above_horizon[] = {-0.1f, 0.001f, 0.1f, 0.38f};
    for (size_t i = 0; i < COUNT_OF(altitudes); i++)
        for (size_t view = 0; view < COUNT_OF(above_horizon); view++)
            assert_sky(stage, &sky, altitudes[i], towards(horizon_from(altitudes[i]) + above_horizon[view], 0),
                       towards(0.4f, 0));
    ochre_environment_destroy(stage->gfx, sky.space);
}

static ochre_color wall_light(stage *stage, ochre_material material, ochre_vec3 eye, ochre_vec3 direction,
                              float distance)
{
    ochre_draw_mesh(stage->gfx, stage->quad, material,
                    ochre_mat4_trs(ochre_vec3_add(eye, ochre_vec3_scale(direction, distance)),
                                   ochre_quat_between(ochre_v3(0, 0, -1), direction), ochre_v3(distance, distance, 1)));
    stage_render(stage);
    return stage_light(stage, MIDDLE, MIDDLE);
}

static void surfaces_take_the_air_in_front_of_them_after_the_fog(void **state)
{
    stage *stage = *state;
    ochre_sky sky = single_scattering(stage);
    ochre_material grey = stage_unlit(stage, (ochre_color){0.25f, 0.25f, 0.25f, 1});
    const struct {
        float altitude, elevation, distance;
    } sights[] = {{10, 0, 500}, {10, 0.3f, 7000}, {2000, -0.02f, 40000}, {100, 0.01f, 250000}, {4e5f, -1.2f, 4.3e5f}};
    ochre_vec3 to_sun = towards(0.3f, 0.4f);
    for (size_t i = 0; i < 3 * COUNT_OF(sights); i++) {
        float distance = sights[i / 3].distance;
        ochre_vec3 eye = {0, sights[i / 3].altitude, 0};
        ochre_vec3 direction = towards(sights[i / 3].elevation, 0);
        bool is_foggy = i % 3 == 1;
        ochre_set_fog(stage->gfx, is_foggy ? &(ochre_fog){{0.75f, 0.75f, 0.75f}, .end = 2 * distance} : NULL);
        ochre_set_camera(stage->gfx, &(ochre_camera){eye, ochre_vec3_add(eye, ochre_vec3_scale(direction, distance)),
                                                     .ortho_half_height = i % 3 == 2 ? distance / 10 : 0});
        stage_add_sun(stage, to_sun);
        assert_spectrum(wall_light(stage, grey, eye, direction, distance),
                        integrate(&sky, eye.y, direction, to_sun, distance), is_foggy ? 0.5 : 0.25);
    }
}

/* Towards a low sun, the end of a corridor in metres has the glow of its own length of air, or of 20 times that. */
static void a_low_height_puts_more_air_in_a_room(void **state)
{
    stage *stage = *state;
    const ochre_sky earth = single_scattering(stage);
    ochre_material black = stage_unlit(stage, BLACK);
    ochre_vec3 eye = {0, 2, 0};
    ochre_vec3 to_sun = towards(0.1f, 0);
    stage_gaze(stage, eye, to_sun, 0.1f);
    for (int scale = 1; scale <= 20; scale *= 20) {
        ochre_sky sky = earth;
        sky.atmosphere = ochre_atmosphere_default((float)HEIGHT / (float)scale);
        sky.atmosphere.skylight = 0;
        ochre_set_sky(stage->gfx, &sky);
        stage_add_sun(stage, to_sun);
        double glow = integrate(&earth, eye.y * (float)scale, to_sun, to_sun, 25 * scale).light[0];
        assert_near(wall_light(stage, black, eye, to_sun, 25).r, glow, 0.04 * glow);
    }
}

/* Half of a black wall is the sky behind it, and the other half has the air in front of it. */
static void fog_of_the_skys_colour_does_not_take_the_air_twice(void **state)
{
    stage *stage = *state;
    const float distance = 40000;
    ochre_sky sky = single_scattering(stage);
    ochre_vec3 eye = {0, 10, 0};
    ochre_vec3 direction = towards(0.5f, 0);
    ochre_vec3 to_sun = towards(1, 3);
    spectrum expected = integrate(&sky, eye.y, direction, to_sun, distance);
    spectrum behind = integrate(&sky, eye.y, direction, to_sun, INFINITY);
    for (int c = 0; c < 3; c++)
        expected.light[c] = (expected.light[c] + behind.light[c]) / 2;
    ochre_set_fog(stage->gfx, &(ochre_fog){.end = 1, .sky = 0.5f});
    stage_gaze(stage, eye, direction, 0.1f);
    stage_add_sun(stage, to_sun);
    assert_spectrum(wall_light(stage, stage_unlit(stage, BLACK), eye, direction, distance), expected, 0);
}

/* The last looks at a wall. */
static const ochre_camera CAMERAS[] = {
    {.position = {0, 20000, 0}, .target = {1000, 20500, 0}},
    {.position = {900, 100, 0}, .target = {900, 200, 1000}},
    {.position = {0, 300000, 500}, .target = {-1000, 299000, 500}},
    {.position = {0, 3000, 0}, .target = {0, 3000, -20000}},
};

static view view_at(void *user, uint32_t index)
{
    (void)user;
    return view_from_camera(&CAMERAS[index], 1, 1);
}

static void take_light(void *user, const recording *drawn, uint32_t first)
{
    gpu_copy_from_image(drawn->frame.gpu, user, drawn->light.image,
                        (gpu_region){.offset = first * sizeof(uint16_t[4])});
}

static void each_of_many_cameras_has_its_own_altitude(void **state)
{
    stage *stage = *state;
    ochre_context *gfx = stage->gfx;
    ochre_sky sky = single_scattering(stage);
    ochre_vec3 to_sun = towards(0.3f, 0.4f);
    const uint32_t count = COUNT_OF(CAMERAS);
    gpu_buffer *light;
    assert_ok(gpu_buffer_create(gfx->gpu, count * sizeof(uint16_t[4]), GPU_HOST, &light));
    stage_add_sun(stage, to_sun);
    ochre_draw_mesh(gfx, stage->quad, stage_unlit(stage, BLACK), placed_at(100, 3000, -20000, 1000));
    camera_array cameras = {.width = 1,
                            .height = 1,
                            .count = count,
                            .like = {RENDER_LIGHT, ochre_get_view(gfx), .focus = 1},
                            .view_at = view_at,
                            .take = take_light,
                            .user = light};
    scene_settle_daylight(&gfx->resources, gfx->scene);
    assert_ok(render_offscreen(gfx, gfx->scene, &cameras));
    assert_ok(ochre_wait(gfx));
    for (uint32_t i = 0; i < count; i++) {
        const uint16_t *texel = (const uint16_t *)light->mapped + (size_t)4 * i;
        ochre_vec3 direction = ochre_vec3_normalize(ochre_vec3_sub(CAMERAS[i].target, CAMERAS[i].position));
        assert_spectrum((ochre_color){float_from_half(texel[0]), float_from_half(texel[1]), float_from_half(texel[2])},
                        integrate(&sky, CAMERAS[i].position.y, direction, to_sun, i == count - 1 ? 20000 : INFINITY),
                        0);
    }
    gpu_buffer_release(gfx->gpu, light);
    stage_render(stage);
}

static void the_planet_hides_a_moon_but_not_a_valley(void **state)
{
    stage *stage = *state;
    single_scattering(stage);
    ochre_material white = stage_unlit(stage, WHITE);
    ochre_vec3 down = towards(-1, 0);
    stage_gaze(stage, ochre_v3(0, 2, 0), down, 0.1f);
    assert_color(wall_light(stage, white, ochre_v3(0, 2, 0), down, 100), 1, 1, 1, 0.005);
    assert_color(wall_light(stage, white, ochre_v3(0, 2, 0), down, 3 * (float)RADIUS), 0, 0, 0, 1e-4);
}

static void the_air_reddens_the_sun_and_the_planet_shadows_it(void **state)
{
    stage *stage = *state;
    ochre_sky sky = single_scattering(stage);
    sky.ground = ochre_v3(0, 0, 0);
    sky.atmosphere.intensity = 0;
    const float elevations[] = {1.5f, 0.2f, 0.02f, -0.05f, -0.5f};
    ochre_material matte = stage_matte(stage);
    for (size_t i = 0; i < 2 * COUNT_OF(elevations); i++) {
        sky.atmosphere.altitude = i % 2 ? 30000 : 10;
        ochre_set_sky(stage->gfx, &sky);
        ochre_vec3 to_sun = towards(elevations[i / 2], 2);
        stage_add_sun(stage, to_sun);
        column crossed = column_to_sun((point){0, RADIUS + sky.atmosphere.altitude, 0}, to_sun);
        assert_color(stage_patch_light(stage, matte, to_sun), dimming(&sky.atmosphere, crossed, 0),
                     dimming(&sky.atmosphere, crossed, 1), dimming(&sky.atmosphere, crossed, 2), 0.005);
    }
}

static void the_air_lights_a_surface(void **state)
{
    stage *stage = *state;
    ochre_sky sky = single_scattering(stage);
    sky.atmosphere.altitude = 100;
    ochre_set_sky(stage->gfx, &sky);
    /* Behind the surface, which faces +X. */
    ochre_vec3 to_sun = towards(0.6f, 3);
    enum {
        SAMPLES = 400
    };
    spectrum mean = {0};
    for (int i = 0; i < SAMPLES; i++) {
        float sine = sqrtf(((float)i + 0.5f) / SAMPLES);
        float turn = 2.3999632f * (float)i;
        ochre_vec3 direction = {sqrtf(1 - sine * sine), sine * cosf(turn), sine * sinf(turn)};
        spectrum one = integrate(&sky, 100, direction, to_sun, INFINITY);
        for (int c = 0; c < 3; c++)
            mean.light[c] += one.light[c] / SAMPLES;
    }
    stage_add_sun(stage, to_sun);
    assert_spectrum(stage_patch_light(stage, stage_matte(stage), ochre_v3(1, 0, 0)), mean, 0);
}

static ochre_color overhead(stage *stage, const ochre_sky *sky, float sun_elevation)
{
    ochre_set_sky(stage->gfx, sky);
    stage_gaze(stage, ochre_v3(0, sky->atmosphere.height / 100, 0), ochre_v3(0, 1, 0), 0.1f);
    stage_add_sun(stage, towards(sun_elevation, 0));
    stage_render(stage);
    return stage_light(stage, MIDDLE, MIDDLE);
}

static void scale_vacuum_skylight_and_night_do_what_they_say(void **state)
{
    stage *stage = *state;
    ochre_sky sky = single_scattering(stage);
    ochre_color single = overhead(stage, &sky, 0.7f);
    sky.atmosphere = ochre_atmosphere_default((float)HEIGHT);
    ochre_color day = overhead(stage, &sky, 0.7f);
    assert_true(day.b > 1.1f * single.b && day.b > 1.5f * day.g && day.g > 1.5f * day.r);

    sky.atmosphere = ochre_atmosphere_default(0.003f);
    assert_color(overhead(stage, &sky, 0.7f), day.r, day.g, day.b, 1e-3);
    sky.vacuum = 0.75f;
    assert_color(overhead(stage, &sky, 0.7f), day.r / 4, day.g / 4, day.b / 4, 1e-3);

    sky.vacuum = 0;
    assert_color(overhead(stage, &sky, -0.4f), 0, 0, 0, 1e-6);
    sky.atmosphere.night = ochre_v3(0, 0, 1);
    double depth = (33.16e-6 * 8000 * exp(-600.0 / 8000)) + (8e-6 * 1200 * exp(-600.0 / 1200));
    assert_color(overhead(stage, &sky, -0.4f), 0, 0, 1 - exp(-depth), 0.003);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(the_sky_matches_a_slow_integration_from_the_ground_to_orbit),
        stage_test(each_camera_has_the_sky_of_its_altitude_in_the_world),
        stage_test(other_air_dims_space_and_the_planet_hides_it),
        stage_test(surfaces_take_the_air_in_front_of_them_after_the_fog),
        stage_test(a_low_height_puts_more_air_in_a_room),
        stage_test(fog_of_the_skys_colour_does_not_take_the_air_twice),
        stage_test(each_of_many_cameras_has_its_own_altitude),
        stage_test(the_planet_hides_a_moon_but_not_a_valley),
        stage_test(the_air_reddens_the_sun_and_the_planet_shadows_it),
        stage_test(the_air_lights_a_surface),
        stage_test(scale_vacuum_skylight_and_night_do_what_they_say),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
