/* The studio: framing, sky domes, a file's lamps and cameras, and map coordinates. */
#include "base/common.h"
#include "base/file.h"
#include "kit/studio/subject.h"
#include "support/command.h"

#include <string.h>
#include <unistd.h>

enum {
    SIDE = 64,
    GREEN = 0x00ff00,
};

static test_host host;
static ochre_context *gfx;
static ochre_studio *studio;
static ochre_studio_desc desc;
static ochre_shot shot;
static uint8_t pixels[SIDE][SIDE][4];

static int open_context(void **state)
{
    (void)state;
    static const float OCTAHEDRON[] = {1, 0, 0, 0, 0, 1, -1, 0, 0, 0, 0, -1, 0, 1, 0, 0, -1, 0};
    static const uint16_t INWARDS[] = {0, 1, 4, 1, 2, 4, 2, 3, 4, 3, 0, 4, 1, 0, 5, 2, 1, 5, 3, 2, 5, 0, 3, 5,
                                       1, 0, 4, 2, 1, 4, 3, 2, 4, 0, 3, 4, 0, 1, 5, 1, 2, 5, 2, 3, 5, 3, 0, 5};
    assert_ok(file_write(NULL, test_scratch_path("corners.bin"), OCTAHEDRON, sizeof OCTAHEDRON));
    assert_ok(file_write(NULL, test_scratch_path("faces.bin"), INWARDS, sizeof INWARDS));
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

/* The meshes are squares two units a side that face +Z, and octahedra whose corners are one unit out. */
#define GREY_SQUARE "{'mesh':0"
#define UNLIT_SQUARE "{'mesh':1"
#define EMISSIVE_SQUARE "{'mesh':2"
#define DOME "{'mesh':3"
#define EMISSIVE_HALF_DOME "{'mesh':4"
#define TWO_SIDED_BALL "{'mesh':5"
#define LAMP "{'extensions':{'KHR_lights_punctual':{'light':0}}"

static void open_nodes(const char *nodes, double candela)
{
    command_write_json(
        "a.gltf",
        "{'asset':{'version':'2.0'},'nodes':[%s],"
        "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'point','intensity':%g}]}},"
        "'cameras':[{'name':'1','type':'perspective','perspective':{'aspectRatio':2,'yfov':0.927295218,'znear':1}},"
        "{'name':'0','type':'orthographic','orthographic':{'xmag':8,'ymag':2,'znear':1,'zfar':9}}],"
        "'meshes':[{'primitives':[{'mode':5,'attributes':{'POSITION':0},'material':0}]},"
        "{'primitives':[{'mode':5,'attributes':{'POSITION':0},'material':1}]},"
        "{'primitives':[{'mode':5,'attributes':{'POSITION':0},'material':2}]},"
        "{'primitives':[{'indices':2,'attributes':{'POSITION':1},'material':1}]},"
        "{'primitives':[{'indices':3,'attributes':{'POSITION':1},'material':2}]},"
        "{'primitives':[{'indices':4,'attributes':{'POSITION':1},'material':3}]}],"
        "'materials':[{'pbrMetallicRoughness':{'baseColorFactor':[0.5,0.5,0.5,1],'metallicFactor':0}},"
        "{'pbrMetallicRoughness':{'baseColorFactor':[0,1,0,1]},'extensions':{'KHR_materials_unlit':{}}},"
        "{'emissiveFactor':[0,1,0],'pbrMetallicRoughness':{'baseColorFactor':[0,0,0,1]}},"
        "{'doubleSided':true,'extensions':{'KHR_materials_unlit':{}}}],"
        "'buffers':[{'uri':'square.bin','byteLength':48},{'uri':'corners.bin','byteLength':72},"
        "{'uri':'faces.bin','byteLength':96}],"
        "'bufferViews':[{'buffer':0,'byteLength':48},{'buffer':1,'byteLength':72},{'buffer':2,'byteLength':96}],"
        "'accessors':[{'bufferView':0,'componentType':5126,'count':4,'type':'VEC3'},"
        "{'bufferView':1,'componentType':5126,'count':6,'type':'VEC3'},"
        "{'bufferView':2,'componentType':5123,'count':24,'type':'SCALAR'},"
        "{'bufferView':2,'componentType':5123,'count':12,'type':'SCALAR'},"
        "{'bufferView':2,'byteOffset':48,'componentType':5123,'count':24,'type':'SCALAR'}]}",
        nodes, candela);
    open_model("a.gltf");
}

static color_patch render(ochre_output output, uint32_t color)
{
    ochre_image image;
    assert_ok(ochre_studio_render(studio, &shot, output, &image));
    memcpy(pixels, image.pixels, sizeof pixels);
    color_patch patch = color_patch_find(&image, color);
    ochre_image_free(&image);
    return patch;
}

static ochre_camera aim(void)
{
    ochre_camera camera;
    assert_ok(ochre_studio_aim(studio, &shot, &camera));
    return camera;
}

/* One unit at z = 0 is 8 pixels. */
static void face_the_origin(void)
{
    shot.has_target = true;
    shot.lens.fov_y = ochre_radians(90);
    ochre_shot_set_orbit(&shot, 0, 90, 4);
}

/* The square rises from y = 0 to y = 1. */
static void one_framing_holds_every_time(void **state)
{
    (void)state;
    open_model("square.gltf");
    assert_ok(ochre_studio_set_framed_times(studio, (float[]){1, 0, 1}, 3));
    shot.has_time = true;
    ochre_camera first = aim();
    color_patch low = render(OCHRE_OUTPUT_COLOR, SQUARE_COLOR);
    shot.time = 1;
    assert_true(ochre_vec3_equal(aim().position, first.position));
    color_patch high = render(OCHRE_OUTPUT_COLOR, SQUARE_COLOR);
    assert_int_in_range(high.top, 2, 7);
    assert_int_in_range(low.bottom, SIDE - 7, SIDE - 2);
    assert_true(low.top - high.top > SIDE / 5);
    ochre_shot_set_orbit(&shot, 0, 90, 4);
    assert_near(aim().target.y, 0.5, 1e-6);
}

#define FAR "'scale':[50,50,50]"

static void a_sky_dome_is_not_framed_and_casts_no_shadow(void **state)
{
    (void)state;
    open_nodes(GREY_SQUARE "}", 0);
    ochre_camera alone = aim();
    render(OCHRE_OUTPUT_COLOR, 0);
    int lit = pixels[SIDE / 2][SIDE / 2][0];
    static const char *const skies[] = {
        GREY_SQUARE "}," DOME "," FAR "}",
        GREY_SQUARE "}," EMISSIVE_HALF_DOME "," FAR "}",
        GREY_SQUARE "}," TWO_SIDED_BALL "," FAR "}," DOME ",'scale':[300,300,300]}",
        GREY_SQUARE "}," UNLIT_SQUARE "," FAR ",'translation':[0,0,-50]}," UNLIT_SQUARE "," FAR
                    ",'translation':[0,0,50],'rotation':[0,1,0,0]}," UNLIT_SQUARE "," FAR
                    ",'translation':[0,50,0],'rotation':[0.70710678,0,0,0.70710678]}," UNLIT_SQUARE "," FAR
                    ",'translation':[-50,0,0],'rotation':[0,0.70710678,0,0.70710678]}," UNLIT_SQUARE "," FAR
                    ",'translation':[50,0,0],'rotation':[0,-0.70710678,0,0.70710678]}",
    };
    for (size_t i = 0; i < COUNT_OF(skies); i++) {
        open_nodes(skies[i], 0);
        assert_near(ochre_vec3_distance(aim().position, alone.position), 0, 1e-5);
        render(OCHRE_OUTPUT_COLOR, 0);
        assert_int_in_range(pixels[SIDE / 2][SIDE / 2][0], lit - 1, lit + 1);
    }
}

static void the_camera_stays_inside_a_dome_that_would_hide_everything(void **state)
{
    (void)state;
    open_nodes(GREY_SQUARE ",'scale':[20,20,20]}," TWO_SIDED_BALL "," FAR "}", 0);
    ochre_vec3 eye = aim().position;
    assert_near(fabsf(eye.x) + fabsf(eye.y) + fabsf(eye.z), 47.5, 1e-3);
    assert_near(ochre_vec3_length(aim().target), 0, 1e-5);
}

/* An unlit floor, an unlit wall, and a ball with something that sticks out of it. Each must fit in the picture. */
static void other_unlit_things_are_framed(void **state)
{
    (void)state;
    static const char *const scenes[] = {
        GREY_SQUARE "}," UNLIT_SQUARE "," FAR ",'translation':[0,-1,0],'rotation':[-0.70710678,0,0,0.70710678]}",
        GREY_SQUARE "}," UNLIT_SQUARE "," FAR ",'translation':[0,0,-1]}",
        GREY_SQUARE ",'scale':[55,9,9]}," TWO_SIDED_BALL "," FAR "}",
    };
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        open_nodes(scenes[i], 0);
        ochre_camera camera = aim();
        ochre_frustum frustum = ochre_camera_frustum(&camera, 1);
        assert_true(ochre_frustum_sees_point(&frustum, ochre_v3(49, -1, -1)));
    }
}

