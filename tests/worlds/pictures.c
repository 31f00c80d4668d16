/* How worlds look: against the frame's own picture, and against what geometry and optics say. */
#include "base/common.h"
#include "base/half.h"
#include "support/attachments.h"
#include "support/worlds.h"

#include <math.h>

enum {
    SIDE = STAGE_SIDE,
    PIXELS = SIDE * SIDE,
};

static size_t at(uint32_t world, uint32_t x, uint32_t y)
{
    return (size_t)world * PIXELS + (size_t)y * SIDE + x;
}

/* Dim, and red towards +X and blue towards the top. A sun may stand 45 degrees up towards +X. */
static ochre_environment make_panorama(stage *stage, bool has_sun)
{
    enum {
        WIDTH = 128,
        HEIGHT = 64
    };
    static float texels[HEIGHT][WIDTH][4];
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            float sun = has_sun && abs(2 * x + 1 - WIDTH) == 1 && abs(2 * y + 1 - HEIGHT / 2) == 1 ? 400 : 0;
            const float texel[] = {sun + (abs(x - WIDTH / 2) < WIDTH / 8 ? 0.5f : 0), sun + 0.1f,
                                   sun + (y < HEIGHT / 8 ? 0.5f : 0), 1};
            memcpy(texels[y][x], texel, sizeof texel);
        }
    ochre_environment panorama;
    ochre_image image = {WIDTH, HEIGHT, OCHRE_RGBA32F, .pixels = texels};
    assert_ok(ochre_environment_create(stage->gfx, &image, &(ochre_environment_desc){16}, &panorama));
    return panorama;
}

/* A frame's half floats are read as floats. */
static bool values_differ(ochre_attachment which, const ochre_image *frame, const void *world, size_t i)
{
    if (which == OCHRE_ATTACHMENT_ID) return ((const uint32_t *)frame->pixels)[i] != ((const uint32_t *)world)[i];
    if (frame->format == OCHRE_RGBA8) return abs(((const uint8_t *)frame->pixels)[i] - ((const uint8_t *)world)[i]) > 3;
    float seen =
        which == OCHRE_ATTACHMENT_EMISSIVE ? float_from_half(((const uint16_t *)world)[i]) : ((const float *)world)[i];
    return fabsf(((const float *)frame->pixels)[i] - seen) > 5e-3f;
}

static uint32_t count_unlike(ochre_attachment which, const ochre_image *frame, const void *world)
{
    size_t channels = frame->format == OCHRE_R32F || frame->format == OCHRE_R32U ? 1 : 4;
    uint32_t unlike = 0;
    for (size_t i = 0; i < PIXELS; i++) {
        bool differs = false;
        for (size_t k = 0; k < channels; k++)
            differs |= values_differ(which, frame, world, i * channels + k);
        unlike += differs;
    }
    return unlike;
}

