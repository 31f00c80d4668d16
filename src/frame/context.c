/* Makes and destroys contexts. */
#include "base/thread_pool.h"
#include "frame/renderer.h"
#include "resources/environment.h"

enum {
    DEFAULT_WIDTH = 1280,
    DEFAULT_HEIGHT = 720
};

ochre_result ochre_resize(ochre_context *gfx, uint32_t width, uint32_t height)
{
    TRY(output_check_size(gfx, "frame", width, height));
    return output_resize(gfx, &gfx->renderer->screen, width, height);
}

/* What nearly every program comes to run. One at a time, they would make up most of a first frame. */
static void prepare_common_kernels(gpu *gpu)
{
    const uint32_t shadow = FEATURE_CASTERS | SINK_DEPTH << FEATURE_MODE_SHIFT;
    const gpu_kernel kernels[] = {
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
    TRY(jobs_provide(&gfx->hooks));
    gfx->renderer = NEW(&gfx->hooks, renderer, 1);
    if (!gfx->renderer) return OCHRE_ERROR_MEMORY;
    gfx->renderer->is_exact = desc->exact || (!desc->window && !desc->vulkan);
    ochre_target_desc screen = {
        .width = desc->width ? desc->width : DEFAULT_WIDTH,
        .height = desc->height ? desc->height : DEFAULT_HEIGHT,
    };
    output_init(&gfx->renderer->screen, (ochre_target){0}, &screen);
    output_init(&gfx->renderer->nowhere, (ochre_target){0}, &screen);
    gfx->renderer->current = &gfx->renderer->screen;
    gfx->settings = gfx->renderer->screen.settings;
    TRY(output_check_size(gfx, "frame", screen.width, screen.height));
    TRY(gpu_create(&gfx->hooks, desc, &gfx->gpu));
    TRY(resources_create(gfx));
    prepare_common_kernels(gfx->gpu);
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
    jobs_retain(gfx->hooks.jobs);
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
    output_free(gfx, &renderer->screen);
    output_free(gfx, &renderer->nowhere);
    tickets_drop_spares(gfx);
    for (int i = 0; i < GPU_FRAMES_IN_FLIGHT; i++)
        flight_free(gfx, &renderer->flights[i]);
    memory_free(&gfx->hooks, renderer->queued.items);
    memory_free(&gfx->hooks, renderer->lights.records.items);
    memory_free(&gfx->hooks, renderer->lights.spheres.items);
    memory_free(&gfx->hooks, renderer->shadows.views.items);
    memory_free(&gfx->hooks, renderer->shadows.requests.items);
    for (size_t i = 0; i < COUNT_OF(renderer->shadows.atlases); i++)
        memory_free(&gfx->hooks, renderer->shadows.atlases[i].entries.items);
    memory_free(&gfx->hooks, renderer);
}

void ochre_destroy(ochre_context *gfx)
{
    if (!gfx) return;
    if (gfx->renderer) targets_end_all(gfx);
    if (gfx->gpu) resources_destroy(gfx);
    if (gfx->renderer) destroy_renderer(gfx, gfx->renderer);
    gpu_destroy(gfx->gpu);
    ochre_hooks hooks = gfx->hooks;
    memory_free(&hooks, gfx);
    jobs_release(hooks.jobs);
}
