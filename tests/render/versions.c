/* Programs built against other versions of the structs, and a context's last error. */
#include "base/parallel.h"
#include "support/stage.h"

#include <string.h>

/* As a float it is NaN, and as a count, an enumeration or a pointer it is out of range. */
enum {
    POISON = 0xff
};

static void assert_poisoned(const void *whole, size_t from, size_t to)
{
    for (size_t at = from; at < to; at++)
        assert_int_equal(((const uint8_t *)whole)[at], POISON);
}

/* Declares the struct of a version that had no `first_absent`, followed by memory that is not its own. */
#define OLDER(type, name, init, first_absent)                                                                          \
    type name;                                                                                                         \
    memset(&(name), POISON, sizeof(name));                                                                             \
    init(&(name), offsetof(type, first_absent));                                                                       \
    assert_int_equal((name).struct_size, offsetof(type, first_absent));                                                \
    assert_poisoned(&(name), (name).struct_size, sizeof(name))

static void assert_frame_fails(stage *stage, const char *words)
{
    assert_int_equal(ochre_frame_end(stage->gfx), OCHRE_ERROR_ARGUMENT);
    assert_logged(&stage->host, words);
}

static void older_descriptions_get_the_defaults(void **state)
{
    stage *stage = *state;
    OLDER(ochre_material_desc, look, ochre_material_init, roughness);
    look.metallic = 0.25f;
    ochre_material material = stage_material(stage, &look);
    look.metallic = 0.5f;
    assert_ok(ochre_material_update(stage->gfx, material, &look));
    const ochre_material_desc *kept = ochre_material_get(stage->gfx, material);
    assert_true(kept->metallic == 0.5f && kept->roughness == 0.6f && kept->ior == 1.5f);
    assert_int_equal(kept->struct_size, sizeof *kept);

    OLDER(ochre_emitter_desc, sparks, ochre_emitter_init, lifetime);
    sparks.rate = 7;
    ochre_emitter emitter;
    assert_ok(ochre_emitter_create(stage->gfx, &sparks, &emitter));
    assert_ok(ochre_emitter_update(stage->gfx, emitter, &sparks));
    const ochre_emitter_desc *emitting = ochre_emitter_get(stage->gfx, emitter);
    assert_true(emitting->rate == 7 && emitting->lifetime == 1 && emitting->key_count == 2);

    OLDER(ochre_terrain_desc, field, ochre_terrain_init, center);
    field.columns = field.rows = 2;
    ochre_terrain terrain;
    assert_ok(ochre_terrain_create(stage->gfx, &field, &terrain));

    OLDER(ochre_impostor_desc, card, ochre_impostor_init, distance);
    card.parts = NULL;
    card.part_count = 1; /* which is checked after `distance` and `fade` */
    assert_int_equal(ochre_impostor_bake(stage->gfx, &card, &(ochre_impostor){0}), OCHRE_ERROR_ARGUMENT);
    assert_logged(&stage->host, "parts is null");
}

static void an_older_billboard_is_drawn(void **state)
{
    stage *stage = *state;
    OLDER(ochre_billboard, billboard, ochre_billboard_init, size);
    billboard.tint = (ochre_color){0, 1, 0, 1};
    ochre_draw_billboard(stage->gfx, &billboard);
    stage_render(stage);
    assert_color(stage_light_at(stage, ochre_v3(0.45f, 0, 0)), 0, 1, 0, 1e-3);
    assert_color(stage_light_at(stage, ochre_v3(0.55f, 0, 0)), 0, 0, 0, 1e-3);
}

static void an_older_view_goes_both_ways(void **state)
{
    stage *stage = *state;
    OLDER(ochre_view, view, ochre_view_init_plain, tonemap);
    view.exposure = 3;
    ochre_set_view(stage->gfx, &view);
    assert_true(ochre_get_view(stage->gfx).dither);
    view.exposure = 0;
    ochre_copy_view(stage->gfx, &view, offsetof(ochre_view, tonemap));
    assert_true(view.exposure == 3);
    assert_int_equal(view.struct_size, offsetof(ochre_view, tonemap));
    assert_poisoned(&view, view.struct_size, sizeof view);
}

static void render_sky(stage *stage, const ochre_sky *sky)
{
    ochre_view view = ochre_get_view(stage->gfx);
    view.show_environment = true;
    ochre_set_view(stage->gfx, &view);
    ochre_set_sky(stage->gfx, sky);
    ochre_add_light(stage->gfx,
                    &(ochre_light){.type = OCHRE_LIGHT_DIRECTIONAL, .direction = {0, -1, 0}, .color = {3, 3, 3}});
    stage_render(stage);
}

static void assert_same_sky(stage *stage, const ochre_sky *older, const ochre_sky *whole)
{
    render_sky(stage, whole);
    assert_true(stage_light(stage, 0, 0).b > 0);
    ochre_image expected = stage_keep_light(stage);
    render_sky(stage, older);
    assert_int_equal(stage_count_differences(stage, &expected, 0), 0);
    ochre_image_free(&expected);
}

