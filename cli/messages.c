#include "messages.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

static const double PATIENCE_SECONDS = 1;
static const double TERMINAL_PERIOD_SECONDS = 0.1;
static const double LOG_PERIOD_SECONDS = 10;
static const char ERASE_LINE[] = "\033[K";

static atomic_bool failed;

/* In one write, so that the lines of shards that share a log do not mix. */
__attribute__((format(OCHRE_PRINTF_STYLE, 2, 0))) static void print_line(char ending, const char *format,
                                                                         va_list arguments)
{
    char text[8192];
    vsnprintf(text, sizeof text, format, arguments);
    char safe[sizeof text];
    ochre_escape_text(text, safe, sizeof safe);
    fprintf(stderr, "ochre: %s%s%c", safe, stream_is_terminal(stderr) ? ERASE_LINE : "", ending);
}

void complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line('\n', format, arguments);
    va_end(arguments);
}

/* The compiler and the validation layer write several lines. Elsewhere a line break could only be a file's own. */
static void log_message(void *user, const ochre_message *message)
{
    (void)user;
    if (message->level == OCHRE_LOG_ERROR) failed = true;
    bool has_lines = message->result == OCHRE_ERROR_SHADER || message->result == OCHRE_ERROR_VALIDATION ||
                     message->result == OCHRE_ERROR_DEVICE;
    for (const char *line = message->text; *line;) {
        size_t length = strcspn(line, has_lines ? "\n" : "");
        complain("%s%.*s", message->level == OCHRE_LOG_WARNING ? "warning: " : "", (int)length, line);
        line += length + (line[length] != '\0');
    }
}

const ochre_hooks MESSAGE_HOOKS = {.log = log_message};

void progress_resume(void)
{
    failed = false;
}

progress progress_start(void)
{
    progress_resume();
    return (progress){now_seconds(), PATIENCE_SECONDS, stream_is_terminal(stderr)};
}

double progress_seconds(const progress *progress)
{
    return now_seconds() - progress->start_seconds;
}

void progress_show(progress *progress, const char *format, ...)
{
    double seconds = progress_seconds(progress);
    if (seconds < progress->next_seconds) return;
    progress->next_seconds = seconds + (progress->terminal ? TERMINAL_PERIOD_SECONDS : LOG_PERIOD_SECONDS);
    progress->shown = true;
    va_list arguments;
    va_start(arguments, format);
    stream_lock(stderr); /* so that an error is the last word */
    if (!failed) print_line(progress->terminal ? '\r' : '\n', format, arguments);
    stream_unlock(stderr);
    va_end(arguments);
}

void progress_end(const progress *progress)
{
    if (progress->terminal && progress->shown) fputs(ERASE_LINE, stderr);
}
