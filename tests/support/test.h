/* What every test program includes. */
#pragma once

#include <ochre/ochre.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* The exit status that CTest reports as skipped. */
#define TEST_SKIPPED 77

#define assert_ok(call) assert_int_equal(call, OCHRE_OK)
#define assert_near(value, expected, tolerance) check_near(value, expected, tolerance, #value, __FILE__, __LINE__)
void check_near(double value, double expected, double tolerance, const char *what, const char *file, int line);

/* Hooks that keep the log for assertions and count the heap. It must not move while they are in use. */
typedef struct test_host {
    atomic_int errors, warnings;
    atomic_long live_allocations, total_allocations;
    atomic_flag lock;
    char last_message[2048];
} test_host;

ochre_hooks test_hooks(test_host *host);

/* Asserts that exactly one error was logged since the last call, and that it holds `words`. */
#define assert_logged(host, words) check_logged(host, words, __FILE__, __LINE__)
void check_logged(test_host *host, const char *words, const char *file, int line);

/* A path in a folder that is removed when the program ends. Both paths stay valid for the next 15 calls. */
const char *test_scratch_path(const char *name);

/* A path under the folder of outside test files: $OCHRE_TEST_ASSETS, or ../shared/assets. */
const char *test_asset_path(const char *name);
bool test_assets_exist(void);

/* Seeded, from 0 to 1. */
float test_random(uint32_t *state);
