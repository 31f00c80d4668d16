/* The pictures that the command writes. */
#include "support/command.h"

#include "base/half.h"

#include <string.h>

/* With this camera, one unit at the square is 8 pixels. */
#define FACING "--orbit 0,90,4 --fov 90"

static ochre_image render(const char *arguments)
{
    command_output output = command_run("ochre render -o out.png --size 96x64 --tonemap none --validate %s", arguments);
    assert_string_equal(output.text, "");
    assert_int_equal(output.status, 0);
    ochre_image picture;
    assert_ok(ochre_image_load(NULL, test_scratch_path("out.png"), &picture));
    return picture;
}

static color_patch render_patch(const char *arguments, uint32_t color)
{
    ochre_image picture = render(arguments);
    color_patch patch = color_patch_find(&picture, color);
    ochre_image_free(&picture);
    return patch;
}

static void check_square(const char *arguments, uint32_t color, int left, int top)
{
    color_patch patch = render_patch(arguments, color);
    assert_int_equal(patch.count, 16 * 16);
    assert_int_equal(patch.left, left);
    assert_int_equal(patch.top, top);
}

static void unlit_colour_and_background_are_exact(void **state)
{
    (void)state;
    command_write_square("a.gltf", 1, 0);
    check_square("a.gltf " FACING, SQUARE_COLOR, 40, 24);
    assert_int_equal(render_patch("a.gltf --background '#12abFe' --tonemap aces --exposure 3 " FACING, 0x12abfe).count,
                     96 * 64 - 16 * 16);
    ochre_image picture = render("a.gltf --background transparent " FACING);
    assert_int_equal(((uint8_t *)picture.pixels)[3], 0);
    ochre_image_free(&picture);
}

static void cameras_stand_where_they_are_told(void **state)
{
    (void)state;
    command_write_square("a.gltf", 1, 0);
    check_square("a.gltf --target -1,2,0 " FACING, SQUARE_COLOR, 48, 40);
    check_square("a.gltf --target 0,0,4 --orbit 0,90,0 --fov 90", SQUARE_COLOR, 40, 24);
    check_square("a.gltf --camera flat --variant green", SQUARE_VARIANT_COLOR, 40, 24);
    command_write_square("a.gltf", 1, 5.4e6);
    check_square("a.gltf --target 5400000.125,0,0 " FACING, SQUARE_COLOR, 39, 24);
}

static void the_library_gives_the_commands_pixels(void **state)
{
    (void)state;
    command_write_square("a.gltf", 1, 0);
    ochre_image written = render("a.gltf --variant 0 --time 0.5");
    ochre_context *gfx;
    assert_ok(ochre_create(&(ochre_desc){.width = 1, .height = 1}, &gfx));
    ochre_asset *asset;
    assert_ok(ochre_asset_load(test_scratch_path("a.gltf"), NULL, &asset));
    ochre_studio_desc desc = ochre_studio_desc_default();
    desc.asset = asset;
    desc.variant = "green";
    desc.tonemap = OCHRE_TONEMAP_NONE;
    ochre_studio *studio;
    assert_ok(ochre_studio_create(gfx, &desc, &studio));
    ochre_shot shot = ochre_shot_default();
    shot.width = 96;
    shot.height = 64;
    shot.time = 0.5f;
    shot.has_time = true;
    ochre_image image;
    assert_ok(ochre_studio_render(studio, &shot, OCHRE_OUTPUT_COLOR, &image));
    ochre_studio_destroy(studio);
    ochre_asset_free(asset);
    ochre_destroy(gfx);
    assert_memory_equal(image.pixels, written.pixels, 96 * 64 * 4);
    ochre_image_free(&image);
    ochre_image_free(&written);
}

