#include "support/test.h"

#include "geometry/meshlets.h"
#include "geometry/strays.h"

#include <stdlib.h>

enum {
    TRIANGLES = 3000,
    CORNERS = 3 * TRIANGLES,
};

static mesh_vertex vertices[CORNERS];
static uint32_t indices[CORNERS];

static void scatter(void)
{
    uint32_t seed = 1;
    for (uint32_t i = 0; i < CORNERS; i++) {
        float x = test_random(&seed);
        vertices[i].position = ochre_v3(x, test_random(&seed), 0);
        indices[i] = i;
    }
}

/* Every triangle still comes out once, and they are told apart by their last corners. */
static void assert_strays(uint32_t expected)
{
    uint32_t *sorted;
    uint32_t count;
    assert_ok(strays_separate(NULL, vertices, CORNERS, indices, CORNERS, &sorted, &count));
    free(sorted);
    assert_int_equal(count, expected);

    meshlet_list list = {0};
    uint32_t seen[TRIANGLES] = {0};
    assert_ok(meshlets_build(NULL, vertices, CORNERS, indices, CORNERS, &list));
    for (const meshlet *cut = list.meshlets.items; cut < list.meshlets.items + list.meshlets.count; cut++) {
        const uint32_t *words = list.words.items + cut->first_triangle;
        for (uint32_t i = 0; i < cut->counts >> 8; i++)
            seen[*(words - 1 - (words[i] >> 16)) / 3]++;
    }
    meshlets_free(NULL, &list);
    for (uint32_t i = 0; i < TRIANGLES; i++)
        assert_int_equal(seen[i], 1);
}

static void outliers_fans_needles_and_piles_are_kept_from_the_search(void **state)
{
    (void)state;
    scatter();
    assert_strays(0);
    vertices[CORNERS - 1].position.x = 1e7f;
    assert_strays(1);
    for (uint32_t i = 0; i < 300; i++)
        indices[3 * i] = 0;
    assert_strays(301);

    scatter();
    vertices[0].position.x -= 20;
    vertices[1].position.x += 20;
    assert_strays(1);
    for (uint32_t i = 0; i < CORNERS; i++)
        vertices[i] = vertices[i % 3];
    assert_strays(TRIANGLES);
}

/* Its triangles come in no order, and fill several pieces and part of another. */
static void a_large_mesh_keeps_every_triangle_in_compact_meshlets(void **state)
{
    (void)state;
    const uint32_t side = 200;
    const uint32_t count = 2 * side * side;
    ochre_geometry plane = {0};
    assert_ok(ochre_geometry_plane(side, &plane));
    mesh_vertex *points = calloc(plane.vertex_count, sizeof *points);
    uint32_t *shuffled = calloc(plane.index_count, sizeof *shuffled);
    uint64_t sum = 0;
    for (uint32_t i = 0; i < plane.vertex_count; i++)
        points[i].position = plane.positions[i];
    for (uint32_t i = 0; i < plane.index_count; i++) {
        shuffled[i] = plane.indices[i / 3 * 7919 % count * 3 + i % 3];
        sum += (uint64_t)shuffled[i] * shuffled[i];
    }
    meshlet_list list = {0};
    assert_ok(meshlets_build(NULL, points, plane.vertex_count, shuffled, plane.index_count, &list));
    for (const meshlet *cut = list.meshlets.items; cut < list.meshlets.items + list.meshlets.count; cut++) {
        const uint32_t *words = list.words.items + cut->first_triangle;
        for (uint32_t i = 0; i < 3 * (cut->counts >> 8); i++) {
            uint64_t index = *(words - 1 - (words[i / 3] >> 8 * (i % 3) & UINT8_MAX));
            sum -= index * index;
        }
    }
    assert_int_equal(sum, 0);
    assert_true(list.meshlets.count < count / MESHLET_MAX_TRIANGLES * 9 / 8);
    meshlets_free(NULL, &list);
    ochre_geometry_free(&plane);
    free(points);
    free(shuffled);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(outliers_fans_needles_and_piles_are_kept_from_the_search),
        cmocka_unit_test(a_large_mesh_keeps_every_triangle_in_compact_meshlets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
