/* Survey coordinates, where floats are half a metre apart. The triangle is a few centimetres wide. */
#include "import/formats/twins.h"

#include <stdio.h>

static const double CORNERS[3][3] = {
    {512345.678, 5412345.601, -312.125}, {512345.699, 5412345.612, -312.1}, {512345.65, 5412345.655, -312.103}};

#define PLY_HEADER(encoding, type)                                                                                     \
    "ply\nformat " encoding " 1.0\nelement vertex 3\nproperty uchar red\nproperty " type " x\nproperty " type          \
    " y\nproperty " type " z\nelement face 1\nproperty list uchar uchar vertex_indices\nend_header\n"

static void assert_exact(test_gltf *file)
{
    assert_int_equal(file->host.warnings, 0);
    const ochre_part *part = file->contents->parts;
    const ochre_geometry *geometry = ochre_asset_geometry(file->asset, part->geometry);
    ochre_dvec3 origin = ochre_dvec3_from_vec3(ochre_mat4_column(file->contents->nodes[part->node].model_from_node, 3));
    assert_int_equal(geometry->vertex_count, 3);
    for (int i = 0; i < 3; i++) {
        ochre_vec3 at = geometry->positions[geometry->indices ? geometry->indices[i] : (uint32_t)i];
        assert_near(origin.x + at.x, CORNERS[i][0], 1e-6);
        assert_near(origin.y + at.y, CORNERS[i][1], 1e-6);
        assert_near(origin.z + at.z, CORNERS[i][2], 1e-6);
    }
    assert_near(file->contents->origin.y + file->contents->relative_bounds.max.y, CORNERS[2][1], 1e-6);
}

static const char *text_of(const char *opening, const char *before, const char *after, const char *closing)
{
    static char text[1024];
    int size = snprintf(text, sizeof text, "%s", opening);
    for (int i = 0; i < 3; i++)
        size += snprintf(text + size, sizeof text - (size_t)size, "%s %.3f %.3f %.3f%s\n", before, CORNERS[i][0],
                         CORNERS[i][1], CORNERS[i][2], after);
    snprintf(text + size, sizeof text - (size_t)size, "%s", closing);
    return text;
}

static void text_keeps_its_millimetres(void **state)
{
    test_gltf *file = *state;
    assert_ok(load_text(file, "far.stl", text_of("solid\nfacet normal 0 0 1\n", "vertex", "", "endsolid\n")));
    assert_exact(file);
    assert_ok(load_text(file, "far.ply", text_of(PLY_HEADER("ascii", "float"), "255", "", "3 0 1 2\n")));
    assert_exact(file);
    assert_survives_lack_of_memory("far.ply");
    assert_ok(load_text(file, "far.obj", text_of("", "v", " 1 0 0", "f 1 2 3\n")));
    assert_exact(file);
    assert_near(ochre_asset_geometry(file->asset, 0)->colors[1].g, 0, 0);

    file->options.up = OCHRE_UP_Z;
    assert_ok(test_gltf_load(file, test_scratch_path("far.obj")));
    assert_near(file->contents->origin.z + file->contents->relative_bounds.min.z, -CORNERS[2][1], 1e-6);
}

static ochre_result load_binary(test_gltf *file, const char *header, size_t size, bool is_big)
{
    uint8_t bytes[512];
    size_t used = (size_t)snprintf((char *)bytes, sizeof bytes, "%s", header);
    for (int i = 0; i < 9; i++) {
        double value = CORNERS[i / 3][i % 3];
        const uint8_t *stored = size == sizeof value ? (uint8_t *)&value : (uint8_t *)&(float){(float)value};
        if (i % 3 == 0) bytes[used++] = UINT8_MAX;
        for (size_t k = 0; k < size; k++)
            bytes[used++] = stored[is_big ? size - 1 - k : k];
    }
    memcpy(bytes + used, (uint8_t[]){3, 0, 1, 2}, 4);
    return test_gltf_decode(file, bytes, used + 4, "far.ply");
}

static void doubles_keep_theirs_and_floats_get_a_warning(void **state)
{
    test_gltf *file = *state;
    assert_ok(load_binary(file, PLY_HEADER("binary_little_endian", "double"), 8, false));
    assert_exact(file);
    assert_ok(load_binary(file, PLY_HEADER("binary_big_endian", "double"), 8, true));
    assert_exact(file);
    assert_ok(load_binary(file, PLY_HEADER("binary_little_endian", "float"), 4, false));
    assert_warned(file, "floats round them to steps of 0.5");
}

static void an_ordinary_model_keeps_its_own_coordinates(void **state)
{
    test_gltf *file = *state;
    assert_ok(load_text(file, "near.obj", "v 100 0 0\nv 101 0 0\nv 100 1 0\nf 1 2 3\n"));
    assert_xyz(ochre_asset_geometry(file->asset, 0)->positions[0], 100, 0, 0);
}

int run_far_tests(void)
{
    const struct CMUnitTest tests[] = {
        gltf_test(text_keeps_its_millimetres),
        gltf_test(doubles_keep_theirs_and_floats_get_a_warning),
        gltf_test(an_ordinary_model_keeps_its_own_coordinates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
