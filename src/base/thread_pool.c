#include "base/thread_pool.h"

#include "base/common.h"
#include "base/cores.h"
#include "base/memory.h"
#include "base/report.h"
#include "base/sized.h"

/* With the lock held, which it gives up meanwhile. */
static void run_queued(thread_pool *pool, pool_job *job)
{
    job->previous->next = job->next;
    job->next->previous = job->previous;
    job->state = JOB_RUNNING;
    os_mutex_unlock(&pool->lock);
    job->run(job->data);
    os_mutex_lock(&pool->lock);
    job->state = JOB_DONE;
    pool->unfinished_count--;
}

static void work(void *user)
{
    thread_pool *pool = user;
    os_mutex_lock(&pool->lock);
    while (!pool->stopping) {
        if (pool->queue.next == &pool->queue) {
            os_condition_wait(&pool->job_queued, &pool->lock);
        } else {
            run_queued(pool, pool->queue.next);
            os_condition_broadcast(&pool->job_done);
        }
    }
    os_mutex_unlock(&pool->lock);
}

static pool_job *take_spare(thread_pool *pool)
{
    pool_job *job = pool->spares;
    if (!job) return pool->used_count < MAX_POOL_JOBS ? &pool->storage[pool->used_count++] : NULL;
    pool->spares = job->next;
    return job;
}

/* If no thread can be started, `finish` runs the job. */
static void *enqueue(void *user, void (*run)(void *data), void *data)
{
    thread_pool *pool = user;
    os_mutex_lock(&pool->lock);
    pool_job *job = take_spare(pool);
    if (job) {
        *job = (pool_job){pool->queue.previous, &pool->queue, run, data, JOB_QUEUED};
        job->previous->next = pool->queue.previous = job;
        pool->unfinished_count++;
        if (pool->started_count < MIN(pool->unfinished_count, MIN(pool->jobs.thread_count, PARALLEL_MAX_THREADS)))
            pool->started_count += os_thread_start(&pool->threads[pool->started_count], work, pool);
        os_condition_signal(&pool->job_queued);
    }
    os_mutex_unlock(&pool->lock);
    return job;
}

static void finish(void *user, void *handle)
{
    thread_pool *pool = user;
    pool_job *job = handle;
    os_mutex_lock(&pool->lock);
    if (job->state == JOB_QUEUED) run_queued(pool, job);
    while (job->state != JOB_DONE)
        os_condition_wait(&pool->job_done, &pool->lock);
    job->next = pool->spares;
    pool->spares = job;
    os_mutex_unlock(&pool->lock);
}

void thread_pool_init(thread_pool *pool, uint32_t thread_count)
{
    *pool = (thread_pool){
        .jobs = {sizeof(ochre_jobs), MIN(thread_count, PARALLEL_MAX_THREADS), enqueue, finish, pool},
        .references = 1,
        .lock = OS_MUTEX_INITIALIZER,
        .job_queued = OS_CONDITION_INITIALIZER,
        .job_done = OS_CONDITION_INITIALIZER,
        .queue = {&pool->queue, &pool->queue},
    };
}

void thread_pool_stop(thread_pool *pool)
{
    os_mutex_lock(&pool->lock);
    pool->stopping = true;
    os_condition_broadcast(&pool->job_queued);
    os_mutex_unlock(&pool->lock);
    for (uint32_t i = 0; i < pool->started_count; i++)
        os_thread_join(&pool->threads[i]);
    os_condition_destroy(&pool->job_queued);
    os_condition_destroy(&pool->job_done);
    os_mutex_destroy(&pool->lock);
}

static const char *complete_jobs(const ochre_jobs **jobs, ochre_jobs *spare)
{
    const char *problem = SIZED_COMPLETE(jobs, spare, ochre_jobs_default());
    if (problem || !(*jobs)->enqueue == !(*jobs)->finish) return problem;
    return (*jobs)->enqueue ? "there is an `enqueue` but no `finish`" : "there is a `finish` but no `enqueue`";
}

ochre_jobs jobs_whole(const ochre_jobs *jobs)
{
    ochre_jobs whole;
    return complete_jobs(&jobs, &whole) ? ochre_jobs_default() : *jobs;
}

void ochre_jobs_init(ochre_jobs *jobs, size_t size)
{
    const ochre_jobs defaults = {.thread_count = 1};
    SIZED_WRITE(jobs, size, defaults);
}

bool jobs_are_thread_pool(const ochre_jobs *jobs)
{
    return jobs_whole(jobs).enqueue == enqueue;
}

void jobs_retain(const ochre_jobs *jobs)
{
    if (jobs_are_thread_pool(jobs)) atomic_fetch_add(&((thread_pool *)jobs->user)->references, 1);
}

void jobs_release(const ochre_jobs *jobs)
{
    thread_pool *pool = jobs_are_thread_pool(jobs) ? jobs->user : NULL;
    if (!pool || atomic_fetch_sub(&pool->references, 1) > 1) return;
    thread_pool_stop(pool);
    ochre_hooks hooks = pool->hooks;
    memory_free(&hooks, pool);
}

static ochre_result create_pool(const ochre_hooks *hooks, uint32_t thread_count, ochre_jobs **out)
{
    *out = NULL;
    thread_pool *pool = NEW(hooks, thread_pool, 1);
    if (!pool) return OCHRE_ERROR_MEMORY;
    thread_pool_init(pool, thread_count ? thread_count : usable_cores());
    if (hooks) pool->hooks = *hooks;
    *out = &pool->jobs;
    return OCHRE_OK;
}

ochre_result ochre_thread_pool_create(const ochre_hooks *hooks, uint32_t thread_count, ochre_jobs **out)
{
    if (!out) return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "a thread pool needs a place for the result");
    return create_pool(hooks, thread_count, out);
}

void ochre_thread_pool_destroy(ochre_jobs *pool)
{
    jobs_release(pool);
}

ochre_result jobs_check(const ochre_hooks *hooks)
{
    const ochre_jobs *jobs = hooks->jobs;
    ochre_jobs whole;
    const char *problem = jobs ? complete_jobs(&jobs, &whole) : NULL;
    return problem ? FAIL(hooks, OCHRE_ERROR_ARGUMENT, "the hooks' jobs: %s", problem) : OCHRE_OK;
}

ochre_result jobs_provide(ochre_hooks *hooks)
{
    if (hooks->jobs) return jobs_check(hooks);
    ochre_jobs *pool;
    TRY(create_pool(hooks, 0, &pool));
    hooks->jobs = pool;
    return OCHRE_OK;
}
