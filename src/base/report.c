#include "base/report.h"

#include <stdarg.h>
#include <stdio.h>

void report(const ochre_hooks *hooks, ochre_log_level level, ochre_result result, const char *format, ...)
{
    char text[REPORT_MAX_LENGTH];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    /* Messages quote files, whose text must not steer a terminal. */
    for (char *at = text; *at; at++)
        if ((unsigned char)*at < ' ' && *at != '\n' && *at != '\t') *at = '?';

    if (hooks && hooks->log)
        hooks->log(hooks->user, &(ochre_message){.level = level, .result = result, .text = text});
    else
        fprintf(stderr, "ochre: %s%s\n", level == OCHRE_LOG_WARNING ? "warning: " : "", text);
}
