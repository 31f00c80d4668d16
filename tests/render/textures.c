/* Textures: their formats, filters, levels and lifetimes. */
#include "base/common.h"
#include "support/scenery.h"

#include <string.h>

/* Red and green above, blue and white below. */
static const uint8_t QUARTERS[] = {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 255, 255};

static ochre_material_desc showing(ochre_texture texture, ochre_filter filter)
{
    ochre_material_desc desc = unlit_desc(WHITE);
    desc.maps[OCHRE_MAP_BASE_COLOR].texture = texture;
    desc.maps[OCHRE_MAP_BASE_COLOR].filter = filter;
    return desc;
}

/* Repeated so often that only the last level is read. */
static ochre_color average_of(stage *stage, ochre_texture texture)
{
    ochre_material_desc desc = showing(texture, OCHRE_FILTER_LINEAR);
    desc.uv_transform.scale = ochre_v2(200, 200);
    stage_fill_view(stage, &desc);
    return stage_light(stage, 20, 20);
}

static void every_srgb_value_comes_back_exactly(void **state)
{
    stage *stage = *state;
    uint8_t texels[256][4];
    for (int i = 0; i < 256; i++)
        memcpy(texels[i], (uint8_t[]){(uint8_t)i, (uint8_t)~i, (uint8_t)(i * 7), 255}, 4);
    ochre_material_desc desc = showing(stage_texture(stage, 16, 16, texels[0], false), OCHRE_FILTER_NEAREST);
    stage_fill_view(stage, &desc);
    for (uint32_t i = 0; i < 256; i++)
        assert_memory_equal(stage_pixel(stage, i % 16 * 4 + 1, i / 16 * 4 + 1), texels[i], 4);
    assert_near(stage_light(stage, 1, 33).r, 0.2159, 2e-3);
    assert_near(average_of(stage, stage_texel(stage, 128, 0, 0, true)).r, 128.0 / 255, 1e-3);
}

static void each_map_has_its_own_filter_and_wrap(void **state)
{
    stage *stage = *state;
    ochre_texture texture = stage_texture(stage, 2, 2, QUARTERS, false);
    ochre_material_desc desc = showing(texture, OCHRE_FILTER_NEAREST);
    desc.uv_transform.scale = ochre_v2(2, 2);
    /* The green at 1.25 and at 1.75 along U, which is the blue along V. */
    const float expected[][2] = {
        [OCHRE_WRAP_REPEAT] = {0, 1}, [OCHRE_WRAP_CLAMP] = {1, 1}, [OCHRE_WRAP_MIRROR] = {1, 0}};
    for (int u = 0; u < 3; u++) {
        int v = (u + 1) % 3;
        desc.maps[OCHRE_MAP_BASE_COLOR].wrap_u = u;
        desc.maps[OCHRE_MAP_BASE_COLOR].wrap_v = v;
        stage_fill_view(stage, &desc);
        for (uint32_t i = 0; i < 2; i++) {
            assert_near(stage_light(stage, 40 + 16 * i, 8).g, expected[u][i], 0);
            assert_near(stage_light(stage, 8, 40 + 16 * i).b, expected[v][i], 0);
        }
    }
    desc = showing(texture, OCHRE_FILTER_NEAREST);
    desc.maps[OCHRE_MAP_EMISSIVE].texture = texture;
    desc.base_color = RED;
    desc.emissive = ochre_v3(0, 1, 0);
    stage_fill_view(stage, &desc);
    assert_near(stage_light(stage, 24, 16).r, 1, 0);
    assert_near(stage_light(stage, 24, 16).g, 8.5 / 32, 0.02);
}