static void clips_play_only_when_asked(void **state)
{
    (void)state;
    command_write_square("a.gltf", 1, 0);
    check_square("a.gltf --camera 0 --time 0.5", SQUARE_COLOR, 40, 20);
    check_square("a.gltf --camera 0 --clip sink --time 7.25", SQUARE_COLOR, 40, 32);
}

static void any_model_is_framed_alike(void **state)
{
    (void)state;
    command_write_square("a.gltf", 1, 0);
    color_patch unit = render_patch("a.gltf", SQUARE_COLOR);
    assert_true(unit.top > 0 && unit.bottom < 64 && unit.bottom - unit.top > 48);
    const double places[][2] = {{0.0005, 0}, {5000, 0}, {1, 10000}};
    for (int i = 0; i < 3; i++) {
        command_write_square("a.gltf", places[i][0], places[i][1]);
        assert_near(render_patch("a.gltf", SQUARE_COLOR).count, unit.count, 4);
    }
}

static void a_camera_gives_the_picture_its_shape(void **state)
{
    (void)state;
    command_write_square("a.gltf", 1, 0);
    assert_int_equal(command_run("ochre render a.gltf -o out.png --camera flat").status, 0);
    ochre_image picture;
    assert_ok(ochre_image_load(NULL, test_scratch_path("out.png"), &picture));
    assert_int_equal(picture.width, 720);
    assert_int_equal(picture.height, 720);
    ochre_image_free(&picture);
}

/* A grey wall 8 units wide, a lamp 4 in front of it and 2 to the right, and a square half way between the two. The
 * square shades the wall from -4 to 0. */
static void write_lit_wall(double candela)
{
    command_write_square("a.gltf", 1, 0);
    command_write_json("a.gltf",
                       "{'asset':{'version':'2.0'},'extensions':{'KHR_lights_punctual':{'lights':[{'type':'point',"
                       "'intensity':%g}]}},'nodes':[{'mesh':0,'scale':[4,4,4]},{'mesh':0,'translation':[0,0,2]},"
                       "{'translation':[2,0,4],'extensions':{'KHR_lights_punctual':{'light':0}}}],"
                       "'meshes':[{'primitives':[{'mode':5,'attributes':{'POSITION':0},'material':0}]}],"
                       "'materials':[{'pbrMetallicRoughness':{'baseColorFactor':[0.5,0.5,0.5,1],'metallicFactor':0}}],"
                       "'buffers':[{'uri':'square.bin','byteLength':48}],'bufferViews':[{'buffer':0,'byteLength':48}],"
                       "'accessors':[{'bufferView':0,'componentType':5126,'count':4,'type':'VEC3'}]}",
                       candela);
}

static void the_files_lights_cast_shadows_and_are_dimmed(void **state)
{
    (void)state;
    write_lit_wall(1e5);
    ochre_image picture = render("a.gltf --target 0,0,0 --orbit 0,90,8 --fov 90");
    const uint8_t(*row)[4] = (const uint8_t(*)[4])picture.pixels + 32 * 96;
    uint8_t lit = row[48 + 3 * 4][0];
    uint8_t shaded = row[48 - 3 * 4][0];
    assert_int_in_range(lit, 140, 230);
    assert_int_in_range(shaded, 30, lit - 70);
    ochre_image_free(&picture);
    assert_true(render_patch("a.gltf --target 0,0,0 --orbit 0,90,8 --fov 90 --exposure 1", 0xffffff).count > 400);
}

static void traced_light_has_the_same_lamp_and_shadow_and_the_same_bytes_each_time(void **state)
{
    (void)state;
    write_lit_wall(1e5);
    const char *arguments = "a.gltf --target 0,0,0 --orbit 0,90,8 --fov 90 --light traced --samples 8 --ids i.png";
    ochre_image pictures[] = {render(arguments), render(arguments)};
    const uint8_t(*row)[4] = (const uint8_t(*)[4])pictures[0].pixels + 32 * 96;
    assert_int_in_range(row[48 + 3 * 4][0], 140, 230);
    assert_int_in_range(row[48 - 3 * 4][0], 30, row[48 + 3 * 4][0] - 70);
    assert_memory_equal(pictures[0].pixels, pictures[1].pixels, sizeof(uint8_t[64][96][4]));
    ochre_image_free(&pictures[0]);
    ochre_image_free(&pictures[1]);
}

