/* Makes and destroys contexts. */
#include "base/hooks.h"
#include "frame/renderer.h"
#include "resources/environment.h"
#include "shading/shader.h"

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
    if ((unsigned)desc->rays > OCHRE_RAYS_HARDWARE)
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "ochre_create: rays is not an ochre_rays");
    if (!gfx->hooks.error_slot) TRY(ochre_error_slot_create(&desc->hooks, &gfx->hooks.error_slot));
    TRY(jobs_provide(&gfx->hooks));
    gfx->renderer = NEW(&gfx->hooks, renderer, 1);
    if (!gfx->renderer) return OCHRE_ERROR_MEMORY;
    gfx->renderer->is_exact = desc->exact || (!desc->window && !desc->vulkan);
    gfx->renderer->working_memory = desc->working_memory;
    ochre_target_desc screen = {
        .width = desc->width ? desc->width : DEFAULT_WIDTH,
        .height = desc->height ? desc->height : DEFAULT_HEIGHT,
    };
    output_init(&gfx->renderer->screen, (ochre_target){0}, &screen);
    gfx->renderer->discarded.settings = gfx->renderer->screen.scene.settings;
    gfx->renderer->current = &gfx->renderer->screen;
    gfx->scene = &gfx->renderer->screen.scene;
    TRY(output_check_size(gfx, "frame", screen.width, screen.height));
    TRY(gpu_create(&gfx->hooks, desc, &gfx->gpu));
    TRY(resources_create(gfx));
    queue_empty(&gfx->scene->queue, &gfx->resources.bins, 0);
    TRY(gpu_buffer_create(gfx->gpu, sizeof(frame_counters), GPU_HOST, &gfx->renderer->checkpoint_report));
    prepare_common_kernels(gfx->gpu);
    return reflectance_table_create(gfx->gpu, &gfx->resources.reflectance_table);
}

ochre_result ochre_create(const ochre_desc *desc, ochre_context **out)
{
    const ochre_desc defaults = {0};
    if (!desc) desc = &defaults;
    *out = NULL;
    ochre_context *gfx = NEW(&desc->hooks, ochre_context, 1);
    if (!gfx) return OCHRE_ERROR_MEMORY;
    gfx->hooks = desc->hooks;
    hooks_retain(&gfx->hooks);
    ochre_result result = start(gfx, desc);
    if (result == OCHRE_OK)
        *out = gfx;
    else
        ochre_destroy(gfx);
    return result;
}

static void destroy_renderer(ochre_context *gfx, renderer *renderer)
{
    output_free(gfx, &renderer->screen);
    scene_free(&gfx->hooks, gfx->gpu, &renderer->discarded);
    frame_drop_spare_copies(gfx);
    renderer_drop_spilt_light(gfx);
    for (int i = 0; i < GPU_FRAMES_IN_FLIGHT; i++)
        pending_free(gfx, &renderer->pending[i]);
    shadow_atlas_free(&renderer->shared_shadows, &gfx->hooks, gfx->gpu);
    sky_cache_free(gfx->gpu, &renderer->bake_sky);
    gpu_buffer_release(gfx->gpu, renderer->checkpoint_report);
    light_plan_free(&gfx->hooks, &renderer->lights);
    census_notes_free(&gfx->hooks, &renderer->notes);
    hardware_trees_free(gfx->gpu, &renderer->trees);
    memory_free(&gfx->hooks, renderer->queued.items);
    memory_free(&gfx->hooks, renderer);
}

void ochre_destroy(ochre_context *gfx)
{
    if (!gfx) return;
    resources_forget_draws(&gfx->resources);
    registry_release_all(gfx);
    if (gfx->renderer) destroy_renderer(gfx, gfx->renderer);
    if (gfx->resources.gpu) {
        resources_destroy(gfx);
        shaders_destroy(gfx);
    }
    registry_free(&gfx->registry);
    gpu_destroy(gfx->gpu);
    ochre_hooks hooks = gfx->hooks;
    memory_free(&hooks, gfx);
    hooks_release(&hooks);
}

void ochre_set_progress(ochre_context *gfx, ochre_progress_function *function, void *user)
{
    gfx->renderer->progress = (progress){function, user, 0, 1};
}

uint32_t ochre_max_samples(const ochre_context *gfx)
{
    return render_samples(gfx->gpu, UINT32_MAX, 1);
}
