/* The file of compiled pipelines. Nothing that happens to it may be noticed by the user. */
#include "base/file.h"
#include "gpu/internal.h"
#include "support/test.h"

#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct cache {
    char folder[PATH_MAX];
    char path[PATH_MAX];
    test_host host;
    ochre_hooks hooks;
} cache;

static void cache_init(cache *cache, const char *name)
{
    snprintf(cache->folder, sizeof cache->folder, "%s", test_scratch_path(name));
    cache->hooks = test_hooks(&cache->host);
}

/* Compiles one kernel, and runs it. */
static gpu *start(cache *cache)
{
    gpu *gpu;
    assert_ok(gpu_create(&cache->hooks, &(ochre_desc){.cache_folder = cache->folder}, &gpu));
    assert_true(gpu_cache_path(gpu, gpu_pipeline_cache_name(gpu), cache->path));
    gpu_set_constants(gpu, "anything", 8);
    assert_ok(gpu_submit(gpu));
    assert_ok(gpu_wait(gpu, gpu_last_submission(gpu)));
    return gpu;
}

static void finish(cache *cache, gpu *gpu)
{
    gpu_destroy(gpu);
    assert_int_equal(cache->host.errors + cache->host.warnings, 0);
    assert_int_equal(cache->host.live_allocations, 0);
}

/* Opens the cache afresh on the same device, which is far quicker than making another. */
static bool is_accepted(const cache *cache, gpu *gpu)
{
    vkDestroyPipelineCache(gpu->device, gpu->pipeline_cache, NULL);
    gpu->cached_size = 0;
    assert_ok(gpu_pipeline_cache_open(gpu, cache->folder));
    return gpu->cached_size > 0;
}

/* As if it had compiled something new. */
static void save(gpu *gpu)
{
    gpu->cached_size = 0;
    gpu_pipeline_cache_close(gpu);
    gpu->pipeline_cache = VK_NULL_HANDLE;
}

static void assert_one_file(const cache *cache)
{
    char pattern[PATH_MAX + 2];
    snprintf(pattern, sizeof pattern, "%s/*", cache->folder);
    glob_t found;
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    assert_int_equal(found.gl_pathc, 1);
    globfree(&found);
}

static bool never_finds_a_torn_file(cache *cache)
{
    gpu *gpu = start(cache);
    bool is_whole = true;
    for (int round = 0; round < 200; round++) {
        save(gpu);
        is_whole &= is_accepted(cache, gpu);
    }
    finish(cache, gpu);
    return is_whole;
}

/* It runs first, since a driver does not survive a fork. */
static void two_processes_share_it(void **state)
{
    (void)state;
    cache cache = {0};
    cache_init(&cache, "shared");
    pid_t other = fork();
    assert_true(other >= 0);
    bool is_whole = never_finds_a_torn_file(&cache);
    if (other == 0) _exit(!is_whole);
    int status;
    assert_int_equal(waitpid(other, &status, 0), other);
    assert_true(is_whole && status == 0);
    assert_one_file(&cache);
}

static void a_damaged_or_foreign_file_is_ignored_and_replaced(void **state)
{
    (void)state;
    cache cache = {0};
    cache_init(&cache, "damaged");
    finish(&cache, start(&cache));
    gpu *gpu = start(&cache);
    assert_true(gpu->cached_size > 0);
    file_bytes good;
    assert_ok(file_read(NULL, cache.path, &good));

    const size_t places[] = {0, 7, 8, 9, good.size / 2, good.size - 1};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        assert_ok(file_write(NULL, cache.path, good.data, places[i]));
        assert_false(is_accepted(&cache, gpu));
        good.data[places[i]] ^= 1;
        assert_ok(file_write(NULL, cache.path, good.data, good.size));
        good.data[places[i]] ^= 1;
        assert_false(is_accepted(&cache, gpu));
    }
    assert_int_equal(truncate(cache.path, 1ll << 32), 0);
    assert_false(is_accepted(&cache, gpu));
    assert_true(remove(cache.path) == 0 && mkfifo(cache.path, S_IRWXU) == 0);
    assert_false(is_accepted(&cache, gpu));
    save(gpu);
    assert_true(is_accepted(&cache, gpu));

    /* A whole file of one driver, under the name of the next. */
    gpu->physical.properties.driverVersion++;
    assert_false(is_accepted(&cache, gpu));
    char next_path[PATH_MAX];
    assert_true(gpu_cache_path(gpu, gpu_pipeline_cache_name(gpu), next_path));
    assert_ok(file_write(NULL, next_path, good.data, good.size));
    assert_false(is_accepted(&cache, gpu));
    memory_free(NULL, good.data);
    finish(&cache, gpu);
}

static void a_full_disk_leaves_the_old_file(void **state)
{
    (void)state;
    cache cache = {0};
    cache_init(&cache, "full");
    gpu *gpu = start(&cache);
    save(gpu);
    assert_true(is_accepted(&cache, gpu));

    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){16, usual.rlim_max}), 0);
    save(gpu);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_true(is_accepted(&cache, gpu));
    assert_one_file(&cache);
    finish(&cache, gpu);
}

static void a_folder_that_cannot_be_made_is_harmless(void **state)
{
    (void)state;
    cache cache = {0};
    assert_ok(file_write(NULL, test_scratch_path("file"), "", 0));
    cache_init(&cache, "file/folder");
    finish(&cache, start(&cache));
    assert_int_not_equal(access(cache.path, F_OK), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_processes_share_it),
        cmocka_unit_test(a_damaged_or_foreign_file_is_ignored_and_replaced),
        cmocka_unit_test(a_full_disk_leaves_the_old_file),
        cmocka_unit_test(a_folder_that_cannot_be_made_is_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