static bool are_equal(const char *first, const char *second)
{
    ochre_image pictures[] = {render(first), render(second)};
    bool is_same = memcmp(pictures[0].pixels, pictures[1].pixels, sizeof(uint8_t[64][96][4])) == 0;
    ochre_image_free(&pictures[0]);
    ochre_image_free(&pictures[1]);
    return is_same;
}

/* The model's box runs from the wall, at z = 0, to the square at 2. */
static void a_camera_inside_the_model_gets_live_light_in_any_batch(void **state)
{
    (void)state;
    write_lit_wall(1e5);
    assert_true(
        are_equal("a.gltf --target 0,0,0 --orbit 0,90,8", "a.gltf --target 0,0,0 --orbit 0,90,8 --light direct"));
    assert_false(
        are_equal("a.gltf --target 0,0,0 --orbit 0,90,1", "a.gltf --target 0,0,0 --orbit 0,90,1 --light direct"));
    assert_int_equal(
        command_run("echo '[{\"output\": \"0.png\", \"position\": [0,0,8], \"target\": [0,0,0]},"
                    "{\"output\": \"1.png\", \"position\": [0,0,1], \"target\": [0,0,0]}]' >v.json &&"
                    "ochre render a.gltf --views v.json --size 32x32 && mv 1.png mixed.png &&"
                    "ochre render a.gltf --views v.json --size 32x32 --shard 2/2 --light live && cmp 1.png mixed.png")
            .status,
        0);
}

static ochre_image load(const char *name)
{
    ochre_image image;
    assert_ok(ochre_image_load(NULL, test_scratch_path(name), &image));
    return image;
}

/* The eye is 8 from the origin and 30 degrees round it. The wall is node 0, at z = 0, and the square node 1, at 2. */
static void depth_normals_and_ids_are_those_of_the_pixels_centre(void **state)
{
    (void)state;
    write_lit_wall(1);
    ochre_image picture =
        render("a.gltf --target 0,0,0 --orbit 30,90,8 --fov 90 --depth d.exr --normals n.exr --ids i.png");
    ochre_image images[] = {load("d.exr"), load("n.exr"), load("i.png"), picture};
    assert_int_equal(images[0].format, OCHRE_RGBA32F);
    assert_int_equal(images[1].format, OCHRE_RGBA32F);
    const double cosine = sqrt(0.75);
    for (int i = 0; i < 96 * 64; i++) {
        int row = i / 96;
        double right = (i % 96 + 0.5 - 48) / 32;
        double up = (32 - row - 0.5) / 32;
        double depth = 0;
        int id = 0;
        bool on_edge = false;
        for (int node = 0; node < 2; node++) {
            double along = (8 * cosine - 2 * node) / (cosine + 0.5 * right);
            double outside = fmax(fabs(4 + along * (cosine * right - 0.5)), fabs(along * up)) - (node ? 1 : 4);
            on_edge |= fabs(outside) < 0.005;
            depth = outside < 0 ? along : depth;
            id = outside < 0 ? node + 1 : id;
        }
        if (on_edge) continue;
        assert_near(((float *)images[0].pixels)[4 * i], depth, 2e-3);
        for (int axis = 0; axis < 3; axis++)
            assert_near(((float *)images[1].pixels)[4 * i + axis], id && axis == 2, 1e-3);
        assert_memory_equal((uint8_t *)images[2].pixels + 4 * i, ((uint8_t[]){(uint8_t)id, 0, 0}), 3);
    }
    for (int i = 0; i < 4; i++)
        ochre_image_free(&images[i]);
}

