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

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(outliers_fans_needles_and_piles_are_kept_from_the_search)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
