#include "base/background.h"

static void run_job(void *user, uint32_t index)
{
    (void)index;
    background_job *job = user;
    job->run(job->user);
    atomic_store(&job->has_run, true);
}

void background_start(const ochre_hooks *hooks, background_job *job, void (*run)(void *user), void *user)
{
    job->run = run;
    job->user = user;
    atomic_store(&job->has_run, false);
    parallel_start_modest(hooks, &job->loop, run_job, job);
}

bool background_poll(background_job *job)
{
    if (job->loop.helper_count && !atomic_load(&job->has_run)) return false;
    background_finish(job);
    return true;
}

void background_finish(background_job *job)
{
    parallel_finish(&job->loop);
}
