/* The window and its events: all that the app needs from SDL. */
#pragma once

#include "gamepads.h"

#include <ochre/app.h>
#include <ochre/vulkan.h>

#include <SDL3/SDL.h>

typedef struct app_window {
    SDL_Window *handle;
    ochre_window surface_source;
    char *dropped_file, *text, *composition;
    SDL_Rect caret; /* as SDL last heard of it */
    gamepads gamepads;
    bool has_company;       /* others go on without it, so it counts as minimised while it is covered */
    bool full_screen;       /* as last asked for, or as the system last made it */
    uint32_t width, height; /* pixels; zero while minimised */
    uint64_t listened_ns;   /* when events were last read, or waited for */
    uint64_t second_click_deadline_ns;
} app_window;

/* Starts SDL's video if there is a display that a person could see. */
bool display_open(void);
void display_close(void);

/* The size is in view units. After a failure, SDL_GetError says why. */
bool window_open(app_window *window, const char *title, uint32_t width, uint32_t height);
void window_close(app_window *window);
void window_set_size(app_window *window, uint32_t width, uint32_t height);

/* SDL's window coordinates are pixels on some systems and view units on others. */
float window_units_per_coordinate(const app_window *window);

/* Brings the window's size, and the app's size and scale, up to date. */
void window_measure(app_window *window, ochre_app *app);

/* input.c: a frame's input starts from what is still held, takes events, and is ended. Taking one returns whether the
 * input is full, because it holds a whole tap. */
void window_start_input(app_window *window, ochre_app *app);
bool window_take_event(app_window *window, ochre_app *app, const SDL_Event *event);
void window_end_input(app_window *window, ochre_app *app);