static void an_older_sky_and_the_air_in_it_look_the_same(void **state)
{
    stage *stage = *state;
    ochre_sky whole = ochre_sky_default();
    OLDER(ochre_sky, sky, ochre_sky_init, horizon);
    assert_same_sky(stage, &sky, &whole);

    whole.atmosphere = ochre_atmosphere_default(1000);
    sky = whole;
    memset(&sky.atmosphere, POISON, sizeof sky.atmosphere);
    ochre_atmosphere_init(&sky.atmosphere, offsetof(ochre_atmosphere, rayleigh), 1000);
    assert_poisoned(&sky.atmosphere, offsetof(ochre_atmosphere, rayleigh), sizeof sky.atmosphere);
    assert_same_sky(stage, &sky, &whole);

    sky.atmosphere = (ochre_atmosphere){.height = 1000};
    ochre_set_sky(stage->gfx, &sky);
    assert_frame_fails(stage, "ochre_atmosphere_default");
    ochre_set_sky(stage->gfx, NULL);
}

static void the_studio_takes_older_structs(void **state)
{
    stage *stage = *state;
    OLDER(ochre_studio_scene, scene, ochre_studio_scene_init, yaw);
    scene.bounds = (ochre_box){{-1, -1, -1}, {1, 1, 1}};
    OLDER(ochre_studio_desc, desc, ochre_studio_desc_init, panorama);
    desc.scene = &scene;
    OLDER(ochre_shot, shot, ochre_shot_init, position);
    ochre_shot_set_orbit(&shot, 0, 90, 5);
    assert_poisoned(&shot, shot.struct_size, sizeof shot);
    uint32_t width;
    uint32_t height;
    ochre_shot_size(&shot, NULL, &width, &height);
    assert_int_equal(width, 1280);

    ochre_studio *studio;
    assert_ok(ochre_studio_create(stage->gfx, &desc, &studio));
    ochre_camera camera;
    assert_ok(ochre_studio_aim(studio, &shot, &camera));
    assert_near(camera.position.z, 5, 1e-5);
    ochre_studio_destroy(studio);

    OLDER(ochre_dataset_desc, dataset, ochre_dataset_desc_init, views);
    dataset.shot = &shot;
    dataset.studio = &desc;
    dataset.output = "a.bmp"; /* which is checked after the shards and the views file */
    assert_int_equal(ochre_dataset_render(stage->gfx, &dataset, NULL), OCHRE_ERROR_ARGUMENT);
    assert_logged(&stage->host, ".webp or .exr");
}

static void count_task(void *user, uint32_t index)
{
    *(uint32_t *)user += index;
}

static void older_jobs_are_not_called_past_their_end(void **state)
{
    (void)state;
    OLDER(ochre_jobs, jobs, ochre_jobs_init, enqueue);
    jobs.thread_count = 4;
    uint32_t sum = 0;
    parallel_for(&(ochre_hooks){.jobs = &jobs}, 100, count_task, &sum);
    assert_int_equal(sum, 4950);
}

static void newer_and_zeroed_structs_are_refused(void **state)
{
    stage *stage = *state;
    struct {
        ochre_view view;
        uint64_t added;
    } newer = {.added = 1};
    ochre_view_init(&newer.view, sizeof newer);
    assert_int_equal(newer.added, 0);
    ochre_set_view(stage->gfx, &newer.view);
    assert_frame_fails(stage, "newer Ochre");
    ochre_set_view(stage->gfx, &(ochre_view){0});
    assert_frame_fails(stage, "start the struct from ochre_view_default()");

    ochre_material_desc desc = ochre_material_default();
    desc.reserved[5] = 1;
    assert_int_equal(ochre_material_create(stage->gfx, &desc, &(ochre_material){0}), OCHRE_ERROR_ARGUMENT);
    assert_logged(&stage->host, "newer Ochre");
}

static void a_context_tells_its_last_error(void **state)
{
    stage *stage = *state;
    char text[OCHRE_MAX_MESSAGE_BYTES];
    ochre_set_sky(stage->gfx, &(ochre_sky){0});
    assert_frame_fails(stage, "ochre_set_sky");
    assert_int_equal(ochre_last_error(stage->gfx, text, sizeof text), OCHRE_ERROR_ARGUMENT);
    assert_string_equal(text, stage->host.last_message);

    assert_int_equal(ochre_model_load(stage->gfx, "absent.glb", &(ochre_model){0}), OCHRE_ERROR_FILE);
    assert_logged(&stage->host, "absent.glb");
    assert_int_equal(ochre_last_error(stage->gfx, text, sizeof text), OCHRE_ERROR_FILE);
    assert_string_equal(text, stage->host.last_message);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(older_descriptions_get_the_defaults),  stage_test(an_older_billboard_is_drawn),
        stage_test(an_older_view_goes_both_ways),         stage_test(an_older_sky_and_the_air_in_it_look_the_same),
        stage_test(the_studio_takes_older_structs),       stage_test(older_jobs_are_not_called_past_their_end),
        stage_test(newer_and_zeroed_structs_are_refused), stage_test(a_context_tells_its_last_error),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
