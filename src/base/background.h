/* Work that goes on beside the frames, on the hooks' jobs. Its loops take under half of the threads. */
#pragma once

#include "base/parallel.h"

/* Valid when zeroed. It must not move from its start until it is finished. */
typedef struct background_job {
    parallel_loop loop;
    void (*run)(void *user);
    void *user;
    atomic_bool has_run;
} background_job;

void background_start(const ochre_hooks *hooks, background_job *job, void (*run)(void *user), void *user);

/* Whether it is finished. This never waits, but does the work itself if no other thread was to be had. */
bool background_poll(background_job *job);

/* Waits for it, or does the work if that has not begun. */
void background_finish(background_job *job);
