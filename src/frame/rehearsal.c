#include "frame/rehearsal.h"

#include "shaders.h"
#include "shared/rays.h"

typedef enum rehearsed_place {
    PLACE_OWN,
    PLACE_AHEAD,
    PLACE_AROUND,            /* indoors, shadow maps are drawn by tiles */
    PLACE_AROUND_WHOLE_MAPS, /* and then whole, if that did not pay */
    PLACE_COUNT,
} rehearsed_place;

void forecast_clear(forecast *forecast, const bin_table *bins)
{
    *forecast = (struct forecast){0};
    workload_clear(&forecast->load, bins);
}

void forecast_add(forecast *forecast, const resources *resources, const mesh *mesh, const material *material,
                  const ochre_part *part)
{
    const material_record *record = records_get(&resources->material_records, material->record);
    forecast->load.instances += part->instance_count;
    workload_add(&forecast->load, mesh, material, part->instance_count, widen_box(part->bounds));
    forecast->ray_features |= record->flags & MATERIAL_HOLES_FOR_RAYS ? RAYS_HOLED : 0;
    forecast->glows |= !(record->flags & MATERIAL_NO_EMITTER) && ochre_vec3_length(record->emissive) > 0;
    forecast->deforms |= part->skin != OCHRE_NONE || mesh->geometry.morph_count > 0;
}

void forecast_merge(forecast *forecast, const bin_table *bins, struct forecast *more)
{
    workload_list_bins(&more->load, bins);
    workload_merge(&forecast->load, &more->load, NULL);
    workload_list_bins(&forecast->load, bins);
    islands_add_all(&forecast->load.islands, &more->load.islands, NULL);
    forecast->lobe_features |= more->lobe_features;
    forecast->ray_features |= more->ray_features;
    forecast->glows |= more->glows;
    forecast->deforms |= more->deforms;
}

/* The hardware has other pipelines for where there is much overdraw. */
uint32_t rehearsal_case_count(const gpu *gpu)
{
    return PLACE_COUNT * (gpu_get_traits(gpu)->info.raster == OCHRE_RASTER_COMPUTE ? 1 : 2);
}

static wide_box box_round(ochre_vec3 center, float reach)
{
    return wide_box_grown(widen_box((ochre_box){center, center}), reach);
}

static void join_draws(const forecast *forecast, rehearsed_place place, const camera_group *group, workload *load)
{
    workload_merge(load, &forecast->load, NULL);
    const view *camera = group->views;
    float reach = group->focus / 4;
    if (place == PLACE_OWN) {
        islands_add_all(&load->islands, &forecast->load.islands, NULL);
    } else if (place == PLACE_AHEAD) {
        ochre_vec3 subject = ochre_vec3_add(camera->origin, ochre_vec3_scale(camera->forward, group->focus));
        load->islands.count = 0;
        islands_add(&load->islands, box_round(subject, reach), true);
    } else {
        islands_add(&load->islands, box_round(camera->origin, reach), true);
    }
}

/* Counts need only be other than zero, since nothing is dispatched. */
static world expected_world(const forecast *forecast, rehearsed_place place, world world)
{
    world.desc.timer = NULL;
    world.chunk_count++;
    world.objects_have_moved = world.desc.needs_motion && place != PLACE_OWN;
    world.poses_have_changed =
        world.objects_have_moved && place != PLACE_AHEAD && (forecast->deforms || world.poses_have_changed);
    world.rays.features |= forecast->ray_features;
    world.rays.runs[RUN_EMITTERS] += forecast->glows;
    world.rays.runs[RUN_MOVED_DRAWS] += forecast->deforms;
    return world;
}

static raster_choices expected_choices(const rehearsal *rehearsal)
{
    const uint64_t overdrawn = rehearsal->case_index >= PLACE_COUNT ? UINT32_MAX : 0;
    return (raster_choices){
        .queued_pixels = {overdrawn, overdrawn},
        .whole_maps_until = rehearsal->case_index % PLACE_COUNT == PLACE_AROUND_WHOLE_MAPS ? UINT64_MAX : 0,
    };
}

/* These run before a recording, or where the count of a scene's draws decides. */
static void want_other_kernels(gpu *gpu, const forecast *forecast, const world *world)
{
    gpu_want_kernel(gpu, (gpu_kernel){&shader_expand_copies_comp});
    if (forecast->deforms) gpu_want_kernel(gpu, (gpu_kernel){&shader_deform_comp});
    if (!world->desc.notes) return;
    bool has_queries = gpu_get_traits(gpu)->info.rays == OCHRE_RAYS_HARDWARE;
    gpu_want_kernel(gpu, (gpu_kernel){&shader_sort_comp});
    gpu_want_kernel(gpu, (gpu_kernel){has_queries ? &shader_top_instances_comp : &shader_top_level_comp});
}

/* With nothing to report to and no pool that is new, a recording neither submits nor waits. */
static ochre_result record(const rehearsal *rehearsal, const world *real, camera_group group, render_history history,
                           light_plan *plan)
{
    rehearsed_place place = rehearsal->case_index % PLACE_COUNT;
    const world world = expected_world(&rehearsal->forecast, place, *real);
    const raster_choices choices = expected_choices(rehearsal);
    budgets budgets = *history.budgets;
    for (int i = 0; i < BUDGET_COUNT; i++)
        budgets.of[i].checked_bound = UINT64_MAX;
    history.budgets = &budgets;
    history.choices = &choices;
    /* Culling by occlusion rests when it does not pay. */
    if (place == PLACE_AHEAD || place == PLACE_AROUND_WHOLE_MAPS) history.occlusion = NULL;
    group.report = NULL;

    gpu *gpu = world.desc.resources->gpu;
    want_other_kernels(gpu, &rehearsal->forecast, &world);
    recording dropped;
    gpu_begin_rehearsal(gpu);
    ochre_result result = render_record(&world, &group, &history, plan, &dropped);
    gpu_put_off_attempt(gpu);
    /* The real recording uploads to the same places. */
    gpu_flush_copies(gpu);
    return result;
}

ochre_result rehearse_group(const rehearsal *rehearsal, const world *world, const camera_group *group,
                            const render_history *history, light_plan *plan)
{
    resources *resources = world->desc.resources;
    workload *load = &world->desc.scene->queue.load;
    const workload real_load = *load;
    const uint32_t real_lobes = resources->lobe_features;
    join_draws(&rehearsal->forecast, rehearsal->case_index % PLACE_COUNT, group, load);
    resources->lobe_features |= rehearsal->forecast.lobe_features;
    ochre_result result = record(rehearsal, world, *group, *history, plan);
    *load = real_load;
    resources->lobe_features = real_lobes;
    return result;
}
