#include "kit/studio/finish.h"

static void turn_to_camera(const ochre_camera *camera, ochre_vec4 *normals, size_t count)
{
    ochre_mat4 view_from_world = ochre_camera_view_from_world(camera);
    for (ochre_vec4 *normal = normals; normal < normals + count; normal++) {
        if (normal->w == 0) continue;
        ochre_vec3 seen = ochre_mat4_direction(view_from_world, ochre_v3(normal->x, normal->y, normal->z));
        *normal = (ochre_vec4){seen.x, seen.y, seen.z, normal->w};
    }
}

static void move_to_model_space(ochre_dvec3 origin, ochre_vec4 *points, size_t count)
{
    for (ochre_vec4 *point = points; point < points + count; point++)
        if (point->w != 0)
            *point = (ochre_vec4){(float)(origin.x + point->x), (float)(origin.y + point->y),
                                  (float)(origin.z + point->z), point->w};
}

ochre_result finish_output(const ochre_hooks *hooks, ochre_output output, const ochre_camera *camera,
                           ochre_dvec3 origin, ochre_image *image)
{
    size_t count = (size_t)image->width * image->height;
    if (output == OCHRE_OUTPUT_CAMERA_NORMALS) turn_to_camera(camera, image->pixels, count);
    if (output == OCHRE_OUTPUT_POSITION) move_to_model_space(origin, image->pixels, count);
    return output == OCHRE_OUTPUT_LINEAR ? ochre_image_premultiply(hooks, image) : OCHRE_OK;
}
