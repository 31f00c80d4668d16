/* Textures that are compressed as they load. The driver's sampler is the decoder. */
#include "compression.h"

#include "base/common.h"
#include "gpu/internal.h"
#include "resources/context.h"
#include "resources/texture.h"
#include "shared/resources.h"
#include "support/scenery.h"

#include <string.h>

static const uint32_t WORDS[] =
#include "test_compression.comp.inc"
    ;

static const gpu_code CODE = {"compression.comp", WORDS, sizeof WORDS};

/* Neither is a multiple of 4, nor are most of their halves. */
enum {
    WIDTH = 77,
    HEIGHT = 59,
    TEXELS = WIDTH * HEIGHT,
    LEVELS = 7,
};

typedef struct picture {
    uint8_t texels[TEXELS][4];
    uint32_t count;
} picture;

static const texture *texture_of(const stage *stage, ochre_texture handle)
{
    return pool_get(&stage->gfx->resources.textures, handle.id);
}

static ochre_texture upload(stage *stage, const picture *source, ochre_texture_desc desc)
{
    ochre_texture texture;
    ochre_image image = {WIDTH, HEIGHT, .pixels = (void *)source->texels};
    assert_ok(ochre_texture_create(stage->gfx, &image, &desc, &texture));
    return texture;
}

static float encode_srgb(float light)
{
    return light <= 0.0031308f ? 12.92f * light : 1.055f * powf(light, 1 / 2.4f) - 0.055f;
}

static picture decode(stage *stage, ochre_texture handle, uint32_t level)
{
    gpu *gpu = stage->gfx->gpu;
    const texture *texture = texture_of(stage, handle);
    gpu_extent size = texture_level_extent(texture->image, level);
    picture result = {.count = size.width * size.height};
    gpu_buffer *buffer;
    assert_ok(gpu_buffer_create(gpu, result.count * sizeof(vec4), GPU_HOST, &buffer));
    fetch_args args = {gpu_write_buffer(gpu, buffer), gpu_read(gpu, texture->image), level};
    gpu_dispatch(gpu, (gpu_kernel){&CODE}, gpu_tile_groups(size), &args, sizeof args);
    assert_ok(gpu_submit(gpu));
    assert_ok(gpu_wait(gpu, gpu_last_submission(gpu)));
    for (uint32_t i = 0; i < 4 * result.count; i++) {
        float value = ((const float *)buffer->mapped)[i];
        bool is_srgb = texture->mip_flags & MIPS_SRGB && i % 4 < 3;
        result.texels[i / 4][i % 4] = (uint8_t)lroundf(255 * (is_srgb ? encode_srgb(value) : value));
    }
    gpu_buffer_release(gpu, buffer);
    return result;
}

/* In decibels, of the worst of the channels. */
static double psnr(const picture *a, const picture *b, uint32_t channels)
{
    double worst = 0;
    for (int channel = 0; channel < 4; channel++) {
        double sum = 0;
        for (uint32_t i = 0; i < a->count && channels >> channel & 1; i++)
            sum += pow(a->texels[i][channel] - b->texels[i][channel], 2);
        worst = fmax(worst, sum / a->count);
    }
    return 10 * log10(255.0 * 255.0 / worst);
}

/* Slow waves that differ in each channel, with grain, and a disc of other colours whose rim is sharp. */
static picture painting(void)
{
    picture result = {.count = TEXELS};
    uint32_t seed = 1;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            float grain = 12 * test_random(&seed);
            bool is_in_disc = hypot(x - 40, y - 30) < 21;
            for (int channel = 0; channel < 4; channel++) {
                double wave = 25 * sin(0.03 * (channel + 1) * x + 0.02 * (3 - channel) * y);
                result.texels[y * WIDTH + x][channel] =
                    (uint8_t)((is_in_disc == channel % 2 ? 150 : 90) + wave + grain);
            }
        }
    return result;
}

enum {
    ALL_CHANNELS = 15,
    NOT_RED = ALL_CHANNELS - OCHRE_CHANNEL_RED,
    RED_AND_ALPHA = OCHRE_CHANNEL_RED + OCHRE_CHANNEL_ALPHA,
};

