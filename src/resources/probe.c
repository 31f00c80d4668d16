#include "resources/probe.h"

#include "formats/image/convert.h"
#include "resources/checks.h"
#include "resources/context.h"
#include "resources/prefilter.h"

#include <math.h>
#include <string.h>

/* By default a face takes about this many paths, so that a small probe is no noisier to look at than a large one. */
#define PATHS_A_FACE (1u << 17)

enum {
    LEAST_DEFAULT_SAMPLES = 4
};

ochre_result check_bake_samples(const ochre_hooks *hooks, const char *function, uint32_t samples)
{
    if (samples <= OCHRE_MAX_BAKE_SAMPLES) return OCHRE_OK;
    return FAIL(hooks, OCHRE_ERROR_LIMIT, "%s: %u samples are past the limit of %d", function, samples,
                OCHRE_MAX_BAKE_SAMPLES);
}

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
    TRY(check_bake_samples(&gfx->hooks, function, desc->samples));
    *out = *desc;
    out->resolution = PREFILTER_MIN_SIDE;
    while (out->resolution < desc->resolution)
        out->resolution *= 2;
    if (!desc->samples) out->samples = MAX(PATHS_A_FACE / out->resolution / out->resolution, LEAST_DEFAULT_SAMPLES);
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

ochre_result ochre_probe_set_origin(ochre_context *gfx, ochre_probe handle, const ochre_dvec3 *origin)
{
    probe *probe = pool_get(&gfx->resources.probes, handle.id);
    return take_origin(gfx, __func__, "probe", origin, probe ? &probe->origin : NULL);
}

void ochre_probe_destroy(ochre_context *gfx, ochre_probe handle)
{
    probe *probe = pool_get(&gfx->resources.probes, handle.id);
    if (!probe) return;
    gpu_image_release(gfx->gpu, probe->cube);
    pool_remove(&gfx->resources.probes, handle.id);
}

static ochre_result fill_cube(gpu *gpu, const ochre_image *halves, gpu_image *cube)
{
    gpu_image_desc desc = sharp_cube_desc(halves->width);
    gpu_image *sharp = gpu_scratch_image(gpu, "sharp cube", &desc);
    size_t size = ochre_image_level_size(halves->format, halves->width, halves->height);
    void *staged = gpu_stage_image(gpu, sharp, (gpu_region){0}, size);
    if (staged) memcpy(staged, halves->pixels, size);
    prefilter_by_samples(gpu, sharp, cube);
    return gpu_settle_uploads(gpu);
}

ochre_result ochre_probe_write(ochre_context *gfx, ochre_probe handle, const ochre_image *faces)
{
    probe *probe = pool_get(&gfx->resources.probes, handle.id);
    if (!probe) return fail_stale(gfx, __func__, "probe");
    if (!faces || !faces->pixels || (unsigned)faces->format > OCHRE_RGBA32F)
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: the image is null, empty or block-compressed", __func__);
    uint32_t side = faces->width;
    if (side < PREFILTER_MIN_SIDE || side > OCHRE_MAX_PROBE_RESOLUTION || side & (side - 1) ||
        faces->height != 6 * side)
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT,
                    "%s: an image of %ux%u is not a column of six squares whose side is a power of two from %d to %d",
                    __func__, side, faces->height, PREFILTER_MIN_SIDE, OCHRE_MAX_PROBE_RESOLUTION);
    ochre_image halves;
    float scale;
    TRY(image_to_linear_half(&gfx->hooks, faces, &halves, &scale));
    gpu_image_desc desc = reflections_cube_desc(side);
    gpu_image *cube = NULL;
    ochre_result result = scale == 1
                              ? gpu_image_create(gfx->gpu, &desc, &cube)
                              : FAIL(&gfx->hooks, OCHRE_ERROR_LIMIT, "%s: the image is brighter than 65504", __func__);
    if (result == OCHRE_OK) result = fill_cube(gfx->gpu, &halves, cube);
    ochre_image_free(&halves);
    gpu_image_release(gfx->gpu, result == OCHRE_OK ? probe->cube : cube);
    if (result == OCHRE_OK) probe->cube = cube;
    return result;
}
