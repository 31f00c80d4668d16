#include "messages.h"

#include <pthread.h>

static pthread_mutex_t logging = PTHREAD_MUTEX_INITIALIZER;

static void keep_warning(messages *messages, const char *text)
{
    size_t size = strlen(text) + 1;
    char *warnings = realloc(messages->warnings, messages->warnings_size + size);
    if (!warnings) return;
    memcpy(warnings + messages->warnings_size, text, size);
    messages->warnings = warnings;
    messages->warnings_size += size;
}

static void keep(void *user, const ochre_message *message)
{
    messages *messages = user;
    pthread_mutex_lock(&logging);
    if (message->level == OCHRE_LOG_WARNING || (messages->warns_of_later_errors && messages->error != OCHRE_OK)) {
        keep_warning(messages, message->text);
    } else if (messages->error == OCHRE_OK) {
        messages->error = message->result;
        snprintf(messages->error_text, sizeof messages->error_text, "%s", message->text);
    }
    pthread_mutex_unlock(&logging);
}

void messages_listen(messages *messages, ochre_hooks *hooks)
{
    hooks->log = keep;
    hooks->user = messages;
}

/* Calls a function of ochre/_errors.py. Returns false if it raised. */
static bool tell(const char *function, ochre_result result, const char *text)
{
    PyObject *errors = PyImport_ImportModule("ochre._errors");
    PyObject *returned = errors ? PyObject_CallMethod(errors, function, "iN", result, text_from(text)) : NULL;
    Py_XDECREF(errors);
    Py_XDECREF(returned);
    return returned != NULL;
}

bool raise_error(ochre_result result, const char *text)
{
    tell("fail", result, text);
    return false;
}

bool messages_raise(messages *messages, ochre_result result)
{
    bool is_fine = true;
    for (size_t at = 0; is_fine && at < messages->warnings_size; at += strlen(messages->warnings + at) + 1)
        is_fine = tell("warn", OCHRE_OK, messages->warnings + at);
    free(messages->warnings);
    if (!is_fine) return false;
    if (messages->error != OCHRE_OK) return raise_error(messages->error, messages->error_text);
    return result == OCHRE_OK || raise_error(result, "the call failed for a cause that was reported before");
}
