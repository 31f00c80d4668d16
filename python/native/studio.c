/* What the command does: a studio, its shots, and data sets. */
#include "context.h"
#include "images.h"
#include "layouts.h"

static int as_options(PyObject *object, void *out)
{
    span packed;
    if (!as_writable_span(object, &packed) || !SPAN_IS(packed, command_options)) return false;
    *(command_options **)out = packed.data;
    return true;
}

static ochre_result open_studio(context *context, const command_options *options)
{
    ochre_asset_options how = options->asset;
    how.hooks = *ochre_get_hooks(context->gfx);
    ochre_asset *asset = NULL;
    ochre_image panorama = {0};
    const char *panorama_path = options->dataset.panorama;
    ochre_result result = ochre_resize(context->gfx, 0, 0); /* it draws into targets alone */
    if (result == OCHRE_OK && panorama_path) result = ochre_image_load_exact(&how.hooks, panorama_path, &panorama);
    if (result == OCHRE_OK) result = ochre_asset_load(options->dataset.model, &how, &asset);
    ochre_studio_desc desc = options->studio;
    desc.asset = asset;
    desc.panorama = panorama_path ? &panorama : NULL;
    if (result == OCHRE_OK) result = ochre_studio_create(context->gfx, &desc, &context->studio);
    ochre_asset_free(asset);
    ochre_image_free(&panorama);
    return result;
}

static PyObject *studio_open(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    context *context;
    command_options *options;
    return none_if(PyArg_ParseTuple(arguments, "O&O&", as_context, &context, as_options, &options) &&
                   CALL(context, open_studio(context, options)));
}

static PyObject *studio_render(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    context *context;
    command_options *options;
    ochre_output output;
    ochre_image image = {0};
    return image_if(PyArg_ParseTuple(arguments, "O&O&I", as_context, &context, as_options, &options, &output) &&
                        CALL(context, ochre_studio_render(context->studio, &options->shot, output, &image)),
                    &image);
}

static PyObject *shot_set_orbit(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    command_options *options;
    float theta;
    float phi;
    float radius = 0;
    if (!PyArg_ParseTuple(arguments, "O&ff|f", as_options, &options, &theta, &phi, &radius)) return NULL;
    if (PyTuple_Size(arguments) == 3)
        ochre_shot_set_direction(&options->shot, theta, phi);
    else
        ochre_shot_set_orbit(&options->shot, theta, phi, radius);
    return Py_NewRef(Py_None);
}

static PyObject *studio_set_background(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    command_options *options;
    const char *text;
    if (!PyArg_ParseTuple(arguments, "O&s", as_options, &options, &text)) return NULL;
    return PyBool_FromLong(
        ochre_background_parse(text, &options->studio.background, &options->studio.background_color));
}

typedef struct run {
    PyThreadState *caller;
    PyObject *frames; /* a list that gets the pictures in place of files, or None */
} run;

/* A data set may take hours, so Ctrl-C stops it between two batches. */
static bool goes_on(void *user, const ochre_dataset_counts *Py_UNUSED(counts))
{
    run *run = user;
    PyEval_RestoreThread(run->caller);
    bool is_fine = !PyErr_Occurred() && PyErr_CheckSignals() == 0;
    PyEval_SaveThread();
    return is_fine;
}

static bool keep_frame(void *user, const ochre_image *picture)
{
    run *run = user;
    PyEval_RestoreThread(run->caller);
    PyObject *frame = PyErr_Occurred() ? NULL : image_from(picture);
    bool is_kept = frame && PyList_Append(run->frames, frame) == 0;
    Py_XDECREF(frame);
    PyEval_SaveThread();
    return is_kept;
}

static PyObject *dataset_render(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    command_options *given;
    run run;
    if (!PyArg_ParseTuple(arguments, "O&O", as_options, &given, &run.frames)) return NULL;
    command_options options = *given;
    messages logged = {.warns_of_later_errors = true};
    messages_listen(&logged, &options.gfx.hooks);
    ochre_dataset_desc *desc = &options.dataset;
    desc->context = &options.gfx;
    desc->asset_options = &options.asset;
    desc->studio = &options.studio;
    desc->shot = &options.shot;
    desc->progress = goes_on;
    desc->frame = run.frames == Py_None ? NULL : keep_frame;
    desc->user = &run;
    run.caller = PyEval_SaveThread();
    ochre_dataset_counts counts;
    ochre_result result = ochre_dataset_render(NULL, desc, &counts);
    PyEval_RestoreThread(run.caller);
    if (PyErr_Occurred()) {
        free(logged.warnings);
        return NULL;
    }
    return messages_raise(&logged, result) ? PyLong_FromUnsignedLong(counts.drawn) : NULL;
}

PyMethodDef studio_functions[] = {
    {"studio_open", studio_open, METH_VARARGS},
    {"studio_render", studio_render, METH_VARARGS},
    {"studio_set_background", studio_set_background, METH_VARARGS},
    {"shot_set_orbit", shot_set_orbit, METH_VARARGS},
    {"dataset_render", dataset_render, METH_VARARGS},
    {0},
};
