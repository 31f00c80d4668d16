#include "viewer/viewer.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const double NOTICE_SECONDS = 5;

void notice_show(viewer *viewer, const char *format, ...)
{
    char text[sizeof viewer->notice];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    ochre_escape_text(text, viewer->notice, sizeof viewer->notice);
    viewer->notice_end_seconds = now_seconds() + NOTICE_SECONDS;
}

/* It stays until the next notice: whoever saved a broken file is looking at another window. */
void notice_show_failure(viewer *viewer, const char *path, const char *text)
{
    size_t folder = (size_t)(base_name(path) - path); /* which would push the cause out of the window */
    notice_show(viewer, "%s", strncmp(text, path, folder) == 0 ? text + folder : text);
    viewer->notice_end_seconds = INFINITY;
}

void notice_show_error(viewer *viewer, const char *path)
{
    char text[sizeof viewer->notice + FILENAME_MAX];
    ochre_last_error(viewer->app->gfx, text, sizeof text);
    notice_show_failure(viewer, path, text);
}

bool notice_expire(viewer *viewer)
{
    if (!viewer->notice[0] || now_seconds() < viewer->notice_end_seconds) return false;
    viewer->notice[0] = '\0';
    return true;
}
