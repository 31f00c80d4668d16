/* 3MF, and models in ZIP files. */
#include "import/formats/twins.h"

#if OCHRE_ZIP

#include <stdio.h>
#include <zip.h>

#define RESOURCES                                                                                                      \
    "<basematerials id='1'><base name='red' displaycolor='#FF0000'/><base name='grey' displaycolor='#808080FF'/>"      \
    "</basematerials><m:colorgroup id='3'><m:color color='#00FF00'/><m:color color='#000080'/></m:colorgroup>"         \
    "<object id='2' name='bracket' pid='1' pindex='0'><mesh><vertices><vertex x='0' y='0' z='0'/>"                     \
    "<vertex x='100' y='0' z='0'/><vertex x='0' y='0' z='200'/><vertex x='0' y='-300' z='0'/></vertices><triangles>"   \
    "<triangle v1='0' v2='1' v3='2'/><triangle v1='0' v2='2' v3='3' p1='1'/>"                                          \
    "<triangle v1='0' v2='3' v3='1' pid='3' p1='0' p2='1' p3='1'/></triangles></mesh></object>"

static const char PLAIN[] = "<?xml version='1.0'?>\n<model unit='centimeter'><resources>" RESOURCES "</resources>"
                            "<build><item objectid='2' transform='1 0 0 0 1 0 0 0 1 50 0 0'/></build></model>";

/* As slicers write it: the meshes lie in a part of their own, whose ids the root uses again. */
static const char SLICED[] =
    "<model unit='centimeter' requiredextensions='p'><resources><object id='2'><components>"
    "<component p:path='/3D/Objects/object_1.model' objectid='2' transform='1 0 0 0 1 0 0 0 1 20.5 0 0'/>"
    "</components></object></resources><build><item objectid='2' transform='1 0 0\n0 1 0\n0 0 1\n29.5 0 "
    "0'/></build></model>";

/* `entries` are paths and their texts in turn, up to a null. A text of null takes the scratch file of that name. */
static ochre_result load_zip(test_gltf *file, const char *name, const char *const *entries)
{
    zip_t *archive = zip_open(test_scratch_path(name), ZIP_CREATE | ZIP_TRUNCATE, NULL);
    assert_non_null(archive);
    for (; entries[0]; entries += 2) {
        zip_source_t *source = entries[1] ? zip_source_buffer(archive, entries[1], strlen(entries[1]), 0)
                                          : zip_source_file(archive, test_scratch_path(entries[0]), 0, 0);
        assert_true(source && zip_file_add(archive, entries[0], source, 0) >= 0);
    }
    assert_int_equal(zip_close(archive), 0);
    return test_gltf_load(file, test_scratch_path(name));
}

static ochre_result load_model(test_gltf *file, const char *text)
{
    return load_zip(file, "part.3mf", (const char *[]){"3D/3dmodel.model", text, NULL});
}

static void a_3mf_file_is_its_twin_however_it_was_saved(void **state)
{
    test_gltf *file = *state;
    ADD_FLOATS(file, "VEC3", 0.5f, 0, 0, 1.5f, 0, 0, 0.5f, 2, 0, 0.5f, 0, 0, 0.5f, 2, 0, 0.5f, 0, 3, 0.5f, 0, 0, 0.5f,
               0, 3, 1.5f, 0, 0);
    ADD_FLOATS(file, "VEC3", 1, 0, 0, 1, 0, 0, 1, 0, 0, MID_GREY, MID_GREY, MID_GREY, MID_GREY, MID_GREY, MID_GREY,
               MID_GREY, MID_GREY, MID_GREY, 0, 1, 0, 0, 0, MID_GREY, 0, 0, MID_GREY);
    snapshot twin =
        twin_at(file, ONE_PRIMITIVE(",'COLOR_0':1", ",'material':0") ",'materials':[" WHITE_MATERIAL "]", 0);
    assert_ok(load_model(file, PLAIN));
    assert_twins(take_snapshot(file), twin);
    assert_int_not_equal(ochre_find_node(file->contents, "bracket"), OCHRE_NONE);
    assert_int_not_equal(ochre_find_part(file->contents, "grey"), OCHRE_NONE);
    assert_ok(load_model(file, replaced(PLAIN, "</mesh>", "<b:beamlattice radius='1'></b:beamlattice></mesh>")));
    assert_warned(file, "its beam lattice is left out");
    assert_ok(load_model(file, replaced(replaced(replaced(PLAIN, "'", "\""), "><", ">\r\n\t<"), "m:", "ns2:")));
    assert_twins(take_snapshot(file), twin);
    assert_ok(load_zip(file, "sliced.zip",
                       (const char *[]){"_rels/.rels",
                                        "<Relationships><Relationship Target='/3D/plate.model' Type='http://schemas."
                                        "microsoft.com/3dmanufacturing/2013/01/3dmodel'/></Relationships>",
                                        "3D/plate.model", SLICED, "3D/Objects/object_1.model",
                                        "<model><resources>" RESOURCES "</resources><build/></model>", NULL}));
    assert_twins(take_snapshot(file), twin);

    assert_ok(load_model(file, replaced(PLAIN, " unit='centimeter'", "")));
    assert_xyz(file->contents->bounds.max, 0.15f, 0.2f, 0.3f);
    assert_int_equal(file->host.warnings, 0);
}

