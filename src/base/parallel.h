/* Spreads independent tasks over the hooks' jobs. Loops may nest, and may run from several threads. */
#pragma once

#include <ochre/jobs.h>

#include <stdatomic.h>

enum {
    PARALLEL_MAX_THREADS = 256
};

typedef void (*parallel_task)(void *user, uint32_t index);

/* Calls `task` once for each index below `count`, on this thread and others, and returns when all have finished. If the
 * hooks have no jobs, it uses those of the loop that it is inside, or else threads of its own. */
void parallel_for(const ochre_hooks *hooks, uint32_t count, parallel_task task, void *user);

/* The most threads that such a loop would use. */
uint32_t parallel_thread_count(const ochre_hooks *hooks);

/* Whether this thread is in a loop's task. */
bool parallel_is_nested(void);

/* parallel_for in two halves, between which the caller does other work, and the loop must not move. With no jobs in the
 * hooks, the second half does it all. It also takes a loop that is zeroed or finished. */
typedef struct parallel_loop {
    const ochre_jobs *jobs;
    parallel_task task;
    void *user;
    uint32_t count;
    bool is_modest;
    atomic_uint_fast64_t next;
    void *helpers[PARALLEL_MAX_THREADS];
    uint32_t helper_count;
} parallel_loop;

void parallel_start(const ochre_hooks *hooks, parallel_loop *loop, uint32_t count, parallel_task task, void *user);
/* A single task, whose own loops leave more than half of the threads free. */
void parallel_start_modest(const ochre_hooks *hooks, parallel_loop *loop, parallel_task task, void *user);
void parallel_finish(parallel_loop *loop);
