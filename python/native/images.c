#include "images.h"

#include "messages.h"

int as_image(PyObject *object, void *out)
{
    ochre_image *image = out;
    *image = (ochre_image){0};
    span pixels;
    if (!PyArg_ParseTuple(object, "O&III", as_span, &pixels, &image->width, &image->height, &image->format))
        return false;
    image->pixels = pixels.data;
    return span_is(pixels, ochre_image_level_size(image->format, image->width, image->height));
}

PyObject *image_from(const ochre_image *image)
{
    size_t size = ochre_image_level_size(image->format, image->width, image->height);
    return Py_BuildValue("NIII", PyByteArray_FromStringAndSize(image->pixels, (Py_ssize_t)size), image->width,
                         image->height, image->format);
}

PyObject *image_if(bool succeeded, ochre_image *image)
{
    PyObject *tuple = succeeded ? image_from(image) : NULL;
    ochre_image_free(image);
    return tuple;
}

static PyObject *image_load(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    const char *path;
    if (!PyArg_ParseTuple(arguments, "y", &path)) return NULL;
    messages logged = {0};
    ochre_hooks hooks = {0};
    messages_listen(&logged, &hooks);
    ochre_image image = {0};
    PyThreadState *caller = PyEval_SaveThread();
    ochre_result result = ochre_image_load_exact(&hooks, path, &image);
    PyEval_RestoreThread(caller);
    return image_if(messages_raise(&logged, result), &image);
}

static PyObject *image_save(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    ochre_image image;
    const char *path;
    if (!PyArg_ParseTuple(arguments, "O&y", as_image, &image, &path)) return NULL;
    messages logged = {0};
    ochre_hooks hooks = {0};
    messages_listen(&logged, &hooks);
    PyThreadState *caller = PyEval_SaveThread();
    ochre_result result = ochre_image_save(&hooks, &image, path);
    PyEval_RestoreThread(caller);
    return none_if(messages_raise(&logged, result));
}

PyMethodDef image_functions[] = {
    {"image_load", image_load, METH_VARARGS},
    {"image_save", image_save, METH_VARARGS},
    {0},
};
