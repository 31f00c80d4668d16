/* The X server that these tests share, and a small app to run on it. */
#pragma once

#include "support/screen.h"

#include <ochre/app.h>

enum {
    MAX_FRAMES = 20000,
    SCREEN_WIDTH = 320,
    SCREEN_HEIGHT = 240,
};

extern screen server;

/* Also points SDL at it. */
bool start_server(void);

/* As 0xRRGGBB. */
uint32_t color_on_screen(int x, int y);

/* Runs a window of 160 by 120 until its function calls `finish`. Its `user` is a uint32_t that starts at zero. */
void run_window(const char *title, void (*draw_frame)(ochre_app *));
void finish(ochre_app *app);

const ochre_switch *key(const ochre_app *app, ochre_key key);

/* In pixels. */
void assert_size(const ochre_app *app, uint32_t width, uint32_t height);

int run_input_tests(void);
int run_size_tests(void);
int run_further_window_tests(void);