static void each_map_has_its_own_uv_set_and_transform(void **state)
{
    stage *stage = *state;
    ochre_geometry shape = {0};
    assert_ok(ochre_geometry_quad(&shape));
    assert_ok(ochre_geometry_add_uvs(&shape, 1));
    for (uint32_t i = 0; i < shape.vertex_count; i++)
        shape.uvs[1][i] = ochre_v2(0.75f, 0.25f);
    ochre_material_desc desc = showing(stage_texture(stage, 2, 2, QUARTERS, false), OCHRE_FILTER_NEAREST);
    desc.maps[OCHRE_MAP_EMISSIVE] = desc.maps[OCHRE_MAP_BASE_COLOR];
    desc.maps[OCHRE_MAP_EMISSIVE].uv_set = 1;
    desc.emissive = ochre_v3(0.25f, 0.25f, 0.25f);
    /* KHR_texture_transform takes (u, v) to (v / 2 + 0.25, 1 - u). */
    desc.maps[OCHRE_MAP_BASE_COLOR].transform = (ochre_uv_transform){{0.25f, 1}, OCHRE_PI / 2, {1, 0.5f}};
    ochre_draw_mesh(stage->gfx, stage_mesh(stage, &shape), stage_material(stage, &desc), placed_at(0, 0, 0, 2));
    stage_render(stage);
    assert_color(stage_light(stage, 16, 16), 0, 0.25, 1, 1e-3);
    assert_color(stage_light(stage, 48, 16), 1, 0.25, 0, 1e-3);
    assert_color(stage_light(stage, 48, 48), 0, 1.25, 0, 1e-3);
}

static void mips_average_linear_light_at_any_size(void **state)
{
    stage *stage = *state;
    enum {
        WIDTH = 13,
        HEIGHT = 5
    };
    uint8_t texels[HEIGHT * WIDTH][4] = {0};
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        memcpy(texels[i], (uint8_t[]){i % 2 ? 255 : 0, i % WIDTH == WIDTH - 1 ? 255 : 0, i < WIDTH ? 255 : 0, 255}, 4);
    ochre_texture odd = stage_texture(stage, WIDTH, HEIGHT, texels[0], false);
    uint32_t size[2];
    ochre_texture_size(stage->gfx, odd, &size[0], &size[1]);
    assert_true(size[0] == WIDTH && size[1] == HEIGHT);
    assert_color(average_of(stage, odd), 32.0 / 65, 1.0 / WIDTH, 1.0 / HEIGHT, 0.008);

    float bright[] = {100, 0, NAN, 1, 300, 0.5f, 0, 1};
    ochre_texture texture;
    assert_ok(ochre_texture_create(stage->gfx, &(ochre_image){2, 1, OCHRE_RGBA32F, .pixels = bright}, NULL, &texture));
    assert_color(average_of(stage, texture), 200, 0.25, 0, 1e-3);
}

/* Values that 8 bits would round to zero. */
static void data_keeps_16_bits_in_every_level(void **state)
{
    stage *stage = *state;
    uint16_t texels[2][4] = {{20, 32896, 0, 65535}, {60, 32896, 0, 65535}};
    const char *path = test_scratch_path("heights.png");
    assert_ok(ochre_image_save(NULL, &(ochre_image){2, 1, OCHRE_RGBA16, .pixels = texels}, path));
    ochre_texture texture;
    assert_ok(ochre_texture_load(stage->gfx, path, &(ochre_texture_desc){.linear = true}, &texture));
    assert_near(average_of(stage, texture).r, 40.0 / 65535, 1e-6);
    assert_ok(ochre_texture_write(stage->gfx, texture, 0, 0, &(ochre_image){1, 1, .pixels = (uint8_t[4]){2}}));
    assert_near(average_of(stage, texture).r, (2 * 257 + 60) / 2.0 / 65535, 1e-5);
    assert_ok(ochre_texture_load(stage->gfx, path, NULL, &texture));
    assert_near(average_of(stage, texture).g, 0.2159, 2e-3);
}

