/* STL and PLY. */
#include "import/formats/twins.h"

static const char STL[] = "solid my part\n facet normal 0 0 0\n  outer loop\n   vertex 0 0 0\n   vertex 1.0 0 0\n"
                          "   vertex 0 1 0\n  endloop\n endfacet\nendsolid my part\n";

static const char PLY[] = "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
                          "property float z\nproperty uchar red\nproperty uchar green\nproperty uchar blue\n"
                          "element face 1\nproperty list uchar int vertex_indices\nend_header\n"
                          "0 0 0 255 0 0\n1 0 0 0 128 0\n0 1 0 0 0 255\n3 0 1 2\n";

static void an_stl_file_is_its_twin_however_it_was_saved(void **state)
{
    static const char *const CHANGES[][2] = {
        {"my part", "my part"},
        {"1.0", "1,0"},
        {" my part", ""},
        {"\n", "\r\n"},
        {"vertex ", "VERTEX\t"},
        {"solid", "SOLID"},
        {"solid my part\n f", "\xef\xbb\xbf\n solid\n f"},
        {"1.0", "1.000000e+000"},
        {"normal 0 0 0", "normal -1.#IND00 nan 1"},
    };
    test_gltf *file = *state;
    ADD_TRIANGLE(file);
    snapshot twin = twin_at(file, ONE_PRIMITIVE("", ",'material':0") ",'materials':[" PLAIN_MATERIAL "]", 0);
    for (size_t i = 0; i < COUNT_OF(CHANGES); i++) {
        assert_ok(load_text(file, "PART.STL", replaced(STL, CHANGES[i][0], CHANGES[i][1])));
        assert_twins(take_snapshot(file), twin);
    }
    assert_survives_lack_of_memory("PART.STL");
    assert_text_refused(file, "a.stl", replaced(STL, "endsolid my part\n", ""), OCHRE_ERROR_FORMAT, "cut short");
    assert_text_refused(file, "a.stl", replaced(STL, "1.0", "1e"), OCHRE_ERROR_FORMAT, "does not have three numbers");

    uint8_t binary[84 + 50 + 2] = "solid, though it is binary";
    binary[80] = 1;
    memcpy(binary + 84, (float[]){0, 0, -1, 0, 0, 0, 1, 0, 0, 0, 1, 0}, 48);
    for (size_t size = sizeof binary - 2; size <= sizeof binary; size += 2) {
        assert_ok(test_gltf_decode(file, binary, size, "a.stl"));
        assert_twins(take_snapshot(file), twin);
    }
    binary[83] = 0xff;
    assert_int_equal(test_gltf_decode(file, binary, sizeof binary, "a.stl"), OCHRE_ERROR_FORMAT);
    assert_logged(&file->host, "cut short");
}

static void a_file_with_no_up_axis_can_be_stood_up(void **state)
{
    static const char *const FILES[][2] = {
        {"a.stl", STL}, {"a.ply", PLY}, {"a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"}};
    test_gltf *file = *state;
    file->options.up = OCHRE_UP_Z;
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        assert_ok(load_text(file, FILES[i][0], FILES[i][1]));
        ochre_box bounds = ochre_asset_contents(file->asset)->bounds;
        assert_near(ochre_vec3_distance(bounds.min, ochre_v3(0, 0, -1)), 0, 1e-6);
        assert_near(ochre_vec3_distance(bounds.max, ochre_v3(1, 0, 0)), 0, 1e-6);
    }
    file->options.up = (ochre_up_axis)2;
    assert_text_refused(file, "a.stl", STL, OCHRE_ERROR_ARGUMENT, "ochre_up_axis");
}

static snapshot ply_twin(test_gltf *file, const char *mode)
{
    ADD_TRIANGLE(file);
    ADD_FLOATS(file, "VEC3", 1, 0, 0, 0, MID_GREY, 0, 0, 0, 1);
    static const char MEMBERS[] =
        ONE_PRIMITIVE(",'COLOR_0':1", ",'material':0,'mode':@") ",'materials':[" WHITE_MATERIAL "]";
    return twin_at(file, replaced(MEMBERS, "@", mode), 0);
}

