#include "import/formats/twins.h"

#include <unistd.h>

static const char OBJ[] = "# two faces\nmtllib two.mtl\no pair\nv 0 0 0\nv 1.5 0 0\nv 0 2 0\nv 0 0 3\n"
                          "vt 0 0\nvt 1 0\nvt 0 0.75\nvn 0 0 1\n"
                          "usemtl wood\nf 1/1/1 2/2/1 3/3/1\nusemtl lamp glass\nf 1 3 4\n";

static const char MTL[] = "newmtl wood\nKd 0 0 0\nNs 250\nmap_Kd -s 2 3 -o 0.5 0.25 maps/oak wood.png\n"
                          "newmtl lamp glass\nKd 0.1 0.2 0.3\nKe 1 0.5 0.25\nd 0.5\nPr 0.2\nPm 0.7\n";

static snapshot obj_twin(test_gltf *file)
{
    ADD_FLOATS(file, "VEC3", 0, 0, 0, 1.5f, 0, 0, 0, 2, 0);
    ADD_FLOATS(file, "VEC3", 0, 0, 1, 0, 0, 1, 0, 0, 1);
    ADD_FLOATS(file, "VEC2", 0.5f, 0.75f, 2.5f, 0.75f, 0.5f, -1.5f);
    ADD_FLOATS(file, "VEC3", 0, 0, 0, 0, 2, 0, 0, 0, 3);
    test_gltf_texel(file, 200, 100, 50, 255);
    write_texel("shop/pair/maps/oak wood.png", 200, 100, 50, 255);
    write_text("shop/pair/two.mtl", MTL);
    return twin_at(
        file,
        "'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'attributes':{'POSITION':0,'NORMAL':1,'TEXCOORD_0':2},"
        "'material':0},{'attributes':{'POSITION':3},'material':1}]}],'images':[{'bufferView':4}],"
        "'textures':[{'source':0}],'materials':[{'pbrMetallicRoughness':{'baseColorTexture':{'index':0},"
        "'metallicFactor':0,'roughnessFactor':0.5}},{'emissiveFactor':[1,0.5,0.25],'pbrMetallicRoughness':{"
        "'baseColorFactor':[0.1,0.2,0.3,0.5],'metallicFactor':0.7,'roughnessFactor':0.2}}]",
        0);
}

static void an_obj_file_is_its_twin_however_it_was_saved(void **state)
{
    static const char *const CHANGES[][2] = {
        {"pair", "pair"},
        {"\n", "\r\n"},
        {"\n", "\r"},
        {"\n", " \t\n\n  "},
        {"# two faces\n", "\xef\xbb\xbf"},
        {"\nv ", "\nv\t  "},
        {"1.5", "+1.5E+000"},
        {"1.5", "1,5"},
        {"1.5", ".15e1"},
        {"0.75", ".75"},
        {"v 0 2 0", "v -.0 2 .0"},
        {"v 0 0 3", "v 0 0 6 2"},
        {"v 0 0 3", "v 0 0 3 # the tip"},
        {"f 1 3 4\n", "f -4 -2 -1"},
        {"f 1 3 4", "f 1 \\\n3 4"},
        {"two.mtl", "TWO.MTL"},
        {"two.mtl", "\"two.mtl\""},
        {"two.mtl", ".\\two.mtl"},
        {"two.mtl", "C:\\Users\\Ann Lee\\two.mtl"},
        {"two.mtl", "none.mtl two.mtl"},
        {"two.mtl", "renamed.mtl"},
        {"mtllib two.mtl\n", ""},
        {"o pair\n", "g\ns off\n"},
    };
    test_gltf *file = *state;
    snapshot twin = obj_twin(file);
    write_text("shop/pair/none.mtl", "");
    for (size_t i = 0; i < COUNT_OF(CHANGES); i++) {
        assert_ok(load_text(file, "shop/pair/two.obj", replaced(OBJ, CHANGES[i][0], CHANGES[i][1])));
        assert_twins(take_snapshot(file), twin);
        assert_int_equal(file->host.warnings, 0);
    }
    assert_survives_lack_of_memory("shop/pair/two.obj");
    assert_ok(load_text(file, "shop/pair/no extension", OBJ));
    assert_twins(take_snapshot(file), twin);
    assert_int_equal(file->contents->material_count, 2);
    assert_string_equal(file->contents->parts[1].name, "lamp glass");
    assert_int_equal(file->contents->materials[1].desc.alpha_mode, OCHRE_ALPHA_BLEND);
    assert_int_not_equal(ochre_find_node(file->contents, "pair"), OCHRE_NONE);
}