static void the_level_follows_the_size_on_screen(void **state)
{
    stage *stage = *state;
    uint8_t levels[16 + 4 + 1][4] = {0};
    for (int i = 0; i < 21; i++) {
        levels[i][(i >= 16) + (i >= 20)] = 255;
        levels[i][3] = 255;
    }
    ochre_texture texture;
    assert_ok(ochre_texture_create(stage->gfx, &(ochre_image){4, 4, OCHRE_RGBA8, 3, levels}, NULL, &texture));
    ochre_material_desc desc = showing(texture, OCHRE_FILTER_LINEAR);
    for (int variant = 0; variant < 6; variant++) {
        int level = variant % 3;
        if (variant == 3) ochre_set_camera(stage->gfx, &(ochre_camera){.position = {0, 0, 1}, .fov_y = OCHRE_PI / 2});
        desc.uv_transform.scale = ochre_v2((float)(16 << level), (float)(16 << level));
        stage_fill_view(stage, &desc);
        assert_color(stage_light(stage, 9, 9), level == 0, level == 1, level == 2, 0.05);
    }
    desc.maps[OCHRE_MAP_BASE_COLOR].no_mips = true;
    stage_fill_view(stage, &desc);
    assert_color(stage_light(stage, 9, 9), 1, 0, 0, 0);
}

static void a_region_is_written_and_its_mips_follow(void **state)
{
    stage *stage = *state;
    ochre_texture texture = stage_texture(stage, 2, 2, QUARTERS, false);
    ochre_material_desc desc = showing(texture, OCHRE_FILTER_NEAREST);
    stage_fill_view(stage, &desc);
    ochre_image blue = {1, 1, .pixels = (uint8_t[]){0, 0, 255, 255}};
    assert_ok(ochre_texture_write(stage->gfx, texture, 1, 0, &blue));
    assert_ok(ochre_texture_write(stage->gfx, texture, 1, 1, &blue));
    stage_fill_view(stage, &desc);
    assert_color(stage_light(stage, 16, 16), 1, 0, 0, 0);
    assert_color(stage_light(stage, 48, 16), 0, 0, 1, 0);
    assert_color(average_of(stage, texture), 0.25, 0, 0.75, 0.006);

    assert_int_equal(ochre_texture_write(stage->gfx, texture, UINT32_MAX, 0, &blue), OCHRE_ERROR_ARGUMENT);
    assert_logged(&stage->host, "does not fit");
    blue.format = OCHRE_RGBA16F;
    assert_int_equal(ochre_texture_write(stage->gfx, texture, 0, 0, &blue), OCHRE_ERROR_ARGUMENT);
    assert_logged(&stage->host, "format");
}

/* One block of each format, all of whose indices choose the first end point. */
static void block_compressed_textures_decode(void **state)
{
    stage *stage = *state;
    const struct {
        ochre_pixel_format format;
        uint8_t block[16];
        ochre_vec3 color;
    } cases[] = {
        {OCHRE_BC1, {0x00, 0xf8}, {1, 0, 0}},
        {OCHRE_BC2, {255, 255, 255, 255, 255, 255, 255, 255, 0xe0, 0x07}, {0, 1, 0}},
        {OCHRE_BC3, {255, [8] = 0x1f}, {0, 0, 1}},
        {OCHRE_BC4, {51}, {0.2f, 0, 0}},
        {OCHRE_BC5, {51, [8] = 102}, {0.2f, 0.4f, 0}},
        {OCHRE_BC6H, {0xe3, 0x3d}, {1, 0, 0}},     /* mode 11, with a red of 495 */
        {OCHRE_BC7, {0xc0, 0x3f}, {0.991f, 0, 0}}, /* mode 6, with an sRGB red of 254 */
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ochre_texture texture;
        ochre_image image = {3, 4, cases[i].format, .pixels = (void *)cases[i].block};
        assert_ok(ochre_texture_create(stage->gfx, &image, NULL, &texture));
        assert_color(average_of(stage, texture), cases[i].color.x, cases[i].color.y, cases[i].color.z, 0.004);
    }
}

/* A quarter of the texels are red leaf, in blocks, and the rest are transparent black. */
static void cutouts_have_no_dark_fringe_and_keep_their_coverage(void **state)
{
    stage *stage = *state;
    uint8_t texels[32 * 32][4] = {0};
    for (int i = 0; i < 32 * 32; i++)
        texels[i][0] = texels[i][3] = i % 16 < 8 && i / 32 % 16 < 8 ? 255 : 0;
    ochre_material_desc desc = showing(stage_texture(stage, 32, 32, texels[0], false), OCHRE_FILTER_LINEAR);
    desc.alpha_mode = OCHRE_ALPHA_CUTOUT;
    const float repeats[] = {0.5f, 3.1f, 11.3f, 47.7f};
    for (size_t i = 0; i < COUNT_OF(repeats); i++) {
        desc.uv_transform = (ochre_uv_transform){{0, 0}, i ? 0.3f : 0, {repeats[i], repeats[i]}};
        stage_fill_view(stage, &desc);
        assert_near(stage_count_red(stage, 0) / 4096.0, 0.25, 0.02);
        assert_int_equal(stage_count_red(stage, 0.99f), stage_count_red(stage, 0));
    }
}

