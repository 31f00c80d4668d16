/* Meshes, textures, materials and environments. Python holds each by its handle's id. */
#include "context.h"
#include "images.h"

enum {
    ROUND_RINGS = 24,
    ROUND_SEGMENTS = 48,
};

/* As in ochre/_resources.py. */
typedef enum shape {
    SHAPE_CUBE,
    SHAPE_SPHERE,
    SHAPE_CYLINDER,
    SHAPE_CONE,
    SHAPE_PLANE,
    SHAPE_QUAD,
    SHAPE_CAPSULE,
} shape;

static ochre_result create_mesh(ochre_context *gfx, ochre_geometry *geometry, bool smooth, ochre_mesh *out)
{
    geometry->hooks = *ochre_get_hooks(gfx);
    ochre_result result = smooth ? ochre_geometry_smooth_normals(geometry) : OCHRE_OK;
    if (result == OCHRE_OK) result = ochre_mesh_create(gfx, geometry, out);
    ochre_geometry_free(geometry);
    return result;
}

static PyObject *mesh_create(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    context *context;
    span positions;
    span indices;
    span normals;
    span uvs;
    span colors;
    int smooth;
    int automatic_lod;
    if (!PyArg_ParseTuple(arguments, "O&O&O&O&O&O&pp", as_context, &context, as_span, &positions, as_span, &indices,
                          as_span, &normals, as_span, &uvs, as_span, &colors, &smooth, &automatic_lod))
        return NULL;
    size_t count = positions.size / sizeof(ochre_vec3);
    size_t index_count = indices.size / sizeof(uint32_t);
    if (!span_holds(positions, count, sizeof(ochre_vec3)) || !span_holds(indices, index_count, sizeof(uint32_t)) ||
        !span_holds(normals, count, sizeof(ochre_vec3)) || !span_holds(uvs, count, sizeof(ochre_vec2)) ||
        !span_holds(colors, count, sizeof(ochre_color)))
        return NULL;
    ochre_geometry geometry = {
        .vertex_count = (uint32_t)count,
        .positions = positions.data,
        .normals = normals.data,
        .uvs = {uvs.data},
        .colors = colors.data,
        .indices = indices.data,
        .index_count = (uint32_t)index_count,
        .automatic_lod = automatic_lod,
    };
    ochre_mesh mesh = {0};
    return id_if(CALL(context, create_mesh(context->gfx, &geometry, smooth, &mesh)), &mesh.id);
}

static ochre_result make_shape(shape shape, float half_height, ochre_geometry *out)
{
    switch (shape) {
    case SHAPE_CUBE: return ochre_geometry_cube(out);
    case SHAPE_SPHERE: return ochre_geometry_sphere(ROUND_RINGS, ROUND_SEGMENTS, out);
    case SHAPE_CYLINDER: return ochre_geometry_cylinder(ROUND_SEGMENTS, out);
    case SHAPE_CONE: return ochre_geometry_cone(ROUND_SEGMENTS, out);
    case SHAPE_PLANE: return ochre_geometry_plane(1, out);
    case SHAPE_QUAD: return ochre_geometry_quad(out);
    case SHAPE_CAPSULE: return ochre_geometry_capsule(ROUND_RINGS / 2, ROUND_SEGMENTS, half_height, out);
    }
    return OCHRE_ERROR_ARGUMENT;
}

static ochre_result create_shape(ochre_context *gfx, shape shape, float half_height, ochre_mesh *out)
{
    ochre_geometry geometry = {.hooks = *ochre_get_hooks(gfx)};
    ochre_result result = make_shape(shape, half_height, &geometry);
    geometry.automatic_lod = true;
    if (result == OCHRE_OK) result = ochre_mesh_create(gfx, &geometry, out);
    ochre_geometry_free(&geometry);
    return result;
}

static PyObject *mesh_shape(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    context *context;
    shape shape;
    float half_height;
    ochre_mesh mesh = {0};
    return id_if(PyArg_ParseTuple(arguments, "O&If", as_context, &context, &shape, &half_height) &&
                     CALL(context, create_shape(context->gfx, shape, half_height, &mesh)),
                 &mesh.id);
}

/* An image, or the path of one. */
typedef struct source {
    ochre_image image;
    const char *path;
} source;

static int as_source(PyObject *object, void *out)
{
    source *source = out;
    source->path = NULL;
    return PyBytes_Check(object) ? PyArg_Parse(object, "y", &source->path) : as_image(object, &source->image);
}

static PyObject *texture_create(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    context *context;
    source source;
    span desc;
    ochre_texture texture = {0};
    return id_if(PyArg_ParseTuple(arguments, "O&O&O&", as_context, &context, as_source, &source, as_span, &desc) &&
                     SPAN_IS(desc, ochre_texture_desc) &&
                     CALL(context, source.path
                                       ? ochre_texture_load(context->gfx, source.path, desc.data, &texture)
                                       : ochre_texture_create(context->gfx, &source.image, desc.data, &texture)),
                 &texture.id);
}

static PyObject *environment_create(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    context *context;
    source source;
    ochre_environment made = {0};
    return id_if(PyArg_ParseTuple(arguments, "O&O&", as_context, &context, as_source, &source) &&
                     CALL(context, source.path ? ochre_environment_load(context->gfx, source.path, NULL, &made)
                                               : ochre_environment_create(context->gfx, &source.image, NULL, &made)),
                 &made.id);
}

/* With an id of zero it creates one. */
static PyObject *material_set(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    context *context;
    ochre_material material = {0};
    span desc;
    return id_if(PyArg_ParseTuple(arguments, "O&KO&", as_context, &context, &material.id, as_span, &desc) &&
                     SPAN_IS(desc, ochre_material_desc) &&
                     CALL(context, material.id ? ochre_material_update(context->gfx, material, desc.data)
                                               : ochre_material_create(context->gfx, desc.data, &material)),
                 &material.id);
}

static void destroy_kind(ochre_context *gfx, const char *kind, uint64_t id)
{
    if (strcmp(kind, "Mesh") == 0) ochre_mesh_destroy(gfx, (ochre_mesh){id});
    if (strcmp(kind, "Texture") == 0) ochre_texture_destroy(gfx, (ochre_texture){id});
    if (strcmp(kind, "Material") == 0) ochre_material_destroy(gfx, (ochre_material){id});
    if (strcmp(kind, "Environment") == 0) ochre_environment_destroy(gfx, (ochre_environment){id});
    if (strcmp(kind, "Model") == 0) ochre_model_destroy(gfx, (ochre_model){id});
    if (strcmp(kind, "Worlds") == 0) ochre_worlds_destroy(gfx, (ochre_worlds){id});
}

static PyObject *destroy(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    context *context;
    const char *kind;
    unsigned long long id;
    return none_if(PyArg_ParseTuple(arguments, "O&sK", as_context, &context, &kind, &id) &&
                   CALL_IF_OPEN(context, destroy_kind(context->gfx, kind, id)));
}

PyMethodDef resource_functions[] = {
    {"mesh_create", mesh_create, METH_VARARGS},
    {"mesh_shape", mesh_shape, METH_VARARGS},
    {"texture_create", texture_create, METH_VARARGS},
    {"environment_create", environment_create, METH_VARARGS},
    {"material_set", material_set, METH_VARARGS},
    {"destroy", destroy, METH_VARARGS},
    {0},
};
