/* What the command says on stderr. Any thread may call these. */
#pragma once

#include "system.h"

#include <ochre/base.h>

/* Prints one line in the library's form, with its controls escaped. */
__attribute__((format(OCHRE_PRINTF_STYLE, 1, 2))) void complain(const char *format, ...);

/* Hooks that print each of the library's messages in that way. */
extern const ochre_hooks MESSAGE_HOOKS;

/* Work that says how far it is, once it has taken long enough for someone to wonder. On a terminal one line is
 * rewritten, and a log gets a line now and then. */
typedef struct progress {
    double start_seconds, next_seconds;
    bool terminal, shown;
} progress;

progress progress_start(void);
double progress_seconds(const progress *progress);
__attribute__((format(OCHRE_PRINTF_STYLE, 2, 3))) void progress_show(progress *progress, const char *format, ...);
void progress_end(const progress *progress);

/* An error silences progress, until this or progress_start. */
void progress_resume(void);