enum {
    NEEDLES_SIDE = 512
};

/* Red, with an alpha of `solid` on about a third of its blocks of 2 by 2 texels, and half of that on another third. */
static ochre_material_desc needles(stage *stage, uint8_t solid)
{
    static uint8_t texels[NEEDLES_SIDE][NEEDLES_SIDE][4];
    uint32_t seed = 1;
    for (int y = 0; y < NEEDLES_SIDE; y++)
        for (int x = 0; x < NEEDLES_SIDE; x++) {
            uint8_t fresh = (uint8_t)((int)(test_random(&seed) * 2.999f) * solid / 2);
            memcpy(texels[y][x], (uint8_t[]){255, 0, 0, (x | y) & 1 ? texels[y & ~1][x & ~1][3] : fresh}, 4);
        }
    ochre_material_desc desc =
        showing(stage_texture(stage, NEEDLES_SIDE, NEEDLES_SIDE, texels[0][0], false), OCHRE_FILTER_LINEAR);
    desc.alpha_mode = OCHRE_ALPHA_CUTOUT;
    return desc;
}

static double solid_share(stage *stage, const ochre_material_desc *desc)
{
    stage_fill_view(stage, desc);
    return stage_count_red(stage, 0) / 4096.0;
}

/* The largest level, which `no_mips` reads, has the true coverage. A pixel is 8 texels across, and then 21. */
static void distant_cutouts_keep_their_coverage_at_any_cutoff(void **state)
{
    stage *stage = *state;
    ochre_material_desc desc = needles(stage, 255);
    const float cutoffs[] = {0, 0.3f, 0.62f, 0.7f, 1.1f};
    for (size_t i = 0; i < 2 * COUNT_OF(cutoffs); i++) {
        float repeats = i % 2 ? 2.6f : 1;
        desc.uv_transform = (ochre_uv_transform){{0, 0}, 0.3f, {repeats, repeats}};
        desc.alpha_cutoff = cutoffs[i / 2];
        ochre_material_desc sharp = desc;
        sharp.maps[OCHRE_MAP_BASE_COLOR].no_mips = true;
        assert_near(solid_share(stage, &desc), solid_share(stage, &sharp), 0.04);
    }
}

/* A step of an eighth of a pixel moves the largest level by half a block, which changes a quarter of the pixels. */
static void distant_cutouts_do_not_sparkle(void **state)
{
    stage *stage = *state;
    ochre_material_desc desc = needles(stage, 255);
    desc.uv_transform.rotation = 0.3f;
    uint32_t changed[2];
    for (int sharp = 0; sharp < 2; sharp++) {
        desc.maps[OCHRE_MAP_BASE_COLOR].no_mips = sharp;
        desc.uv_transform.offset.x = 0;
        stage_fill_view(stage, &desc);
        ochre_image before = stage_keep_light(stage);
        desc.uv_transform.offset.x = 1.0f / NEEDLES_SIDE;
        stage_fill_view(stage, &desc);
        changed[sharp] = stage_count_differences(stage, &before, 0.5f);
        ochre_image_free(&before);
    }
    assert_uint_in_range(changed[0], 1, changed[1] / 3);
}

