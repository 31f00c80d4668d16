/* ochre-bench, run as scripts run it. Its times are never compared with anything. */
#include "base/common.h"
#include "support/command.h"

#include <jansson.h>
#include <string.h>
#include <unistd.h>

static json_t *measure(const char *arguments)
{
    command_output output = command_run("ochre-bench %s --size 64x36 --frames 1 --validate", arguments);
    json_t *line = json_loads(output.text, JSON_REJECT_DUPLICATES, NULL);
    if (output.status != 0 || !line) fail_msg("%s: status %d, with: %s", arguments, output.status, output.text);
    return line;
}

static double number(const json_t *line, const char *key)
{
    assert_true(json_is_number(json_object_get(line, key)));
    return json_number_value(json_object_get(line, key));
}

static void a_run_prints_its_settings_and_figures_and_saves_its_picture(void **state)
{
    (void)state;
    json_t *line = measure("instances 9 --raster compute --no-shadows -o bench.png");
    assert_string_equal(json_string_value(json_object_get(line, "scene")), "instances");
    assert_string_equal(json_string_value(json_object_get(line, "size")), "64x36");
    assert_string_equal(json_string_value(json_object_get(line, "raster")), "compute");
    assert_true(json_is_false(json_object_get(line, "shadows")));
    assert_near(number(line, "n"), 9, 0);
    assert_near(number(line, "shadow_redraws"), 0, 0);
    static const char *const figures[] = {"ms_per_frame", "latency_ms",    "cpu_ms",
                                          "gpu_ms",       "gpu_memory_mb", "first_frame_ms"};
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        assert_true(number(line, figures[i]) > 0);
    assert_true(json_object_size(json_object_get(line, "passes")) > 0);
    json_decref(line);

    /* The top left corner is sky: (0.25, 0.4, 0.7) in sRGB. */
    ochre_image picture;
    assert_ok(ochre_image_load(NULL, test_scratch_path("bench.png"), &picture));
    assert_true(picture.width == 64 && picture.height == 36);
    assert_memory_equal(picture.pixels, ((const uint8_t[]){137, 170, 218, 255}), 4);
    ochre_image_free(&picture);
}

static void every_scene_does_the_work_that_it_is_named_for(void **state)
{
    (void)state;
    static const struct {
        const char *arguments, *key;
        double expected; /* instances include the floor, and lights the sun */
    } cases[] = {
        {"dense 1", "shadow_redraws", 1},
        {"lights 3", "lights", 3},
        {"submit 9", "instances_drawn", 9 + 1},
        {"shadows 2 --no-shadows", "lights", 2 + 1},
        {"glass 2", "instances_drawn", 24 + 2 + 1 + 1},
        {"post 24", "instances_drawn", 24 + 1},
        {"effects", "instances_drawn", 24},
        {"particles 3000", "instances_drawn", 24 + 1},
        {"crowd 2", "instances_drawn", 2 + 1},
        {"model --file square.gltf", "instances_drawn", 1},
        {"level --file square.gltf", "instances_drawn", 1},
        {"game --file square.gltf --no-shadows", "lights", 64 + 1},
        {"upscale --file square.gltf", "instances_drawn", 1},
        {"stream --file square.gltf", "instances_drawn", 24 + 1 + 1},
        {"copies 4 --file square.gltf", "instances_drawn", 4},
        {"trace --file square.gltf", "lights", 1},
        {"live --file square.gltf", "lights", 1},
        {"worlds 16 --file square.gltf", "ids_matching", 1},
    };
    command_write_square("square.gltf", 1, 0);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        json_t *line = measure(cases[i].arguments);
        assert_near(number(line, cases[i].key), cases[i].expected, 0);
        assert_int_equal(json_object_get(line, "load_ms") != NULL, strstr(cases[i].arguments, "--file") != NULL);
        json_decref(line);
    }
}

static void wrong_usage_and_bad_files_are_told_apart(void **state)
{
    (void)state;
    static const struct {
        const char *arguments;
        int status;
        const char *words;
    } cases[] = {
        {"list", 0, "dense"},
        {"", 2, "usage"},
        {"teapot", 2, "no scene \"teapot\""},
        {"dense 1e3", 2, "\"1e3\""},
        {"dense --size 640", 2, "WxH"},
        {"dense --frames 0", 2, "--frames"},
        {"dense --raster fast", 2, "\"fast\""},
        {"model", 2, "--file"},
        {"all 5", 2, "no N"},
        {"model --file absent.glb --size 8x8", 1, "absent.glb"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        command_output output = command_run("ochre-bench %s", cases[i].arguments);
        assert_int_equal(output.status, cases[i].status);
        assert_non_null(strstr(output.text, cases[i].words));
    }
}

int main(void)
{
    if (access(TEST_PROGRAMS "/ochre-bench", X_OK) != 0) return TEST_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_prints_its_settings_and_figures_and_saves_its_picture),
        cmocka_unit_test(every_scene_does_the_work_that_it_is_named_for),
        cmocka_unit_test(wrong_usage_and_bad_files_are_told_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
