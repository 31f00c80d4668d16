/* One frame: its settings, lights and draws, its pictures, and rays into it. */
#include "context.h"
#include "images.h"
#include "layouts.h"

static PyObject *resize(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    context *context;
    uint32_t width;
    uint32_t height;
    return none_if(PyArg_ParseTuple(arguments, "O&II", as_context, &context, &width, &height) &&
                   CALL(context, ochre_resize(context->gfx, width, height)));
}

static PyObject *set_camera(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    context *context;
    span camera;
    return none_if(PyArg_ParseTuple(arguments, "O&O&", as_context, &context, as_span, &camera) &&
                   SPAN_IS(camera, ochre_camera) && CALL_VOID(context, ochre_set_camera(context->gfx, camera.data)));
}

/* Gives the fields that the intrinsics set. */
static PyObject *lens_from_intrinsics(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    ochre_intrinsics given;
    if (!PyArg_ParseTuple(arguments, "ffffII", &given.fx, &given.fy, &given.cx, &given.cy, &given.width, &given.height))
        return NULL;
    ochre_camera camera = ochre_camera_with_intrinsics((ochre_camera){0}, given);
    return Py_BuildValue("ffff", camera.fov_y, camera.aspect, camera.shift.x, camera.shift.y);
}

static PyObject *set_view(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    context *context;
    span view;
    return none_if(PyArg_ParseTuple(arguments, "O&O&", as_context, &context, as_span, &view) &&
                   SPAN_IS(view, ochre_view) && CALL_VOID(context, ochre_set_view(context->gfx, view.data)));
}

static PyObject *set_ambient(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    context *context;
    ochre_vec3 light;
    return none_if(PyArg_ParseTuple(arguments, "O&fff", as_context, &context, &light.x, &light.y, &light.z) &&
                   CALL_VOID(context, ochre_set_ambient(context->gfx, light)));
}

static PyObject *set_environment(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    context *context;
    ochre_environment environment;
    float intensity;
    float rotation;
    return none_if(PyArg_ParseTuple(arguments, "O&Kff", as_context, &context, &environment.id, &intensity, &rotation) &&
                   CALL_VOID(context, ochre_set_environment(context->gfx, environment, intensity, rotation)));
}

static PyObject *add_lights(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    context *context;
    span lights;
    if (!PyArg_ParseTuple(arguments, "O&O&", as_context, &context, as_span, &lights)) return NULL;
    uint32_t count = (uint32_t)(lights.size / sizeof(ochre_light));
    return none_if(CALL_VOID(context, ochre_add_lights(context->gfx, lights.data, count)));
}

static void queue(ochre_context *gfx, ochre_mesh mesh, const draw *draws, size_t count)
{
    for (size_t i = 0; i < count; i++)
        ochre_draw_mesh_with(gfx, mesh, draws[i].material, draws[i].transform,
                             &(ochre_draw_options){.tint = &draws[i].tint, .id = draws[i].id});
}

static PyObject *draw_mesh(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    context *context;
    ochre_mesh mesh;
    span draws;
    return none_if(PyArg_ParseTuple(arguments, "O&KO&", as_context, &context, &mesh.id, as_span, &draws) &&
                   CALL_VOID(context, queue(context->gfx, mesh, draws.data, draws.size / sizeof(draw))));
}

/* Linear light follows the attachments. Bit n of `wanted` asks for images[n]. */
enum {
    IMAGE_LINEAR = OCHRE_ATTACHMENT_COUNT,
    IMAGE_COUNT,
};

static ochre_result draw_frame(context *context, uint32_t wanted, ochre_image images[IMAGE_COUNT])
{
    ochre_context *gfx = context->gfx;
    ochre_texture textures[IMAGE_COUNT] = {0};
    for (ochre_attachment which = OCHRE_ATTACHMENT_COLOR + 1; which < OCHRE_ATTACHMENT_COUNT; which++)
        if (wanted & 1u << which) textures[which] = ochre_get_attachment(gfx, (ochre_target){0}, which);
    OCHRE_TRY(context_end_frame(context));
    for (int i = 0; i < IMAGE_COUNT; i++) {
        if (!(wanted & 1u << i)) continue;
        OCHRE_TRY(textures[i].id ? ochre_texture_read(gfx, textures[i], NULL, &images[i])
                                 : ochre_read_image(gfx, i == IMAGE_LINEAR ? OCHRE_RGBA32F : OCHRE_RGBA8, &images[i]));
    }
    return OCHRE_OK;
}

static PyObject *render(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    context *context;
    uint32_t wanted;
    if (!PyArg_ParseTuple(arguments, "O&I", as_context, &context, &wanted)) return NULL;
    ochre_image images[IMAGE_COUNT] = {0};
    PyObject *list = CALL(context, draw_frame(context, wanted, images)) ? PyList_New(0) : NULL;
    for (int i = 0; i < IMAGE_COUNT; i++)
        if (wanted & 1u << i) list_append(&list, image_if(list != NULL, &images[i]));
    return list;
}

static PyObject *cast_rays(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    context *context;
    span rays;
    span reaches;
    span hits;
    if (!PyArg_ParseTuple(arguments, "O&O&O&O&", as_context, &context, as_span, &rays, as_span, &reaches,
                          as_writable_span, &hits))
        return NULL;
    size_t count = rays.size / sizeof(ochre_ray);
    return none_if(span_holds(reaches, count, sizeof(float)) && span_holds(hits, count, sizeof(ochre_ray_hit)) &&
                   CALL(context, ochre_cast_rays(context->gfx, rays.data, reaches.data, (uint32_t)count, hits.data)));
}

PyMethodDef scene_functions[] = {
    {"resize", resize, METH_VARARGS},
    {"set_camera", set_camera, METH_VARARGS},
    {"lens_from_intrinsics", lens_from_intrinsics, METH_VARARGS},
    {"set_view", set_view, METH_VARARGS},
    {"set_ambient", set_ambient, METH_VARARGS},
    {"set_environment", set_environment, METH_VARARGS},
    {"add_lights", add_lights, METH_VARARGS},
    {"draw_mesh", draw_mesh, METH_VARARGS},
    {"render", render, METH_VARARGS},
    {"cast_rays", cast_rays, METH_VARARGS},
    {0},
};
