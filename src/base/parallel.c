#include "base/parallel.h"

#include "base/common.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

enum {
    MAX_THREADS = 32
};

typedef struct job {
    void (*task)(void *user, uint32_t index);
    void *user;
    uint32_t count;
    atomic_uint_fast64_t next;
} job;

static void *work(void *argument)
{
    job *job = argument;
    for (uint64_t index; (index = atomic_fetch_add(&job->next, 1)) < job->count;)
        job->task(job->user, (uint32_t)index);
    return NULL;
}

void parallel_for(uint32_t count, void (*task)(void *user, uint32_t index), void *user)
{
    job job = {.task = task, .user = user, .count = count};
    long cores = count > 1 ? sysconf(_SC_NPROCESSORS_ONLN) : 1;
    uint32_t wanted = MIN(count, (uint32_t)CLAMP(cores, 1, MAX_THREADS));

    pthread_t threads[MAX_THREADS];
    uint32_t started = 0;
    while (started + 1 < wanted && pthread_create(&threads[started], NULL, work, &job) == 0)
        started++;
    work(&job);
    for (uint32_t i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
}
