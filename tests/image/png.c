#include "formats/image/convert.h"
#include "image/files.h"

#include <png.h>
#include <zlib.h>

enum {
    WIDTH = 11,
    HEIGHT = 9,
    SHADE_COUNT = 4,
};

/* Four greys that every bit depth from 2 up can hold. The black one is transparent in files with transparency. */
static uint8_t shade_at(size_t x, size_t y)
{
    return (uint8_t)((x * x + 3 * y) % SHADE_COUNT);
}

typedef struct variant {
    int color_type, bit_depth;
    bool keyed; /* has a tRNS chunk */
} variant;

static void write_bytes(png_structp png, png_bytep bytes, size_t size)
{
    append(png_get_io_ptr(png), bytes, size);
}

static void fill_row(variant variant, size_t y, uint8_t *row)
{
    bool is_palette = variant.color_type == PNG_COLOR_TYPE_PALETTE;
    size_t colors = !is_palette && variant.color_type & PNG_COLOR_MASK_COLOR ? 3 : 1;
    size_t bytes = variant.bit_depth == 16 ? 2 : 1;
    int step = is_palette ? 1 : ((1 << MIN(variant.bit_depth, 8)) - 1) / (SHADE_COUNT - 1);
    for (size_t x = 0; x < WIDTH; x++) {
        memset(row, shade_at(x, y) * step, colors * bytes);
        row += colors * bytes;
        if (!(variant.color_type & PNG_COLOR_MASK_ALPHA)) continue;
        memset(row, shade_at(x, y) ? 255 : 0, bytes);
        row += bytes;
    }
}

static void encode(variant variant, int interlace, buffer *file)
{
    static const png_color palette[SHADE_COUNT] = {{0, 0, 0}, {85, 85, 85}, {170, 170, 170}, {255, 255, 255}};
    uint8_t rows[HEIGHT][WIDTH * 8];
    uint8_t *row_pointers[HEIGHT];
    for (size_t y = 0; y < HEIGHT; y++) {
        fill_row(variant, y, rows[y]);
        row_pointers[y] = rows[y];
    }

    file->size = 0;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, file, write_bytes, NULL);
    png_set_IHDR(png, info, WIDTH, HEIGHT, variant.bit_depth, variant.color_type, interlace, 0, 0);
    if (variant.color_type == PNG_COLOR_TYPE_PALETTE) png_set_PLTE(png, info, palette, SHADE_COUNT);
    if (variant.keyed) png_set_tRNS(png, info, (const uint8_t[]){0}, 1, &(png_color_16){0});
    png_set_gAMA(png, info, 1.0);
    png_write_info_before_PLTE(png, info);
    png_write_chunk(png, (png_const_bytep) "iCCP", (png_const_bytep) "broken\0\0profile", 15);
    png_set_rows(png, info, row_pointers);
    png_write_png(png, info, PNG_TRANSFORM_PACKING, NULL);
    png_destroy_write_struct(&png, &info);
}

static void assert_deep_twin(const buffer *file, const ochre_image *rounded)
{
    ochre_image deep = decode_deep(file);
    for (size_t i = 0; i < (size_t)WIDTH * HEIGHT * 4; i++)
        assert_int_equal(((uint16_t *)deep.pixels)[i], 257 * ((uint8_t *)rounded->pixels)[i]);
    ochre_image_free(&deep);
}

static void every_kind_equals_its_rgba_twin_whatever_its_gamma(void **state)
{
    (void)state;
    static const variant variants[] = {
        {PNG_COLOR_TYPE_RGBA, 8},          {PNG_COLOR_TYPE_RGBA, 16},       {PNG_COLOR_TYPE_RGB, 8},
        {PNG_COLOR_TYPE_RGB, 16},          {PNG_COLOR_TYPE_RGB, 8, true},   {PNG_COLOR_TYPE_RGB, 16, true},
        {PNG_COLOR_TYPE_GRAY, 2},          {PNG_COLOR_TYPE_GRAY, 4, true},  {PNG_COLOR_TYPE_GRAY, 8},
        {PNG_COLOR_TYPE_GRAY, 16},         {PNG_COLOR_TYPE_GRAY, 16, true}, {PNG_COLOR_TYPE_GRAY_ALPHA, 8},
        {PNG_COLOR_TYPE_GRAY_ALPHA, 16},   {PNG_COLOR_TYPE_PALETTE, 8},     {PNG_COLOR_TYPE_PALETTE, 2, true},
        {PNG_COLOR_TYPE_PALETTE, 8, true},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(variants); i++) {
        variant variant = variants[i / 2];
        buffer file;
        encode(variant, i % 2 ? PNG_INTERLACE_ADAM7 : PNG_INTERLACE_NONE, &file);
        ochre_image image = decode(&file, OCHRE_RGBA8, WIDTH, HEIGHT);
        bool has_holes = variant.keyed || variant.color_type & PNG_COLOR_MASK_ALPHA;
        for (size_t y = 0; y < HEIGHT; y++) {
            for (size_t x = 0; x < WIDTH; x++) {
                int grey = 85 * shade_at(x, y);
                assert_texel(&image, x, y, 0, grey, grey, grey, has_holes && !grey ? 0 : 255);
            }
        }
        if (variant.bit_depth == 16) assert_deep_twin(&file, &image);
        ochre_image_free(&image);
    }
}