/* The rasteriser snaps its corners, so the two may differ on an edge. */
static void a_world_shows_what_a_frame_does_in_every_attachment(void **state)
{
    stage *stage = *state;
    ochre_context *gfx = stage->gfx;
    ochre_material_desc coated = ochre_material_default();
    coated.base_color = (ochre_color){0.8f, 0.2f, 0.1f, 1};
    coated.clearcoat = 1;
    coated.clearcoat_roughness = 0.4f;
    coated.emissive = ochre_v3(0, 0.125f, 0);
    ochre_material_desc mapped = ochre_material_default();
    mapped.metallic = 1;
    const uint8_t texels[] = {255, 200, 0, 255, 90, 200, 255, 255};
    mapped.maps[OCHRE_MAP_BASE_COLOR].texture = stage_texture(stage, 2, 1, texels, false);
    const ochre_world_object objects[] = {
        {stage->sphere, stage_material(stage, &coated), placed_at(-0.6f, 0, 0, 1.2f), 0, 1},
        {stage->cube, stage_material(stage, &mapped), ochre_mat4_place(ochre_v3(0.7f, 0, 0), ochre_v3(-1, 1, 1)), 0, 2},
    };
    const ochre_world_light lights[] = {
        {{OCHRE_LIGHT_DIRECTIONAL, {1, 1, 1}, .direction = {1, -1, -1}}, OCHRE_NONE},
        {{OCHRE_LIGHT_SPOT, {0, 4, 4}, {1, 2, 1}, {0, -1, -0.5f}, .range = 5}, OCHRE_NONE},
        {{OCHRE_LIGHT_RECTANGLE, {2, 2, 0}, {0, 0, 2}, {0, 0, -1}, .size = {1, 1}}, OCHRE_NONE},
    };
    ochre_world_camera camera = {{.position = {0.5f, 1, 2.5f}, .z_near = 0.5f, .z_far = 9, .shift = {0.05f, 0}},
                                 OCHRE_NONE};
    ochre_world_environment environment = {make_panorama(stage, false), 1.5f, 1, .exposure = 0.8f,
                                           .show_environment = true};
    ochre_worlds_desc desc = plain_worlds(1, COUNT_OF(objects), SIDE);
    desc.light_count = COUNT_OF(lights);
    desc.pose_count = 1;
    desc.attachments = EVERY_ATTACHMENT;
    desc.tonemap = OCHRE_TONEMAP_AGX;
    ochre_worlds worlds = make_worlds(stage, desc);
    assert_ok(ochre_worlds_set_objects(gfx, worlds, NULL, objects));
    assert_ok(ochre_worlds_set_lights(gfx, worlds, NULL, lights));
    assert_ok(ochre_worlds_set_environments(gfx, worlds, NULL, &environment));

    ochre_target target = make_target(stage, (ochre_target_desc){0});
    for (ochre_attachment which = 0; which < OCHRE_ATTACHMENT_COUNT; which++)
        ochre_get_attachment(gfx, target, which);
    ochre_view view = ochre_view_plain();
    view.tonemap = desc.tonemap;
    view.exposure = environment.exposure;
    view.show_environment = true;
    for (int step = 0; step < 2; step++) {
        ochre_mat4 pose = ochre_mat4_rotate(0.1f * (float)step, ochre_v3(0, 1, 0));
        camera.camera.position.y += 0.1f;
        assert_ok(ochre_worlds_set_poses(gfx, worlds, NULL, pose.m));
        assert_ok(ochre_worlds_set_cameras(gfx, worlds, NULL, &camera));
        assert_ok(ochre_worlds_draw(gfx, worlds, NULL));
        ochre_target_begin(gfx, target);
        ochre_set_view(gfx, &view);
        ochre_set_camera(gfx, &camera.camera);
        ochre_set_environment(gfx, environment.panorama, environment.intensity, environment.rotation);
        for (size_t i = 0; i < COUNT_OF(lights); i++)
            ochre_add_light(gfx, &lights[i].light);
        for (const ochre_world_object *one = objects; one < objects + COUNT_OF(objects); one++)
            ochre_draw_mesh_with(
                gfx, one->mesh, one->material, ochre_mat4_mul(pose, one->pose_from_mesh),
                &(ochre_draw_options){.id = one->id, .previous_world_from_mesh = &one->pose_from_mesh});
        ochre_target_end(gfx);
        assert_ok(ochre_frame_end(gfx));
    }
    for (ochre_attachment which = 0; which < OCHRE_ATTACHMENT_COUNT; which++) {
        ochre_image expected = read_attachment(stage, target, which);
        void *seen = read_worlds(stage, worlds, which);
        uint32_t unlike = count_unlike(which, &expected, seen);
        if (unlike > PIXELS / 400) fail_msg("attachment %d differs in %u pixels", which, unlike);
        free(seen);
        ochre_image_free(&expected);
    }
}

/* A white wall at z = 0 in each world. In front of its left half, out of the camera's sight, is a square of `material`.
 */
static ochre_worlds make_walls(stage *stage, const ochre_material *materials, uint32_t count, float z)
{
    ochre_worlds_desc desc = plain_worlds(count, 2, SIDE);
    desc.pose_count = 1;
    ochre_worlds worlds = make_worlds(stage, desc);
    ochre_material_desc matte = matte_desc();
    ochre_world_object wall = fixed_object(stage->quad, stage_material(stage, &matte), placed_at(0, 0, 0, 9), 1);
    for (uint32_t i = 0; i < count; i++) {
        ochre_world_object both[] = {wall, fixed_object(stage->quad, materials[i], placed_at(-2, 0, z, 4), 2)};
        assert_ok(ochre_worlds_set_objects(stage->gfx, worlds, &(ochre_world_selection){&i, 1}, both));
    }
    return worlds;
}

