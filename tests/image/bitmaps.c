#include "image/bitmaps.h"

static void assert_shows_the_specimen(buffer *file)
{
    static const uint8_t EXPECTED[][4] = {{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255},
                                          {0, 0, 255, 255}, {0, 0, 255, 255}, {255, 0, 0, 255}};
    ochre_image image = decode(file, OCHRE_RGBA8, 3, 2);
    assert_memory_equal(image.pixels, EXPECTED, sizeof EXPECTED);
    ochre_image_free(&image);
    assert_damage_is_handled(file);
}

static void every_kind_of_bmp_gives_the_same_picture(void **state)
{
    (void)state;
    buffer file;
    for (size_t i = 0; i < COUNT_OF(BMP_RECIPES); i++) {
        encode_bmp(&BMP_RECIPES[i], &file);
        assert_shows_the_specimen(&file);
    }
}

static void every_kind_of_tga_gives_the_same_picture(void **state)
{
    (void)state;
    buffer file;
    for (size_t i = 0; i < COUNT_OF(TGA_RECIPES); i++) {
        encode_tga(&TGA_RECIPES[i], &file);
        assert_shows_the_specimen(&file);
    }
}

static void alpha_is_kept_where_there_is_any(void **state)
{
    (void)state;
    buffer file;
    encode_tga(&(tga_recipe){11, 16, 0x28, {BYTES(0x84, 70, 128, 0, 90, 0)}}, &file);
    ochre_image image = decode(&file, OCHRE_RGBA8, 3, 2);
    assert_texel(&image, 0, 0, 0, 70, 70, 70, 128);
    assert_texel(&image, 2, 1, 0, 90, 90, 90, 0);
    ochre_image_free(&image);
    encode_bmp(&(bmp_recipe){40, 32, 0, 1, {{0}}, {BYTES(1, 2, 3, 4, BGR_G, 0, BGR_B, 0)}}, &file);
    image = decode(&file, OCHRE_RGBA8, 3, 1);
    assert_texel(&image, 0, 0, 0, 3, 2, 1, 4);
    assert_texel(&image, 1, 0, 0, 0, 255, 0, 0);
    ochre_image_free(&image);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_bmp_gives_the_same_picture),
        cmocka_unit_test(every_kind_of_tga_gives_the_same_picture),
        cmocka_unit_test(alpha_is_kept_where_there_is_any),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
