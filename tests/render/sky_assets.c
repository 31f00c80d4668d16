/* Panoramas that other programs wrote, as light. */
#include "base/common.h"
#include "base/half.h"
#include "formats/image/convert.h"
#include "support/outdoors.h"

#include <glob.h>
#include <string.h>

/* What a white surface would show in green, summed texel by texel. */
static double irradiance_from(const ochre_image *halves, ochre_vec3 normal)
{
    enum {
        FINE_ROWS = 512
    };
    uint32_t rows = halves->height * divide_up(FINE_ROWS, halves->height);
    uint32_t columns = halves->width * divide_up(2 * FINE_ROWS, halves->width);
    double sum = 0;
    for (uint32_t row = 0; row < rows; row++) {
        float elevation = OCHRE_PI * (0.5f - ((float)row + 0.5f) / (float)rows);
        const uint16_t *texels =
            (const uint16_t *)halves->pixels + (size_t)(row * halves->height / rows) * halves->width * 4;
        for (uint32_t column = 0; column < columns; column++) {
            ochre_vec3 direction = towards(elevation, 2 * OCHRE_PI * (((float)column + 0.5f) / (float)columns - 0.5f));
            sum += (double)float_from_half(texels[column * halves->width / columns * 4 + 1]) * cosf(elevation) *
                   fmaxf(ochre_vec3_dot(direction, normal), 0);
        }
    }
    return sum * 2 * M_PI / rows / columns;
}

/* Counts the pixels of a flat metal that outshine all four neighbours by 15%. They are at most 0.031 radians apart,
 * over which the narrowest lobe read at a roughness of 0.3 falls by 11%, so not even a sun makes one. */
static uint32_t count_sparkles(stage *stage, float roughness, ochre_vec3 normal)
{
    ochre_set_camera(stage->gfx, &(ochre_camera){.position = normal, .fov_y = OCHRE_PI / 2});
    ochre_draw_mesh(
        stage->gfx, stage->quad, stage_metal(stage, roughness),
        ochre_mat4_trs(ochre_v3(0, 0, 0), ochre_quat_between(ochre_v3(0, 0, 1), normal), ochre_v3(4, 4, 4)));
    stage_render(stage);
    uint32_t count = 0;
    for (uint32_t y = 1; y < STAGE_SIDE - 1; y++) {
        for (uint32_t x = 1; x < STAGE_SIDE - 1; x++) {
            float around = fmaxf(fmaxf(stage_light(stage, x - 1, y).g, stage_light(stage, x + 1, y).g),
                                 fmaxf(stage_light(stage, x, y - 1).g, stage_light(stage, x, y + 1).g));
            count += !(stage_light(stage, x, y).g <= 1.15f * around + 1e-4f);
        }
    }
    return count;
}

static void check_panorama(stage *stage, const char *path)
{
    ochre_image image;
    ochre_image halves;
    float scale;
    ochre_environment environment;
    assert_ok(ochre_image_load(NULL, path, &image));
    assert_ok(image_to_linear_half(NULL, &image, &halves, &scale));
    assert_ok(ochre_environment_create(stage->gfx, &image, &(ochre_environment_desc){.size = 256}, &environment));
    ochre_vec3 normal = towards(0.5f, 0.7f);
    double ahead = scale * irradiance_from(&halves, normal);
    double behind = scale * irradiance_from(&halves, ochre_vec3_scale(normal, -1));
    ochre_image_free(&halves);
    ochre_image_free(&image);

    /* A NaN would have been stored as black, and spread through the levels that are summed. */
    print_message("%s\n", strrchr(path, '/') + 1);
    ochre_set_environment(stage->gfx, environment, (float)(1 / (ahead + behind)), 0);
    assert_near(stage_patch_light(stage, stage_matte(stage), normal).g, ahead / (ahead + behind), 0.02);
    const ochre_vec3 faces[] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
    for (size_t i = 0; i < 2 * COUNT_OF(faces); i++)
        assert_int_equal(count_sparkles(stage, i % 2 ? 0.5f : 0.3f, faces[i / 2]), 0);
    ochre_environment_destroy(stage->gfx, environment);
}

static void every_file_gives_its_own_irradiance_and_no_sparkles(void **state)
{
    glob_t found;
    assert_int_equal(glob(test_asset_path("env/*.*"), 0, NULL, &found), 0);
    assert_int_equal(glob(test_asset_path("env/*/*.*"), GLOB_APPEND, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++)
        check_panorama(*state, found.gl_pathv[i]);
    globfree(&found);
}

int main(void)
{
    if (!test_assets_exist()) return TEST_SKIPPED;
    const struct CMUnitTest tests[] = {stage_test(every_file_gives_its_own_irradiance_and_no_sparkles)};
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
