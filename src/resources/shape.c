/* The ready-made meshes. */
#include "resources/context.h"

enum {
    SEGMENTS = 48,
    RINGS = SEGMENTS / 2,
};

static ochre_result build(ochre_shape shape, ochre_geometry *out)
{
    switch (shape) {
    case OCHRE_SHAPE_CUBE: return ochre_geometry_cube(out);
    case OCHRE_SHAPE_SPHERE: return ochre_geometry_sphere(RINGS, SEGMENTS, out);
    case OCHRE_SHAPE_CYLINDER: return ochre_geometry_cylinder(SEGMENTS, out);
    case OCHRE_SHAPE_CONE: return ochre_geometry_cone(SEGMENTS, out);
    case OCHRE_SHAPE_PLANE: return ochre_geometry_plane(1, out);
    default: return ochre_geometry_quad(out);
    }
}

ochre_mesh ochre_get_shape(ochre_context *gfx, ochre_shape shape)
{
    if ((unsigned)shape >= OCHRE_SHAPE_COUNT) {
        frame_report(gfx, OCHRE_ERROR_ARGUMENT, "%s: %d is not an ochre_shape", __func__, (int)shape);
        return (ochre_mesh){0};
    }
    ochre_mesh *mesh = &gfx->resources.shapes[shape];
    if (pool_get(&gfx->resources.meshes, mesh->id)) return *mesh;

    *mesh = (ochre_mesh){0};
    ochre_geometry geometry = {.hooks = gfx->hooks};
    if (frame_check(gfx, build(shape, &geometry))) frame_check(gfx, ochre_mesh_create(gfx, &geometry, mesh));
    ochre_geometry_free(&geometry);
    return *mesh;
}
