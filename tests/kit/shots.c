/* Product shots in the studio: fitted orbits, the ground shadow, many samples, glass, and the default light. */
#include "base/common.h"
#include "base/file.h"
#include "base/half.h"
#include "support/command.h"

#include <string.h>

enum {
    SIDE = 64,
    MIDDLE = SIDE / 2,
    ALPHA = 3,
};

typedef uint8_t picture[SIDE][SIDE][4];

static test_host host;
static ochre_context *gfx;
static ochre_studio *studio;
static ochre_studio_desc desc;
static ochre_shot shot;
static picture pixels, other;

static int open_context(void **state)
{
    (void)state;
    command_write_square("square.gltf", 1, 0);
    assert_ok(ochre_create(&(ochre_desc){1, 1, .exact = true, .hooks = test_hooks(&host)}, &gfx));
    return ochre_resize(gfx, 0, 0);
}

static int close_context(void **state)
{
    (void)state;
    ochre_studio_destroy(studio);
    ochre_destroy(gfx);
    return host.live_allocations != 0;
}

static int reset(void **state)
{
    (void)state;
    desc = ochre_studio_desc_default();
    desc.tonemap = OCHRE_TONEMAP_NONE;
    desc.background = OCHRE_BACKGROUND_COLOR;
    shot = ochre_shot_default();
    shot.width = shot.height = SIDE;
    return 0;
}

static void open_model(const char *name)
{
    ochre_studio_destroy(studio);
    ochre_asset *asset;
    assert_ok(ochre_asset_load(test_scratch_path(name), NULL, &asset));
    desc.asset = asset;
    assert_ok(ochre_studio_create(gfx, &desc, &studio));
    ochre_asset_free(asset);
}

#define UNLIT "{'extensions':{'KHR_materials_unlit':{}}}"
#define GLASS                                                                                                          \
    "{'pbrMetallicRoughness':{'metallicFactor':0,'roughnessFactor':0},"                                                \
    "'extensions':{'KHR_materials_transmission':{'transmissionFactor':1}}}"

/* The mesh is a square two units a side that faces +Z. The clip lifts the first node from y = 0 to y = 1. */
static void open_nodes(const char *nodes, const char *material)
{
    static const float KEYS[] = {0, 1, 0, 0, 0, 0, 1, 0};
    assert_ok(file_write(NULL, test_scratch_path("keys.bin"), KEYS, sizeof KEYS));
    command_write_json("a.gltf",
                       "{'asset':{'version':'2.0'},'nodes':[%s],'materials':[%s],"
                       "'meshes':[{'primitives':[{'mode':5,'attributes':{'POSITION':0},'material':0}]}],"
                       "'animations':[{'samplers':[{'input':1,'output':2}],"
                       "'channels':[{'sampler':0,'target':{'node':0,'path':'translation'}}]}],"
                       "'buffers':[{'uri':'square.bin','byteLength':48},{'uri':'keys.bin','byteLength':32}],"
                       "'bufferViews':[{'buffer':0,'byteLength':48},{'buffer':1,'byteLength':32}],"
                       "'accessors':[{'bufferView':0,'componentType':5126,'count':4,'type':'VEC3'},"
                       "{'bufferView':1,'componentType':5126,'count':2,'type':'SCALAR'},"
                       "{'bufferView':1,'byteOffset':8,'componentType':5126,'count':2,'type':'VEC3'}]}",
                       nodes, material);
    open_model("a.gltf");
}

#define UPRIGHT "{'mesh':0}"

/* It faces down, so from above it is culled, and the ground under it shows. */
#define FACE_DOWN "{'mesh':0,'rotation':[0.70710678,0,0,0.70710678]"

static void render(ochre_output output, picture out)
{
    ochre_image image;
    assert_ok(ochre_studio_render(studio, &shot, output, &image));
    memcpy(out, image.pixels, sizeof(picture));
    ochre_image_free(&image);
}

static ochre_camera aim(void)
{
    ochre_camera camera;
    assert_ok(ochre_studio_aim(studio, &shot, &camera));
    return camera;
}

/* One unit is 16 pixels. */
static void look_at_the_origin(float theta, float phi)
{
    shot.has_target = true;
    shot.lens.ortho_half_height = 2;
    ochre_shot_set_orbit(&shot, theta, phi, 4);
}

