#include "formats/image/convert.h"
#include "image/files.h"

#if OCHRE_OPENEXR
#include <openexr.h>

enum {
    WIDTH = 37,
    HEIGHT = 70,
    TILE_SIDE = 16,
    MAX_CHANNELS = 6,
};

typedef struct recipe {
    exr_compression_t compression;
    exr_pixel_type_t type;
    const char *names[MAX_CHANNELS + 1]; /* in alphabetical order */
    bool tiled;
    int left, top;
    int height; /* zero: HEIGHT */
} recipe;

/* Smooth, different in each channel, and exact in a half. */
static float pattern(size_t channel, size_t x, size_t y)
{
    return (float)(256 + 64 * channel + x + 2 * y) / 512;
}

static int64_t write_bytes(exr_const_context_t context, void *user, const void *bytes, uint64_t size, uint64_t offset,
                           exr_stream_error_func_ptr_t on_error)
{
    (void)context, (void)on_error;
    buffer *file = user;
    size_t end = file->size;
    file->size = offset;
    append(file, bytes, size);
    file->size = MAX(file->size, end);
    return (int64_t)size;
}

static void write_chunk(exr_context_t context, const exr_chunk_info_t *chunk, size_t left, size_t top)
{
    static float planes[MAX_CHANNELS][HEIGHT][WIDTH];
    exr_encode_pipeline_t encoder = EXR_ENCODE_PIPELINE_INITIALIZER;
    assert_ok(exr_encoding_initialize(context, 0, chunk, &encoder));
    for (int i = 0; i < encoder.channel_count; i++) {
        for (size_t texel = 0; texel < (size_t)chunk->width * chunk->height; texel++) {
            size_t x = texel % chunk->width;
            size_t y = texel / chunk->width;
            planes[i][y][x] = pattern(i, left + x, top + y);
        }
        exr_coding_channel_info_t *channel = &encoder.channels[i];
        channel->user_data_type = EXR_PIXEL_FLOAT;
        channel->user_bytes_per_element = sizeof(float);
        channel->user_pixel_stride = sizeof(float);
        channel->user_line_stride = sizeof planes[0][0];
        channel->encode_from_ptr = (const uint8_t *)planes[i];
    }
    assert_ok(exr_encoding_choose_default_routines(context, 0, &encoder));
    assert_ok(exr_encoding_run(context, 0, &encoder));
    exr_encoding_destroy(context, &encoder);
}

static void write_chunks(exr_context_t context, const recipe *recipe, int height)
{
    exr_chunk_info_t chunk = {0};
    for (int y = 0; y < height; y += chunk.height) {
        for (int x = 0; x < WIDTH; x += chunk.width) {
            assert_ok(recipe->tiled ? exr_write_tile_chunk_info(context, 0, x / TILE_SIDE, y / TILE_SIDE, 0, 0, &chunk)
                                    : exr_write_scanline_chunk_info(context, 0, recipe->top + y, &chunk));
            write_chunk(context, &chunk, x, y);
        }
    }
}

static void encode(const recipe *recipe, buffer *file)
{
    file->size = 0;
    exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
    setup.user_data = file;
    setup.write_fn = write_bytes;
    exr_context_t context;
    int part;
    int height = recipe->height ? recipe->height : HEIGHT;
    exr_attr_box2i_t window = {.min = {.x = recipe->left, .y = recipe->top},
                               .max = {.x = recipe->left + WIDTH - 1, .y = recipe->top + height - 1}};
    assert_ok(exr_start_write(&context, "test", EXR_WRITE_FILE_DIRECTLY, &setup));
    assert_ok(exr_add_part(context, NULL, recipe->tiled ? EXR_STORAGE_TILED : EXR_STORAGE_SCANLINE, &part));
    assert_ok(exr_initialize_required_attr_simple(context, 0, 100, 100, recipe->compression));
    assert_ok(exr_set_data_window(context, 0, &window));
    if (recipe->tiled)
        assert_ok(exr_set_tile_descriptor(context, 0, TILE_SIDE, TILE_SIDE, EXR_TILE_ONE_LEVEL, EXR_TILE_ROUND_DOWN));
    for (const char *const *name = recipe->names; *name; name++)
        assert_ok(exr_add_channel(context, 0, *name, recipe->type, EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1));
    assert_ok(exr_write_header(context));
    write_chunks(context, recipe, height);
    assert_ok(exr_finish(&context));
}

/* `sources` spells red, green, blue and alpha: a letter from 'a' for a channel of the file, or the constant 0 or 1. */
static void assert_decodes(recipe recipe, const char *sources, double tolerance)
{
    buffer file;
    encode(&recipe, &file);
    ochre_image image = decode(&file, recipe.type == EXR_PIXEL_HALF ? OCHRE_RGBA16F : OCHRE_RGBA32F, WIDTH, HEIGHT);
    for (size_t i = 0; i < WIDTH * HEIGHT * 4; i++) {
        size_t x = i / 4 % WIDTH;
        size_t y = i / 4 / WIDTH;
        char source = sources[i % 4];
        float expected = source >= 'a' ? pattern(source - 'a', x, y) : (float)(source - '0');
        assert_near(value_at(&image, x, y, i % 4), expected, tolerance * expected);
    }
    ochre_image_free(&image);
}

