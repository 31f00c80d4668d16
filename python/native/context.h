/* A context in a capsule. Any thread may call on it, one at a time, and after it is closed each call raises. */
#pragma once

#include "messages.h"

#include <pthread.h>

typedef struct context {
    ochre_context *gfx;   /* null once it is closed */
    ochre_studio *studio; /* it has to go before the context, so it is kept here; may be null */
    pid_t process;        /* a child that was forked has neither the driver's threads nor its device */
    pthread_mutex_t lock; /* no Python code runs while it is held, so a finaliser can always take it */
    PyThreadState *caller;
    messages messages;
    bool has_raised; /* since the last frame ended */
} context;

/* A converter for the format "O&". */
int as_context(PyObject *object, void *out);

/* Releases the GIL and takes the lock. If the context cannot be used, it does neither, raises and returns false. */
bool context_enter(context *context);

/* Undoes that, and goes on as messages_raise. */
bool context_leave(context *context, ochre_result result);

/* Evaluates an expression between those two. The first takes one that gives an ochre_result. */
#define CALL(context, expression) (context_enter(context) && context_leave(context, (expression)))
#define CALL_VOID(context, expression) CALL(context, ((expression), OCHRE_OK))

/* The same for a call that frees something: where the context cannot be used, there is nothing to free. */
#define CALL_IF_OPEN(context, expression)                                                                              \
    (!context_try_enter(context) || context_leave(context, ((expression), OCHRE_OK)))
bool context_try_enter(context *context); /* as context_enter, but it never raises */

/* Ends the frame. A bad draw has raised already, and does not fail the frame as well. */
ochre_result context_end_frame(context *context);

/* Logs an error of the extension's own, between context_enter and context_leave. */
__attribute__((format(printf, 3, 4))) ochre_result context_fail(context *context, ochre_result result,
                                                                const char *format, ...);

static inline PyObject *id_if(bool succeeded, const uint64_t *id)
{
    return succeeded ? PyLong_FromUnsignedLongLong(*id) : NULL;
}
