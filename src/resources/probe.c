/* Makes reflection probes, and queues them in the order in which they cover one another. */
#include "resources/probe.h"
#include "resources/checks.h"
#include "resources/context.h"
#include "resources/prefilter.h"

#include <math.h>

static const char *probe_problem(const ochre_probe_desc *desc)
{
    if (!desc) return "the description is null";
    ochre_vec3 extent = desc->extent;
    if (!ochre_vec3_is_finite(desc->position) || !ochre_vec3_is_finite(desc->offset) || !ochre_vec3_is_finite(extent) ||
        !isfinite(desc->radius + desc->margin))
        return "a value is not finite";
    bool is_box = extent.x > 0 && extent.y > 0 && extent.z > 0 && desc->radius == 0;
    bool is_sphere = extent.x == 0 && extent.y == 0 && extent.z == 0 && desc->radius > 0;
    if (!is_box && !is_sphere) return "give it either an extent that is positive on every axis, or a positive radius";
    if (desc->box_projection && !is_box) return "box_projection needs an extent, and not a radius";
    if (desc->margin < 0) return "the margin is negative";
    return NULL;
}

static ochre_result resolve(const ochre_context *gfx, const char *function, const ochre_probe_desc *desc,
                            ochre_probe_desc *out)
{
    const char *problem = probe_problem(desc);
    if (problem) return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: %s", function, problem);
    if (desc->resolution > OCHRE_MAX_PROBE_RESOLUTION)
        return FAIL(&gfx->hooks, OCHRE_ERROR_LIMIT, "%s: a resolution of %u is past the limit of %d", function,
                    desc->resolution, OCHRE_MAX_PROBE_RESOLUTION);
    *out = *desc;
    out->resolution = PREFILTER_MIN_SIDE;
    while (out->resolution < desc->resolution)
        out->resolution *= 2;
    return OCHRE_OK;
}

ochre_result ochre_probe_create(ochre_context *gfx, const ochre_probe_desc *desc, ochre_probe *out)
{
    *out = (ochre_probe){0};
    ochre_probe_desc resolved;
    TRY(resolve(gfx, __func__, desc, &resolved));
    probe *probe = pool_add(&gfx->resources.probes, sizeof *probe, &out->id);
    if (!probe) return OCHRE_ERROR_MEMORY;
    probe->desc = resolved;
    return OCHRE_OK;
}

ochre_result ochre_probe_update(ochre_context *gfx, ochre_probe handle, const ochre_probe_desc *desc)
{
    probe *probe = pool_get(&gfx->resources.probes, handle.id);
    return probe ? resolve(gfx, __func__, desc, &probe->desc) : fail_stale(gfx, __func__, "probe");
}

void ochre_probe_destroy(ochre_context *gfx, ochre_probe handle)
{
    probe *probe = pool_get(&gfx->resources.probes, handle.id);
    if (!probe) return;
    gpu_image_release(gfx->gpu, probe->cube);
    pool_remove(&gfx->resources.probes, handle.id);
}

/* An eighth of it. */