static void every_compression_decodes_in_scanlines_and_tiles_with_any_origin(void **state)
{
    (void)state;
    for (int compression = 0; compression < EXR_COMPRESSION_LAST_TYPE; compression++) {
        bool lossy = compression >= EXR_COMPRESSION_B44 && compression <= EXR_COMPRESSION_DWAB;
        /* B44 compresses halves only, and the library's C encoder scrambles a chunk that has none. */
        bool halves_only = compression == EXR_COMPRESSION_B44 || compression == EXR_COMPRESSION_B44A;
        for (int variant = 0; variant < 8; variant += halves_only ? 2 : 1) {
            recipe recipe = {compression, variant & 1 ? EXR_PIXEL_FLOAT : EXR_PIXEL_HALF, {"A", "B", "G", "R"}};
            /* That encoder also spoils the small corner tile in HTJ2K, the compressions after DWAB. */
            recipe.tiled = variant & 2 && compression <= EXR_COMPRESSION_DWAB;
            recipe.left = variant & 4 ? 30 : 0;
            recipe.top = variant & 4 ? -41 : 0;
            assert_decodes(recipe, "dcba", lossy ? 0.02 : 0);
        }
    }
}

static void channels_are_found_by_name(void **state)
{
    (void)state;
    static const struct {
        const char *names[MAX_CHANNELS + 1];
        const char *sources;
    } cases[] = {
        {{"B", "G", "R"}, "cba1"},
        {{"Y"}, "aaa1"},
        {{"Z"}, "aaa1"},
        {{"G"}, "aaa1"},
        {{"A", "Y"}, "bbba"},
        {{"G", "R"}, "ba01"},
        {{"B", "G", "R", "Z"}, "cba1"},
        {{"A", "B", "G", "R", "Z"}, "dcba"},
        {{"Albedo.R", "B", "G", "R"}, "dcb1"},
        {{"Z", "beauty.B", "beauty.G", "beauty.R", "mask.A", "mask.R"}, "dcb1"},
    };
    for (size_t i = 0; i < 4 * COUNT_OF(cases); i++) {
        recipe recipe = {i & 1 ? EXR_COMPRESSION_PIZ : EXR_COMPRESSION_NONE, i & 2 ? EXR_PIXEL_FLOAT : EXR_PIXEL_HALF};
        memcpy(recipe.names, cases[i / 4].names, sizeof recipe.names);
        assert_decodes(recipe, cases[i / 4].sources, 0);
    }

    buffer file;
    encode(&(recipe){EXR_COMPRESSION_ZIP, EXR_PIXEL_HALF, {"U", "V"}}, &file);
    assert_refused(&file, OCHRE_ERROR_UNSUPPORTED, "no channel named");
    encode(&(recipe){EXR_COMPRESSION_ZIP, EXR_PIXEL_HALF, {"BY", "RY", "Y"}}, &file);
    assert_refused(&file, OCHRE_ERROR_UNSUPPORTED, "chroma");
}

static void damage_is_an_error(void **state)
{
    (void)state;
    buffer file;
    encode(&(recipe){EXR_COMPRESSION_ZIP, EXR_PIXEL_HALF, {"B", "G", "R"}, .height = 18}, &file);
    assert_damage_is_handled(&file);
    encode(&(recipe){EXR_COMPRESSION_NONE, EXR_PIXEL_FLOAT, {"Y"}, .height = 2}, &file);
    assert_damage_is_handled(&file);
    encode(&(recipe){EXR_COMPRESSION_NONE, EXR_PIXEL_HALF, {"Y"}, .tiled = true, .height = 2}, &file);
    assert_damage_is_handled(&file);
}

static void a_saved_file_holds_the_same_bits(void **state)
{
    (void)state;
    static const uint32_t sizes[][2] = {{1, 1}, {33, 17}, {19, 1100}};
    for (size_t i = 0; i < 4 * COUNT_OF(sizes); i++) {
        ochre_image image;
        ochre_image loaded;
        assert_ok(
            image_allocate(NULL, i & 1 ? OCHRE_RGBA16F : OCHRE_RGBA32F, sizes[i / 4][0], sizes[i / 4][1], &image));
        uint32_t seed = 1;
        for (size_t byte = 0; byte < image_size(&image); byte++)
            ((uint8_t *)image.pixels)[byte] = (uint8_t)(i & 2 ? (size_t)(256 * test_random(&seed)) : byte / 50);

        assert_ok(ochre_image_save(NULL, &image, test_scratch_path("saved.exr")));
        assert_ok(ochre_image_load(NULL, test_scratch_path("saved.exr"), &loaded));
        assert_true(loaded.format == image.format && loaded.width == image.width && loaded.height == image.height);
        assert_memory_equal(loaded.pixels, image.pixels, image_size(&image));
        ochre_image_free(&loaded);
        ochre_image_free(&image);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_compression_decodes_in_scanlines_and_tiles_with_any_origin),
        cmocka_unit_test(channels_are_found_by_name),
        cmocka_unit_test(damage_is_an_error),
        cmocka_unit_test(a_saved_file_holds_the_same_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#else

int main(void)
{
    return TEST_SKIPPED;
}

#endif