/* The square's left edge runs down the middle of column 40, where samples beside the dark count as white at most. */
static void an_exr_is_linear_exposed_and_premultiplied(void **state)
{
    (void)state;
    command_write_square("a.gltf", 1, 0);
    assert_int_equal(command_run("ochre render a.gltf -o out.exr --size 96x64 --exposure 4 --background transparent "
                                 "--target -0.0625,0,0 " FACING)
                         .status,
                     0);
    ochre_image image = load("out.exr");
    assert_int_equal(image.format, OCHRE_RGBA16F);
    const uint16_t(*row)[4] = (const uint16_t(*)[4])image.pixels + 32 * 96;
    const double expected[3][4] = {{0}, {2, 2 * 0.2158605, 0, 0.5}, {4, 4 * 0.2158605, 0, 1}};
    for (int x = 0; x < 3; x++)
        for (int channel = 0; channel < 4; channel++)
            assert_near(float_from_half(row[39 + x][channel]), expected[x][channel], 0.002);
    ochre_image_free(&image);
}

static void a_panorama_is_the_only_light_and_the_default_background(void **state)
{
    (void)state;
    uint8_t texels[4 * 8][4] = {0};
    for (int i = 0; i < 4 * 8; i++)
        texels[i][3] = UINT8_MAX;
    assert_ok(ochre_image_save(NULL, &(ochre_image){8, 4, .pixels = texels}, test_scratch_path("black.png")));
    assert_int_equal(render_patch("--env black.png", 0).count, 96 * 64);
}

static void an_output_gets_its_folder_follows_a_link_and_keeps_its_mode(void **state)
{
    (void)state;
    command_write_square("a.gltf", 1, 0);
#define DRAW_TO " && ochre render a.gltf --size 8x8 -o "
    command_output output = command_run(
        "mkdir links && printf old >kept.png && chmod 640 kept.png && ln -s ../kept.png links/a.png && "
        "ln -s later.png links/b.png && ln -s /dev/stdout links/c.png" DRAW_TO "new/deep/a.png" DRAW_TO
        "links/a.png" DRAW_TO "links/b.png" DRAW_TO "links/c.png | cmp - kept.png && cmp new/deep/a.png kept.png && "
        "cmp links/later.png kept.png && stat -c %%a kept.png && stat -c %%F links/?.png | uniq");
    assert_string_equal(output.text, "640\nsymbolic link\n");
}

static void with_no_display_the_viewer_writes_the_showcase(void **state)
{
    (void)state;
    command_output output =
        command_run("ochre view --size 96x64 && ochre render --size 96x64 -o out.png && cmp out.png showcase.png");
    assert_int_equal(output.status, 0);
    assert_non_null(strstr(output.text, "showcase.png"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unlit_colour_and_background_are_exact),
        cmocka_unit_test(cameras_stand_where_they_are_told),
        cmocka_unit_test(the_library_gives_the_commands_pixels),
        cmocka_unit_test(clips_play_only_when_asked),
        cmocka_unit_test(any_model_is_framed_alike),
        cmocka_unit_test(a_camera_gives_the_picture_its_shape),
        cmocka_unit_test(the_files_lights_cast_shadows_and_are_dimmed),
        cmocka_unit_test(traced_light_has_the_same_lamp_and_shadow_and_the_same_bytes_each_time),
        cmocka_unit_test(a_camera_inside_the_model_gets_live_light_in_any_batch),
        cmocka_unit_test(depth_normals_and_ids_are_those_of_the_pixels_centre),
        cmocka_unit_test(an_exr_is_linear_exposed_and_premultiplied),
        cmocka_unit_test(a_panorama_is_the_only_light_and_the_default_background),
        cmocka_unit_test(an_output_gets_its_folder_follows_a_link_and_keeps_its_mode),
        cmocka_unit_test(with_no_display_the_viewer_writes_the_showcase),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