static void an_orbit_with_no_radius_leaves_the_margin(void **state)
{
    (void)state;
    open_nodes(UPRIGHT, UNLIT);
    shot.lens.fov_y = ochre_radians(90);
    shot.margin = 0.25f;
    ochre_shot_set_direction(&shot, 0, 90);
    assert_near(aim().position.z, 2, 1e-5);

    /* The upright edges go round a circle of radius 1, and come nearest the top of the picture in front. */
    shot.fit = OCHRE_FIT_TURN;
    for (int step = 0; step < 3; step++) {
        shot.yaw = (float)step;
        assert_near(ochre_vec3_length(aim().position), 3, 1e-3);
    }
    shot.margin = 0.5f;
    assert_int_equal(ochre_studio_aim(studio, &shot, &(ochre_camera){0}), OCHRE_ERROR_ARGUMENT);
    assert_logged(&host, "margin");
}

static void open_floor_tile(const char *material)
{
    desc.ground = OCHRE_GROUND_SHADOW;
    open_nodes(FACE_DOWN "}", material);
    look_at_the_origin(0, 0);
}

/* The tile blocks both domes wholly, which leaves exp(-3) of the light. That is 65 in a gamma of 2.2. */
static void the_ground_shadow_is_kept_in_alpha(void **state)
{
    (void)state;
    open_floor_tile(UNLIT);
    render(OCHRE_OUTPUT_COLOR, pixels);
    assert_near(pixels[MIDDLE][MIDDLE][ALPHA], 255 - 65, 2);
    assert_int_equal(pixels[MIDDLE][MIDDLE][0], 0);
    assert_int_equal(pixels[MIDDLE][0][ALPHA], 0);
    ochre_image linear;
    assert_ok(ochre_studio_render(studio, &shot, OCHRE_OUTPUT_LINEAR, &linear));
    assert_near(float_from_half(((uint16_t *)linear.pixels)[4 * (MIDDLE * SIDE + MIDDLE) + ALPHA]), 1 - exp(-3), 0.01);
    ochre_image_free(&linear);

    assert_ok(ochre_studio_set_background(studio, OCHRE_BACKGROUND_COLOR, (ochre_color){1, 1, 1, 1}));
    render(OCHRE_OUTPUT_COLOR, other);
    for (int x = 0; x < SIDE; x++)
        assert_near(other[MIDDLE][x][0], 255 - pixels[MIDDLE][x][ALPHA], 4);
    render(OCHRE_OUTPUT_DEPTH, other);
    assert_memory_equal(other, &(picture){0}, sizeof other);
    ochre_shot_set_orbit(&shot, 0, 180, 4);
    render(OCHRE_OUTPUT_COLOR, pixels);
    assert_int_equal(pixels[MIDDLE][MIDDLE + 17][0], 255);
}

/* A post makes the tile at x > 0, z > 0 stand half a unit over the ground, which is 0.22 of the tall dome. Under its
 * middle the shade is the integral of (1 - 0.22^2 / u)^2 for u from 0.062 to 1, or 0.70. */
static void the_shadow_is_soft_and_lies_under_what_casts_it(void **state)
{
    (void)state;
    desc.ground = OCHRE_GROUND_SHADOW;
    open_nodes(FACE_DOWN ",'translation':[0.5,0.5,1],'scale':[0.5,0.5,1]},"
                         "{'mesh':0,'translation':[-1,0.25,-1],'scale':[0.01,0.25,1]}",
               UNLIT);
    look_at_the_origin(0, 0);
    render(OCHRE_OUTPUT_COLOR, pixels);
    uint8_t(*row)[4] = pixels[MIDDLE + 16];
    assert_near(row[MIDDLE + 8][ALPHA], 255 * (1 - exp(-1.5 * 0.70 / 2.2)), 4);
    assert_int_equal(pixels[MIDDLE - 16][MIDDLE + 8][ALPHA], 0);
    assert_int_equal(row[MIDDLE - 12][ALPHA], 0);
    for (int x = MIDDLE - 12; x < MIDDLE + 4; x++)
        assert_int_in_range(row[x + 1][ALPHA] - row[x][ALPHA], 0, 40);
}