static void a_distant_ramp_is_cut_at_its_cutoff_and_follows_a_write(void **state)
{
    stage *stage = *state;
    ochre_material_desc desc = needles(stage, 0);
    assert_near(solid_share(stage, &desc), 0, 0);
    static uint8_t texels[NEEDLES_SIDE * NEEDLES_SIDE][4];
    for (int i = 0; i < NEEDLES_SIDE * NEEDLES_SIDE; i++)
        memcpy(texels[i], (uint8_t[]){255, 0, 0, (uint8_t)(i % NEEDLES_SIDE / 2)}, 4);
    ochre_image ramp = {NEEDLES_SIDE, NEEDLES_SIDE, .pixels = texels};
    assert_ok(ochre_texture_write(stage->gfx, desc.maps[OCHRE_MAP_BASE_COLOR].texture, 0, 0, &ramp));
    desc.base_color.a = 0.8f;
    for (uint32_t edge = 8; edge < STAGE_SIDE; edge += 16) {
        desc.alpha_cutoff = 0.8f * (float)edge / STAGE_SIDE;
        stage_fill_view(stage, &desc);
        for (uint32_t i = 0; i < STAGE_SIDE * STAGE_SIDE; i++)
            assert_int_equal(stage_light(stage, i % STAGE_SIDE, i / STAGE_SIDE).r > 0, i % STAGE_SIDE >= edge);
    }
}

static void a_destroyed_texture_lasts_out_the_frame(void **state)
{
    stage *stage = *state;
    ochre_texture texture = stage_texel(stage, 255, 0, 0, false);
    ochre_material_desc desc = showing(texture, OCHRE_FILTER_LINEAR);
    ochre_material paint = stage_material(stage, &desc);
    for (int frame = 0; frame < 6; frame++) {
        ochre_draw_mesh(stage->gfx, stage->quad, paint, placed_at(0, 0, 0, 2));
        ochre_texture_destroy(stage->gfx, texture);
        stage_texel(stage, 0, 0, 255, false);
        stage_render(stage);
        assert_color(stage_light(stage, 32, 32), 1, frame > 0, frame > 0, 0);
    }
    assert_int_equal(stage->host.warnings, 1);
    assert_int_equal(ochre_material_create(stage->gfx, &desc, &paint), OCHRE_ERROR_ARGUMENT);
    assert_logged(&stage->host, "texture");
}

static void bad_images_are_refused_by_name(void **state)
{
    stage *stage = *state;
    void *pixels = (void *)QUARTERS;
    const struct {
        ochre_image image;
        const char *words;
    } cases[] = {
        {{2, 2}, "bark: the image has no pixels"},
        {{2, 2, 99, .pixels = pixels}, "bark: the format"},
        {{2, 2, .level_count = 3, .pixels = pixels}, "cannot have 3 levels"},
        {{100000, 2, .pixels = pixels}, "limit"},
    };
    ochre_texture texture;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_true(ochre_texture_create(stage->gfx, &cases[i].image, &(ochre_texture_desc){"bark"}, &texture));
        assert_logged(&stage->host, cases[i].words);
    }
    const char *path = test_scratch_path("bark.png");
    assert_int_equal(ochre_texture_load(stage->gfx, path, NULL, &texture), OCHRE_ERROR_FILE);
    assert_logged(&stage->host, "bark.png");
    assert_ok(ochre_image_save(NULL, &(ochre_image){2, 2, .pixels = pixels}, path));
    assert_ok(ochre_texture_load(stage->gfx, path, NULL, &texture));
    assert_color(average_of(stage, texture), 0.5, 0.5, 0.5, 0.006);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        stage_test(every_srgb_value_comes_back_exactly),
        stage_test(each_map_has_its_own_filter_and_wrap),
        stage_test(each_map_has_its_own_uv_set_and_transform),
        stage_test(mips_average_linear_light_at_any_size),
        stage_test(data_keeps_16_bits_in_every_level),
        stage_test(the_level_follows_the_size_on_screen),
        stage_test(a_region_is_written_and_its_mips_follow),
        stage_test(block_compressed_textures_decode),
        stage_test(cutouts_have_no_dark_fringe_and_keep_their_coverage),
        stage_test(distant_cutouts_keep_their_coverage_at_any_cutoff),
        stage_test(distant_cutouts_do_not_sparkle),
        stage_test(a_distant_ramp_is_cut_at_its_cutoff_and_follows_a_write),
        stage_test(a_destroyed_texture_lasts_out_the_frame),
        stage_test(bad_images_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, stage_setup, stage_teardown);
}