static void assert_noise_survives(int color_type, int filter, uint32_t width)
{
    size_t stride = color_type == PNG_COLOR_TYPE_RGB ? 3 : 4;
    uint8_t rows[HEIGHT][WIDTH * 4];
    uint32_t seed = width;
    for (size_t i = 0; i < sizeof rows; i++)
        rows[i / sizeof rows[0]][i % sizeof rows[0]] = (uint8_t)(256 * test_random(&seed));

    buffer file = {0};
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, &file, write_bytes, NULL);
    png_set_compression_buffer_size(png, 64); /* so that the data takes several chunks */
    png_set_filter(png, 0, filter);
    png_set_IHDR(png, info, width, HEIGHT, 8, color_type, PNG_INTERLACE_NONE, 0, 0);
    png_write_info(png, info);
    for (size_t y = 0; y < HEIGHT; y++)
        png_write_row(png, rows[y]);
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);

    ochre_image image;
    assert_ok(ochre_image_decode(NULL, file.bytes, file.size, "noise.png", &image));
    for (size_t i = 0; i < (size_t)width * HEIGHT; i++) {
        const uint8_t *pixel = (const uint8_t *)image.pixels + 4 * i;
        assert_memory_equal(pixel, &rows[i / width][i % width * stride], stride);
        if (stride == 3) assert_int_equal(pixel[3], 255);
    }
    ochre_image_free(&image);
}

static void every_row_filter_is_undone(void **state)
{
    (void)state;
    for (int filter = PNG_FILTER_NONE; filter <= PNG_FILTER_PAETH; filter *= 2) {
        assert_noise_survives(PNG_COLOR_TYPE_RGB, filter, WIDTH);
        assert_noise_survives(PNG_COLOR_TYPE_RGB, filter, 1);
        assert_noise_survives(PNG_COLOR_TYPE_RGBA, filter, WIDTH);
    }
}

static void sixteen_bits_are_kept_or_rounded_with_a_warning(void **state)
{
    (void)state;
    test_host host = {0};
    ochre_hooks hooks = test_hooks(&host);
    const char *path = test_scratch_path("deep.png");
    assert_ok(ochre_image_save(NULL, &(ochre_image){2, 1, OCHRE_R32F, .pixels = (float[]){0.001f, 4.66f}}, path));
    ochre_image image;
    assert_ok(ochre_image_load(&hooks, path, &image));
    assert_texel(&image, 1, 0, 0, 18, 18, 18, 255);
    assert_non_null(strstr(host.last_message, "its 16 bits are rounded to 8"));
    ochre_image_free(&image);
    for (int round = 0; round < 2; round++) {
        assert_ok(ochre_image_load_exact(&hooks, path, &image));
        assert_texel(&image, 0, 0, 0, 1, 1, 1, 65535);
        assert_texel(&image, 1, 0, 0, 4660, 4660, 4660, 65535);
        assert_ok(ochre_image_save(&hooks, &image, path));
        ochre_image_free(&image);
    }
    assert_int_equal(host.warnings, 1);

    ochre_image light;
    float scale;
    uint16_t dark[] = {100, 32768, 65535, 0};
    assert_ok(image_to_linear_half(NULL, &(ochre_image){1, 1, OCHRE_RGBA16, .pixels = dark}, &light, &scale));
    assert_near(value_at(&light, 0, 0, 0), 100 / 65535.0 / 12.92, 1e-7);
    assert_texel(&light, 0, 0, 2e-4, 0, 0.21405, 1, 1);
    ochre_image_free(&light);
}

static void damage_is_an_error(void **state)
{
    (void)state;
    buffer file;
    encode((variant){PNG_COLOR_TYPE_PALETTE, 2, true}, PNG_INTERLACE_ADAM7, &file);
    assert_damage_is_handled(&file);
    file.size -= 20;
    assert_refused(&file, OCHRE_ERROR_FORMAT, "truncated");
}