static void set_ambient(stage *stage, ochre_worlds worlds, float radiance)
{
    ochre_world_environment environment = ochre_world_environment_default();
    environment.ambient = ochre_v3(radiance, radiance, radiance);
    assert_ok(ochre_worlds_set_environments(stage->gfx, worlds, EACH_WORLD, &environment));
}

enum {
    SOLID,
    BLENDED,
    CUT_OUT,
    RED_GLASS,
    SHADOWLESS,
    ADDED,
    SCREEN_KINDS
};

static void make_screens(stage *stage, ochre_material out[SCREEN_KINDS])
{
    for (int kind = 0; kind < SCREEN_KINDS; kind++) {
        ochre_material_desc desc = matte_desc();
        desc.base_color = (ochre_color){1, 0, 0, kind == SOLID || kind == RED_GLASS ? 1 : 0.25f};
        if (kind == BLENDED) desc.alpha_mode = OCHRE_ALPHA_BLEND;
        if (kind == CUT_OUT) desc.alpha_mode = OCHRE_ALPHA_CUTOUT;
        if (kind == ADDED) desc.alpha_mode = OCHRE_ALPHA_ADDITIVE;
        desc.transmission = kind == RED_GLASS ? 1 : 0;
        desc.roughness = 0;
        desc.no_shadow = kind == SHADOWLESS;
        out[kind] = stage_material(stage, &desc);
    }
}

static void shadows_end_where_geometry_says_and_take_the_casters_clarity(void **state)
{
    stage *stage = *state;
    ochre_material screens[SCREEN_KINDS];
    make_screens(stage, screens);
    ochre_worlds worlds = make_walls(stage, screens, SCREEN_KINDS, 6);
    set_ambient(stage, worlds, 0);
    ochre_world_light sun = {{.color = {OCHRE_PI, OCHRE_PI, OCHRE_PI}, .direction = {0, 0, -1}, .shadows = true}, 0};
    assert_ok(ochre_worlds_set_lights(stage->gfx, worlds, EACH_WORLD, &sun));
    assert_ok(ochre_worlds_draw(stage->gfx, worlds, NULL));
    const float expected[][2] = {{0, 0}, {0.75f, 0.75f}, {1, 1}, {1, 0}, {1, 1}, {1, 1}};
    for (uint32_t i = 0; i < SCREEN_KINDS; i++) {
        assert_color(world_color(stage, worlds, at(i, SIDE / 2 - 1, 9)), expected[i][0], expected[i][1], expected[i][1],
                     0.01);
        assert_color(world_color(stage, worlds, at(i, SIDE / 2, 9)), 1, 1, 1, 0.01);
    }

    /* A lamp rides on the pose to (-0.25, 0, 9), from where the edge at x = 0 falls on x = 0.5. */
    ochre_world_light lamp = {
        {OCHRE_LIGHT_POINT, {81 * OCHRE_PI}, {0, 0, 9}, .shadows = true, .shadow_lightness = 0.2f}, 0};
    assert_ok(ochre_worlds_set_lights(stage->gfx, worlds, EACH_WORLD, &lamp));
    assert_ok(ochre_worlds_set_poses(stage->gfx, worlds, EACH_WORLD, placed_at(-0.25f, 0, 0, 1).m));
    assert_ok(ochre_worlds_draw(stage->gfx, worlds, NULL));
    assert_color(world_color(stage, worlds, at(SOLID, 3 * SIDE / 4 - 1, SIDE / 2)), 0.2 * 0.99, 0, 0, 0.005);
    assert_color(world_color(stage, worlds, at(SOLID, 3 * SIDE / 4, SIDE / 2)), 0.99, 0, 0, 0.01);
}

