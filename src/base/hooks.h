/* A copy of the hooks that outlasts a call keeps what they point to alive. */
#pragma once

#include "base/error_slot.h"
#include "base/thread_pool.h"

static inline void hooks_retain(const ochre_hooks *hooks)
{
    jobs_retain(hooks->jobs);
    error_slot_retain(hooks->error_slot);
}

static inline void hooks_release(const ochre_hooks *hooks)
{
    jobs_release(hooks->jobs);
    ochre_error_slot_destroy(hooks->error_slot);
}

/* For an image, which may outlive a context and has no end at which to release anything. */
static inline ochre_hooks hooks_detached(const ochre_hooks *hooks)
{
    ochre_hooks detached = *hooks;
    detached.jobs = NULL;
    detached.error_slot = NULL;
    return detached;
}
