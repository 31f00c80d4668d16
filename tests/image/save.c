/* The writers of JPEG, WebP, NumPy and grey PNG files, and what marks a PNG's colours. */
#include "base/file.h"
#include "base/memory.h"
#include "image/files.h"

#include <png.h>
#include <unistd.h>

#if OCHRE_WEBP
#include <webp/mux.h>
#endif

enum {
    SIDE = 32
};

static test_host host;
static ochre_hooks hooks;
static uint8_t texels[SIDE][SIDE][4];
static ochre_image picture;

/* Quarters: opaque red and blue above, half-clear black and clear green below. */
static int paint(void **state)
{
    (void)state;
    static const uint8_t QUARTERS[2][2][4] = {{{200, 30, 20, 255}, {10, 40, 220, 255}},
                                              {{0, 0, 0, 128}, {0, 255, 0, 0}}};
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            memcpy(texels[y][x], QUARTERS[2 * y / SIDE][2 * x / SIDE], 4);
    picture = (ochre_image){SIDE, SIDE, OCHRE_RGBA8, .pixels = texels};
    hooks = test_hooks(&host);
    return 0;
}

static int check_heap(void **state)
{
    (void)state;
    return host.live_allocations != 0;
}

static void read_file(const char *name, buffer *out)
{
    file_bytes file;
    assert_ok(file_read(NULL, test_scratch_path(name), &file));
    out->size = 0;
    append(out, file.data, file.size);
    memory_free(NULL, file.data);
}

static void save(const ochre_image *image, const char *name, ochre_save_options options, buffer *out)
{
    assert_ok(ochre_image_save_with(&hooks, image, test_scratch_path(name), &options));
    read_file(name, out);
}

static void assert_not_saved(const ochre_image *image, const char *name, ochre_save_options options, const char *words)
{
    assert_int_not_equal(ochre_image_save_with(&hooks, image, test_scratch_path(name), &options), OCHRE_OK);
    assert_logged(&host, words);
    assert_int_equal(access(test_scratch_path(name), F_OK), -1);
}

static void a_jpeg_shows_the_picture_over_white(void **state)
{
    (void)state;
    buffer file;
    save(&picture, "a.JPEG", (ochre_save_options){0}, &file);
    assert_memory_equal(file.bytes, "\xff\xd8\xff", 3);
    ochre_image image = decode(&file, OCHRE_RGBA8, SIDE, SIDE);
    assert_texel(&image, SIDE / 2 - 1, 4, 2, 200, 30, 20, 255);
    assert_texel(&image, SIDE / 2, 4, 2, 10, 40, 220, 255);
    assert_texel(&image, 4, 24, 1, 127, 127, 127, 255);
    assert_texel(&image, 24, 24, 0, 255, 255, 255, 255);
    ochre_image_free(&image);
}

static size_t size_of_noise(uint32_t quality)
{
    static uint8_t noise[256][256][4];
    uint32_t seed = 1;
    for (size_t i = 0; i < sizeof noise; i++)
        ((uint8_t *)noise)[i] = (uint8_t)(255 * test_random(&seed));
    const char *path = test_scratch_path("noise.jpg");
    assert_ok(ochre_image_save_with(&hooks, &(ochre_image){256, 256, .pixels = noise}, path,
                                    &(ochre_save_options){.quality = quality}));
    file_bytes file;
    assert_ok(file_read(NULL, path, &file));
    ochre_image image;
    assert_ok(ochre_image_decode(NULL, file.data, file.size, path, &image));
    ochre_image_free(&image);
    memory_free(NULL, file.data);
    return file.size;
}

static void a_lower_quality_is_smaller(void **state)
{
    (void)state;
    assert_true(size_of_noise(20) < size_of_noise(100) / 4);
    assert_not_saved(&picture, "bad.jpg", (ochre_save_options){.quality = 101}, "a quality of 101");
    picture.format = OCHRE_R32F;
    assert_not_saved(&picture, "bad.jpg", (ochre_save_options){0}, "from OCHRE_RGBA8");
}

static void only_colours_are_marked_as_srgb(void **state)
{
    (void)state;
    enum {
        AFTER_HEADER = 33
    };
    static const char SRGB[] = "\0\0\0\1sRGB\0\xae\xce\x1c\xe9";
    buffer file;
    save(&picture, "a.png", (ochre_save_options){0}, &file);
    assert_memory_equal(file.bytes + AFTER_HEADER, SRGB, sizeof SRGB - 1);
    save(&picture, "a.png", (ochre_save_options){.is_data = true}, &file);
    assert_memory_equal(file.bytes + AFTER_HEADER + 4, "IDAT", 4);
    save(&(ochre_image){1, 1, OCHRE_R32U, .pixels = &(uint32_t){7}}, "a.png", (ochre_save_options){0}, &file);
    assert_memory_equal(file.bytes + AFTER_HEADER + 4, "IDAT", 4);
}