static void each_of_many_lights_has_its_shadow(void **state)
{
    stage *stage = *state;
    ochre_world_light suns[12];
    ochre_worlds_desc desc = plain_worlds(1, 2, SIDE);
    desc.light_count = COUNT_OF(suns);
    ochre_worlds worlds = make_worlds(stage, desc);
    ochre_material_desc matte = matte_desc();
    const ochre_world_object objects[] = {
        fixed_object(stage->quad, stage_material(stage, &matte), placed_at(0, 0, 0, 9), 1),
        fixed_object(stage->quad, (ochre_material){0}, placed_at(-5, 0, 20, 10), 2)};
    const float share = OCHRE_PI / 12;
    for (size_t i = 0; i < COUNT_OF(suns); i++)
        suns[i] = (ochre_world_light){{.color = {share, share, share}, .direction = {0, 0, -1}, .shadows = i != 6},
                                      OCHRE_NONE};
    assert_ok(ochre_worlds_set_objects(stage->gfx, worlds, NULL, objects));
    assert_ok(ochre_worlds_set_lights(stage->gfx, worlds, NULL, suns));
    set_ambient(stage, worlds, 0);
    assert_ok(ochre_worlds_draw(stage->gfx, worlds, NULL));
    assert_color(world_color(stage, worlds, at(0, 9, 9)), 1.0 / 12, 1.0 / 12, 1.0 / 12, 0.005);
    assert_color(world_color(stage, worlds, at(0, SIDE - 9, 9)), 1, 1, 1, 0.01);
}

static void layers_are_seen_through_in_order(void **state)
{
    stage *stage = *state;
    ochre_material screens[SCREEN_KINDS];
    make_screens(stage, screens);
    ochre_worlds worlds = make_walls(stage, screens, SCREEN_KINDS, 1);
    set_ambient(stage, worlds, 0.5f);
    assert_ok(ochre_worlds_draw(stage->gfx, worlds, NULL));
    const float expected[][3] = {{0.5f, 0, 2}, {0.5f, 0.375f, 1}, {0.5f, 0.5f, 1},
                                 {0.5f, 0, 2}, {0.5f, 0, 2},      {0.625f, 0.5f, 1}};
    for (uint32_t i = 0; i < SCREEN_KINDS; i++) {
        assert_color(world_color(stage, worlds, at(i, 9, 9)), expected[i][0], expected[i][1], expected[i][1], 0.01);
        assert_int_equal(world_word(stage, worlds, OCHRE_ATTACHMENT_ID, at(i, 9, 9)), (uint32_t)expected[i][2]);
    }
}

/* A slab 1 thick, at 45 degrees and of index 1.5, moves a ray aside by 0.329, over a way of 1.134. */
static void a_volume_of_glass_bends_and_absorbs(void **state)
{
    stage *stage = *state;
    ochre_material_desc glass = matte_desc();
    glass.transmission = glass.thickness = glass.attenuation_distance = 1;
    glass.attenuation_color = ochre_v3(1, 0.5f, 1);
    ochre_mat4 slab = ochre_mat4_trs(ochre_v3(0, 0, 2), ochre_quat_euler(OCHRE_PI / 4, 0, 0), ochre_v3(4, 4, 1));
    const ochre_world_object objects[] = {
        fixed_object(stage->cube, stage_material(stage, &glass), slab, 1),
        fixed_object(stage->quad, stage_unlit(stage, (ochre_color){1, 1, 1, 1}), placed_at(-2, 0, -2, 4), 2),
    };
    ochre_worlds worlds = make_worlds(stage, plain_worlds(1, 2, SIDE));
    assert_ok(ochre_worlds_set_objects(stage->gfx, worlds, NULL, objects));
    assert_ok(ochre_worlds_draw(stage->gfx, worlds, NULL));
    uint32_t edge = (uint32_t)(SIDE / 2.0 * 1.329);
    assert_color(world_color(stage, worlds, at(0, edge - 1, 9)), 1, pow(0.5, 1.134), 1, 0.01);
    assert_color(world_color(stage, worlds, at(0, edge + 1, 9)), 0, 0, 0, 0.01);
}

static void glass_shows_what_it_stands_on_and_keeps_its_colour_over_nothing(void **state)
{
    stage *stage = *state;
    ochre_material_desc glass = matte_desc();
    glass.transmission = glass.thickness = 1;
    glass.base_color.g = 0.5f;
    for (int is_two_sided = 0; is_two_sided < 2; is_two_sided++) {
        glass.double_sided = is_two_sided;
        ochre_material material = stage_material(stage, &glass);
        const ochre_world_object objects[] = {
            fixed_object(stage->quad, stage_unlit(stage, (ochre_color){1, 1, 0, 1}), placed_at(-2, 0, 0, 4), 1),
            fixed_object(stage->cube, material, placed_at(0, 0, 1, 2), 2),
        };
        ochre_worlds worlds = make_worlds(stage, plain_worlds(1, 2, SIDE));
        ochre_world_environment clear = ochre_world_environment_default();
        clear.background.a = 0;
        assert_ok(ochre_worlds_set_objects(stage->gfx, worlds, NULL, objects));
        assert_ok(ochre_worlds_set_environments(stage->gfx, worlds, NULL, &clear));
        assert_ok(ochre_worlds_draw(stage->gfx, worlds, NULL));
        assert_color(world_color(stage, worlds, at(0, 9, 9)), 1, 0.5, 0, 0.01);
        /* Half of this over white is the glass's colour. */
        assert_color(world_color(stage, worlds, at(0, 50, 9)), 1, 0, 1, 0.01);
        assert_near(world_color(stage, worlds, at(0, 50, 9)).a, 0.5, 0.01);
    }
}

