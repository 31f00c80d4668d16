#include "kit/studio/space.h"

dataset_space space_normalized(const ochre_contents *contents)
{
    if (!contents || ochre_box_is_empty(contents->relative_bounds)) return MODEL_SPACE;
    ochre_vec3 size = ochre_box_size(contents->relative_bounds);
    float longest = fmaxf(size.x, fmaxf(size.y, size.z));
    ochre_vec3 center = ochre_box_center(contents->relative_bounds);
    return (dataset_space){ochre_dvec3_add(contents->origin, ochre_dvec3_from_vec3(center)), longest > 0 ? longest : 1};
}

ochre_dvec3 space_from_model(dataset_space space, ochre_dvec3 point)
{
    ochre_dvec3 offset = ochre_dvec3_sub(point, space.center);
    return ochre_dv3(offset.x / space.unit, offset.y / space.unit, offset.z / space.unit);
}

bool space_matches(dataset_space space, dataset_space other)
{
    const double tolerance = 1e-4;
    ochre_dvec3 offset = space_from_model(space, other.center);
    return fabs(offset.x) + fabs(offset.y) + fabs(offset.z) + fabs(other.unit / space.unit - 1) < tolerance;
}

static ochre_dvec3 model_from_space(dataset_space space, ochre_dvec3 point)
{
    return ochre_dvec3_add(space.center, ochre_dv3(point.x * space.unit, point.y * space.unit, point.z * space.unit));
}

void space_place_shot(dataset_space space, ochre_shot *shot)
{
    float unit = (float)space.unit;
    shot->position = model_from_space(space, shot->position);
    shot->target = model_from_space(space, shot->target);
    shot->distance *= unit;
    shot->lens.target = ochre_vec3_scale(shot->lens.target, unit);
    shot->lens.ortho_half_height *= unit;
    shot->lens.z_near *= unit;
    shot->lens.z_far *= unit;
}

void space_scale_image(dataset_space space, ochre_image *image)
{
    if (space.unit == 1) return;
    size_t count = (size_t)image->width * image->height;
    float scale = (float)(1 / space.unit);
    float *values = image->pixels;
    if (image->format == OCHRE_R32F) {
        for (size_t i = 0; i < count; i++)
            values[i] *= scale;
        return;
    }
    for (size_t i = 0; i < 4 * count; i++)
        values[i] *= i % 4 == 3 ? 1 : scale;
}
