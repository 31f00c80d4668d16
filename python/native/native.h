/* The extension ochre._native: the public C API as plain functions, which ochre/_native.pyi lists. The typed layer
 * checks shapes and types, and hands over structs and arrays as bytes. */
#pragma once

#include <Python.h>

#include <ochre/ochre.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Memory that an argument lends for the length of the call. None gives null. */
typedef struct span {
    void *data;
    size_t size;
} span;

/* Converters for the format "O&". */
int as_span(PyObject *object, void *out);
int as_writable_span(PyObject *object, void *out);

/* Raises unless the span is null or holds exactly that many items. */
bool span_holds(span span, size_t count, size_t item_size);

/* The same for one struct, which must be there. */
#define SPAN_IS(span, type) span_is(span, sizeof(type))
bool span_is(span span, size_t size);

/* Takes over the reference to the item, which is null after an error. On failure it releases the list and clears it. */
void list_append(PyObject **list, PyObject *item);

/* Names in files need not be UTF-8. */
PyObject *text_from(const char *text);

static inline PyObject *none_if(bool succeeded)
{
    return succeeded ? Py_NewRef(Py_None) : NULL;
}

/* Each file's functions. */
extern PyMethodDef context_functions[], dlpack_functions[], image_functions[], layout_functions[], model_functions[],
    resource_functions[], scene_functions[], studio_functions[], world_functions[];
