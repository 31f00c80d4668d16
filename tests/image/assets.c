/* Panoramas and OpenEXR files that other programs wrote. */
#include "formats/image/convert.h"
#include "image/files.h"

#include <glob.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>

static void every_file_loads_and_becomes_a_finite_panorama(void **state)
{
    (void)state;
    glob_t found;
    assert_int_equal(glob(test_asset_path("env/*.*"), 0, NULL, &found), 0);
    assert_int_equal(glob(test_asset_path("env/*/*.*"), GLOB_APPEND, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        ochre_image image;
        ochre_image halves;
        float scale;
        assert_ok(ochre_image_load(NULL, found.gl_pathv[i], &image));
        assert_ok(image_to_linear_half(NULL, &image, &halves, &scale));
        uint16_t highest = 0;
        for (size_t value = 0; value < image_size(&halves) / 2; value++)
            highest = MAX(highest, ((const uint16_t *)halves.pixels)[value]);
        assert_true(highest <= half_from_float(HALF_MAX));
        /* The sun's peak is given with the file. */
        if (strstr(found.gl_pathv[i], "spruit_sunrise")) assert_near(float_from_half(highest) * scale, 222208, 0);
        ochre_image_free(&halves);
        ochre_image_free(&image);
    }
    globfree(&found);
}

static ochre_image load_sample(const char *name)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "env/compression/%s.exr", name);
    ochre_image image;
    assert_ok(ochre_image_load(NULL, test_asset_path(path), &image));
    assert_true(image.width == 109 && image.height == 65);
    return image;
}

static void compressed_files_match_their_plain_twins(void **state)
{
    (void)state;
    static const struct {
        const char *name, *twin;
        double tolerance; /* DWA decoders round differently: a tenth of what the codec loses on this picture */
    } pairs[] = {
        {"f16_rle", "f16_uncompressed"},
        {"f16_zip", "f16_uncompressed"},
        {"f16_zips", "f16_uncompressed"},
        {"f16_piz", "f16_uncompressed"},
        {"f16_pxr24", "f16_uncompressed"},
        {"f32_piz", "f32_zip"},
        {"f16_b44", "f16_decompressed_b44"},
        {"f16_dwaa", "f16_decompressed_dwaa", 0.02},
        {"f16_dwab", "f16_decompressed_dwab", 0.02},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        ochre_image image = load_sample(pairs[i].name);
        ochre_image twin = load_sample(pairs[i].twin);
        for (size_t value = 0; value < (size_t)twin.width * twin.height * 4; value++) {
            float expected = value_at(&twin, value / 4, 0, value % 4);
            assert_near(value_at(&image, value / 4, 0, value % 4), expected, pairs[i].tolerance * fabsf(expected));
        }
        ochre_image_free(&twin);
        ochre_image_free(&image);
    }
}

int main(void)
{
    if (!OCHRE_OPENEXR || !test_assets_exist()) return TEST_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_file_loads_and_becomes_a_finite_panorama),
        cmocka_unit_test(compressed_files_match_their_plain_twins),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
