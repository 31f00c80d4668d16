/* Parallel loops, the thread pool, a host's jobs, and the count of cores. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for sched_setaffinity */
#include "base/cores.h"
#include "base/file.h"
#include "base/parallel.h"
#include "support/test.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

enum {
    SIDE = 12
};

/* Three loops, one inside another. The innermost has no hooks. */
typedef struct cube {
    const ochre_hooks *hooks;
    uint8_t visits[SIDE][SIDE][SIDE];
} cube;

static void visit_cell(void *row, uint32_t index)
{
    ((uint8_t *)row)[index]++;
}

static void visit_row(void *plane, uint32_t index)
{
    parallel_for(NULL, SIDE, visit_cell, (uint8_t *)plane + index * SIDE);
}

static void visit_plane(void *user, uint32_t index)
{
    cube *cube = user;
    parallel_for(cube->hooks, SIDE, visit_row, cube->visits[index]);
}

static void *visit_cube(void *user)
{
    parallel_for(((cube *)user)->hooks, SIDE, visit_plane, user);
    return NULL;
}

static void check_visited_once(const cube *cube)
{
    for (size_t i = 0; i < sizeof cube->visits; i++)
        assert_int_equal(((const uint8_t *)cube->visits)[i], 1);
}

static void nested_loops_from_several_threads_visit_each_index_once(void **state)
{
    (void)state;
    for (uint32_t size = 0; size < 4; size++) {
        ochre_jobs *pool = NULL;
        if (size) assert_ok(ochre_thread_pool_create(NULL, size, &pool));
        ochre_hooks hooks = {.jobs = pool};
        pthread_t threads[4];
        cube cubes[4] = {{&hooks}, {&hooks}, {&hooks}, {&hooks}};
        for (int i = 0; i < 4; i++)
            assert_int_equal(pthread_create(&threads[i], NULL, visit_cube, &cubes[i]), 0);
        for (int i = 0; i < 4; i++) {
            pthread_join(threads[i], NULL);
            check_visited_once(&cubes[i]);
        }
        ochre_thread_pool_destroy(pool);
    }
}

typedef struct meeting {
    pthread_barrier_t barrier;
    atomic_int newcomers;
} meeting;

static void meet(void *user, uint32_t index)
{
    (void)index;
    static _Thread_local bool has_met;
    meeting *meeting = user;
    meeting->newcomers += !has_met;
    has_met = true;
    pthread_barrier_wait(&meeting->barrier);
}

/* Each loop needs three threads at once. */
static void a_pool_keeps_its_threads_and_allocates_once(void **state)
{
    (void)state;
    test_host host = {0};
    ochre_hooks hooks = test_hooks(&host);
    ochre_jobs *pool;
    assert_ok(ochre_thread_pool_create(&hooks, 3, &pool));
    hooks.jobs = pool;
    meeting meeting = {0};
    pthread_barrier_init(&meeting.barrier, NULL, 3);
    for (int i = 0; i < 50; i++)
        parallel_for(&hooks, 3, meet, &meeting);
    pthread_barrier_destroy(&meeting.barrier);
    assert_int_equal(meeting.newcomers, 3);
    ochre_thread_pool_destroy(pool);
    assert_int_equal(host.total_allocations, 1);
    assert_int_equal(host.live_allocations, 0);
}

/* A host that starts a thread for each job. */
typedef struct host_job {
    pthread_t thread;
    void (*run)(void *data);
    void *data;
} host_job;

typedef struct host_jobs {
    atomic_int enqueued, finished;
} host_jobs;

static void *run_host_job(void *user)
{
    host_job *job = user;
    job->run(job->data);
    return NULL;
}

static void *enqueue_thread(void *user, void (*run)(void *data), void *data)
{
    ((host_jobs *)user)->enqueued++;
    host_job *job = malloc(sizeof *job);
    if (!job) return NULL;
    *job = (host_job){.run = run, .data = data};
    assert_int_equal(pthread_create(&job->thread, NULL, run_host_job, job), 0);
    return job;
}