/* The panorama is black. Dimmed to 3 lux, the lamps give the grey square 0.5 * 3 / pi, which is 184 in sRGB. */
static void bright_lamps_are_dimmed_and_what_glows_is_not(void **state)
{
    (void)state;
    face_the_origin();
    static uint8_t black[4][8][4];
    const ochre_image panorama = {8, 4, .pixels = black};
#define SQUARES GREY_SQUARE "}," UNLIT_SQUARE ",'translation':[-3,0,0]}," EMISSIVE_SQUARE ",'translation':[3,0,0]},"
#define FRONT_LAMP LAMP ",'translation':[0,0,10]}"
    static const char *const scenes[] = {SQUARES FRONT_LAMP, SQUARES FRONT_LAMP "," FRONT_LAMP "," FRONT_LAMP};
    for (int i = 0; i < 3; i++) {
        desc.panorama = i ? &panorama : NULL;
        open_nodes(scenes[i / 2], i < 2 ? 54351 : 600);
        render(OCHRE_OUTPUT_COLOR, 0);
        assert_int_equal(pixels[32][8][1], 255);
        assert_int_equal(pixels[32][56][1], 255);
        if (i) assert_near(pixels[32][32][0], 184, 5);
    }
}

/* The perspective camera sees 4 units to each side at the square, and the orthographic one 8. */
static void a_narrow_picture_shows_all_that_the_files_camera_sees(void **state)
{
    (void)state;
    open_nodes(UNLIT_SQUARE "},{'camera':0,'translation':[0,0,4]},{'camera':1,'translation':[0,0,4]}", 0);
    shot.camera = "0";
    assert_int_equal(render(OCHRE_OUTPUT_COLOR, GREEN).count, 16 * 16);
    shot.camera = "1";
    assert_int_equal(render(OCHRE_OUTPUT_COLOR, GREEN).count, 8 * 8);
}