static void assert_grey_levels(const buffer *file, const uint16_t expected[6])
{
    png_image png = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_memory(&png, file->bytes, file->size));
    assert_int_equal(png.format, PNG_FORMAT_LINEAR_Y);
    uint16_t levels[6];
    assert_true(png_image_finish_read(&png, NULL, levels, 0, NULL));
    assert_memory_equal(levels, expected, sizeof levels);
}

static void floats_become_16_bit_grey(void **state)
{
    (void)state;
    float metres[] = {0, 1.2344f, 65.535f, 0.0001f, 0.3f, 2};
    const ochre_image depth = {3, 2, OCHRE_R32F, .pixels = metres};
    buffer file;
    save(&depth, "a.png", (ochre_save_options){0}, &file);
    assert_grey_levels(&file, (uint16_t[]){0, 1234, 65535, 1, 300, 2000});
    save(&depth, "a.png", (ochre_save_options){.scale = 10}, &file);
    assert_grey_levels(&file, (uint16_t[]){0, 12, 655, 1, 3, 20});
    metres[4] = 66;
    assert_not_saved(&depth, "bad.png", (ochre_save_options){0}, "66 times a scale of 1000 does not fit");
    metres[4] = NAN;
    assert_not_saved(&depth, "bad.png", (ochre_save_options){0}, "does not fit");
}

static void a_numpy_array_has_rows_then_columns_then_channels(void **state)
{
    (void)state;
    static const char START[] = "\x93NUMPY\1\0v\0{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3)} ";
    float values[] = {1, 2, 3, 4, 5, 6};
    buffer file;
    save(&(ochre_image){3, 2, OCHRE_R32F, .pixels = values}, "a.npy", (ochre_save_options){0}, &file);
    assert_int_equal(file.size, 128 + sizeof values);
    assert_memory_equal(file.bytes, START, sizeof START - 1);
    assert_int_equal(file.bytes[127], '\n');
    assert_memory_equal(file.bytes + 128, values, sizeof values);
    save(&picture, "a.npy", (ochre_save_options){0}, &file);
    file.bytes[127] = 0;
    assert_non_null(strstr((char *)file.bytes + 10, "'|u1', 'fortran_order': False, 'shape': (32, 32, 4)"));
    picture.format = OCHRE_BC1;
    assert_not_saved(&picture, "bad.npy", (ochre_save_options){0}, "uncompressed");
}

#if OCHRE_WEBP
static void a_webp_keeps_alpha_and_data_is_exact(void **state)
{
    (void)state;
    buffer file;
    save(&picture, "a.webp", (ochre_save_options){0}, &file);
    ochre_image image = decode(&file, OCHRE_RGBA8, SIDE, SIDE);
    assert_texel(&image, 4, 4, 3, 200, 30, 20, 255);
    assert_texel(&image, 4, 24, 3, 0, 0, 0, 128);
    assert_near(value_at(&image, 4, 24, 3), 128, 0);
    assert_near(value_at(&image, 24, 24, 3), 0, 0);
    ochre_image_free(&image);
    save(&picture, "a.webp", (ochre_save_options){.is_data = true}, &file);
    image = decode(&file, OCHRE_RGBA8, SIDE, SIDE);
    assert_memory_equal(image.pixels, texels, sizeof texels);
    ochre_image_free(&image);
    static uint8_t row[16384][4];
    assert_not_saved(&(ochre_image){COUNT_OF(row), 1, .pixels = row}, "bad.webp", (ochre_save_options){0}, "16383");
}

static void assert_frame(const WebPMux *mux, uint32_t index, int milliseconds)
{
    WebPMuxFrameInfo frame;
    assert_int_equal(WebPMuxGetFrame(mux, index + 1, &frame), WEBP_MUX_OK);
    assert_int_equal(frame.duration, milliseconds);
    assert_int_equal(frame.blend_method, WEBP_MUX_NO_BLEND);
    ochre_image image;
    assert_ok(ochre_image_decode(NULL, frame.bitstream.bytes, frame.bitstream.size, "frame", &image));
    assert_texel(&image, 0, 0, 0, index, 30, 20, 255);
    assert_texel(&image, 4, 24, 0, 0, 0, 0, 128);
    ochre_image_free(&image);
    WebPDataClear(&frame.bitstream);
}

