/* Ochre's own job system. Whoever waits for a job that has not started takes it back, so no wait can deadlock. */
#pragma once

#include "base/os/threads.h"
#include "base/parallel.h"

enum {
    MAX_POOL_JOBS = 512 /* past this, callers do their own work */
};

typedef struct pool_job {
    struct pool_job *previous, *next; /* in the queue; a spare one has only `next` */
    void (*run)(void *data);
    void *data;
    enum {
        JOB_QUEUED,
        JOB_RUNNING,
        JOB_DONE
    } state;
} pool_job;

typedef struct thread_pool {
    ochre_jobs jobs;
    ochre_hooks hooks; /* for its own memory */
    atomic_uint references;

    os_mutex lock;
    os_condition job_queued, job_done;
    pool_job queue; /* the head of a ring, oldest first */
    pool_job *spares;
    uint32_t used_count; /* of the storage */
    uint32_t unfinished_count, started_count;
    bool stopping;
    os_thread threads[PARALLEL_MAX_THREADS];
    pool_job storage[MAX_POOL_JOBS];
} thread_pool;

/* In the caller's memory, which must not move. Stop it once every job is finished. */
void thread_pool_init(thread_pool *pool, uint32_t thread_count);
void thread_pool_stop(thread_pool *pool);

/* With defaults for what a shorter struct lacks, and for the whole of one that is null or cannot be used. */
ochre_jobs jobs_whole(const ochre_jobs *jobs);

bool jobs_are_thread_pool(const ochre_jobs *jobs);

/* For what keeps a copy of its hooks. They do nothing for null, or for a host's jobs. */
void jobs_retain(const ochre_jobs *jobs);
void jobs_release(const ochre_jobs *jobs);

/* Refuses jobs that cannot be used. */
ochre_result jobs_check(const ochre_hooks *hooks);

/* Gives hooks that have no jobs a pool, to be released. Checks those of a host. */
ochre_result jobs_provide(ochre_hooks *hooks);