/* Floats lie half a unit apart there. The last camera is turned by a rotation that was rounded to three decimals. */
static void cameras_at_map_coordinates_stand_exactly(void **state)
{
    (void)state;
    open_nodes("{'translation':[5400000.125,0,0],'children':[1,2]}," UNLIT_SQUARE
               "},{'camera':0,'translation':[0.125,0,4]}",
               0);
    command_write_json("v.json", "{'defaults':{'axes':'opengl','fov':90,'size':[64,64]},'views':["
                                 "{'output':'0.png','position':[5400000.25,0,4],'target':[5400000.25,0,0]},"
                                 "{'output':'1.png','orbit':[0,90,4],'target':[5400000.25,0,0]},"
                                 "{'output':'2.png','pose':[[1,0,0,5400000.25],[0,1,0,0],[0,0,1,4]]},"
                                 "{'output':'3.png','camera':0},"
                                 "{'output':'4.png','extrinsics':[[0.999,0,0,-5394600.24975],[0,1,0,0],[0,0,1,-4]]}]}");
    char folder[4096];
    assert_non_null(getcwd(folder, sizeof folder));
    assert_int_equal(chdir(test_scratch_path("")), 0);
    ochre_dataset_desc dataset = ochre_dataset_desc_default();
    dataset.model = "a.gltf";
    dataset.views = "v.json";
    dataset.studio = &desc;
    desc.asset = NULL;
    ochre_dataset_counts counts;
    assert_ok(ochre_dataset_render(gfx, &dataset, &counts));
    assert_int_equal(chdir(folder), 0);
    assert_int_equal(counts.drawn, 5);
    for (char name[] = "0.png"; name[0] < '5'; name[0]++) {
        ochre_image image;
        assert_ok(ochre_image_load(NULL, test_scratch_path(name), &image));
        color_patch patch = color_patch_find(&image, GREEN);
        ochre_image_free(&image);
        assert_int_equal(patch.count, 16 * 16);
        assert_int_equal(patch.left, 23);
    }
}