static void a_library_is_read_however_it_was_saved(void **state)
{
    static const char *const CHANGES[][2] = {
        {"\n", "\r\n\t"},
        {"newmtl wood", "\xef\xbb\xbf"
                        "newmtl wood"},
        {"d 0.5", "Tr 0.5"},
        {"d 0.5", "d 0.5\nTr 1"},
        {"Ns 250", "Ns 250\nTr 1\ndisp none.png\ndecal none.png\nmap_Ks none.png"},
        {"map_Kd", "MAP_KD -blendu on -mm 0 1"},
        {"maps/oak wood.png", "\"Maps\\\\Oak Wood.PNG\""},
        {"maps/", "D:\\work\\maps\\"},
        {"maps/", "/home/ann/maps/"},
        {"maps/oak wood.png", "D:\\work\\beside.png"},
        {"maps/oak wood.png", "D:\\work\\shared.png"},
    };
    test_gltf *file = *state;
    snapshot twin = obj_twin(file);
    write_texel("shop/pair/beside.png", 200, 100, 50, 255);
    write_texel("shop/textures/shared.png", 200, 100, 50, 255);
    for (size_t i = 0; i < COUNT_OF(CHANGES); i++) {
        write_text("shop/pair/two.mtl", replaced(MTL, CHANGES[i][0], CHANGES[i][1]));
        assert_ok(load_text(file, "shop/pair/two.obj", OBJ));
        assert_twins(take_snapshot(file), twin);
        assert_int_equal(file->host.warnings, 0);
    }
}

static ochre_result load_with_library(test_gltf *file, const char *statements)
{
    write_text("top/models/one/one.mtl", replaced("newmtl only\n@", "@", statements));
    return load_text(file, "top/models/one/one.obj",
                     "mtllib one.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl only\nf 1/1 2/1 3/1\n");
}

static const uint8_t *texel_in(const test_gltf *file, ochre_map_slot slot)
{
    const ochre_image *image = ochre_asset_image(file->asset, file->contents->materials[0].images[slot]);
    assert_non_null(image);
    return image->pixels;
}

static void separate_maps_are_laid_out_as_in_gltf(void **state)
{
    test_gltf *file = *state;
    write_texel("top/models/one/red.png", 255, 0, 0, 255);
    write_texel("top/models/one/dark.png", 60, 60, 60, 255);
    write_texel("top/models/one/white.png", 255, 255, 255, 255);
    write_texel("top/models/one/tilted.png", 160, 128, 250, 255);
    assert_ok(load_with_library(file, "map_Kd red.png\nmap_d dark.png\nmap_Pr dark.png\nmap_Pm white.png\n"
                                      "map_Bump -bm 0.5 tilted.png"));
    assert_memory_equal(texel_in(file, OCHRE_MAP_BASE_COLOR), ((uint8_t[]){255, 0, 0, 60}), 4);
    assert_memory_equal(texel_in(file, OCHRE_MAP_METALLIC_ROUGHNESS) + 1, ((uint8_t[]){60, 255}), 2);
    assert_memory_equal(texel_in(file, OCHRE_MAP_NORMAL), ((uint8_t[]){160, 128, 250}), 3);
    assert_near(file->contents->materials[0].desc.normal_scale, 0.5, 0);
    assert_int_equal(file->contents->materials[0].desc.alpha_mode, OCHRE_ALPHA_BLEND);

    assert_ok(load_with_library(file, "map_d white.png\nmap_Ns dark.png\nbump dark.png"));
    assert_int_equal(texel_in(file, OCHRE_MAP_METALLIC_ROUGHNESS)[1], 255 - 60);
    assert_memory_equal(texel_in(file, OCHRE_MAP_NORMAL), ((uint8_t[]){128, 128, 255}), 3);
    assert_int_equal(file->contents->materials[0].desc.alpha_mode, OCHRE_ALPHA_CUTOUT);

    assert_ok(load_with_library(file, "# Blender MTL File\nmap_Ns dark.png\nillum 3\nKa 0.25 0.25 0.25"));
    assert_int_equal(texel_in(file, OCHRE_MAP_METALLIC_ROUGHNESS)[1], 60);
    assert_near(file->contents->materials[0].desc.metallic, 0.25, 1e-6);
}

