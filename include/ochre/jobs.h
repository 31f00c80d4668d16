/* The threads that the library spreads its work over: its own pool, or your job system. */
#ifndef OCHRE_JOBS_H
#define OCHRE_JOBS_H

#include "base.h"

/* Start from ochre_jobs_default(), and point `jobs` in ochre_hooks at it. It must outlast whatever is made with those
 * hooks. Any thread that calls the library may call both functions. A job of Ochre's never does. */
struct ochre_jobs {
    uint32_t struct_size;
    uint32_t thread_count; /* how many threads can work at once, the caller among them; 1 keeps all on the caller */

    /* Has some thread call `job(data)`, and returns a handle for `finish`. Null means that the job has been run already
     * or never will be: either way the library does what work is left. */
    void *(*enqueue)(void *user, void (*job)(void *data), void *data);

    /* Returns once the job has ended. It is called once for each handle, on the thread that got it. If your own jobs
     * call the library, it must run a job that has not started, or drop it, rather than wait for it.
     * Streaming is the exception: its jobs last for many frames, and whichever thread then uses the context finishes
     * them. */
    void (*finish)(void *user, void *handle);
    void *user;
};

/* With no functions, so that all work stays on the calling thread. */
OCHRE_API void ochre_jobs_init(ochre_jobs *jobs, size_t size);

static inline ochre_jobs ochre_jobs_default(void)
{
    ochre_jobs jobs;
    ochre_jobs_init(&jobs, sizeof jobs);
    return jobs;
}

/* Ochre's own pool, which any number of contexts and threads may share. A count of zero is that of the cores which the
 * process may use. Threads start when they are first needed, and then stay. */
OCHRE_API ochre_result ochre_thread_pool_create(const ochre_hooks *hooks, uint32_t thread_count, ochre_jobs **out);

/* Contexts, assets, models and players that were made with it keep it until they end. Null is harmless. */
OCHRE_API void ochre_thread_pool_destroy(ochre_jobs *pool);

#endif