/* The squares span pixels 8 to 24 and 40 to 56. */
static void only_the_chosen_parts_are_outlined(void **state)
{
    (void)state;
    open_nodes(UNLIT_SQUARE ",'translation':[-2,0,0]}," UNLIT_SQUARE ",'translation':[2,0,0]}", 0);
    face_the_origin();
    assert_ok(ochre_studio_set_outlined(studio, (bool[]){false, true}));
    render(OCHRE_OUTPUT_COLOR, GREEN);
    assert_memory_equal(pixels[32][7], pixels[32][0], 3);
    assert_true(pixels[32][56][0] > 200 && pixels[32][56][2] < 60);

    ochre_model_options options;
    ochre_model model = ochre_studio_model(studio, &options);
    ochre_hit hit;
    ochre_ray ray = {{2.5f, 0, 4}, {0, 0, -1}};
    assert_true(ochre_model_intersect_with(gfx, model, ochre_mat4_identity(), &options, ray, &hit));
    assert_int_equal(hit.part, 1);
    assert_int_equal(ochre_model_material_index(gfx, model, hit.part, options.variant), 1);

    assert_ok(ochre_studio_set_outlined(studio, NULL));
    render(OCHRE_OUTPUT_COLOR, GREEN);
    assert_memory_equal(pixels[32][56], pixels[32][0], 3);
}

enum {
    DIRT_SIDE = 512 /* 1 1/3 MiB with mips */
};

/* It has an occlusion map, whose one channel takes half a byte a texel in place of four when it is compressed. */
static void write_dirty_triangle(void)
{
    static uint8_t texels[DIRT_SIDE][DIRT_SIDE][4];
    assert_ok(
        ochre_image_save(NULL, &(ochre_image){DIRT_SIDE, DIRT_SIDE, .pixels = texels}, test_scratch_path("dirt.png")));
    command_write_json("dirty.gltf",
                       "{'asset':{'version':'2.0'},'nodes':[{'mesh':0}],'images':[{'uri':'dirt.png'}],"
                       "'textures':[{'source':0}],'materials':[{'occlusionTexture':{'index':0}}],"
                       "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':1},'material':0}]}],"
                       "'buffers':[{'uri':'corners.bin','byteLength':72}],'bufferViews':[{'buffer':0,'byteLength':72}],"
                       "'accessors':[{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3'},"
                       "{'bufferView':0,'componentType':5126,'count':3,'type':'VEC2'}]}");
}

/* All that the models' textures take, as a share of one whole copy of that map. */
static double share_of_dirt(void)
{
    ochre_resource rows[64];
    uint32_t count = ochre_list_resources(gfx, rows, COUNT_OF(rows));
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < MIN(count, COUNT_OF(rows)); i++)
        bytes += strstr(rows[i].label, "images[0]") ? rows[i].gpu_bytes : 0;
    return (double)bytes / (4.0 * DIRT_SIDE * DIRT_SIDE * 4 / 3);
}

static void a_small_model_is_compressed_only_on_demand(void **state)
{
    (void)state;
    write_dirty_triangle();
    const double shares[] = {
        [OCHRE_STUDIO_COMPRESSION_OFF] = 1, [OCHRE_STUDIO_COMPRESSION_AUTO] = 1, [OCHRE_STUDIO_COMPRESSION_ON] = 0.125};
    for (uint32_t i = 0; i < COUNT_OF(shares); i++) {
        desc.compress_textures = i;
        open_model("dirty.gltf");
        assert_near(share_of_dirt(), shares[i], 0.05);
    }
    ochre_studio_scene scene = ochre_studio_scene_default();
    desc.asset = NULL;
    desc.scene = &scene;
    desc.compress_textures = COUNT_OF(shares);
    assert_int_equal(ochre_studio_create(gfx, &desc, &(ochre_studio *){NULL}), OCHRE_ERROR_ARGUMENT);
    assert_logged(&host, "compress_textures");
}

static void a_model_is_compressed_past_its_threshold(void **state)
{
    (void)state;
    write_dirty_triangle();
    open_model("square.gltf");
    ochre_asset *asset;
    assert_ok(ochre_asset_load(test_scratch_path("dirty.gltf"), NULL, &asset));
    for (uint32_t mb = 1; mb <= 2; mb++) {
        ochre_model model;
        assert_ok(ochre_model_create_with(
            gfx, asset, &(ochre_model_desc){.compress_textures = true, .compress_over_mb = mb}, &model));
        assert_near(share_of_dirt(), mb == 1 ? 0.125 : 1, 0.05);
        ochre_model_destroy(gfx, model);
    }
    ochre_asset_free(asset);
    ochre_model_desc on_a_gpu = subject_model_desc(OCHRE_STUDIO_COMPRESSION_AUTO, false);
    assert_true(on_a_gpu.compress_textures && on_a_gpu.compress_over_mb == 256);
    assert_false(subject_model_desc(OCHRE_STUDIO_COMPRESSION_AUTO, true).compress_textures);
}

