#include "context.h"

#include <unistd.h>

#define CAPSULE_NAME "ochre.context"

enum {
    MAX_DEVICES = 64
};

int as_context(PyObject *object, void *out)
{
    context **context = out;
    *context = PyCapsule_GetPointer(object, CAPSULE_NAME);
    return *context != NULL;
}

static void lock(context *context)
{
    PyThreadState *caller = PyEval_SaveThread();
    pthread_mutex_lock(&context->lock);
    context->caller = caller;
}

static messages unlock(context *context)
{
    PyThreadState *caller = context->caller;
    messages logged = context->messages;
    context->messages = (messages){0};
    context->has_raised |= logged.error != OCHRE_OK;
    pthread_mutex_unlock(&context->lock);
    PyEval_RestoreThread(caller);
    return logged;
}

bool context_try_enter(context *context)
{
    if (context->process != getpid()) return false;
    lock(context);
    if (context->gfx) return true;
    unlock(context);
    return false;
}

bool context_enter(context *context)
{
    if (context_try_enter(context)) return true;
    if (context->process != getpid())
        return raise_error(OCHRE_ERROR_DEVICE, "a context cannot be used after a fork: create it in the child");
    return raise_error(OCHRE_ERROR_ARGUMENT, "the context is closed");
}

bool context_leave(context *context, ochre_result result)
{
    messages logged = unlock(context);
    return messages_raise(&logged, result);
}

ochre_result context_end_frame(context *context)
{
    ochre_result result = ochre_frame_end(context->gfx);
    bool is_old = context->has_raised && context->messages.error == OCHRE_OK;
    context->has_raised = false;
    return is_old ? OCHRE_OK : result;
}

ochre_result context_fail(context *context, ochre_result result, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context->messages.error_text, sizeof context->messages.error_text, format, arguments);
    va_end(arguments);
    return context->messages.error = result;
}

static messages shut(context *context)
{
    if (context->process != getpid()) return (messages){0};
    lock(context);
    ochre_studio_destroy(context->studio);
    ochre_destroy(context->gfx);
    context->studio = NULL;
    context->gfx = NULL;
    return unlock(context);
}

static void free_context(PyObject *capsule)
{
    context *context = PyCapsule_GetPointer(capsule, CAPSULE_NAME);
    free(shut(context).warnings);
    free(context);
}

static PyObject *context_create(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    span packed;
    if (!PyArg_ParseTuple(arguments, "O&", as_span, &packed) || !SPAN_IS(packed, ochre_desc)) return NULL;
    context *context = malloc(sizeof *context);
    if (!context) return PyErr_NoMemory();
    *context = (struct context){.process = getpid(), .lock = PTHREAD_MUTEX_INITIALIZER};
    PyObject *capsule = PyCapsule_New(context, CAPSULE_NAME, free_context);
    if (!capsule) {
        free(context);
        return NULL;
    }
    ochre_desc desc = *(const ochre_desc *)packed.data;
    messages_listen(&context->messages, &desc.hooks);
    lock(context);
    if (!context_leave(context, ochre_create(&desc, &context->gfx))) Py_CLEAR(capsule);
    return capsule;
}

static PyObject *context_close(PyObject *Py_UNUSED(module), PyObject *capsule)
{
    context *context;
    if (!as_context(capsule, &context)) return NULL;
    messages logged = shut(context);
    return none_if(messages_raise(&logged, OCHRE_OK));
}

static PyObject *device_from(const ochre_device_info *device)
{
    return Py_BuildValue("NNsNIN", text_from(device->name), text_from(device->driver), device->uuid,
                         PyBool_FromLong(device->software), device->memory_mb, text_from(device->lacks));
}

static PyObject *context_device(PyObject *Py_UNUSED(module), PyObject *capsule)
{
    context *context;
    ochre_device_info device;
    if (!as_context(capsule, &context) || !CALL_VOID(context, device = *ochre_get_device(context->gfx))) return NULL;
    return device_from(&device);
}

static PyObject *list_devices(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(arguments))
{
    ochre_device_info devices[MAX_DEVICES];
    uint32_t count = 0;
    messages logged = {0};
    ochre_hooks hooks = {0};
    messages_listen(&logged, &hooks);
    PyThreadState *caller = PyEval_SaveThread();
    ochre_result result = ochre_list_devices(&hooks, devices, MAX_DEVICES, &count);
    PyEval_RestoreThread(caller);
    if (!messages_raise(&logged, result)) return NULL;
    PyObject *list = PyList_New(0);
    for (uint32_t i = 0; list && i < count && i < MAX_DEVICES; i++)
        list_append(&list, device_from(&devices[i]));
    return list;
}

static PyObject *context_wait(PyObject *Py_UNUSED(module), PyObject *capsule)
{
    context *context;
    return none_if(as_context(capsule, &context) && CALL(context, ochre_wait(context->gfx)));
}

static PyObject *context_stats(PyObject *Py_UNUSED(module), PyObject *capsule)
{
    context *context;
    if (!as_context(capsule, &context) || !context_enter(context)) return NULL;
    ochre_stats stats = ochre_get_stats(context->gfx);
    uint32_t resources = ochre_list_resources(context->gfx, NULL, 0) - OCHRE_WORKING_ROWS;
    if (!context_leave(context, OCHRE_OK)) return NULL;
    return Py_BuildValue("IIIIK", stats.instances_drawn, stats.triangles_drawn, stats.dispatches, resources,
                         (unsigned long long)stats.gpu_memory_bytes);
}

PyMethodDef context_functions[] = {
    {"context_create", context_create, METH_VARARGS},
    {"context_close", context_close, METH_O},
    {"context_device", context_device, METH_O},
    {"context_stats", context_stats, METH_O},
    {"context_wait", context_wait, METH_O},
    {"list_devices", list_devices, METH_NOARGS},
    {0},
};
