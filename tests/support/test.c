#include "support/test.h"

#include "base/os/files.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <process.h>
#endif

void check_near(double value, double expected, double tolerance, const char *what, const char *file, int line)
{
    if (fabs(value - expected) <= tolerance) return;
    print_error("%s is %.7g, not %.7g within %.3g\n", what, value, expected, tolerance);
    _fail(file, line);
}

static void keep_message(void *user, const ochre_message *message)
{
    test_host *host = user;
    while (atomic_flag_test_and_set(&host->lock)) {
    }
    snprintf(host->last_message, sizeof host->last_message, "%s", message->text);
    atomic_flag_clear(&host->lock);
    atomic_fetch_add(message->level == OCHRE_LOG_ERROR ? &host->errors : &host->warnings, 1);
    if (message->result == OCHRE_ERROR_VALIDATION || getenv("OCHRE_TEST_LOG")) fprintf(stderr, "%s\n", message->text);
}

static void *count_allocations(void *user, void *memory, size_t size)
{
    test_host *host = user;
    if (size == 0) {
        host->live_allocations -= memory != NULL;
        free(memory);
        return NULL;
    }
    host->live_allocations += memory == NULL;
    host->total_allocations++;
    return realloc(memory, size);
}

ochre_hooks test_hooks(test_host *host)
{
    return (ochre_hooks){.log = keep_message, .reallocate = count_allocations, .user = host};
}

void check_logged(test_host *host, const char *words, const char *file, int line)
{
    int errors = atomic_exchange(&host->errors, 0);
    if (errors == 1 && strstr(host->last_message, words)) return;
    print_error("expected one error with \"%s\"; got %d, the last being \"%s\"\n", words, errors, host->last_message);
    _fail(file, line);
}

static const char *join(const char *folder, const char *name)
{
    static char paths[16][OS_PATH_MAX];
    static unsigned next;
    char *path = paths[next++ % 16];
    if (snprintf(path, OS_PATH_MAX, "%s/%s", folder, name) >= OS_PATH_MAX) abort();
    return path;
}

static char scratch[OS_PATH_MAX];

static void remove_tree(const char *path);

static bool remove_entry(void *folder, const char *name)
{
    char path[OS_PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", (const char *)folder, name);
    if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0) remove_tree(path);
    return true;
}

static void remove_tree(const char *path)
{
    if (!os_is_link(path)) os_list_folder(path, remove_entry, (void *)path);
    os_remove(path);
}

static void remove_scratch(void)
{
    remove_tree(scratch);
}

static bool make_scratch(void)
{
#ifdef _WIN32
    snprintf(scratch, sizeof scratch, "%s/ochre-test-%d", getenv("TEMP"), _getpid());
    remove_scratch();
    return os_make_folder(scratch, true);
#else
    snprintf(scratch, sizeof scratch, "/tmp/ochre-test-XXXXXX");
    return mkdtemp(scratch) != NULL;
#endif
}

const char *test_scratch_path(const char *name)
{
    static bool made;
    if (!made) {
        assert_true(make_scratch());
        atexit(remove_scratch);
        made = true;
    }
    return join(scratch, name);
}

const char *test_asset_path(const char *name)
{
    const char *folder = getenv("OCHRE_TEST_ASSETS");
    return join(folder ? folder : TEST_ASSETS, name);
}

bool test_assets_exist(void)
{
    return os_examine(test_asset_path("gltf")).kind == OS_FOLDER;
}

float test_random(uint32_t *state)
{
    *state = *state * 1664525u + 1013904223u;
    return (float)(*state >> 8) * 0x1p-24f;
}
