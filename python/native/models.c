/* Models: loading, posing and drawing. */
#include "context.h"
#include "layouts.h"

static PyObject *names_in(const char *const *first, size_t stride, uint32_t count)
{
    PyObject *names = PyList_New(0);
    for (uint32_t i = 0; names && i < count; i++)
        list_append(&names, text_from(*(const char *const *)((const char *)first + i * stride)));
    return names;
}

/* Each of these structs begins with its name. */
#define NAMES_IN(items, count) names_in((const char *const *)(items), sizeof *(items), count)

static PyObject *describe(ochre_model model, const ochre_contents *contents)
{
    PyObject *clips = PyList_New(0);
    for (uint32_t i = 0; clips && i < contents->clip_count; i++)
        list_append(&clips, Py_BuildValue("Nf", text_from(contents->clips[i].name), contents->clips[i].duration));
    const ochre_box *box = &contents->bounds;
    return Py_BuildValue("KNNN((fff)(fff))", (unsigned long long)model.id,
                         NAMES_IN(contents->nodes, contents->node_count), clips,
                         NAMES_IN(contents->variants, contents->variant_count), box->min.x, box->min.y, box->min.z,
                         box->max.x, box->max.y, box->max.z);
}

static ochre_result load(ochre_context *gfx, const char *path, ochre_asset_options options, ochre_asset **asset,
                         ochre_model *model)
{
    options.hooks = *ochre_get_hooks(gfx);
    OCHRE_TRY(ochre_asset_load(path, &options, asset));
    return ochre_model_create(gfx, *asset, model);
}

/* The names are read from the asset, which outlasts a context that another thread closes meanwhile. */
static PyObject *model_load(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    context *context;
    const char *path;
    span options;
    if (!PyArg_ParseTuple(arguments, "O&yO&", as_context, &context, &path, as_span, &options) ||
        !SPAN_IS(options, ochre_asset_options))
        return NULL;
    ochre_asset *asset = NULL;
    ochre_model model = {0};
    bool is_loaded = CALL(context, load(context->gfx, path, *(ochre_asset_options *)options.data, &asset, &model));
    PyObject *description = is_loaded ? describe(model, ochre_asset_contents(asset)) : NULL;
    ochre_asset_free(asset);
    return description;
}

static PyObject *json_of(const ochre_contents *contents)
{
    size_t length = ochre_contents_json(contents, NULL, 0);
    char *text = length ? malloc(length + 1) : NULL;
    PyObject *json = text && ochre_contents_json(contents, text, length + 1) ? text_from(text) : PyErr_NoMemory();
    free(text);
    return json;
}

static PyObject *asset_info(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    const char *path;
    span packed;
    if (!PyArg_ParseTuple(arguments, "yO&", &path, as_span, &packed) || !SPAN_IS(packed, ochre_asset_options))
        return NULL;
    ochre_asset_options options = *(ochre_asset_options *)packed.data;
    messages logged = {0};
    messages_listen(&logged, &options.hooks);
    ochre_asset *asset = NULL;
    PyThreadState *caller = PyEval_SaveThread();
    ochre_result result = ochre_asset_load(path, &options, &asset);
    PyEval_RestoreThread(caller);
    PyObject *json = messages_raise(&logged, result) ? json_of(ochre_asset_contents(asset)) : NULL;
    ochre_asset_free(asset);
    return json;
}

/* With no clip, it stays at rest. */
static ochre_result start_player(context *context, ochre_model model, const char *clip, ochre_player **out)
{
    const ochre_contents *contents = ochre_model_contents(context->gfx, model);
    if (!contents) return context_fail(context, OCHRE_ERROR_ARGUMENT, "the model is destroyed");
    OCHRE_TRY(ochre_player_create(contents, out));
    if (!clip) return OCHRE_OK;
    uint32_t index = ochre_find_clip(contents, clip);
    if (index == OCHRE_NONE)
        return context_fail(context, OCHRE_ERROR_ARGUMENT, "%s has no clip '%s'", contents->file_name, clip);
    return ochre_player_play(*out, index, &(ochre_play_options){.once = true});
}

static ochre_result seek(ochre_player *player, float time)
{
    if (ochre_player_playback(player, 0).clip != OCHRE_NONE) OCHRE_TRY(ochre_player_seek(player, 0, time));
    /* Twice, so that the pose before this one is the same, and nothing seems to move. */
    ochre_player_advance(player, 0);
    ochre_player_advance(player, 0);
    return OCHRE_OK;
}

static ochre_result pose(context *context, ochre_model model, const char *clip, span times, span matrices)
{
    size_t count = times.size / sizeof(float);
    ochre_player *player = NULL;
    ochre_result result = start_player(context, model, clip, &player);
    ochre_mat4 *out = matrices.data;
    for (size_t i = 0; result == OCHRE_OK && i < count; i++) {
        result = seek(player, ((const float *)times.data)[i]);
        for (uint32_t node = 0; node < matrices.size / sizeof *out / count; node++)
            *out++ = ochre_mat4_transpose(ochre_player_node_matrix(player, node));
    }
    ochre_player_destroy(player);
    return result;
}

static PyObject *model_pose(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    context *context;
    ochre_model model;
    const char *clip;
    span times;
    span matrices;
    return none_if(PyArg_ParseTuple(arguments, "O&KzO&O&", as_context, &context, &model.id, &clip, as_span, &times,
                                    as_writable_span, &matrices) &&
                   CALL(context, pose(context, model, clip, times, matrices)));
}

static ochre_material replace_material(void *user, uint32_t Py_UNUSED(index), const ochre_part *Py_UNUSED(part),
                                       ochre_material Py_UNUSED(own))
{
    return ((const draw *)user)->material;
}

static ochre_result queue(context *context, ochre_model model, span draws, ochre_model_options options,
                          const char *clip, float time)
{
    ochre_result result = clip ? start_player(context, model, clip, &options.player) : OCHRE_OK;
    if (clip && result == OCHRE_OK) result = seek(options.player, time);
    for (size_t i = 0; result == OCHRE_OK && i < draws.size / sizeof(draw); i++) {
        draw *placing = (draw *)draws.data + i;
        options.tint = &placing->tint;
        options.id = placing->id;
        options.material = placing->material.id ? replace_material : NULL;
        options.user = placing;
        ochre_draw_model_with(context->gfx, model, placing->transform, &options);
    }
    ochre_player_destroy(options.player);
    return result;
}

static PyObject *draw_model(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    context *context;
    ochre_model model;
    span draws;
    const char *clip;
    float time;
    ochre_model_options options = {0};
    int id_per_node;
    int lights;
    if (!PyArg_ParseTuple(arguments, "O&KO&zfzpp", as_context, &context, &model.id, as_span, &draws, &clip, &time,
                          &options.variant, &id_per_node, &lights))
        return NULL;
    options.id_per_node = id_per_node;
    options.lights = options.light_shadows = lights;
    return none_if(CALL(context, queue(context, model, draws, options, clip, time)));
}

PyMethodDef model_functions[] = {
    {"asset_info", asset_info, METH_VARARGS},
    {"model_load", model_load, METH_VARARGS},
    {"model_pose", model_pose, METH_VARARGS},
    {"draw_model", draw_model, METH_VARARGS},
    {0},
};