static void a_lamp_shines_out_of_its_own_bulb_but_not_through_another(void **state)
{
    stage *stage = *state;
    ochre_material_desc matte = matte_desc();
    ochre_worlds worlds = make_worlds(stage, plain_worlds(2, 2, SIDE));
    const ochre_world_object objects[] = {
        fixed_object(stage->quad, stage_material(stage, &matte), placed_at(0, 0, 0, 9), 1),
        fixed_object(stage->sphere, (ochre_material){0}, placed_at(0, 0, 8, 1), 2)};
    const ochre_world_light lamps[] = {{{OCHRE_LIGHT_POINT, {32 * OCHRE_PI}, {0, 0, 8}, .shadows = true}, OCHRE_NONE},
                                       {{OCHRE_LIGHT_POINT, {32 * OCHRE_PI}, {0, 0, 9}, .shadows = true}, OCHRE_NONE}};
    set_ambient(stage, worlds, 0);
    assert_ok(ochre_worlds_set_objects(stage->gfx, worlds, EACH_WORLD, objects));
    assert_ok(ochre_worlds_set_lights(stage->gfx, worlds, NULL, lamps));
    assert_ok(ochre_worlds_draw(stage->gfx, worlds, NULL));
    assert_near(world_color(stage, worlds, at(0, SIDE / 2, SIDE / 2)).r, 0.5, 0.01);
    assert_near(world_color(stage, worlds, at(1, SIDE / 2, SIDE / 2)).r, 0, 0);
}

static void a_headlight_shines_from_each_camera(void **state)
{
    stage *stage = *state;
    ochre_worlds_desc desc = plain_worlds(1, 1, 1);
    desc.camera_count = 2;
    ochre_worlds worlds = make_worlds(stage, desc);
    ochre_material_desc matte = matte_desc();
    ochre_world_object cube = fixed_object(stage->cube, stage_material(stage, &matte), placed_at(0, 0, 0, 2), 1);
    ochre_world_camera aside = {{.position = {-3, 0, 0}}, OCHRE_NONE};
    ochre_world_light torch = {{OCHRE_LIGHT_SPOT, {OCHRE_PI}, {0, 0, -1}, {0, 0, -1}}, OCHRE_EACH_CAMERA};
    set_ambient(stage, worlds, 0);
    assert_ok(ochre_worlds_set_objects(stage->gfx, worlds, NULL, &cube));
    assert_ok(ochre_worlds_set_cameras(stage->gfx, worlds, WORLD_SLOT(0, 1), &aside));
    assert_ok(ochre_worlds_set_lights(stage->gfx, worlds, NULL, &torch));
    assert_ok(ochre_worlds_draw(stage->gfx, worlds, NULL));
    assert_near(world_color(stage, worlds, 0).r, 1 / 9.0, 0.003);
    assert_near(world_color(stage, worlds, 1).r, 1, 0.01);
}