static void claim_side(buffer *file, uint32_t side)
{
    uint8_t *header = file->bytes + 12;
    png_save_uint_32(header + 4, side);
    png_save_uint_32(header + 8, side);
    png_save_uint_32(header + 17, (uint32_t)crc32(0, header, 17));
}

static void a_tiny_file_cannot_claim_a_huge_image(void **state)
{
    (void)state;
    buffer file;
    encode((variant){PNG_COLOR_TYPE_RGBA, 8}, PNG_INTERLACE_NONE, &file);
    claim_side(&file, OCHRE_MAX_IMAGE_SIDE);
    assert_refused(&file, OCHRE_ERROR_LIMIT, "would decode to 4096 MiB");
    claim_side(&file, 2000000);
    assert_refused(&file, OCHRE_ERROR_LIMIT, "2000000x2000000");
}

/* libpng reads it back, and checks both kinds of checksum. */
static void assert_saved_exactly(uint32_t width, uint32_t height, bool noisy)
{
    test_host host = {0};
    ochre_hooks hooks = test_hooks(&host);
    ochre_image image;
    assert_ok(image_allocate(&hooks, OCHRE_RGBA8, width, height, &image));
    size_t size = image_size(&image);
    uint32_t seed = 1;
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)image.pixels)[i] = (uint8_t)(noisy ? (size_t)(256 * test_random(&seed)) : i / width + i % 4);

    const char *path = test_scratch_path("saved.PNG");
    assert_ok(ochre_image_save(&hooks, &image, path));
    png_image twin = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&twin, path));
    assert_true(twin.width == width && twin.height == height && twin.format == PNG_FORMAT_RGBA);
    void *pixels = malloc(MAX(size, 1));
    assert_true(png_image_finish_read(&twin, NULL, pixels, 0, NULL));
    assert_int_equal(twin.warning_or_error, 0);
    assert_memory_equal(pixels, image.pixels, size);
    free(pixels);

    ochre_image loaded;
    assert_ok(ochre_image_load(&hooks, path, &loaded));
    assert_memory_equal(loaded.pixels, image.pixels, size);
    ochre_image_free(&loaded);
    ochre_image_free(&image);
    assert_int_equal(host.live_allocations, 0);
}

static void a_saved_file_holds_the_same_pixels(void **state)
{
    (void)state;
    assert_saved_exactly(1, 1, true);
    assert_saved_exactly(641, 367, true);
    assert_saved_exactly(641, 367, false);
    assert_saved_exactly(OCHRE_MAX_IMAGE_SIDE, 3, true);
    assert_saved_exactly(3, OCHRE_MAX_IMAGE_SIDE, false);
}

typedef struct scarce_host {
    test_host host; /* first, as the user pointer of both */
    long allowed;
} scarce_host;

static void *allocate_until_none_is_left(void *user, void *memory, size_t size)
{
    scarce_host *scarce = user;
    if (size && scarce->allowed-- <= 0) return NULL;
    return test_hooks(&scarce->host).reallocate(user, memory, size);
}

static void running_out_of_memory_gives_one_message_and_no_leak(void **state)
{
    (void)state;
    ochre_image pixel = {.width = 1, .height = 1, .pixels = (uint8_t[]){1, 2, 3, 4}};
    ochre_result result = OCHRE_ERROR_MEMORY;
    for (long allowed = 0; result != OCHRE_OK; allowed++) {
        scarce_host scarce = {.allowed = allowed};
        ochre_hooks hooks = test_hooks(&scarce.host);
        hooks.reallocate = allocate_until_none_is_left;
        ochre_image image = {0};
        result = ochre_image_save(&hooks, &pixel, test_scratch_path("scarce.png"));
        if (result == OCHRE_OK) result = ochre_image_load(&hooks, test_scratch_path("scarce.png"), &image);
        ochre_image_free(&image);
        assert_int_equal(scarce.host.live_allocations, 0);
        if (result == OCHRE_OK) continue;
        assert_int_equal(result, OCHRE_ERROR_MEMORY);
        assert_logged(&scarce.host, "out of memory");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_equals_its_rgba_twin_whatever_its_gamma),
        cmocka_unit_test(every_row_filter_is_undone),
        cmocka_unit_test(sixteen_bits_are_kept_or_rounded_with_a_warning),
        cmocka_unit_test(damage_is_an_error),
        cmocka_unit_test(a_tiny_file_cannot_claim_a_huge_image),
        cmocka_unit_test(a_saved_file_holds_the_same_pixels),
        cmocka_unit_test(running_out_of_memory_gives_one_message_and_no_leak),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