/* A letter for each channel: the one of the painting to take, or a constant. */
static picture rearranged(const char *recipe)
{
    const picture source = painting();
    picture result = source;
    for (int i = 0; i < TEXELS; i++)
        for (int channel = 0; channel < 4; channel++) {
            const uint8_t *texel = source.texels[i];
            const uint8_t choices[] = {texel[0], texel[1], texel[2], texel[3], 0, 255};
            result.texels[i][channel] = choices[strcspn("rgba01", (char[]){recipe[channel], 0})];
        }
    return result;
}

static void each_kind_of_image_takes_the_least_format_and_keeps_40_decibels(void **state)
{
    stage *stage = *state;
    const struct {
        const char *recipe;
        ochre_texture_desc desc;
        ochre_pixel_format format;
    } cases[] = {
        {"rgb1", {0}, OCHRE_BC7},
        {"rrr1", {0}, OCHRE_BC7},
        {"rgba", {0}, OCHRE_BC7},
        {"rgbr", {.alpha_is_data = true}, OCHRE_BC7},
        {"rgba", {.linear = true}, OCHRE_BC7},
        {"rgba", {.linear = true, .unused_channels = OCHRE_CHANNEL_GREEN}, OCHRE_BC7},
        {"rgba", {.linear = true, .unused_channels = RED_AND_ALPHA}, OCHRE_BC5},
        {"1gb1", {.linear = true}, OCHRE_BC5},
        {"rgrg", {.linear = true}, OCHRE_BC5},
        {"rgba", {.linear = true, .unused_channels = NOT_RED}, OCHRE_BC4},
        {"ggg1", {.linear = true}, OCHRE_BC4},
        {"010a", {.linear = true}, OCHRE_BC4},
        {"0101", {.linear = true}, OCHRE_BC4},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        picture source = rearranged(cases[i].recipe);
        ochre_texture_desc desc = cases[i].desc;
        desc.compress = true;
        ochre_texture texture = upload(stage, &source, desc);
        assert_int_equal(texture_of(stage, texture)->format, cases[i].format);
        picture decoded = decode(stage, texture, 0);
        double decibels = psnr(&source, &decoded, ~desc.unused_channels);
        if (decibels < 40) fail_msg("case %zu has %g dB", i, decibels);
    }
}

/* Each level has a colour of its own, as the levels of a Basis file are its own. Together they have every value. */
static void given_levels_are_kept_and_plain_blocks_are_exact(void **state)
{
    stage *stage = *state;
    static uint8_t texels[2 * TEXELS][4];
    uint32_t count = 0;
    for (uint32_t level = 0; level < LEVELS; level++)
        for (uint32_t y = 0, width = MAX((uint32_t)WIDTH >> level, 1); y < MAX((uint32_t)HEIGHT >> level, 1); y++)
            for (uint32_t x = 0; x < width; x++) {
                uint8_t value = (uint8_t)(y / 4 * 20 + x / 4 + 37 * level);
                memcpy(texels[count++], (uint8_t[]){value, (uint8_t)~value, (uint8_t)(7 * value), value / 2}, 4);
            }
    const uint8_t unused[] = {0, RED_AND_ALPHA, NOT_RED};
    for (size_t i = 0; i < COUNT_OF(unused); i++) {
        ochre_texture texture;
        ochre_texture_desc desc = {.linear = true, .compress = true, .unused_channels = unused[i]};
        assert_ok(ochre_texture_create(stage->gfx, &(ochre_image){WIDTH, HEIGHT, OCHRE_RGBA8, LEVELS, texels}, &desc,
                                       &texture));
        assert_true(format_is_compressed(texture_of(stage, texture)->format));
        for (uint32_t level = 0, first = 0; level < LEVELS; level++) {
            picture decoded = decode(stage, texture, level);
            picture given;
            memcpy(given.texels, texels[first], decoded.count * sizeof *texels);
            assert_true(isinf(psnr(&decoded, &given, ~unused[i])));
            first += decoded.count;
        }
    }
}