static void finish_thread(void *user, void *handle)
{
    ((host_jobs *)user)->finished++;
    pthread_join(((host_job *)handle)->thread, NULL);
    free(handle);
}

static void *refuse(void *user, void (*run)(void *data), void *data)
{
    (void)user, (void)run, (void)data;
    return NULL;
}

static void a_hosts_jobs_do_the_work_and_start_no_others(void **state)
{
    (void)state;
    host_jobs host = {0};
    ochre_jobs jobs = ochre_jobs_default();
    jobs.thread_count = 2;
    jobs.enqueue = enqueue_thread;
    jobs.finish = finish_thread;
    jobs.user = &host;
    ochre_hooks hooks = {.jobs = &jobs};
    cube helped = {&hooks};
    visit_cube(&helped);
    check_visited_once(&helped);
    assert_int_equal(host.enqueued, 1);

    /* 256 KiB are two strips. */
    static uint8_t pixels[256][256][4];
    assert_ok(ochre_image_save(&hooks, &(ochre_image){256, 256, .pixels = pixels}, test_scratch_path("a.png")));
    assert_int_equal(host.enqueued, 2);
    assert_int_equal(host.finished, 2);

    jobs.enqueue = refuse;
    cube alone = {&hooks};
    visit_cube(&alone);
    check_visited_once(&alone);
}

static void jobs_that_cannot_be_finished_are_refused(void **state)
{
    (void)state;
    test_host host = {0};
    ochre_jobs jobs = ochre_jobs_default();
    jobs.enqueue = enqueue_thread;
    ochre_hooks hooks = test_hooks(&host);
    hooks.jobs = &jobs;
    ochre_context *gfx;
    assert_int_equal(ochre_create(&(ochre_desc){.hooks = hooks}, &gfx), OCHRE_ERROR_ARGUMENT);
    assert_logged(&host, "an `enqueue` but no `finish`");
    ochre_asset *asset;
    assert_int_equal(ochre_asset_load("a.glb", &(ochre_asset_options){.hooks = hooks}, &asset), OCHRE_ERROR_ARGUMENT);
    assert_logged(&host, "an `enqueue` but no `finish`");
}

static void write_text(const char *name, const char *text)
{
    assert_ok(file_make_folders(NULL, test_scratch_path(name)));
    assert_ok(file_write(NULL, test_scratch_path(name), text, strlen(text)));
}

static uint32_t cores_of_member(const char *membership)
{
    write_text("cgroup", membership);
    return cgroup_cores(test_scratch_path("cgroup"), test_scratch_path("mount"));
}

static void cores_follow_the_quota_and_the_affinity(void **state)
{
    (void)state;
    write_text("mount/job/cpu.max", "250000 100000\n");
    write_text("mount/job/step/cpu.max", "max 100000\n");
    write_text("mount/cpu,cpuacct/cpu.cfs_quota_us", "400000\n");
    write_text("mount/cpu,cpuacct/cpu.cfs_period_us", "50000\n");
    assert_int_equal(cores_of_member("0::/job/step\n"), 3);
    assert_int_equal(cores_of_member("0::/\n"), UINT32_MAX);
    assert_int_equal(cores_of_member("5:memory:/job\n4:cpu,cpuacct:/seen/only/outside\n"), 8);

    cpu_set_t all;
    assert_int_equal(sched_getaffinity(0, sizeof all, &all), 0);
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    assert_int_equal(usable_cores(), 1);
    assert_int_equal(sched_setaffinity(0, sizeof all, &all), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nested_loops_from_several_threads_visit_each_index_once),
        cmocka_unit_test(a_pool_keeps_its_threads_and_allocates_once),
        cmocka_unit_test(a_hosts_jobs_do_the_work_and_start_no_others),
        cmocka_unit_test(jobs_that_cannot_be_finished_are_refused),
        cmocka_unit_test(cores_follow_the_quota_and_the_affinity),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
