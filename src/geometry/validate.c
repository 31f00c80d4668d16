#include "geometry/validate.h"

#include "base/common.h"
#include "base/report.h"
#include "geometry/streams.h"

static ochre_result validate_counts(const ochre_hooks *hooks, const ochre_geometry *geometry)
{
    static const struct {
        const char *name;
        uint32_t corners;
    } primitives[] = {
        [OCHRE_TRIANGLES] = {"triangles", 3}, [OCHRE_LINES] = {"lines", 2}, [OCHRE_POINTS] = {"points", 1}};

    if ((uint32_t)geometry->topology >= COUNT_OF(primitives))
        return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "geometry: %d is not a topology", (int)geometry->topology);
    if (geometry->vertex_count && !geometry->positions)
        return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "geometry: %u vertices, but positions is null",
                    geometry->vertex_count);
    if (geometry->index_count && !geometry->indices)
        return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "geometry: %u indices, but indices is null", geometry->index_count);
    if (geometry->morph_count && !geometry->morphs)
        return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "geometry: %u morph targets, but morphs is null",
                    geometry->morph_count);
    if (geometry_corner_count(geometry) % primitives[geometry->topology].corners)
        return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "geometry: %u %s do not make whole %s",
                    geometry_corner_count(geometry), geometry->indices ? "indices" : "vertices",
                    primitives[geometry->topology].name);
    return OCHRE_OK;
}

static ochre_result validate_skin(const ochre_hooks *hooks, const ochre_geometry *geometry)
{
    if (geometry->influence_count > OCHRE_MAX_INFLUENCES)
        return FAIL(hooks, OCHRE_ERROR_LIMIT, "geometry: %u influences for each vertex; the limit is %d",
                    geometry->influence_count, OCHRE_MAX_INFLUENCES);
    size_t count = (size_t)geometry->vertex_count * geometry->influence_count;
    if (count && (!geometry->joints || !geometry->weights))
        return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "geometry: %u influences for each vertex, but %s is null",
                    geometry->influence_count, geometry->joints ? "weights" : "joints");
    for (size_t i = 0; i < count; i++)
        if (!isfinite(geometry->weights[i]))
            return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "geometry: a weight of vertex %zu is not finite",
                        i / geometry->influence_count);
    return OCHRE_OK;
}

ochre_result geometry_validate(const ochre_hooks *hooks, const ochre_geometry *geometry)
{
    if (!geometry) return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "the geometry is null");
    TRY(validate_counts(hooks, geometry));
    for (uint32_t i = 0; i < geometry->index_count; i++)
        if (geometry->indices[i] >= geometry->vertex_count)
            return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "geometry: index %u is %u, but there are only %u vertices", i,
                        geometry->indices[i], geometry->vertex_count);
    for (uint32_t i = 0; i < geometry->vertex_count; i++)
        if (!ochre_vec3_is_finite(geometry->positions[i]))
            return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "geometry: the position of vertex %u is not finite", i);
    return validate_skin(hooks, geometry);
}

ochre_result geometry_validate_triangles(const ochre_geometry *geometry, const char *edit)
{
    if (geometry->topology != OCHRE_TRIANGLES)
        return FAIL(&geometry->hooks, OCHRE_ERROR_ARGUMENT, "%s takes triangles, not lines or points", edit);
    return geometry_validate(&geometry->hooks, geometry);
}
