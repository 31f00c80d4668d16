/* Text from a file or a command line must not steer the terminal, nor reorder what it shows. */
#pragma once

#include <stddef.h>

/* Copies as much as fits, with controls, direction marks and bytes that are not UTF-8 spelled as \x1b or \u202e.
 * Returns the rest of the text. */
const char *escape_controls(const char *text, char *out, size_t capacity);