static void a_cut_takes_the_motion_out_of_a_reset(void **state)
{
    stage *stage = *state;
    ochre_worlds_desc desc = plain_worlds(2, 1, 4);
    desc.pose_count = 2;
    desc.attachments = 1 << OCHRE_ATTACHMENT_MOTION;
    ochre_worlds worlds = make_worlds(stage, desc);
    ochre_world_camera camera = FLAT_CAMERA;
    camera.pose = 1;
    const ochre_mat4 poses[] = {placed_at(1, 0, 0, 1), placed_at(0, 0.5f, 0, 1)};
    assert_ok(ochre_worlds_set_objects(stage->gfx, worlds, EACH_WORLD,
                                       &(ochre_world_object){stage->quad, {0}, placed_at(0, 0, 0, 9)}));
    assert_ok(ochre_worlds_set_cameras(stage->gfx, worlds, EACH_WORLD, &camera));
    assert_ok(ochre_worlds_draw(stage->gfx, worlds, NULL));
    assert_ok(ochre_worlds_set_poses(stage->gfx, worlds, EACH_WORLD, (const float *)poses));
    assert_ok(ochre_worlds_cut(stage->gfx, worlds, WORLD_SLOT(1, 0)));
    assert_ok(ochre_worlds_draw(stage->gfx, worlds, NULL));
    ochre_vec4 *motion = read_worlds(stage, worlds, OCHRE_ATTACHMENT_MOTION);
    assert_near(motion[5].x, 2, 1e-4);
    assert_near(motion[5].y, 1, 1e-4);
    assert_near(hypotf(motion[16 + 5].x, motion[16 + 5].y), 0, 1e-4);
    free(motion);
}

static void samples_smooth_the_colour_and_leave_the_rest_at_the_centre(void **state)
{
    stage *stage = *state;
    for (uint32_t samples = 2; samples <= OCHRE_MAX_WORLD_SAMPLES; samples *= 2) {
        ochre_worlds_desc desc = plain_worlds(1, 1, 5);
        desc.samples = samples;
        ochre_worlds worlds = make_worlds(stage, desc);
        /* It covers the middle pixel's centre, and leaves a fifth of it. */
        ochre_world_object half =
            fixed_object(stage->quad, stage_unlit(stage, (ochre_color){1, 0, 0, 1}), placed_at(0.12f - 2, 0, 0, 4), 3);
        ochre_world_environment clear = ochre_world_environment_default();
        clear.background.a = 0;
        assert_ok(ochre_worlds_set_objects(stage->gfx, worlds, NULL, &half));
        assert_ok(ochre_worlds_set_environments(stage->gfx, worlds, NULL, &clear));
        assert_ok(ochre_worlds_draw(stage->gfx, worlds, NULL));
        for (size_t y = 0; y < 5; y++) {
            assert_near(world_color(stage, worlds, 5 * y + 1).a, 1, 0);
            assert_near(world_color(stage, worlds, 5 * y + 2).a, round(0.8 * samples) / samples, 0.003);
            assert_near(world_color(stage, worlds, 5 * y + 2).r, 1, 0);
            assert_near(world_color(stage, worlds, 5 * y + 3).a, 0, 0);
            assert_int_equal(world_word(stage, worlds, OCHRE_ATTACHMENT_ID, 5 * y + 2), 3);
        }
    }
}

/* The same scene with +Y up, and turned to have +Z up: a floor from above, and a slab over its middle. */
static void a_panorama_stands_upright_and_its_sun_casts_a_shadow(void **state)
{
    stage *stage = *state;
    ochre_worlds_desc desc = plain_worlds(2, 2, SIDE);
    desc.pose_count = 1;
    desc.light_count = 0;
    desc.camera_count = 2;
    ochre_worlds worlds = make_worlds(stage, desc);
    ochre_material_desc matte = matte_desc();
    const ochre_world_object objects[] = {{stage->plane, stage_material(stage, &matte), placed_at(0, 0, 0, 9)},
                                          {stage->plane, {0}, placed_at(0, 0.5f, 0, 0.4f)}};
    const ochre_world_camera cameras[] = {{{.position = {0, 5, 0}, .ortho_half_height = 1}}, {{{0, 1, 0}, {0, 2, 0}}}};
    const ochre_mat4 poses[] = {ochre_mat4_identity(), ochre_mat4_rotate(OCHRE_PI / 2, ochre_v3(1, 0, 0))};
    ochre_world_environment environments[2] = {{make_panorama(stage, true), 1, OCHRE_PI / 2, .exposure = 1, true}};
    environments[1] = environments[0];
    environments[1].z_up = true;
    assert_ok(ochre_worlds_set_objects(stage->gfx, worlds, EACH_WORLD, objects));
    assert_ok(ochre_worlds_set_cameras(stage->gfx, worlds, EACH_WORLD, cameras));
    assert_ok(ochre_worlds_set_poses(stage->gfx, worlds, NULL, (const float *)poses));
    assert_ok(ochre_worlds_set_environments(stage->gfx, worlds, NULL, environments));
    assert_ok(ochre_worlds_draw(stage->gfx, worlds, NULL));
    for (uint32_t i = 0; i < 2; i++) {
        /* The turn takes the sun to -Z, which is the top of the picture. */
        assert_near(world_color(stage, worlds, at(2 * i, SIDE / 2, 3 * SIDE / 4)).g, 0.1, 0.02);
        double sunlight = 400 * 4 * pow(OCHRE_PI / 64, 2) * 0.5 / OCHRE_PI;
        assert_near(world_color(stage, worlds, at(2 * i, SIDE / 2, SIDE / 4)).g, 0.1 + sunlight, 0.04);
        assert_near(world_color(stage, worlds, at(2 * i + 1, SIDE / 2, SIDE / 2)).b, 0.5, 0.01);
    }
}

