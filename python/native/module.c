#include "native.h"

static int take_span(PyObject *object, span *out, int flags)
{
    *out = (span){0};
    if (object == Py_None) return true;
    Py_buffer view;
    if (PyObject_GetBuffer(object, &view, flags) != 0) return false;
    *out = (span){view.buf, (size_t)view.len};
    PyBuffer_Release(&view); /* the tuple of arguments keeps the array alive */
    return true;
}

int as_span(PyObject *object, void *out)
{
    return take_span(object, out, PyBUF_SIMPLE);
}

int as_writable_span(PyObject *object, void *out)
{
    return take_span(object, out, PyBUF_WRITABLE);
}

bool span_holds(span span, size_t count, size_t item_size)
{
    if (!span.data || (count <= UINT32_MAX && span.size == count * item_size)) return true;
    PyErr_Format(PyExc_ValueError, "%zu bytes are not %zu items of %zu", span.size, count, item_size);
    return false;
}

bool span_is(span span, size_t size)
{
    if (span.data) return span_holds(span, 1, size);
    PyErr_SetString(PyExc_TypeError, "a struct is needed, not None");
    return false;
}

void list_append(PyObject **list, PyObject *item)
{
    if (*list && (!item || PyList_Append(*list, item) != 0)) Py_CLEAR(*list);
    Py_XDECREF(item);
}

PyObject *text_from(const char *text)
{
    return PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "backslashreplace");
}

PyMODINIT_FUNC PyInit__native(void); /* NOLINT(*reserved-identifier): Python chooses the name */

PyMODINIT_FUNC PyInit__native(void)
{
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "ochre._native"};
    PyMethodDef *const tables[] = {context_functions, image_functions,    layout_functions,
                                   model_functions,   resource_functions, scene_functions,
                                   studio_functions,  world_functions,    dlpack_functions};
    PyObject *module = PyModule_Create(&definition);
    for (size_t i = 0; module && i < COUNT_OF(tables); i++)
        if (PyModule_AddFunctions(module, tables[i]) != 0) Py_CLEAR(module);
    if (module && PyModule_AddStringConstant(module, "VERSION", ochre_version()) != 0) Py_CLEAR(module);
    return module;
}
