#include "viewer/viewer.h"

#include <stdarg.h>
#include <stdio.h>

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
void notice_show_error(viewer *viewer)
{
    char text[sizeof viewer->notice];
    ochre_last_error(viewer->app->gfx, text, sizeof text);
    notice_show(viewer, "%s", text);
    viewer->notice_end_seconds = INFINITY;
}

bool notice_expire(viewer *viewer)
{
    if (!viewer->notice[0] || now_seconds() < viewer->notice_end_seconds) return false;
    viewer->notice[0] = '\0';
    return true;
}