/* The panorama is blue overhead. */
static void a_backdrop_shows_but_lights_nothing(void **state)
{
    stage *stage = *state;
    ochre_worlds_desc desc = plain_worlds(2, 1, SIDE);
    desc.camera_count = 2;
    ochre_worlds worlds = make_worlds(stage, desc);
    ochre_material_desc matte = matte_desc();
    ochre_world_object floor = fixed_object(stage->plane, stage_material(stage, &matte), placed_at(0, 0, 0, 9), 1);
    const ochre_world_camera cameras[] = {{{.position = {0, 1, 0}}, OCHRE_NONE}, {{{0, 1, 0}, {0, 2, 0}}, OCHRE_NONE}};
    ochre_world_environment environments[2] = {ochre_world_environment_default()};
    environments[0].backdrop = make_panorama(stage, true);
    environments[1] = environments[0];
    environments[1].show_environment = true;
    assert_ok(ochre_worlds_set_objects(stage->gfx, worlds, EACH_WORLD, &floor));
    assert_ok(ochre_worlds_set_cameras(stage->gfx, worlds, EACH_WORLD, cameras));
    assert_ok(ochre_worlds_set_environments(stage->gfx, worlds, NULL, environments));
    assert_ok(ochre_worlds_draw(stage->gfx, worlds, NULL));
    assert_near(world_color(stage, worlds, at(0, SIDE / 2, SIDE / 2)).b, 0.3, 0.01);
    assert_near(world_color(stage, worlds, at(1, SIDE / 2, SIDE / 2)).b, 0.5, 0.01);
    assert_int_equal(world_word(stage, worlds, OCHRE_ATTACHMENT_ID, at(1, SIDE / 2, SIDE / 2)), 0);
    assert_near(world_color(stage, worlds, at(3, SIDE / 2, SIDE / 2)).b, 0.3, 0.01);

    ochre_environment_destroy(stage->gfx, environments[0].backdrop);
    assert_ok(ochre_worlds_draw(stage->gfx, worlds, NULL));
    assert_near(world_color(stage, worlds, at(1, SIDE / 2, SIDE / 2)).b, 0, 0.01);
}

/* As OpenCV's manual has them, from a point to the right, down and ahead. */
static void project(const ochre_world_camera *camera, double x, double y, double z, double out[2])
{
    const float *k = camera->coefficients;
    if (camera->distortion == OCHRE_DISTORTION_FISHEYE) {
        double t = atan2(hypot(x, y), z);
        double bent = t * (1 + k[0] * pow(t, 2) + k[1] * pow(t, 4) + k[2] * pow(t, 6) + k[3] * pow(t, 8));
        out[0] = x * bent / hypot(x, y);
        out[1] = y * bent / hypot(x, y);
        return;
    }
    x /= z;
    y /= z;
    double r = x * x + y * y;
    double radial = (1 + k[0] * r + k[1] * r * r + k[4] * r * r * r) / (1 + k[5] * r + k[6] * r * r + k[7] * r * r * r);
    out[0] = x * radial + 2 * k[2] * x * y + k[3] * (r + 2 * x * x) + k[8] * r + k[9] * r * r;
    out[1] = y * radial + k[2] * (r + 2 * y * y) + 2 * k[3] * x * y + k[10] * r + k[11] * r * r;
}