static void a_basis_texture_goes_the_same_way(void **state)
{
    stage *stage = *state;
    if (!test_assets_exist()) skip();
    ochre_asset *asset;
    assert_ok(ochre_asset_load(test_asset_path("gltf/CesiumBalloonKTX2/CesiumBalloonKTX2.glb"), NULL, &asset));
    const ochre_image *image = ochre_asset_image(asset, 2);
    picture source = {.count = image->width * image->height};
    assert_uint_in_range(source.count, 1, TEXELS);
    memcpy(source.texels, image->pixels, source.count * sizeof *source.texels);
    ochre_texture texture;
    assert_ok(ochre_texture_create(stage->gfx, image, &(ochre_texture_desc){.compress = true}, &texture));
    ochre_asset_free(asset);
    assert_int_equal(texture_of(stage, texture)->format, OCHRE_BC7);
    picture decoded = decode(stage, texture, 0);
    assert_true(psnr(&source, &decoded, ALL_CHANNELS) >= 40);
}

/* Leaves of noise, which no mode holds well, so that each is tempted to give up alpha for colour. */
static picture leaves(void)
{
    picture result = {.count = TEXELS};
    uint32_t seed = 2;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            uint8_t *texel = result.texels[y * WIDTH + x];
            for (int channel = 0; channel < 3; channel++)
                texel[channel] = (uint8_t)(255 * test_random(&seed));
            texel[3] = (uint8_t)CLAMP(900 * sin(0.5 * x) * sin(0.4 * y), 0, 255);
        }
    return result;
}

static void clear_texels_stay_clear_and_solid_ones_solid_at_every_level(void **state)
{
    stage *stage = *state;
    picture source = leaves();
    ochre_texture whole = upload(stage, &source, (ochre_texture_desc){0});
    ochre_texture compressed = upload(stage, &source, (ochre_texture_desc){.compress = true});
    for (uint32_t level = 0; level < LEVELS; level++) {
        picture expected = decode(stage, whole, level);
        picture decoded = decode(stage, compressed, level);
        for (uint32_t i = 0; i < expected.count; i++)
            if (expected.texels[i][3] % 255 == 0) assert_int_equal(decoded.texels[i][3], expected.texels[i][3]);
    }
}

/* Repeated 6 times, a pixel is 7 texels across, and so the hole map is read. */
static void a_cutout_keeps_its_coverage_near_and_far(void **state)
{
    stage *stage = *state;
    picture source = leaves();
    uint32_t solid = 0;
    for (int i = 0; i < TEXELS; i++) {
        source.texels[i][0] |= 128;
        solid += source.texels[i][3] >= 128;
    }
    ochre_material_desc desc = unlit_desc(WHITE);
    desc.alpha_mode = OCHRE_ALPHA_CUTOUT;
    desc.maps[OCHRE_MAP_BASE_COLOR].texture = upload(stage, &source, (ochre_texture_desc){.compress = true});
    for (int repeats = 1; repeats <= 6; repeats += 5) {
        desc.uv_transform.scale = ochre_v2((float)repeats, (float)repeats);
        stage_fill_view(stage, &desc);
        assert_near(stage_count_red(stage, 0) / 4096.0, (double)solid / TEXELS, 0.03);
    }
    assert_non_null(texture_of(stage, desc.maps[OCHRE_MAP_BASE_COLOR].texture)->hole_map);
}

/* Ridges whose faces tilt by 30 degrees each way. Their mean normal is cos 30 long, which Toksvig makes a spread. */
static void a_normal_map_keeps_the_roughness_in_its_mips(void **state)
{
    stage *stage = *state;
    picture source = {.count = TEXELS};
    for (int i = 0; i < TEXELS; i++)
        memcpy(source.texels[i], (uint8_t[]){i % WIDTH % 2 ? 128 + 64 : 128 - 64, 128, 128 + 110, 255}, 4);
    ochre_texture_desc desc = {.normal_map = true, .compress = true, .unused_channels = OCHRE_CHANNEL_ALPHA};
    ochre_texture texture = upload(stage, &source, desc);
    picture decoded = decode(stage, texture, 0);
    assert_true(psnr(&source, &decoded, ALL_CHANNELS) > 45);
    assert_true(isinf(psnr(&source, &decoded, OCHRE_CHANNEL_ALPHA)));
    for (uint32_t level = 2; level < LEVELS; level++) {
        decoded = decode(stage, texture, level);
        for (uint32_t i = 0; i < decoded.count; i++)
            assert_near(decoded.texels[i][3] / 255.0, 1 - sqrt(2 * (1 - sqrt(3) / 2)), 0.015);
    }
}

