#include "kit/studio/reporter.h"

#include "base/report.h"

#include <string.h>

static void pass_on(void *user, const ochre_message *message)
{
    reporter *reporter = user;
    int none = OCHRE_OK;
    if (message->level == OCHRE_LOG_ERROR &&
        !atomic_compare_exchange_strong(&reporter->first_error, &none, message->result))
        return;
    if (reporter->subject && !strstr(message->text, reporter->subject))
        report(reporter->callers, message->level, message->result, "%s: %s", reporter->subject, message->text);
    else
        report(reporter->callers, message->level, message->result, "%s", message->text);
}

static void *reallocate(void *user, void *memory, size_t size)
{
    const ochre_hooks *hooks = ((reporter *)user)->callers;
    return hooks->reallocate(hooks->user, memory, size);
}

void reporter_init(reporter *reporter, const ochre_hooks *callers, const ochre_jobs *jobs)
{
    *reporter = (struct reporter){*callers, callers};
    reporter->hooks.log = pass_on;
    reporter->hooks.reallocate = callers->reallocate ? reallocate : NULL;
    reporter->hooks.user = reporter;
    reporter->hooks.error_slot = NULL;
    reporter->hooks.jobs = jobs;
}

void reporter_restart(reporter *reporter, const char *subject)
{
    reporter->subject = subject;
    reporter->first_error = OCHRE_OK;
}