static void the_ground_stays_while_the_model_jumps(void **state)
{
    (void)state;
    open_floor_tile(UNLIT);
    assert_ok(ochre_studio_set_framed_times(studio, (float[]){0, 1}, 2));
    shot.has_time = true;
    render(OCHRE_OUTPUT_COLOR, pixels);
    shot.time = 1;
    render(OCHRE_OUTPUT_COLOR, other);
    assert_near(pixels[MIDDLE][MIDDLE][ALPHA], 255 - 65, 2);

    /* Only the tall dome reaches it, so less than half of the shade is left. */
    assert_int_in_range(other[MIDDLE][MIDDLE][ALPHA], 20, 126);
}

static void the_framing_leaves_room_for_the_shadow(void **state)
{
    (void)state;
    open_floor_tile(UNLIT);
    shot = ochre_shot_default();
    shot.width = shot.height = SIDE;
    ochre_shot_set_direction(&shot, 0, 0);
    shot.margin = 0;
    assert_ok(ochre_studio_set_ground(studio, OCHRE_GROUND_NONE));
    assert_near(aim().position.y, 1 / tanf(ochre_radians(17.5f)), 1e-4);
    assert_ok(ochre_studio_set_ground(studio, OCHRE_GROUND_SHADOW));
    assert_true(aim().position.y > 1.1 / tanf(ochre_radians(17.5f)));
    assert_int_equal(ochre_studio_set_ground(studio, (ochre_ground)2), OCHRE_ERROR_ARGUMENT);
    assert_logged(&host, "ground");
}

/* A red tile covers half of each pixel along its edge, over ground that a hidden tile shades wholly. */
static void no_fringe_parts_the_model_from_its_shadow(void **state)
{
    (void)state;
    desc.ground = OCHRE_GROUND_SHADOW;
    desc.background_color = (ochre_color){1, 1, 1, 1};
    open_nodes(FACE_DOWN "},{'mesh':0,'rotation':[-0.70710678,0,0,0.70710678],'translation':[0.03125,0.01,0],"
                         "'scale':[0.25,0.25,1]}",
               "{'pbrMetallicRoughness':{'baseColorFactor':[0.2,0,0,1]},'extensions':{'KHR_materials_unlit':{}}}");
    look_at_the_origin(0, 0);
    render(OCHRE_OUTPUT_COLOR, pixels);
    const uint8_t *edge = pixels[MIDDLE][MIDDLE + 4];
    assert_near(edge[0], 255 * (1.055 * pow((0.2 + exp(-3)) / 2, 1 / 2.4) - 0.055), 3);
    assert_near(edge[1], 255 * (1.055 * pow(exp(-3) / 2, 1 / 2.4) - 0.055), 3);
}

static void the_shadow_leaves_the_model_in_the_middle(void **state)
{
    (void)state;
    desc.ground = OCHRE_GROUND_SHADOW;
    open_nodes(UPRIGHT, UNLIT);
    shot.lens.fov_y = ochre_radians(2);
    shot.margin = 0;
    ochre_shot_set_direction(&shot, 0, 45);
    ochre_camera camera = aim();
    assert_near(camera.target.y, 0, 0.01);
    assert_near(camera.target.z, 0, 0.01);
}

static void one_path_a_pixel_gives_a_smooth_shadow(void **state)
{
    (void)state;
    desc.light = OCHRE_STUDIO_LIGHT_TRACED;
    desc.samples = desc.unbiased = 1;
    open_floor_tile(UNLIT);
    render(OCHRE_OUTPUT_COLOR, pixels);
    for (int x = MIDDLE - 8; x < MIDDLE + 8; x++)
        assert_near(pixels[MIDDLE][x][ALPHA], 255 - 65, 2);
    assert_int_equal(pixels[MIDDLE][MIDDLE + 23][ALPHA], 0);
}