/* All that is listed but the last row, which has the unused parts of the driver's blocks. */
static uint64_t memory_at_rest(stage *stage)
{
    /* Working memory is kept for 60 frames. */
    for (int frame = 0; frame < 70; frame++)
        assert_ok(ochre_frame_end(stage->gfx));
    assert_ok(ochre_wait(stage->gfx));
    ochre_resource rows[64];
    uint32_t count = ochre_list_resources(stage->gfx, rows, COUNT_OF(rows));
    assert_uint_in_range(count, 1, COUNT_OF(rows));
    uint64_t bytes = 0;
    for (uint32_t i = 0; i + 1 < count; i++)
        bytes += rows[i].gpu_bytes;
    return bytes;
}

static void it_takes_a_quarter_of_the_memory_and_leaves_nothing_behind(void **state)
{
    stage *stage = *state;
    enum {
        SIDE = 512
    };
    static uint8_t texels[SIDE][SIDE][4];
    const double whole_bytes = sizeof texels * 4.0 / 3;
    uint64_t before = memory_at_rest(stage);
    ochre_texture texture;
    assert_ok(ochre_texture_create(stage->gfx, &(ochre_image){SIDE, SIDE, .pixels = texels},
                                   &(ochre_texture_desc){.compress = true}, &texture));
    assert_near((double)gpu_image_bytes(stage->gfx->gpu, texture_of(stage, texture)->image) / whole_bytes, 0.26, 0.02);
    assert_near((double)(memory_at_rest(stage) - before) / whole_bytes, 0.26, 0.02);
}

static void what_cannot_be_compressed_stays_whole_and_nothing_can_be_written(void **state)
{
    stage *stage = *state;
    picture source = painting();
    const ochre_image images[] = {
        {WIDTH, HEIGHT, .pixels = source.texels},
        {63, 64, .pixels = source.texels},
        {TEXELS / 3, 3, .pixels = source.texels},
        {32, 32, OCHRE_RGBA16F, .pixels = source.texels},
    };
    const ochre_texture_desc desc = {.linear = true, .no_mips = true, .compress = true};
    for (size_t i = 0; i < COUNT_OF(images); i++) {
        ochre_texture texture;
        stage->gfx->gpu->physical.traits.block_compression = i > 0;
        assert_ok(ochre_texture_create(stage->gfx, &images[i], &desc, &texture));
        assert_int_equal(texture_of(stage, texture)->format, images[i].format);
        picture decoded = decode(stage, texture, 0);
        if (images[i].format == OCHRE_RGBA8) assert_true(isinf(psnr(&decoded, &source, ALL_CHANNELS)));
        assert_int_equal(ochre_texture_write(stage->gfx, texture, 0, 0, &images[i]), OCHRE_ERROR_ARGUMENT);
        assert_logged(&stage->host, "`compress`");
    }
    ochre_texture compressed = upload(stage, &source, desc);
    assert_int_equal(ochre_texture_write(stage->gfx, compressed, 0, 0, &images[0]), OCHRE_ERROR_ARGUMENT);
    assert_logged(&stage->host, "`compress`");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(it_takes_a_quarter_of_the_memory_and_leaves_nothing_behind),
        stage_test(each_kind_of_image_takes_the_least_format_and_keeps_40_decibels),
        stage_test(given_levels_are_kept_and_plain_blocks_are_exact),
        stage_test(a_basis_texture_goes_the_same_way),
        stage_test(clear_texels_stay_clear_and_solid_ones_solid_at_every_level),
        stage_test(a_cutout_keeps_its_coverage_near_and_far),
        stage_test(a_normal_map_keeps_the_roughness_in_its_mips),
        stage_test(what_cannot_be_compressed_stays_whole_and_nothing_can_be_written),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
