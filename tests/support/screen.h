/* An X server of the test's own, and real input to it. */
#pragma once

#include "support/command.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

typedef struct screen {
    int process;
    int display;
} screen;

static inline bool screen_is_available(void)
{
    return command_run("command -v Xvfb && command -v xdotool").status == 0;
}

/* The server keeps its pixels in the scratch file Xvfb_screen0. */
static inline bool screen_open(screen *screen, int width, int height)
{
    command_output output = command_run("mkfifo ready; Xvfb -displayfd 3 -nolisten tcp -noreset -fbdir . -screen 0 "
                                        "%dx%dx24 3>ready >/dev/null 2>&1 & echo $!; cat ready",
                                        width, height);
    char *end;
    screen->process = (int)strtol(output.text, &end, 10);
    screen->display = (int)strtol(end, NULL, 10);
    return strlen(end) >= 2;
}

static inline int screen_close(const screen *screen)
{
    return screen->process > 0 ? kill(screen->process, SIGTERM) : -1;
}

static inline void screen_act(const screen *screen, const char *actions)
{
    assert_int_equal(command_run("DISPLAY=:%d timeout 120 xdotool %s", screen->display, actions).status, 0);
}