static void a_3mf_file_has_textures(void **state)
{
    test_gltf *file = *state;
    write_texel("3D/Textures/label.png", 10, 20, 30, 255);
    const char *text =
        replaced(PLAIN, "<m:colorgroup id='3'><m:color color='#00FF00'/><m:color color='#000080'/></m:colorgroup>",
                 "<m:texture2d id='4' path='/3D/Textures/label.png'/><m:texture2dgroup id='3' texid='4'>"
                 "<m:tex2coord u='0.25' v='1'/><m:tex2coord u='1' v='0'/></m:texture2dgroup>");
    assert_ok(load_zip(file, "a.3mf", (const char *[]){"3D/3dmodel.model", text, "3D/Textures/label.png", NULL, NULL}));
    assert_survives_lack_of_memory("a.3mf");
    corner first = take_snapshot(file).corners[6];
    assert_near(first.uv[0], 0.25, 0);
    assert_near(first.uv[1], 0, 0);
    assert_near(first.color[2], 30.0 / 255, 1e-6);
}

static void a_3mf_file_is_checked_before_assimp_sees_it(void **state)
{
    test_gltf *file = *state;
    assert_ok(load_model(file, replaced(PLAIN, "v3='2'", "v3='9'")));
    assert_warned(file, "names a vertex that does not exist");
    assert_int_equal(file->contents->triangle_count, 2);
    assert_ok(load_model(file, replaced(PLAIN, "p3='1'", "p3='9'")));
    assert_warned(file, "past the end of group 3");
    assert_ok(
        load_model(file, replaced(PLAIN, "</mesh>", "</mesh><components><component objectid='2'/></components>")));
    assert_warned(file, "names object 2, which does not come before it");
    assert_int_equal(load_model(file, replaced(PLAIN, " 50 0 0", "")), OCHRE_ERROR_FORMAT);
    assert_logged(&file->host, "a transform has fewer than 12 numbers");
    assert_int_equal(load_model(file, SLICED), OCHRE_ERROR_FORMAT);
    assert_logged(&file->host, "lacks its part \"3D/Objects/object_1.model\"");

    char doublings[8192] = "<object id='10'/>";
    for (int i = 11; i <= 50; i++)
        snprintf(doublings + strlen(doublings), sizeof doublings - strlen(doublings),
                 "<object id='%d'><component objectid='%d'/><component objectid='%d'/></object>", i, i - 1, i - 1);
    const char *text =
        replaced("<model><resources>@</resources><build><item objectid='50'/></build></model>", "@", doublings);
    assert_int_equal(load_model(file, text), OCHRE_ERROR_LIMIT);
    assert_logged(&file->host, "memory limit");
}

static void a_zip_file_gives_its_model_and_that_ones_files(void **state)
{
    static const char OBJ[] = "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n";
    test_gltf *file = *state;
    write_texel("textures/Paint.png", 10, 20, 30, 255);
    assert_ok(load_zip(file, "download.zip",
                       (const char *[]){"source/a.obj", OBJ, "source/a.mtl", "newmtl m\nmap_Kd C:\\paint.png",
                                        "source/a.blend", "BLENDER", "textures/Paint.png", NULL, NULL}));
    assert_near(take_snapshot(file).corners[0].color[1], 20.0 / 255, 1e-6);
    assert_int_equal(load_zip(file, "a.usdz", (const char *[]){"a.usdc", "PXR-USDC", NULL}), OCHRE_ERROR_UNSUPPORTED);
    assert_logged(&file->host, "it is a USD file");
}

int run_package_tests(void)
{
    const struct CMUnitTest tests[] = {
        gltf_test(a_3mf_file_is_its_twin_however_it_was_saved),
        gltf_test(a_3mf_file_has_textures),
        gltf_test(a_3mf_file_is_checked_before_assimp_sees_it),
        gltf_test(a_zip_file_gives_its_model_and_that_ones_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#else

int run_package_tests(void)
{
    return 0;
}

#endif
