/* Keeps what the library logs during a call, on any thread and without the GIL, and raises it afterwards. */
#pragma once

#include "native.h"

/* Starts zeroed. */
typedef struct messages {
    ochre_result error; /* the first, which is the cause of any others */
    char error_text[OCHRE_MAX_MESSAGE_BYTES];
    bool warns_of_later_errors; /* for a call that goes on after one */
    char *warnings;             /* each ends in a zero */
    size_t warnings_size;
} messages;

/* Sets the hooks to log there. */
void messages_listen(messages *messages, ochre_hooks *hooks);

/* With the GIL: issues the warnings and frees them. Returns false, with an exception set, if an error was logged or the
 * result is one. */
bool messages_raise(messages *messages, ochre_result result);

/* Raises the exception that stands for the result, and returns false. */
bool raise_error(ochre_result result, const char *text);
