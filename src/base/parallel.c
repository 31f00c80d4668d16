#include "base/parallel.h"

#include "base/common.h"
#include "base/cores.h"
#include "base/thread_pool.h"

/* The jobs of the loop whose task this thread is in. */
static _Thread_local const ochre_jobs *enclosing;
static _Thread_local bool is_in_modest_loop;

static void run_tasks(void *data)
{
    parallel_loop *loop = data;
    const ochre_jobs *outer = enclosing;
    const bool was_modest = is_in_modest_loop;
    if (loop->jobs) enclosing = loop->jobs;
    is_in_modest_loop = loop->is_modest;
    for (uint64_t index; (index = atomic_fetch_add(&loop->next, 1)) < loop->count;)
        loop->task(loop->user, (uint32_t)index);
    enclosing = outer;
    is_in_modest_loop = was_modest;
}

/* A host's workers might all wait for jobs that none is left to run, so its jobs start no others. */
static uint32_t usable_threads(const ochre_jobs *jobs)
{
    ochre_jobs whole = jobs_whole(jobs);
    if (!whole.enqueue || !whole.finish) return 1;
    if (enclosing && !jobs_are_thread_pool(enclosing)) return 1;
    uint32_t threads = CLAMP(whole.thread_count, 1, PARALLEL_MAX_THREADS);
    return is_in_modest_loop ? MAX((threads - 1) / 2, 1) : threads;
}

static void start(parallel_loop *loop, uint32_t helper_count)
{
    ochre_jobs whole = jobs_whole(loop->jobs);
    while (loop->helper_count < helper_count && loop->next < loop->count) {
        void *helper = whole.enqueue(whole.user, run_tasks, loop);
        if (!helper) return;
        loop->helpers[loop->helper_count++] = helper;
    }
}

/* The caller will mostly wait for a file or the GPU, so it leaves no core free for itself. */
void parallel_start(const ochre_hooks *hooks, parallel_loop *loop, uint32_t count, parallel_task task, void *user)
{
    const ochre_jobs *jobs = hooks ? hooks->jobs : NULL;
    uint32_t threads = usable_threads(jobs);
    *loop = (parallel_loop){jobs, task, user, count, is_in_modest_loop};
    start(loop, threads > 1 ? MIN(count, threads) : 0);
}

void parallel_start_modest(const ochre_hooks *hooks, parallel_loop *loop, parallel_task task, void *user)
{
    *loop = (parallel_loop){hooks->jobs, task, user, 1, true};
    start(loop, usable_threads(hooks->jobs) > 1);
}

void parallel_finish(parallel_loop *loop)
{
    run_tasks(loop);
    ochre_jobs whole = jobs_whole(loop->jobs);
    while (loop->helper_count)
        whole.finish(whole.user, loop->helpers[--loop->helper_count]);
}

static void run_loop(const ochre_jobs *jobs, uint32_t count, parallel_task task, void *user)
{
    parallel_loop loop = {jobs, task, user, count, is_in_modest_loop};
    start(&loop, MIN(count, usable_threads(jobs)) - 1);
    parallel_finish(&loop);
}

static const ochre_jobs *jobs_for_loop(const ochre_hooks *hooks)
{
    return hooks && hooks->jobs ? hooks->jobs : enclosing;
}

uint32_t parallel_thread_count(const ochre_hooks *hooks)
{
    const ochre_jobs *jobs = jobs_for_loop(hooks);
    return jobs ? usable_threads(jobs) : MIN(usable_cores(), PARALLEL_MAX_THREADS);
}

void parallel_for(const ochre_hooks *hooks, uint32_t count, parallel_task task, void *user)
{
    const ochre_jobs *jobs = jobs_for_loop(hooks);
    if (count == 1) task(user, 0);
    if (count <= 1) return;
    if (jobs) {
        run_loop(jobs, count, task, user);
        return;
    }
    thread_pool pool;
    thread_pool_init(&pool, usable_cores());
    run_loop(&pool.jobs, count, task, user);
    thread_pool_stop(&pool);
}

bool parallel_is_nested(void)
{
    return enclosing != NULL;
}