static void a_ply_file_is_its_twin_however_it_was_saved(void **state)
{
    static const char *const CHANGES[][2] = {
        {"ply", "ply"},
        {"\n", "\r\n"},
        {"\n", " \n\n"},
        {"ply\n", "\xef\xbb\xbfply\ncomment made by a scanner\nobj_info none\n"},
        {"float", "float64"},
        {"uchar red", "uint8 diffuse_red"},
        {"vertex_indices", "vertex_index"},
        {"end_header", "element edge 0\nproperty int vertex1\nend_header"},
        {"0 1 2\n", "0 1 2"},
    };
    test_gltf *file = *state;
    snapshot twin = ply_twin(file, "4");
    for (size_t i = 0; i < COUNT_OF(CHANGES); i++) {
        assert_ok(load_text(file, "scan.ply", replaced(PLY, CHANGES[i][0], CHANGES[i][1])));
        assert_twins(take_snapshot(file), twin);
    }

    /* The first byte after the header is a line feed, in the last bits of a float. */
    static const char DATA[][3 * 15 + 13] = {
        "\n\0\0\0\0\0\0\0\0\0\0\0\xff\0\0"
        "\0\0\x80\x3f\0\0\0\0\0\0\0\0\0\x80\0"
        "\0\0\0\0\0\0\x80\x3f\0\0\0\0\0\0\xff"
        "\3\0\0\0\0\1\0\0\0\2\0\0\0",
        "\n\0\0\0\0\0\0\0\0\0\0\0\xff\0\0"
        "\x3f\x80\0\0\0\0\0\0\0\0\0\0\0\x80\0"
        "\0\0\0\0\x3f\x80\0\0\0\0\0\0\0\0\xff"
        "\3\0\0\0\0\0\0\0\1\0\0\0\2",
    };
    for (int is_big = 0; is_big < 2; is_big++) {
        char bytes[512];
        const char *header = replaced(PLY, "ascii", is_big ? "binary_big_endian" : "binary_little_endian");
        size_t length = (size_t)(strstr(header, "0 0 0 255") - header);
        memcpy(bytes, header, length);
        memcpy(bytes + length, DATA[is_big], sizeof *DATA);
        assert_ok(test_gltf_decode(file, bytes, length + sizeof *DATA, "scan.ply"));
        assert_twins(take_snapshot(file), twin);
        for (size_t size = 4; size < length + sizeof *DATA; size += 7) {
            assert_int_equal(test_gltf_decode(file, bytes, size, "scan.ply"), OCHRE_ERROR_FORMAT);
            assert_logged(&file->host, "scan.ply: ");
        }
    }
}

static void a_ply_file_without_faces_is_a_point_cloud(void **state)
{
    test_gltf *file = *state;
    snapshot twin = ply_twin(file, "0");
    assert_ok(load_text(file, "cloud.ply", replaced(PLY, "face 1", "face 0")));
    assert_twins(take_snapshot(file), twin);
    assert_ok(
        load_text(file, "cloud.ply",
                  "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
                  "property float nx\nproperty float f_dc_0\nproperty float f_dc_1\nproperty float f_dc_2\n"
                  "end_header\n0 0 0 0 2 -2 -2\n1 0 0 0 -2 0.00695 -2\n0 1 0 0 -2 -2 2\n"));
    assert_twins(take_snapshot(file), twin);
    assert_warned(file, "Gaussian splats are drawn as points");
}

static void the_uvs_of_faces_keep_their_seam(void **state)
{
    test_gltf *file = *state;
    ADD_FLOATS(file, "VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1);
    ADD_FLOATS(file, "VEC2", 0, 1, 1, 1, 0, 0, 0.5f, 0.5f, 1, 0.5f, 1, 0);
    test_gltf_texel(file, 10, 20, 30, 255);
    write_texel("skin 0.png", 10, 20, 30, 255);
    snapshot twin = twin_at(
        file,
        ONE_PRIMITIVE(
            ",'TEXCOORD_0':1",
            ",'material':0") ",'images':[{'bufferView':2}],'textures':[{'source':0}],"
                             "'materials':[{'pbrMetallicRoughness':{'baseColorTexture':{'index':0},'metallicFactor':0,"
                             "'roughnessFactor':0.6}}]",
        0);
    assert_ok(load_text(file, "head.ply",
                        "ply\nformat ascii 1.0\ncomment TextureFile skin 0.png\nelement vertex 4\nproperty float x\n"
                        "property float y\nproperty float z\nelement face 2\nproperty list uchar int vertex_indices\n"
                        "property list uchar float texcoord\nend_header\n0 0 0\n1 0 0\n0 1 0\n0 0 1\n"
                        "3 0 1 2 6 0 0 1 0 0 1\n3 0 2 3 6 0.5 0.5 1 0.5 1 1\n"));
    assert_twins(take_snapshot(file), twin);
    assert_survives_lack_of_memory("head.ply");
}

static void counts_and_indices_are_not_believed(void **state)
{
    test_gltf *file = *state;
    assert_text_refused(file, "a.ply", replaced(PLY, "vertex 3", "vertex 2000000000"), OCHRE_ERROR_FORMAT,
                        "cut short or damaged at vertex 4 of 2000000000");
    assert_text_refused(file, "a.ply", replaced(PLY, "3 0 1 2", "3 0 1 7"), OCHRE_ERROR_FORMAT,
                        "a face names vertex 7, but there are 3");
    assert_text_refused(file, "a.ply", replaced(PLY, "3 0 1 2", "4000000000 0 1 2"), OCHRE_ERROR_FORMAT, "face 1 of 1");
    assert_text_refused(file, "a.ply", replaced(PLY, "3 0 1 2", "3 0 10e-1 2"), OCHRE_ERROR_FORMAT, "face 1 of 1");
    assert_text_refused(file, "a.ply", replaced(PLY, "float y", "quad y"), OCHRE_ERROR_FORMAT, "property quad y");
    assert_text_refused(file, "a.ply",
                        replaced(PLY, "end_header", "element e 2000000000\nproperty list int int a\nend_header"),
                        OCHRE_ERROR_FORMAT, "at e 1 of 2000000000");
}

int run_scan_tests(void)
{
    const struct CMUnitTest tests[] = {
        gltf_test(an_stl_file_is_its_twin_however_it_was_saved), gltf_test(a_ply_file_is_its_twin_however_it_was_saved),
        gltf_test(a_ply_file_without_faces_is_a_point_cloud),    gltf_test(the_uvs_of_faces_keep_their_seam),
        gltf_test(counts_and_indices_are_not_believed),          gltf_test(a_file_with_no_up_axis_can_be_stood_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