/* The square's right edge covers 3 sixteenths of a pixel, and its top 13. */
static void many_samples_measure_coverage(void **state)
{
    (void)state;
    desc.samples = 16;
    open_nodes("{'mesh':0,'translation':[0.01171875,0.05078125,0]}", UNLIT);
    look_at_the_origin(0, 90);
    render(OCHRE_OUTPUT_COLOR, pixels);
    assert_memory_equal(pixels[MIDDLE][MIDDLE + 16], ((uint8_t[]){255, 255, 255, 48}), 4);
    assert_memory_equal(pixels[MIDDLE - 17][MIDDLE], ((uint8_t[]){255, 255, 255, 207}), 4);

    assert_ok(ochre_studio_set_background(studio, OCHRE_BACKGROUND_COLOR, ochre_rgb(0, 7, 201)));
    render(OCHRE_OUTPUT_COLOR, pixels);
    assert_memory_equal(pixels[0][0], ((uint8_t[]){0, 7, 201, 255}), 4);
    assert_near(pixels[MIDDLE][MIDDLE + 16][0], 255 * (1.055 * pow(3.0 / 16, 1 / 2.4) - 0.055), 1);
    ochre_image linear;
    assert_ok(ochre_studio_render(studio, &shot, OCHRE_OUTPUT_LINEAR, &linear));
    assert_near(float_from_half(((uint16_t *)linear.pixels)[4 * (MIDDLE * SIDE + MIDDLE + 16)]), 3.0 / 16, 1e-3);
    ochre_image_free(&linear);

    desc.samples = OCHRE_MAX_STUDIO_SAMPLES + 1;
    ochre_studio_scene scene = ochre_studio_scene_default();
    desc.asset = NULL;
    desc.scene = &scene;
    assert_int_equal(ochre_studio_create(gfx, &desc, &(ochre_studio *){0}), OCHRE_ERROR_ARGUMENT);
    assert_logged(&host, "at most 256");
}

/* Face on, a pane reflects 4%. */
static void glass_is_clear_in_any_light(void **state)
{
    (void)state;
    ochre_color grey[2] = {{0.5f, 0.5f, 0.5f, 1}, {0.5f, 0.5f, 0.5f, 1}};
    const ochre_image panorama = {2, 1, OCHRE_RGBA32F, .pixels = grey};
    open_nodes(UPRIGHT, GLASS);
    look_at_the_origin(0, 90);
    render(OCHRE_OUTPUT_COLOR, pixels);
    assert_near(pixels[MIDDLE][MIDDLE][ALPHA], 0.04 * 255, 1.5);
    assert_ok(ochre_studio_set_panorama(studio, &panorama));
    render(OCHRE_OUTPUT_COLOR, pixels);
    assert_near(pixels[MIDDLE][MIDDLE][ALPHA], 0.04 * 255, 1.5);
}

/* With 8 paths and no filter, alpha would be off by 0.13 on average in the veil, and by 0.06 in the glass. */
static void traced_alpha_is_denoised_within_sharp_outlines(void **state)
{
    (void)state;
    static const struct {
        const char *material;
        double alpha, error;
    } CASES[] = {
        {"{'alphaMode':'BLEND','pbrMetallicRoughness':{'baseColorFactor':[1,1,1,0.3]}}", 0.3, 0.035},
        {GLASS, 0.04, 0.02},
        {"{}", 1, 0},
    };
    desc.light = OCHRE_STUDIO_LIGHT_TRACED;
    desc.samples = 8;
    desc.bounces = 2;
    look_at_the_origin(0, 90);
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        open_nodes(UPRIGHT, CASES[i].material);
        render(OCHRE_OUTPUT_COLOR, pixels);
        double error = 0;
        for (int y = MIDDLE - 16; y < MIDDLE + 16; y++) {
            for (int x = MIDDLE - 16; x < MIDDLE + 16; x++)
                error += fabs(pixels[y][x][ALPHA] / 255.0 - CASES[i].alpha) / (32 * 32);
            assert_int_equal(pixels[y][MIDDLE + 17][ALPHA], 0);
        }
        assert_near(error, 0, CASES[i].error);
    }
}

static ochre_vec4 middle_of(ochre_output output)
{
    ochre_image image;
    assert_ok(ochre_studio_render(studio, &shot, output, &image));
    ochre_vec4 texel = ((ochre_vec4 *)image.pixels)[MIDDLE * SIDE + MIDDLE];
    ochre_image_free(&image);
    return texel;
}

