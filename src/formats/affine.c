#include "formats/affine.h"

static ochre_dvec3 scaled(ochre_dvec3 v, double factor)
{
    return ochre_dv3(v.x * factor, v.y * factor, v.z * factor);
}

static ochre_dvec3 turned(const affine *transform, ochre_dvec3 v)
{
    ochre_dvec3 sum = ochre_dvec3_add(scaled(transform->axes[0], v.x), scaled(transform->axes[1], v.y));
    return ochre_dvec3_add(sum, scaled(transform->axes[2], v.z));
}

affine affine_trs(ochre_dvec3 translation, const double rotation[4], const double scale[3])
{
    double x = rotation[0];
    double y = rotation[1];
    double z = rotation[2];
    double w = rotation[3];
    double squared = x * x + y * y + z * z + w * w;
    double two = squared > 0 ? 2 / squared : 0;
    return (affine){
        {
            scaled(ochre_dv3(1 - two * (y * y + z * z), two * (x * y + z * w), two * (x * z - y * w)), scale[0]),
            scaled(ochre_dv3(two * (x * y - z * w), 1 - two * (x * x + z * z), two * (y * z + x * w)), scale[1]),
            scaled(ochre_dv3(two * (x * z + y * w), two * (y * z - x * w), 1 - two * (x * x + y * y)), scale[2]),
        },
        translation,
    };
}

affine affine_mul(affine a, affine b)
{
    return (affine){{turned(&a, b.axes[0]), turned(&a, b.axes[1]), turned(&a, b.axes[2])},
                    ochre_dvec3_add(turned(&a, b.translation), a.translation)};
}

affine affine_of_mat4(ochre_mat4 matrix)
{
    affine result = {.translation = ochre_dvec3_from_vec3(ochre_mat4_column(matrix, 3))};
    for (int axis = 0; axis < 3; axis++)
        result.axes[axis] = ochre_dvec3_from_vec3(ochre_mat4_column(matrix, axis));
    return result;
}

ochre_mat4 affine_relative(affine transform, ochre_dvec3 origin)
{
    return ochre_mat4_from_axes(ochre_vec3_from_dvec3(transform.axes[0]), ochre_vec3_from_dvec3(transform.axes[1]),
                                ochre_vec3_from_dvec3(transform.axes[2]),
                                ochre_vec3_from_dvec3(ochre_dvec3_sub(transform.translation, origin)));
}
