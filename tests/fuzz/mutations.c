/* Seeded changes to generated files: each loads or gives one message, and none crashes or leaks. */
#include "support/parsers.h"

enum {
    CHANGES_IN_A_ROW = 4
};

static uint32_t seed;

static size_t mutate_bytes(uint8_t *bytes, size_t size, size_t room)
{
    static const uint8_t EDGES[] = {0, 1, 2, 0x7f, 0x80, 0xff, '\n', '-', '9', '/'};
    if (size == 0) return 0;
    size_t at = random_below(&seed, size);
    size_t length = random_below(&seed, MIN(size - at, 16));
    switch (random_below(&seed, 6)) {
    case 0: memmove(bytes + at, bytes + at + length, size - at - length); return size - length;
    case 1:
        length = MIN(length, room - size);
        memmove(bytes + at + length, bytes + at, size - at);
        return size + length;
    case 2: bytes[at] ^= (uint8_t)(1 << random_below(&seed, 8)); return size;
    default: bytes[at] = EDGES[random_below(&seed, sizeof EDGES)]; return size;
    }
}

/* From a copy of exactly its size, so that a sanitizer sees any read past the end. */
static bool loads(const parser *parser, const buffer *file)
{
    uint8_t *copy = memcpy(malloc(MAX(file->size, 1)), file->bytes, file->size);
    bool loaded = parser->check(copy, file->size);
    free(copy);
    return loaded;
}

static void survive_mutations(const parser *parser, uint32_t rounds)
{
    static buffer file;
    uint32_t outcomes[2] = {0};
    seed = 1;
    for (uint32_t index = 0; parser->specimen(index, &file); index++) {
        if (!loads(parser, &file)) fail_msg("%s specimen %u does not load", parser->name, index);
        for (uint32_t round = 0; round < rounds; round++) {
            if (round % CHANGES_IN_A_ROW == 0) parser->specimen(index, &file);
            parser_mutate(parser, &file, &seed, mutate_bytes);
            outcomes[loads(parser, &file)]++;
        }
    }
    assert_true(outcomes[false] > 0 && outcomes[true] > 0);
}

static void changed_models_and_views_load_or_give_one_message(void **state)
{
    (void)state;
    survive_mutations(&GLTF_PARSER, 400);
    survive_mutations(&GLB_PARSER, 400);
    survive_mutations(&VIEWS_PARSER, 400);
}

/* FBX and COLLADA are left to libFuzzer, since assimp itself does not survive every change to those. */
static void changed_models_of_other_formats_load_or_give_one_message(void **state)
{
    (void)state;
    if (!OCHRE_ASSIMP) skip();
    survive_mutations(&OBJ_PARSER, 24); /* assimp clears 16 MB for each */
    survive_mutations(&MTL_PARSER, 48);
    survive_mutations(&STL_PARSER, 100);
    survive_mutations(&PLY_PARSER, 100);
    if (OCHRE_ZIP) survive_mutations(&PACKAGE_PARSER, 100);
}

static void changed_images_and_tables_load_or_give_one_message(void **state)
{
    (void)state;
    survive_mutations(&RADIANCE_PARSER, 400);
    survive_mutations(&KTX2_PARSER, 200);
    survive_mutations(&BASIS_PARSER, 200);
    survive_mutations(&DDS_PARSER, 200);
    survive_mutations(&PNG_PARSER, 200);
    survive_mutations(&BMP_PARSER, 400);
    survive_mutations(&TGA_PARSER, 400);
    if (OCHRE_AVIF) survive_mutations(&AVIF_PARSER, 40);
    survive_mutations(&CUBE_PARSER, 100);
    survive_mutations(&IES_PARSER, 200);
}

/* Runs of noise, so that both the filters and the matches of a compressor are at work. */
static void saved_images_load_with_the_same_bits(void **state)
{
    (void)state;
    static uint8_t pixels[80 * 80 * 16];
    seed = 1;
    for (uint32_t round = 0; round < 60; round++) {
        ochre_pixel_format format = OCHRE_OPENEXR ? round % 3 : OCHRE_RGBA8;
        ochre_image image = {1 + random_below(&seed, 80), 1 + random_below(&seed, 80), format, .pixels = pixels};
        size_t size = ochre_image_level_size(format, image.width, image.height);
        for (size_t i = 0; i < size; i++)
            pixels[i] =
                i >= 4 && random_below(&seed, 1 + round % 8) ? pixels[i - 4] : (uint8_t)random_below(&seed, 256);
        const char *path = test_scratch_path(format == OCHRE_RGBA8 ? "round.png" : "round.exr");
        ochre_image loaded;
        assert_ok(ochre_image_save(NULL, &image, path));
        assert_ok(ochre_image_load(NULL, path, &loaded));
        assert_true(loaded.width == image.width && loaded.height == image.height && loaded.format == format);
        assert_memory_equal(loaded.pixels, pixels, size);
        ochre_image_free(&loaded);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(changed_models_and_views_load_or_give_one_message),
        cmocka_unit_test(changed_models_of_other_formats_load_or_give_one_message),
        cmocka_unit_test(changed_images_and_tables_load_or_give_one_message),
        cmocka_unit_test(saved_images_load_with_the_same_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