/* The ramp rises by 100 / 65535 a texel, which 8 bits cannot hold. Over 640 texels its slope is 0.0038: no step of a
 * normal's 8 bits, where a terrace's edge would be one. */
static void normals_and_heights_keep_16_bits_and_colours_8(void **state)
{
    test_gltf *file = *state;
    static uint16_t ramp[640][4];
    for (size_t i = 0; i < COUNT_OF(ramp) * 4; i++)
        ramp[i / 4][i % 4] = (uint16_t)(i / 4 * 100);
    const uint16_t normal[] = {33000, 32768, 65530, 65535};
    write_texel("top/models/one/ramp.png", 0, 0, 0, 0);
    assert_ok(ochre_image_save(NULL, &(ochre_image){640, 1, OCHRE_RGBA16, .pixels = ramp},
                               test_scratch_path("top/models/one/ramp.png")));
    assert_ok(ochre_image_save(NULL, &(ochre_image){1, 1, OCHRE_RGBA16, .pixels = (void *)normal},
                               test_scratch_path("top/models/one/deep.png")));
    assert_ok(load_with_library(file, "norm deep.png\nmap_Pr deep.png\nmap_Kd ramp.png"));
    assert_memory_equal(texel_in(file, OCHRE_MAP_NORMAL), normal, sizeof normal);
    assert_int_equal(texel_in(file, OCHRE_MAP_METALLIC_ROUGHNESS)[1], 128);
    assert_int_equal(texel_in(file, OCHRE_MAP_BASE_COLOR)[4 * 257], 100);
    assert_ok(load_with_library(file, "bump ramp.png"));
    for (size_t x = 1; x < 639; x++)
        assert_int_equal(texel_in(file, OCHRE_MAP_NORMAL)[4 * x], 128);
    assert_int_equal(file->host.warnings, 0);
}

static void files_outside_the_folder_are_not_read_and_missing_ones_are_named(void **state)
{
    test_gltf *file = *state;
    write_texel("top/far.png", 1, 2, 3, 255);
    assert_ok(load_with_library(file, "map_Kd gone.png"));
    assert_warned(file, "\"gone.png\": cannot be found; its maps are left out");
    assert_int_equal(symlink(test_scratch_path("top/far.png"), test_scratch_path("top/models/one/link.png")), 0);
    const char *paths[] = {"../../far.png", "link.png", NULL};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        const char *statement = replaced("map_Kd @", "@", paths[i] ? paths[i] : test_scratch_path("top/far.png"));
        file->options.root = NULL;
        assert_ok(load_with_library(file, statement));
        assert_warned(file, "is refused: it leaves the folder that may be read");
        assert_int_equal(file->contents->image_count, 0);
        file->options.root = test_scratch_path("top");
        assert_ok(load_with_library(file, statement));
        assert_int_equal(texel_in(file, OCHRE_MAP_BASE_COLOR)[2], 3);
    }
    file->options.root = NULL;

    static const char FAR_LIBRARY[] = "mtllib ../far.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl far\nf 1 2 3\n";
    write_text("top/models/far.mtl", "newmtl far\nKd 1 0 0\n");
    assert_ok(load_text(file, "top/models/one/lone.obj", FAR_LIBRARY));
    assert_warned(file, "\"../far.mtl\": is refused");
    assert_near(file->contents->materials[0].desc.base_color.g, 0.6, 1e-6);
    file->options.strict = true;
    assert_int_equal(load_with_library(file, "map_Kd gone.png"), OCHRE_ERROR_FORMAT);
    assert_logged(&file->host, "\"gone.png\": cannot be found");
}

