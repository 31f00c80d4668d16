/* Messages to the user's log hook. `hooks` may be null everywhere. */
#pragma once

#include <ochre/base.h>

enum {
    REPORT_MAX_LENGTH = OCHRE_MAX_MESSAGE_BYTES
};

__attribute__((format(OCHRE_PRINTF_STYLE, 4, 5))) void report(const ochre_hooks *hooks, ochre_log_level level,
                                                              ochre_result result, const char *format, ...);

/* Logs an error and evaluates to `result`: return FAIL(hooks, OCHRE_ERROR_FILE, "%s: not found", path); */
#define FAIL(hooks, result, ...) (report(hooks, OCHRE_LOG_ERROR, result, __VA_ARGS__), result)

#define WARN(hooks, result, ...) report(hooks, OCHRE_LOG_WARNING, result, __VA_ARGS__)
