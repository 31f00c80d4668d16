/* Worlds. A selection passes as a tuple: the worlds or None, the first slot, the number of slots, and `broadcast`. */
#include "context.h"

static int as_selection(PyObject *object, void *out)
{
    ochre_world_selection *selection = out;
    *selection = (ochre_world_selection){0};
    span worlds;
    int broadcast;
    if (!PyArg_ParseTuple(object, "O&IIp", as_span, &worlds, &selection->first_slot, &selection->slot_count,
                          &broadcast))
        return false;
    selection->worlds = worlds.data;
    selection->world_count = (uint32_t)(worlds.size / sizeof(uint32_t));
    selection->broadcast = broadcast;
    return true;
}

static ochre_result create(ochre_context *gfx, const ochre_worlds_desc *desc, ochre_export_info *shared,
                           ochre_worlds *worlds, ochre_worlds_layout *layout)
{
    OCHRE_TRY(shared ? ochre_worlds_create_shared(gfx, desc, worlds, shared) : ochre_worlds_create(gfx, desc, worlds));
    return ochre_worlds_get_layout(gfx, *worlds, layout);
}

static PyObject *worlds_create(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    context *context;
    span desc;
    int is_shared;
    ochre_export_info info = {0};
    ochre_worlds worlds = {0};
    ochre_worlds_layout layout = {0};
    if (!PyArg_ParseTuple(arguments, "O&O&p", as_context, &context, as_span, &desc, &is_shared) ||
        !SPAN_IS(desc, ochre_worlds_desc) ||
        !CALL(context, create(context->gfx, desc.data, is_shared ? &info : NULL, &worlds, &layout)))
        return NULL;
    PyObject *planes = PyList_New(0);
    for (const ochre_export_plane *plane = layout.pictures; plane < layout.pictures + OCHRE_ATTACHMENT_COUNT; plane++)
        list_append(&planes, Py_BuildValue("KII", plane->offset, plane->channels, plane->scalar));
    return Py_BuildValue("KKN(y#iKKii)", worlds.id, layout.poses_offset, planes, info.device_uuid,
                         (Py_ssize_t)sizeof info.device_uuid, info.memory_fd, info.memory_size, info.buffer_size,
                         info.ready_fd, info.done_fd);
}

static ochre_result set(ochre_context *gfx, ochre_worlds worlds, const char *what,
                        const ochre_world_selection *selection, const void *items)
{
    if (strcmp(what, "poses") == 0) return ochre_worlds_set_poses(gfx, worlds, selection, items);
    if (strcmp(what, "objects") == 0) return ochre_worlds_set_objects(gfx, worlds, selection, items);
    if (strcmp(what, "materials") == 0) return ochre_worlds_set_materials(gfx, worlds, selection, items);
    if (strcmp(what, "tints") == 0) return ochre_worlds_set_tints(gfx, worlds, selection, items);
    if (strcmp(what, "visible") == 0) return ochre_worlds_set_visible(gfx, worlds, selection, items);
    if (strcmp(what, "cameras") == 0) return ochre_worlds_set_cameras(gfx, worlds, selection, items);
    if (strcmp(what, "lights") == 0) return ochre_worlds_set_lights(gfx, worlds, selection, items);
    return ochre_worlds_set_environments(gfx, worlds, selection, items);
}

static PyObject *worlds_set(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    context *context;
    ochre_worlds worlds;
    const char *what;
    ochre_world_selection selection;
    span items;
    return none_if(PyArg_ParseTuple(arguments, "O&KsO&O&", as_context, &context, &worlds.id, &what, as_selection,
                                    &selection, as_span, &items) &&
                   CALL(context, set(context->gfx, worlds, what, &selection, items.data)));
}

/* A number other than zero is for shared worlds. */
static PyObject *worlds_draw(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    context *context;
    ochre_worlds worlds;
    ochre_world_selection selection;
    unsigned long long number;
    return none_if(
        PyArg_ParseTuple(arguments, "O&KO&K", as_context, &context, &worlds.id, as_selection, &selection, &number) &&
        CALL(context, number ? ochre_worlds_draw_shared(context->gfx, worlds, &selection, number)
                             : ochre_worlds_draw(context->gfx, worlds, &selection)));
}

static PyObject *worlds_cut(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    context *context;
    ochre_worlds worlds;
    ochre_world_selection selection;
    return none_if(PyArg_ParseTuple(arguments, "O&KO&", as_context, &context, &worlds.id, as_selection, &selection) &&
                   CALL(context, ochre_worlds_cut(context->gfx, worlds, &selection)));
}

static PyObject *worlds_read(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    context *context;
    ochre_worlds worlds;
    ochre_world_selection selection;
    ochre_attachment which;
    span pixels;
    return none_if(PyArg_ParseTuple(arguments, "O&KO&IO&", as_context, &context, &worlds.id, as_selection, &selection,
                                    &which, as_writable_span, &pixels) &&
                   CALL(context, ochre_worlds_read(context->gfx, worlds, &selection, which, pixels.data, pixels.size)));
}

/* Fills as many objects as there is room for, and gives the number that there are. */
static PyObject *model_list_objects(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    context *context;
    ochre_model model;
    ochre_model_options options = {0};
    uint32_t pose;
    int by_node;
    int id_per_node;
    span objects;
    if (!PyArg_ParseTuple(arguments, "O&KIpIpzO&", as_context, &context, &model.id, &pose, &by_node, &options.id,
                          &id_per_node, &options.variant, as_writable_span, &objects))
        return NULL;
    options.id_per_node = id_per_node;
    uint32_t capacity = (uint32_t)(objects.size / sizeof(ochre_world_object));
    uint32_t count = 0;
    if (!CALL(context,
              ochre_model_list_objects(context->gfx, model, &options, pose, by_node, objects.data, capacity, &count)))
        return NULL;
    return PyLong_FromUnsignedLong(count);
}

PyMethodDef world_functions[] = {
    {"worlds_create", worlds_create, METH_VARARGS},
    {"worlds_set", worlds_set, METH_VARARGS},
    {"worlds_draw", worlds_draw, METH_VARARGS},
    {"worlds_cut", worlds_cut, METH_VARARGS},
    {"worlds_read", worlds_read, METH_VARARGS},
    {"model_list_objects", model_list_objects, METH_VARARGS},
    {0},
};