static void polygons_lines_points_and_colours_are_read(void **state)
{
    test_gltf *file = *state;
    /* A fan from the first corner of this dart would cover its notch. */
    assert_ok(load_text(file, "dart.obj", "v 0 0 0\nv 2 1 0\nv 4 0 0\nv 2 3 0\nf 1 2 3 4\nl 1 2 3\np 4\n"));
    assert_int_equal(file->contents->part_count, 3);
    assert_int_equal(ochre_asset_geometry(file->asset, 0)->vertex_count, 4);
    snapshot dart = take_snapshot(file);
    assert_int_equal(dart.count, 3 * (2 + 2 + 1));
    for (const corner *at = dart.corners; at < dart.corners + 6; at += 3) {
        const float *a = at[0].position;
        const float *b = at[1].position;
        const float *c = at[2].position;
        assert_near(((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2, 2, 1e-6);
    }

    ADD_TRIANGLE(file);
    ADD_FLOATS(file, "VEC3", 1, 0, 0, 0, MID_GREY, 0, 0, 0, 1);
    snapshot twin =
        twin_at(file, ONE_PRIMITIVE(",'COLOR_0':1", ",'material':0") ",'materials':[" WHITE_MATERIAL "]", 0);
    assert_ok(load_text(file, "scan.obj", "v 0 0 0 1 0 0 1\nv 1 0 0 0 0.50196 0 1\nv 0 1 0 0 0 1 1\nf 1 2 3\n"));
    assert_twins(take_snapshot(file), twin);
    assert_ok(load_text(file, "scan.obj", "v 0 0 0 255 0 0\nv 1 0 0 0 128 0\nv 0 1 0 0 0 255\nf 1 2 3\n"));
    assert_twins(take_snapshot(file), twin);
    assert_ok(load_text(file, "mixed.obj", "v 0 0 0\nv 1 0 0 1 0 0\nv 0 1 0\nf 1 2 3\n"));
    assert_near(take_snapshot(file).corners[0].color[1], 1, 1e-6);
    assert_near(take_snapshot(file).corners[2].color[1], 1, 1e-6);
    assert_ok(load_text(file, "cloud.obj", "v 0 0 0\nv 1 0 0\n"));
    assert_int_equal(ochre_asset_geometry(file->asset, 0)->topology, OCHRE_POINTS);

    assert_ok(load_text(file, "roof.obj", "v 0 0 0\nv 0 0 4\nv 4 -1 0\nv -4 -1 0\ns 1\nf 1 2 3\nf 1 4 2\n"));
    assert_xyz(ochre_asset_geometry(file->asset, 0)->normals[0], 0, 1, 0);
}

static void bad_files_are_refused_with_their_cause(void **state)
{
    test_gltf *file = *state;
    assert_text_refused(file, "a.obj", "v 0 0 0\nv 1 0", OCHRE_ERROR_FORMAT, "line 2: a vertex has 2 numbers");
    assert_text_refused(file, "a.obj", "# nothing\n", OCHRE_ERROR_FORMAT, "the OBJ file holds no mesh");
    assert_text_refused(file, "a.obj", "\xff\xfev", OCHRE_ERROR_UNSUPPORTED, "UTF-16");
    assert_text_refused(file, "a.obj", "v 0 0 0\nv 1 0 0\nf 1 2 9\n", OCHRE_ERROR_FORMAT, "index out of range");
    file->options.memory_limit = 2000;
    assert_text_refused(file, "a.obj", OBJ, OCHRE_ERROR_LIMIT, "memory limit");
}

int run_obj_tests(void)
{
    const struct CMUnitTest tests[] = {
        gltf_test(an_obj_file_is_its_twin_however_it_was_saved),
        gltf_test(a_library_is_read_however_it_was_saved),
        gltf_test(separate_maps_are_laid_out_as_in_gltf),
        gltf_test(normals_and_heights_keep_16_bits_and_colours_8),
        gltf_test(files_outside_the_folder_are_not_read_and_missing_ones_are_named),
        gltf_test(polygons_lines_points_and_colours_are_read),
        gltf_test(bad_files_are_refused_with_their_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