/* Checks that it loops, and has this many frames. */
static WebPMux *open_movie(const char *name, int frame_count)
{
    buffer file;
    read_file(name, &file);
    WebPMux *mux = WebPMuxCreate(&(WebPData){file.bytes, file.size}, true);
    int count;
    WebPMuxAnimParams animation;
    assert_int_equal(WebPMuxNumChunks(mux, WEBP_CHUNK_ANMF, &count), WEBP_MUX_OK);
    assert_int_equal(count, frame_count);
    assert_int_equal(WebPMuxGetAnimationParams(mux, &animation), WEBP_MUX_OK);
    assert_int_equal(animation.loop_count, 0);
    return mux;
}

static void three_frames_at_30_a_second_last_a_tenth(void **state)
{
    (void)state;
    ochre_movie *movie;
    assert_int_equal(ochre_movie_create(&hooks, 0, NULL, &movie), OCHRE_ERROR_ARGUMENT);
    assert_logged(&host, "frames a second, not 0");
    assert_ok(ochre_movie_create(&hooks, 30, &(ochre_save_options){.quality = 100}, &movie));
    assert_int_equal(ochre_movie_save(movie, test_scratch_path("a.webp")), OCHRE_ERROR_ARGUMENT);
    assert_logged(&host, "needs a frame");
    for (uint8_t i = 0; i < 3; i++) {
        texels[0][0][0] = i;
        assert_ok(ochre_movie_add(movie, &picture));
    }
    picture.height = 8;
    assert_int_equal(ochre_movie_add(movie, &picture), OCHRE_ERROR_ARGUMENT);
    assert_logged(&host, "of 32x32 cannot take a frame of 32x8");
    assert_ok(ochre_movie_save(movie, test_scratch_path("a.webp")));
    ochre_movie_destroy(movie);

    WebPMux *mux = open_movie("a.webp", 3);
    assert_frame(mux, 0, 33);
    assert_frame(mux, 1, 34);
    assert_frame(mux, 2, 33);
    WebPMuxDelete(mux);
}

/* Three threads take six frames at a time, so the last two still wait when it is saved. */
static void frames_that_are_compressed_together_keep_their_order_and_times(void **state)
{
    (void)state;
    const uint32_t count = 14;
    ochre_jobs *pool;
    assert_ok(ochre_thread_pool_create(&hooks, 3, &pool));
    hooks.jobs = pool;
    ochre_movie *movie;
    assert_ok(ochre_movie_create(&hooks, 80, &(ochre_save_options){.quality = 100}, &movie));
    ochre_thread_pool_destroy(pool);
    for (uint32_t i = 0; i < count; i++) {
        texels[0][0][0] = (uint8_t)i;
        assert_ok(ochre_movie_add(movie, &picture));
    }
    assert_ok(ochre_movie_save(movie, test_scratch_path("a.webp")));
    ochre_movie_destroy(movie);

    WebPMux *mux = open_movie("a.webp", (int)count);
    for (uint32_t i = 0; i < count; i++)
        assert_frame(mux, i, i % 2 ? 12 : 13);
    WebPMuxDelete(mux);
}

static void a_movie_may_be_dropped_while_a_frame_waits(void **state)
{
    (void)state;
    ochre_movie *movie;
    assert_ok(ochre_movie_create(&hooks, 30, NULL, &movie));
    assert_ok(ochre_movie_add(movie, &picture));
    ochre_movie_destroy(movie);
    assert_int_equal(host.live_allocations, 0);
}
#else
static void webp_names_its_option(void **state)
{
    (void)state;
    assert_not_saved(&picture, "bad.webp", (ochre_save_options){0}, "OCHRE_WEBP on");
    ochre_movie *movie;
    assert_int_equal(ochre_movie_create(&hooks, 30, NULL, &movie), OCHRE_ERROR_UNSUPPORTED);
    assert_logged(&host, "OCHRE_WEBP on");
}
#endif

#define save_test(name) cmocka_unit_test_setup_teardown(name, paint, check_heap)

int main(void)
{
    const struct CMUnitTest tests[] = {
        save_test(a_jpeg_shows_the_picture_over_white),
        save_test(a_lower_quality_is_smaller),
        save_test(only_colours_are_marked_as_srgb),
        save_test(floats_become_16_bit_grey),
        save_test(a_numpy_array_has_rows_then_columns_then_channels),
#if OCHRE_WEBP
        save_test(a_webp_keeps_alpha_and_data_is_exact),
        save_test(three_frames_at_30_a_second_last_a_tenth),
        save_test(frames_that_are_compressed_together_keep_their_order_and_times),
        save_test(a_movie_may_be_dropped_while_a_frame_waits),
#else
        save_test(webp_names_its_option),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
