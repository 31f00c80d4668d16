#include "base/report.h"

#include "base/error_slot.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void ochre_log_nothing(void *user, const ochre_message *message)
{
    (void)user, (void)message;
}

/* Line breaks and tabs stay, since a shader's errors take several lines. It is one write, so that threads do not mix.
 */
static void print_escaped(ochre_log_level level, char *text)
{
    char safe[sizeof "\\x7f" * REPORT_MAX_LENGTH];
    size_t used = 0;
    for (char ending = '\n'; ending;) {
        size_t length = strcspn(text, "\n\t");
        ending = text[length];
        text[length] = '\0';
        ochre_escape_text(text, safe + used, sizeof safe - used);
        used += strlen(safe + used);
        safe[used++] = ending;
        text += length + 1;
    }
    fprintf(stderr, "ochre: %s%s\n", level == OCHRE_LOG_WARNING ? "warning: " : "", safe);
}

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

    const ochre_message message = {.level = level, .result = result, .text = text};
    if (hooks && level == OCHRE_LOG_ERROR) error_slot_write(hooks->error_slot, &message);
    if (hooks && hooks->log)
        hooks->log(hooks->user, &message);
    else
        print_escaped(level, text);
}
