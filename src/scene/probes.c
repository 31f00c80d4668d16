/* Queues probes and light grids. */
#include "resources/checks.h"
#include "resources/context.h"
#include "scene/scene.h"

static double volume_of(const ochre_probe_desc *desc)
{
    return (double)desc->extent.x * desc->extent.y * desc->extent.z +
           OCHRE_PI / 6.0 * desc->radius * desc->radius * desc->radius;
}

static bool covers(const ochre_probe_desc *a, const ochre_probe_desc *b)
{
    return a->priority != b->priority ? a->priority > b->priority : volume_of(a) < volume_of(b);
}

static const char *use_problem(const probe *probe, float intensity)
{
    if (!probe) return "it is null, destroyed or another context's";
    if (!probe->cube) return "it has not been baked or written";
    if (!is_length(intensity)) return "its intensity is negative or not finite";
    return NULL;
}

static bool keep(ochre_context *gfx, ochre_probe handle, float intensity)
{
    probe_queue *queue = &gfx->scene->queue.local;
    const probe *probe = pool_get(&gfx->resources.probes, handle.id);
    const char *problem = use_problem(probe, intensity);
    if (problem) {
        frame_report(gfx, OCHRE_ERROR_ARGUMENT, "ochre_add_probe: probe %u of the frame is skipped: %s",
                     queue->probes.count + queue->refused, problem);
        return false;
    }
    if (queue->probes.count == OCHRE_MAX_PROBES) {
        frame_report(gfx, OCHRE_ERROR_LIMIT, "ochre_add_probe: a frame holds at most %d probes", OCHRE_MAX_PROBES);
        return false;
    }
    if (!ARRAY_RESERVE(&gfx->hooks, &queue->probes, queue->probes.count + 1))
        return frame_check(gfx, OCHRE_ERROR_MEMORY);
    queued_probe *place = &queue->probes.items[queue->probes.count++];
    for (; place > queue->probes.items && covers(&probe->desc, &place[-1].desc); place--)
        *place = place[-1];
    *place = (queued_probe){handle, probe->desc, intensity};
    place->desc.position = dvec3_move(probe->desc.position, scene_anchor(gfx->scene, probe->origin));
    return true;
}

void ochre_add_probe(ochre_context *gfx, ochre_probe handle, float intensity)
{
    if (!keep(gfx, handle, intensity)) gfx->scene->queue.local.refused++;
}

void ochre_add_light_grid(ochre_context *gfx, ochre_light_grid handle, float intensity)
{
    probe_queue *queue = &gfx->scene->queue.local;
    const light_grid *grid = pool_get(&gfx->resources.light_grids, handle.id);
    if (!grid)
        frame_check(gfx, fail_stale(gfx, __func__, "light grid"));
    else if (!grid->texels)
        frame_report(gfx, OCHRE_ERROR_ARGUMENT, "%s: the grid has been neither baked nor written", __func__);
    else if (!is_length(intensity))
        frame_report(gfx, OCHRE_ERROR_ARGUMENT, "%s: the intensity is negative or not finite", __func__);
    else if (queue->grid_count == MAX_LIGHT_GRIDS)
        frame_report(gfx, OCHRE_ERROR_LIMIT, "%s: a frame holds at most %d grids", __func__, MAX_LIGHT_GRIDS);
    else
        queue->grids[queue->grid_count++] =
            (queued_grid){handle, dvec3_move(grid->desc.origin, scene_anchor(gfx->scene, grid->origin)), intensity};
}
