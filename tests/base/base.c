#include "base/file.h"
#include "base/half.h"
#include "base/pool.h"
#include "support/test.h"

#include <math.h>

static void a_removed_handle_never_matches_again(void **state)
{
    (void)state;
    test_host host = {0};
    ochre_hooks hooks = test_hooks(&host);
    pool things;
    pool other;
    pool_init(&things, &hooks);
    pool_init(&other, &hooks);

    uint64_t first;
    uint64_t second;
    uint64_t foreign;
    assert_non_null(pool_add(&things, 8, &first));
    pool_remove(&things, first);
    pool_remove(&things, first);
    void *object = pool_add(&things, 8, &second);
    assert_non_null(pool_add(&other, 8, &foreign));

    assert_ptr_equal(pool_get(&things, second), object);
    assert_null(pool_get(&things, first));
    assert_null(pool_get(&things, foreign));
    assert_null(pool_get(&things, 0));
    pool_free(&things);
    pool_free(&other);
    assert_int_equal(host.live_allocations, 0);
}

static void every_half_survives_a_round_trip(void **state)
{
    (void)state;
    for (uint32_t half = 0; half <= UINT16_MAX; half++) {
        float value = float_from_half((uint16_t)half);
        if (!isnan(value)) assert_int_equal(half_from_float(value), half);
    }
    assert_true(float_from_half(0x3c00) == 1 && float_from_half(0x7bff) == HALF_MAX && float_from_half(1) == 0x1p-24f);
}

static void files_round_trip_and_failures_name_the_path(void **state)
{
    (void)state;
    test_host host = {0};
    ochre_hooks hooks = test_hooks(&host);
    file_bytes bytes;
    assert_ok(file_write(&hooks, test_scratch_path("a.txt"), "abc", 3));
    assert_ok(file_read(&hooks, test_scratch_path("a.txt"), &bytes));
    assert_string_equal((char *)bytes.data, "abc");
    memory_free(&hooks, bytes.data);

    assert_int_equal(file_write(&hooks, test_scratch_path("none/a.txt"), "abc", 3), OCHRE_ERROR_FILE);
    assert_logged(&host, "none/a.txt: cannot write: No such file");
    assert_int_equal(file_read(&hooks, test_scratch_path(""), &bytes), OCHRE_ERROR_FILE);
    assert_logged(&host, "not an ordinary file");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_removed_handle_never_matches_again),
        cmocka_unit_test(every_half_survives_a_round_trip),
        cmocka_unit_test(files_round_trip_and_failures_name_the_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
