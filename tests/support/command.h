/* Runs the ochre command, and makes a small model for it. */
#pragma once

#include "support/test.h"

enum {
    SQUARE_COLOR = 0xff8000,
    SQUARE_VARIANT_COLOR = 0x00ff00,
};

typedef struct command_output {
    int status;      /* -1 if a signal ended it */
    char text[8192]; /* stdout and stderr */
} command_output;

/* Runs a line of shell in the scratch folder, with `ochre` on the path and no display. That is this build's, or the
 * one in the folder $OCHRE_TEST_PROGRAMS. */
__attribute__((format(OCHRE_PRINTF_STYLE, 1, 2))) command_output command_run(const char *format, ...);

/* Asserts that the line succeeds, and prints `words`. */
void command_check(const char *line, const char *words);

/* Writes a file in the scratch folder, with each ' turned into ". */
__attribute__((format(OCHRE_PRINTF_STYLE, 2, 3))) void command_write_json(const char *name, const char *format, ...);

/* Writes an orange, unlit square, two units a side times `scale`, that faces +Z with its centre at (`x`, 0, 0). The
 * variant "green" recolours it. The clips "rise" and "sink" move it one unit along Y in one second, for a scale of 1.
 * The camera "flat" is orthographic, and sees 4 units above and below the square's centre. */
void command_write_square(const char *name, double scale, double x);

/* The pixels of an OCHRE_RGBA8 picture that have exactly one opaque colour, 0xRRGGBB, and the rectangle round them. */
typedef struct color_patch {
    int count;
    int left, top, right, bottom; /* the last two are one past */
} color_patch;

color_patch color_patch_find(const ochre_image *picture, uint32_t color);
