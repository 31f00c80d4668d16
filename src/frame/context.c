/* Makes and destroys contexts. */
#include "frame/renderer.h"
#include "resources/environment.h"

enum {
    DEFAULT_WIDTH = 1280,
    DEFAULT_HEIGHT = 720
};

ochre_result ochre_resize(ochre_context *gfx, uint32_t width, uint32_t height)
{
    uint32_t limit =
        gfx->gpu ? MIN(gpu_get_traits(gfx->gpu)->max_image_side, OCHRE_MAX_FRAME_SIDE) : OCHRE_MAX_FRAME_SIDE;
    if (width > limit || height > limit)
        return FAIL(&gfx->hooks, OCHRE_ERROR_LIMIT, "a frame of %ux%u is past the limit of %u pixels a side", width,
                    height, limit);
    /* So that dragging a window's edge does not pile sizes up. */
    if (gfx->gpu && (width != gfx->settings.width || height != gfx->settings.height)) gpu_drop_idle_images(gfx->gpu);
    gfx->settings.width = width;
    gfx->settings.height = height;
    return OCHRE_OK;
}

/* What nearly every program comes to run. One at a time, they would make up most of a first frame. */
static void prepare_common_kernels(gpu *gpu)
{
    const uint32_t shadow = FEATURE_CASTERS | SINK_DEPTH << FEATURE_MODE_SHIFT;
    const gpu_kernel kernels[] = {
        {&shader_copy_comp},
        {&shader_clear_comp},
        {&shader_clear_shadows_comp},
        {&shader_mips_comp},
        {&shader_reflectance_comp},
        {&shader_cull_instances_comp},
        {&shader_cull_instances_comp, FEATURE_CASTERS},
        {&shader_cull_meshlets_comp},
        {&shader_cull_meshlets_comp, FEATURE_CASTERS},
        {&shader_raster_meshlets_comp},
        {&shader_raster_meshlets_comp, shadow},
        {&shader_raster_tiles_comp},
        {&shader_raster_tiles_comp, shadow},
    };
    const uint32_t compute_rasterisers = 4; /* the last ones */
    bool is_compute = gpu_get_traits(gpu)->info.raster == OCHRE_RASTER_COMPUTE;
    gpu_prepare_kernels(gpu, kernels, COUNT_OF(kernels) - (is_compute ? 0 : compute_rasterisers));
}

static ochre_result start(ochre_context *gfx, const ochre_desc *desc)
{
    if ((unsigned)desc->raster > OCHRE_RASTER_HARDWARE)
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "ochre_create: raster is not an ochre_raster");
    gfx->renderer = NEW(&gfx->hooks, renderer, 1);
    if (!gfx->renderer) return OCHRE_ERROR_MEMORY;
    gfx->renderer->is_exact = desc->exact;
    gfx->settings = settings_default(0, 0, 1);
    TRY(ochre_resize(gfx, desc->width ? desc->width : DEFAULT_WIDTH, desc->height ? desc->height : DEFAULT_HEIGHT));
    TRY(gpu_create(&gfx->hooks, desc, &gfx->gpu));
    TRY(resources_create(gfx));
    prepare_common_kernels(gfx->gpu);
    TRY(flights_create(gfx));
    return reflectance_table_create(gfx->gpu, &gfx->renderer->reflectance_table);
}

ochre_result ochre_create(const ochre_desc *desc, ochre_context **out)
{
    const ochre_desc defaults = {0};
    if (!desc) desc = &defaults;
    *out = NULL;
    ochre_context *gfx = NEW(&desc->hooks, ochre_context, 1);
    if (!gfx) return OCHRE_ERROR_MEMORY;
    gfx->hooks = desc->hooks;
    ochre_result result = start(gfx, desc);
    if (result == OCHRE_OK)
        *out = gfx;
    else
        ochre_destroy(gfx);
    return result;
}

static void destroy_renderer(ochre_context *gfx, renderer *renderer)
{
    gpu_image_release(gfx->gpu, renderer->reflectance_table);
    sky_cache_free(gfx->gpu, &renderer->sky);
    for (int i = 0; i < GPU_FRAMES_IN_FLIGHT; i++)
        gpu_buffer_release(gfx->gpu, renderer->flights[i].counters);
    memory_free(&gfx->hooks, renderer->lights.records.items);
    memory_free(&gfx->hooks, renderer->lights.spheres.items);
    memory_free(&gfx->hooks, renderer->shadows.views.items);
    memory_free(&gfx->hooks, renderer->shadows.requests.items);
    memory_free(&gfx->hooks, renderer->shadows.atlas.entries.items);
    history_free(gfx, &renderer->history);
    memory_free(&gfx->hooks, renderer);
}

void ochre_destroy(ochre_context *gfx)
{
    if (!gfx) return;
    if (gfx->gpu) resources_destroy(gfx);
    if (gfx->renderer) destroy_renderer(gfx, gfx->renderer);
    gpu_destroy(gfx->gpu);
    ochre_hooks hooks = gfx->hooks;
    memory_free(&hooks, gfx);
}
