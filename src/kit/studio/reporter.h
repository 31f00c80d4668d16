/* Hooks that pass on only the first error of a piece of work: threads that fail together nearly always share a cause.
 */
#pragma once

#include <ochre/base.h>

#include <stdatomic.h>

/* It points into itself, and so must not move. */
typedef struct reporter {
    ochre_hooks hooks;
    const ochre_hooks *callers;
    const char *subject;
    atomic_int first_error;
} reporter;

void reporter_init(reporter *reporter, const ochre_hooks *callers, const ochre_jobs *jobs);

/* Starts the next piece of work. A message that does not name its subject, which may be null, gets that in front. */
void reporter_restart(reporter *reporter, const char *subject);