static void a_streamed_model_replaces_the_old_one_once_it_is_ready(void **state)
{
    (void)state;
    write_dirty_triangle();
    desc.compress_textures = OCHRE_STUDIO_COMPRESSION_ON;
    open_model("square.gltf");
    ochre_model_options options;
    ochre_model old = ochre_studio_model(studio, &options);
    ochre_model model;
    assert_ok(ochre_studio_stream_model(studio, test_scratch_path("dirty.gltf"), NULL, &model));
    assert_int_equal(ochre_studio_set_model(studio, model), OCHRE_ERROR_ARGUMENT);
    assert_logged(&host, "not ready");
    assert_int_equal(ochre_studio_contents(studio)->triangle_count, 2);

    assert_ok(ochre_model_wait(gfx, model));
    for (int time = 0; time < 2; time++) {
        assert_ok(ochre_studio_set_model(studio, model));
        assert_int_equal(ochre_studio_contents(studio)->triangle_count, 1);
        assert_near(share_of_dirt(), 0.125, 0.05);
    }
    assert_null(ochre_model_contents(gfx, old));
}

static void bad_arguments_are_named(void **state)
{
    (void)state;
    open_model("square.gltf");
    ochre_image image;
    assert_int_equal(ochre_studio_render(studio, &(ochre_shot){0}, OCHRE_OUTPUT_COLOR, &image), OCHRE_ERROR_ARGUMENT);
    assert_logged(&host, "ochre_shot_default");
    shot.camera = "wide";
    assert_int_equal(ochre_studio_render(studio, &shot, OCHRE_OUTPUT_COLOR, &image), OCHRE_ERROR_ARGUMENT);
    assert_logged(&host, "no camera 'wide'");
    shot.height = 0;
    assert_int_equal(ochre_studio_render(studio, &shot, OCHRE_OUTPUT_COLOR, &image), OCHRE_ERROR_ARGUMENT);
    assert_logged(&host, "width and height");
    ochre_dataset_desc dataset = ochre_dataset_desc_default();
    dataset.output = "a.bmp";
    assert_int_equal(ochre_dataset_render(gfx, &dataset, NULL), OCHRE_ERROR_ARGUMENT);
    assert_logged(&host, ".webp or .exr");
}

/* The player has its model's hooks, and so the context's pool. */
static void a_crowd_outlives_its_context(void **state)
{
    (void)state;
    ochre_context *other;
    assert_ok(ochre_create(&(ochre_desc){1, 1, .hooks = test_hooks(&host)}, &other));
    ochre_model model;
    assert_ok(ochre_model_load(other, test_scratch_path("square.gltf"), &model));
    static ochre_player *players[3000];
    for (size_t i = 0; i < COUNT_OF(players); i++) {
        assert_ok(ochre_player_create(ochre_model_contents(other, model), &players[i]));
        assert_ok(ochre_player_play(players[i], 0, NULL));
    }
    ochre_destroy(other);
    ochre_player_advance_all(players, COUNT_OF(players), 0.25f);
    for (size_t i = 0; i < COUNT_OF(players); i++) {
        assert_near(ochre_player_node_local(players[i], 1).position.y, 0.25, 1e-6);
        ochre_player_destroy(players[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(one_framing_holds_every_time, reset),
        cmocka_unit_test_setup(a_sky_dome_is_not_framed_and_casts_no_shadow, reset),
        cmocka_unit_test_setup(the_camera_stays_inside_a_dome_that_would_hide_everything, reset),
        cmocka_unit_test_setup(other_unlit_things_are_framed, reset),
        cmocka_unit_test_setup(bright_lamps_are_dimmed_and_what_glows_is_not, reset),
        cmocka_unit_test_setup(a_narrow_picture_shows_all_that_the_files_camera_sees, reset),
        cmocka_unit_test_setup(cameras_at_map_coordinates_stand_exactly, reset),
        cmocka_unit_test_setup(only_the_chosen_parts_are_outlined, reset),
        cmocka_unit_test_setup(a_small_model_is_compressed_only_on_demand, reset),
        cmocka_unit_test_setup(a_model_is_compressed_past_its_threshold, reset),
        cmocka_unit_test_setup(a_streamed_model_replaces_the_old_one_once_it_is_ready, reset),
        cmocka_unit_test_setup(bad_arguments_are_named, reset),
        cmocka_unit_test(a_crowd_outlives_its_context),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
