#include "support/gltf.h"

#include <meshoptimizer.h>
#include <stdio.h>

static const ochre_geometry *read_geometry(test_gltf *file, const char *members)
{
    assert_ok(test_gltf_read(file, members));
    return ochre_asset_geometry(file->asset, 0);
}

#define assert_indices(geometry, ...)                                                                                  \
    do {                                                                                                               \
        const uint32_t expected[] = {__VA_ARGS__};                                                                     \
        assert_int_equal((geometry)->index_count * sizeof(uint32_t), sizeof expected);                                 \
        assert_memory_equal((geometry)->indices, expected, sizeof expected);                                           \
    } while (0)

static void strips_fans_and_loops_become_lists(void **state)
{
    test_gltf *file = *state;
    ADD_FLOATS(file, "VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0);
    ADD_BYTES(file, "SCALAR", 3, 2, 1, 0);
    const ochre_geometry *geometry = read_geometry(file, ONE_PRIMITIVE("", ",'mode':5"));
    assert_indices(geometry, 0, 1, 2, 1, 3, 2);
    assert_null(geometry->normals);
    geometry = read_geometry(file, ONE_PRIMITIVE("", ",'mode':6,'indices':1"));
    assert_indices(geometry, 2, 1, 3, 1, 0, 3);
    geometry = read_geometry(file, ONE_PRIMITIVE("", ",'mode':3"));
    assert_indices(geometry, 0, 1, 1, 2, 2, 3);
    geometry = read_geometry(file, ONE_PRIMITIVE("", ",'mode':2"));
    assert_indices(geometry, 0, 1, 1, 2, 2, 3, 3, 0);
    assert_int_equal(geometry->topology, OCHRE_LINES);
    assert_int_equal(read_geometry(file, ONE_PRIMITIVE("", ",'mode':0"))->topology, OCHRE_POINTS);
    assert_int_equal(read_geometry(file, ONE_PRIMITIVE("", ""))->vertex_count, 3);
}

static void lines_get_no_normals_so_that_they_are_unlit(void **state)
{
    test_gltf *file = *state;
    ADD_TRIANGLE(file);
    assert_ok(test_gltf_read(file, "'nodes':[{'mesh':0}],'materials':[{'name':'wire'}],'meshes':[{'primitives':["
                                   "{'attributes':{'POSITION':0},'mode':1,'material':0},"
                                   "{'attributes':{'POSITION':0,'NORMAL':0},'mode':1,'material':0},"
                                   "{'attributes':{'POSITION':0},'material':0},{'attributes':{'NORMAL':0}}]}]"));
    const ochre_contents *contents = file->contents;
    assert_int_equal(contents->part_count, 3);
    for (uint32_t i = 0; i < 3; i++) {
        assert_int_equal(ochre_asset_geometry(file->asset, contents->parts[i].geometry)->normals != NULL, i == 1);
        assert_string_equal(contents->parts[i].name, "wire");
    }
}

static void morphs_have_colours_and_uvs(void **state)
{
    test_gltf *file = *state;
    ADD_TRIANGLE(file);
    ADD_FLOATS(file, "VEC2", 0, 0, 0.25f, -0.5f, 0, 0);
    const ochre_geometry *geometry =
        read_geometry(file, ONE_PRIMITIVE(",'COLOR_0':0,'TEXCOORD_1':1",
                                          ",'targets':[{'COLOR_0':0},{'TEXCOORD_0':1,'TEXCOORD_1':1}]"));
    assert_int_equal(file->host.warnings, 0);
    assert_memory_equal(&geometry->morphs[0].colors[2], (&(ochre_color){0, 1, 0, 0}), sizeof(ochre_color));
    assert_near(geometry->morphs[1].uvs[1][1].y, -0.5, 0);
    assert_null(geometry->morphs[1].uvs[0]);
    assert_null(geometry->morphs[1].colors);
}

static void indices_of_any_size_take_only_the_vertices_they_span(void **state)
{
    test_gltf *file = *state;
    ADD_FLOATS(file, "VEC3", 9, 9, 9, 1, 0, 0, 0, 1, 0, 1, 1, 0, 9, 9, 9);
    ADD_BYTES(file, "SCALAR", 3, 1, 2);
    ADD_ACCESSOR(file, "SCALAR", uint16_t, 5123, false, 3, 1, 2);
    ADD_ACCESSOR(file, "SCALAR", uint32_t, 5125, false, 3, 1, 2, 0);
    const char *members[] = {ONE_PRIMITIVE("", ",'indices':1"), ONE_PRIMITIVE("", ",'indices':2"),
                             ONE_PRIMITIVE("", ",'indices':3")};
    for (int i = 0; i < 3; i++) {
        const ochre_geometry *geometry = read_geometry(file, members[i]);
        assert_indices(geometry, 2, 0, 1);
        assert_xyz(geometry->positions[0], 1, 0, 0);
        assert_xyz(file->contents->bounds.max, 1, 1, 0);
    }
}

static void scattered_indices_take_only_the_vertices_they_use(void **state)
{
    test_gltf *file = *state;
    ADD_ACCESSOR(file, "SCALAR", uint32_t, 5125, false, 900000000, 7, 5000, 7);
    ADD_FLOATS(file, "VEC3", 3, 0, 0, 9, 9, 9, 2, 0, 0, 1, 0, 0);
    const ochre_geometry *geometry = read_geometry(
        file, "'accessors':[{'type':'VEC3','componentType':5126,'count':1000000000,'sparse':{'count':4,'indices':{"
              "'bufferView':0,'componentType':5125},'values':{'bufferView':1}}},{'type':'SCALAR','componentType':5125,"
              "'count':4,'bufferView':0}]," ONE_PRIMITIVE("", ",'indices':1,'mode':1"));
    assert_indices(geometry, 2, 0, 1, 0);
    assert_int_equal(geometry->vertex_count, 3);
    for (int i = 0; i < 3; i++)
        assert_xyz(geometry->positions[i], (float)i + 1, 0, 0);
}

static void quantised_attributes_are_scaled_as_the_specification_says(void **state)
{
    test_gltf *file = *state;
    ADD_ACCESSOR(file, "VEC3", int16_t, 5122, false, -300, 2, 3);
    ADD_ACCESSOR(file, "VEC3", int8_t, 5120, true, -128, 0, 0);
    ADD_ACCESSOR(file, "VEC2", uint16_t, 5123, true, 65535, 13107);
    ADD_ACCESSOR(file, "VEC3", uint8_t, 5121, true, 255, 51, 0);
    const ochre_geometry *geometry =
        read_geometry(file, ONE_PRIMITIVE(",'NORMAL':1,'TEXCOORD_1':2,'COLOR_0':3", ",'mode':0"));
    assert_xyz(geometry->positions[0], -300, 2, 3);
    assert_xyz(geometry->normals[0], -1, 0, 0);
    assert_xyz(ochre_v3(geometry->uvs[1][0].x, geometry->uvs[1][0].y, 0), 1, 0.2f, 0);
    assert_xyz(ochre_v3(geometry->colors[0].r, geometry->colors[0].g, geometry->colors[0].a), 1, 0.2f, 1);
}

static void accessors_may_be_interleaved_sparse_or_without_a_buffer(void **state)
{
    test_gltf *file = *state;
    ADD_FLOATS(file, "SCALAR", 7, 0, 0, 0, 7, 1, 0, 0, 7, 0, 1, 0);
    ADD_BYTES(file, "SCALAR", 2);
    ADD_FLOATS(file, "VEC3", 0, 5, 0);
#define SPARSE "'sparse':{'count':1,'indices':{'bufferView':1,'componentType':5121},'values':{'bufferView':2}}"
    const ochre_geometry *geometry = read_geometry(
        file,
        "'bufferViews':[{'buffer':0,'byteLength':48,'byteStride':16},{'buffer':0,'byteOffset':48,'byteLength':1},"
        "{'buffer':0,'byteOffset':52,'byteLength':12}],"
        "'accessors':[{'bufferView':0,'byteOffset':4,'type':'VEC3','componentType':5126,'count':3," SPARSE "},"
        "{'type':'VEC3','componentType':5126,'count':3," SPARSE "}]," ONE_PRIMITIVE("", ",'targets':[{'POSITION':1}]"));
    assert_xyz(geometry->positions[1], 1, 0, 0);
    assert_xyz(geometry->positions[2], 0, 5, 0);
    assert_xyz(geometry->morphs[0].positions[1], 0, 0, 0);
    assert_xyz(geometry->morphs[0].positions[2], 0, 5, 0);
}

static void tangents_are_made_only_where_a_material_needs_them(void **state)
{
    test_gltf *file = *state;
    ADD_TRIANGLE(file);
    ADD_FLOATS(file, "VEC3", 0, 0, 1, 0, 0, 1, 0, 0, 1);
    ADD_FLOATS(file, "VEC2", 1, 1, 0, 1, 1, 0);
#define MAPPED ONE_PRIMITIVE(",'NORMAL':1,'TEXCOORD_0':2", ",'material':0")
    assert_null(read_geometry(file, MAPPED ",'materials':[{}]")->tangents);
    ochre_vec4 tangent =
        read_geometry(file,
                      MAPPED ",'materials':[{'extensions':{'KHR_materials_anisotropy':{'anisotropyStrength':1}}}]")
            ->tangents[0];
    assert_xyz(ochre_v3(tangent.x, tangent.y, tangent.w), -1, 0, -1);
}

static void the_heaviest_influences_are_kept_and_sum_to_one(void **state)
{
    test_gltf *file = *state;
    ADD_FLOATS(file, "VEC3", 0, 0, 0);
    ADD_BYTES(file, "VEC4", 1, 2, 200, 3);
    ADD_ACCESSOR(file, "VEC4", uint8_t, 5121, true, 50, 150, 0, 50);
    ADD_FLOATS(file, "VEC4", 1, 1, 1, 1);
    ADD_FLOATS(file, "VEC4", 0.5f, 0, 5, 0.5f);
    const ochre_geometry *geometry = read_geometry(file, ONE_PRIMITIVE(",'JOINTS_0':1,'WEIGHTS_0':2", ",'mode':0"));
    assert_xyz(ochre_v3(geometry->weights[0], geometry->weights[1], geometry->weights[3]), 0.6f, 0.2f, 0);
    assert_memory_equal(geometry->joints, ((uint16_t[]){2, 1, 3, 0}), 4 * sizeof(uint16_t));

    geometry = read_geometry(
        file, ONE_PRIMITIVE(",'JOINTS_0':1,'WEIGHTS_0':3,'JOINTS_1':1,'WEIGHTS_1':3,'JOINTS_2':1,'WEIGHTS_2':3,"
                            "'JOINTS_3':1,'WEIGHTS_3':3,'JOINTS_4':1,'WEIGHTS_4':4",
                            ",'mode':0"));
    assert_int_equal(geometry->influence_count, 16);
    assert_int_equal(geometry->joints[0], 200);
    assert_near(geometry->weights[0], 5.0 / 20, 1e-7);
    assert_near(geometry->weights[15], 1.0 / 20, 1e-7);
}

static void meshopt_views_are_decoded_and_their_fallback_is_never_read(void **state)
{
    test_gltf *file = *state;
    const float positions[] = {0, 0, 0, 1.5f, 0, 0, 0, -4, 0};
    uint32_t filtered[9];
    uint8_t encoded[1024];
    meshopt_encodeFilterExp(filtered, 3, 12, 15, positions, meshopt_EncodeExpSeparate);
    size_t size = meshopt_encodeVertexBuffer(encoded, sizeof encoded, filtered, 3, 12);
    test_gltf_view(file, encoded, size);

    const char *extensions[] = {"EXT", "KHR", "KHR", "KHR"};
    const size_t lengths[] = {size, size, size - 1, size};
    const int strides[] = {12, 12, 12, 10};
    const char *errors[] = {NULL, NULL, "the compressed data is damaged",
                            "byteStride: 10 does not suit mode ATTRIBUTES"};
    for (int i = 0; i < 4; i++) {
        char members[1024];
        snprintf(members, sizeof members,
                 "'buffers':[{'byteLength':%zu},{'byteLength':36,'uri':'absent.bin'}],'bufferViews':[{'buffer':1,'"
                 "byteLength':36,"
                 "'extensions':{'%s_meshopt_compression':{'buffer':0,'byteLength':%zu,'byteStride':%d,'count':3,'mode':"
                 "'ATTRIBUTES',"
                 "'filter':'EXPONENTIAL'}}}],'accessors':[{'bufferView':0,'type':'VEC3','componentType':5126,'count':3}"
                 "]," ONE_PRIMITIVE("", ""),
                 size, extensions[i], lengths[i], strides[i]);
        if (errors[i])
            assert_refused(file, members, OCHRE_ERROR_FORMAT, errors[i]);
        else
            assert_memory_equal(read_geometry(file, members)->positions, positions, sizeof positions);
    }
}

static void primitives_that_differ_only_in_material_share_a_geometry(void **state)
{
    test_gltf *file = *state;
    ADD_TRIANGLE(file);
    assert_ok(test_gltf_read(
        file,
        "'nodes':[{'mesh':0},{'mesh':1}],'materials':[{}],'meshes':["
        "{'primitives':[{'attributes':{'POSITION':0},'material':0}]},{'primitives':[{'attributes':{'POSITION':0}}]}]"));
    assert_int_equal(file->contents->geometry_count, 1);
    assert_int_equal(file->contents->vertex_count, 3);
    assert_int_equal(file->contents->triangle_count, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        gltf_test(strips_fans_and_loops_become_lists),
        gltf_test(lines_get_no_normals_so_that_they_are_unlit),
        gltf_test(morphs_have_colours_and_uvs),
        gltf_test(indices_of_any_size_take_only_the_vertices_they_span),
        gltf_test(scattered_indices_take_only_the_vertices_they_use),
        gltf_test(quantised_attributes_are_scaled_as_the_specification_says),
        gltf_test(accessors_may_be_interleaved_sparse_or_without_a_buffer),
        gltf_test(tangents_are_made_only_where_a_material_needs_them),
        gltf_test(the_heaviest_influences_are_kept_and_sum_to_one),
        gltf_test(meshopt_views_are_decoded_and_their_fallback_is_never_read),
        gltf_test(primitives_that_differ_only_in_material_share_a_geometry),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