/* From inside a box, every pixel that the lens reaches shows a point which projects onto it. */
static void lenses_are_opencvs_in_every_attachment(void **state)
{
    stage *stage = *state;
    const ochre_intrinsics lenses[] = {
        {50, 46, 30, 33, SIDE, SIDE}, {15, 16, 31.2f, 32, SIDE, SIDE}, {40, 40, 31.5f, 31.5f, SIDE, SIDE}};
    ochre_world_camera cameras[] = {
        {.distortion = OCHRE_DISTORTION_OPENCV,
         {-0.28f, 0.09f, 0.004f, -0.006f, 0.01f, 0.02f, 0.01f, 0.005f, 0.003f, -0.002f, 0.001f, 0.002f}},
        {.distortion = OCHRE_DISTORTION_FISHEYE, {0.03f, -0.004f, 0.0008f, -0.00002f}},
        {.distortion = OCHRE_DISTORTION_OPENCV, {-0.3f}}, /* it folds back at a radius of 0.703 */
    };
    ochre_worlds_desc desc = plain_worlds(1, 1, SIDE);
    desc.camera_count = COUNT_OF(cameras);
    desc.pose_count = 1;
    desc.attachments |= 1 << OCHRE_ATTACHMENT_POSITION;
    ochre_worlds worlds = make_worlds(stage, desc);
    for (size_t i = 0; i < COUNT_OF(cameras); i++)
        cameras[i].camera = ochre_camera_with_intrinsics(cameras[i].camera, lenses[i]);
    ochre_material_desc inside = unlit_desc((ochre_color){1, 1, 1, 1});
    inside.double_sided = true;
    ochre_world_object box = fixed_object(stage->cube, stage_material(stage, &inside), placed_at(0, 0, 0, 4), 1);
    assert_ok(ochre_worlds_set_objects(stage->gfx, worlds, NULL, &box));
    assert_ok(ochre_worlds_set_cameras(stage->gfx, worlds, NULL, cameras));
    assert_ok(ochre_worlds_draw(stage->gfx, worlds, NULL));
    ochre_vec4 *points = read_worlds(stage, worlds, OCHRE_ATTACHMENT_POSITION);
    float *depths = read_worlds(stage, worlds, OCHRE_ATTACHMENT_DEPTH);
    uint32_t *ids = read_worlds(stage, worlds, OCHRE_ATTACHMENT_ID);
    uint32_t *colors = read_worlds(stage, worlds, OCHRE_ATTACHMENT_COLOR);
    for (uint32_t i = 0; i < COUNT_OF(cameras) * PIXELS; i++) {
        uint32_t camera = i / PIXELS;
        uint32_t row = i / SIDE % SIDE;
        ochre_intrinsics lens = lenses[camera];
        double aim[] = {((double)(i % SIDE) - lens.cx) / lens.fx, ((double)row - lens.cy) / lens.fy};
        double past_fold = camera == 2 ? hypot(aim[0], aim[1]) - 0.703 : -1;
        if (fabs(past_fold) > 0.005) assert_int_equal(ids[i], past_fold < 0);
        assert_int_equal(colors[i] & 1, ids[i]);
        if (!ids[i]) continue;
        ochre_vec4 point = points[i];
        double seen[2];
        project(&cameras[camera], point.x, -point.y, -point.z, seen);
        assert_near(seen[0] * lens.fx, aim[0] * lens.fx, 0.01);
        assert_near(seen[1] * lens.fy, aim[1] * lens.fy, 0.01);
        assert_near(depths[i], camera == 1 ? ochre_vec3_length(ochre_v3(point.x, point.y, point.z)) : -point.z, 1e-4);
    }
    free(points);
    free(depths);
    free(ids);
    free(colors);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(a_world_shows_what_a_frame_does_in_every_attachment),
        stage_test(shadows_end_where_geometry_says_and_take_the_casters_clarity),
        stage_test(each_of_many_lights_has_its_shadow),
        stage_test(layers_are_seen_through_in_order),
        stage_test(a_volume_of_glass_bends_and_absorbs),
        stage_test(glass_shows_what_it_stands_on_and_keeps_its_colour_over_nothing),
        stage_test(a_lamp_shines_out_of_its_own_bulb_but_not_through_another),
        stage_test(a_headlight_shines_from_each_camera),
        stage_test(a_cut_takes_the_motion_out_of_a_reset),
        stage_test(samples_smooth_the_colour_and_leave_the_rest_at_the_centre),
        stage_test(a_panorama_stands_upright_and_its_sun_casts_a_shadow),
        stage_test(a_backdrop_shows_but_lights_nothing),
        stage_test(lenses_are_opencvs_in_every_attachment),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