static void surfaces_are_of_the_pixels_centre_whatever_the_samples(void **state)
{
    (void)state;
    desc.samples = 16;
    open_nodes("{'mesh':0,'translation':[100,0,0]}", "{}");
    look_at_the_origin(60, 90);
    shot.target.x = 100;
    assert_near(middle_of(OCHRE_OUTPUT_CAMERA_NORMALS).x, -sqrt(0.75), 1e-3);
    assert_near(middle_of(OCHRE_OUTPUT_POSITION).x, 100 + 2.0 / 32, 1e-3);
    assert_near(middle_of(OCHRE_OUTPUT_POSITION).y, -1.0 / 32, 1e-3);
}

static void settings_change_between_shots(void **state)
{
    (void)state;
    open_model("square.gltf");
    look_at_the_origin(0, 90);
    shot.has_time = true;
    shot.time = 1;
    assert_ok(ochre_studio_set_clip(studio, "sink"));
    assert_ok(ochre_studio_set_exposure(studio, 0.5f));
    assert_int_equal(ochre_studio_set_clip(studio, "fly"), OCHRE_ERROR_ARGUMENT);
    assert_int_equal(ochre_studio_set_exposure(studio, -1), OCHRE_ERROR_ARGUMENT);
    render(OCHRE_OUTPUT_COLOR, pixels);
    assert_int_equal(pixels[MIDDLE - 1][MIDDLE][ALPHA], 0);
    assert_near(pixels[MIDDLE][MIDDLE][0], 187.5, 1);
}

/* Middle grey is 118. A mirror that is seen through a wide lens shows a light and a flag on every side of the room. */
static void the_default_room_keeps_colours_and_gives_metal_contrast(void **state)
{
    (void)state;
    open_nodes(UPRIGHT, "{'pbrMetallicRoughness':{'baseColorFactor':[0.18,0.18,0.18,1],'metallicFactor':0}}");
    render(OCHRE_OUTPUT_COLOR, pixels);
    assert_int_in_range(pixels[MIDDLE][MIDDLE][1], 118, 140);
    assert_near(pixels[MIDDLE][MIDDLE][0], pixels[MIDDLE][MIDDLE][2], 2);

    open_nodes(UPRIGHT, "{'pbrMetallicRoughness':{'roughnessFactor':0}}");
    shot.lens.fov_y = ochre_radians(100);
    ochre_shot_set_orbit(&shot, 0, 72, 0.5f);
    for (int side = 0; side < 4; side++) {
        assert_ok(ochre_studio_set_environment_rotation(studio, (float)side * OCHRE_PI / 2));
        render(OCHRE_OUTPUT_COLOR, pixels);
        int darkest = 255;
        int brightest = 0;
        for (int x = 0; x < SIDE; x++) {
            darkest = MIN(darkest, pixels[MIDDLE][x][1]);
            brightest = MAX(brightest, pixels[MIDDLE][x][1]);
        }
        assert_true(darkest < 80);
        assert_int_equal(brightest, 255);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(an_orbit_with_no_radius_leaves_the_margin, reset),
        cmocka_unit_test_setup(the_ground_shadow_is_kept_in_alpha, reset),
        cmocka_unit_test_setup(the_shadow_is_soft_and_lies_under_what_casts_it, reset),
        cmocka_unit_test_setup(the_ground_stays_while_the_model_jumps, reset),
        cmocka_unit_test_setup(the_framing_leaves_room_for_the_shadow, reset),
        cmocka_unit_test_setup(no_fringe_parts_the_model_from_its_shadow, reset),
        cmocka_unit_test_setup(the_shadow_leaves_the_model_in_the_middle, reset),
        cmocka_unit_test_setup(one_path_a_pixel_gives_a_smooth_shadow, reset),
        cmocka_unit_test_setup(many_samples_measure_coverage, reset),
        cmocka_unit_test_setup(glass_is_clear_in_any_light, reset),
        cmocka_unit_test_setup(traced_alpha_is_denoised_within_sharp_outlines, reset),
        cmocka_unit_test_setup(surfaces_are_of_the_pixels_centre_whatever_the_samples, reset),
        cmocka_unit_test_setup(settings_change_between_shots, reset),
        cmocka_unit_test_setup(the_default_room_keeps_colours_and_gives_metal_contrast, reset),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
