/* Immediate draws, and the life of the frame's queue. */
#include "resources/checks.h"
#include "resources/context.h"
#include "resources/placement.h"
#include "scene/scene.h"

#include <ochre/draw.h>

#include <string.h>

#define FIRST_INSTANCE_CAPACITY 1024

/* The GPU read the buffer last, so each of its lines has to be fetched before it can be written. */
#define PREFETCHED_INSTANCES 32

static void map_instances(scene_queue *queue)
{
    const gpu_buffer *buffer = queue->instance_buffers[queue->slot];
    queue->instances = buffer ? buffer->mapped : NULL;
    queue->instance_capacity = buffer ? (uint32_t)(buffer->size / sizeof(instance)) - PREFETCHED_INSTANCES : 0;
}

static ochre_result grow_instances(ochre_context *gfx)
{
    scene_queue *queue = &gfx->scene->queue;
    uint64_t capacity = MAX((uint64_t)queue->instance_capacity * 2, FIRST_INSTANCE_CAPACITY);
    gpu_buffer *grown;
    TRY(gpu_buffer_create(gfx->gpu, (capacity + PREFETCHED_INSTANCES) * sizeof(instance), GPU_HOST, &grown));
    if (queue->instance_count) memcpy(grown->mapped, queue->instances, queue->instance_count * sizeof(instance));
    gpu_buffer_release(gfx->gpu, queue->instance_buffers[queue->slot]);
    queue->instance_buffers[queue->slot] = grown;
    map_instances(queue);
    return OCHRE_OK;
}

ochre_result queue_add_extra(ochre_context *gfx, const ochre_mat4 *world_from_mesh, const ochre_draw_options *options,
                             uint32_t *index)
{
    ochre_color tint = options->tint ? *options->tint : (ochre_color){1, 1, 1, 1};
    const ochre_mat4 *previous =
        options->previous_world_from_mesh ? options->previous_world_from_mesh : world_from_mesh;
    if (!color_is_finite(tint) || !transform_is_finite(previous)) {
        frame_report(gfx, OCHRE_ERROR_ARGUMENT, "a draw is skipped: its tint or previous transform is not finite");
        return OCHRE_ERROR_ARGUMENT;
    }
    draw_extra extra = {.tint = tint_of(tint), .dissolve = options->dissolve, .range = gfx->scene->queue.range};
    gfx->scene->queue.has_ranges |= extra.range.far != 0;
    rows_from_matrix(previous, extra.previous_rows);
    if (!ARRAY_PUSH(&gfx->hooks, &gfx->scene->queue.extras, extra)) return OCHRE_ERROR_MEMORY;
    gfx->scene->queue.has_moved |= transform_has_moved(options->previous_world_from_mesh, world_from_mesh);
    *index = gfx->scene->queue.extras.count;
    return OCHRE_OK;
}

ochre_result queue_refuse_transform(ochre_context *gfx, call_site site)
{
    frame_report(gfx, OCHRE_ERROR_ARGUMENT, "%sa draw is skipped: its transform is not finite", prefix_of(site).text);
    return OCHRE_ERROR_ARGUMENT;
}

static ochre_result apply_options(ochre_context *gfx, const mesh *mesh, const ochre_mat4 *world_from_mesh,
                                  const ochre_draw_options *options, instance *placed, ochre_box *bounds)
{
    if (queue_needs_extra(&gfx->scene->queue, options))
        TRY(queue_add_extra(gfx, world_from_mesh, options, &placed->extra));
    return deformation_add(gfx, mesh, options, &placed->mesh, bounds);
}

/* Inlined, so that a plain draw carries none of the code for options. */
__attribute__((always_inline)) static inline void draw(ochre_context *gfx, call_site site, ochre_mesh mesh_handle,
                                                       ochre_material material_handle,
                                                       const ochre_mat4 *world_from_mesh, uint32_t id,
                                                       const ochre_draw_options *options)
{
    scene_queue *queue = &gfx->scene->queue;
    const mesh *mesh = pool_get(&gfx->resources.meshes, mesh_handle.id);
    const material *material = material_or_default(gfx, material_handle);
    if (!mesh || !material) {
        frame_report(gfx, OCHRE_ERROR_ARGUMENT, "%sa draw is skipped: its %s is null, destroyed or another context's",
                     prefix_of(site).text, mesh ? "material" : "mesh");
        return;
    }
    if (mesh->meshlet_count == 0) return;
    if (queue->instance_count == queue->instance_capacity && !frame_check(gfx, grow_instances(gfx))) return;

    instance *placed = &queue->instances[queue->instance_count];
    __builtin_prefetch(placed + PREFETCHED_INSTANCES, 1);
    rows_from_matrix(world_from_mesh, placed->rows);
    placed->mesh = records_latest(&gfx->resources.mesh_records, mesh->record);
    placed->material = records_latest(&gfx->resources.material_records, material->record);
    placed->id = id;
    placed->extra = 0;
    ochre_box bounds = mesh->bounds;
    if (options && !frame_check(gfx, apply_options(gfx, mesh, world_from_mesh, options, placed, &bounds))) return;
    wide_box world_bounds = placed_wide_box(world_from_mesh, options ? &bounds : &mesh->bounds);
    if (!wide_box_is_finite(world_bounds)) {
        queue_refuse_transform(gfx, site);
        return;
    }
    queue->instance_count++;
    queue->load.instances++;
    gfx->resources.queued.exist = true;
    workload_add(&queue->load, mesh, material, 1, world_bounds);
}

void ochre_draw_mesh(ochre_context *gfx, ochre_mesh mesh, ochre_material material, ochre_mat4 world_from_mesh)
{
    draw(gfx, (call_site){0}, mesh, material, &world_from_mesh, 0, NULL);
}

void ochre_draw_mesh_with(ochre_context *gfx, ochre_mesh mesh, ochre_material material, ochre_mat4 world_from_mesh,
                          const ochre_draw_options *options)
{
    if (options && queue_dissolves(&gfx->scene->queue, options->dissolve) &&
        !frame_check(gfx, material_dissolving(gfx, options->dissolve, &material)))
        return;
    draw(gfx, (call_site){0}, mesh, material, &world_from_mesh, options ? options->id : 0, options);
}

void ochre_draw_meshes(ochre_context *gfx, const ochre_batch_item *items, uint32_t count)
{
    if (count && !items) frame_report(gfx, OCHRE_ERROR_ARGUMENT, "%s: the array is null", __func__);
    for (uint32_t i = 0; items && i < count; i++)
        draw(gfx, THIS_CALL_AT(i), items[i].mesh, items[i].material, &items[i].world_from_mesh, items[i].id, NULL);
}

void ochre_add_occluder(ochre_context *gfx, ochre_mesh mesh, ochre_mat4 world_from_mesh)
{
    if (gfx->resources.occluder_material.id || frame_check(gfx, material_make_occluder(gfx)))
        ochre_draw_mesh(gfx, mesh, gfx->resources.occluder_material, world_from_mesh);
}

bool queue_has_places(const scene_queue *queue)
{
    for (uint32_t i = 0; i < queue->canvas.runs.count; i++)
        if (queue->canvas.runs.items[i].is_anchored) return true;
    return queue->load.instances || queue->lights.count || queue->decals.count || queue->particles.count ||
           queue->canvas.lines.count || queue->local.probes.count || queue->local.grid_count;
}

ochre_result queue_close_segment(const ochre_hooks *hooks, scene_queue *queue)
{
    copy_queue *copies = &queue->copies;
    queued_segment closed = {
        .run = {.instances = queue->instances_in_segments * sizeof(instance),
                .count = queue_next_place(queue) - queue->instances_in_segments},
        .boxes = copies->boxes.count > copies->boxes_in_segments ? BOXES_LISTED : BOXES_NONE,
        .first_box = copies->boxes_in_segments,
    };
    if (closed.run.count == 0) return OCHRE_OK;
    if (!ARRAY_RESERVE(hooks, &queue->segments, queue->segments.count + 1)) return OCHRE_ERROR_MEMORY;
    if (closed.boxes == BOXES_LISTED) TRY(copies_close_boxes(hooks, copies, closed.run.count));
    queue->segments.items[queue->segments.count++] = closed;
    queue->instances_in_segments += closed.run.count;
    return OCHRE_OK;
}

void queue_empty(scene_queue *queue, const bin_table *bins, uint32_t slot)
{
    queue->slot = slot;
    map_instances(queue);
    queue->instance_count = 0;
    queue->instances_in_segments = 0;
    queue->segments.count = 0;
    copies_clear(&queue->copies);
    queue->extras.count = 0;
    queue->billboards.count = 0;
    queue->has_moved = false;
    queue->has_ranges = false;
    deformation_clear(&queue->deformations);
    workload_clear(&queue->load, bins);
    canvas_restart(&queue->canvas);
    queue->decals.count = 0;
    queue->particles.runs.count = 0;
    queue->particles.listed.count = 0;
    queue->particles.count = 0;
    queue->sun_count = 0;
    queue->lights.count = 0;
    queue->lights_refused = 0;
    queue->local.probes.count = 0;
    queue->local.refused = 0;
    queue->local.grid_count = 0;
}

void scene_free(const ochre_hooks *hooks, gpu *gpu, scene *scene)
{
    scene_queue *queue = &scene->queue;
    memory_free(hooks, scene->settings.more_cameras.items);
    for (int i = 0; i < GPU_FRAMES_IN_FLIGHT; i++)
        gpu_buffer_release(gpu, queue->instance_buffers[i]);
    memory_free(hooks, queue->segments.items);
    copies_free(hooks, &queue->copies);
    memory_free(hooks, queue->extras.items);
    memory_free(hooks, queue->billboards.items);
    memory_free(hooks, queue->decals.items);
    memory_free(hooks, queue->particles.runs.items);
    memory_free(hooks, queue->particles.listed.items);
    memory_free(hooks, queue->lights.items);
    memory_free(hooks, queue->local.probes.items);
    canvas_free(hooks, &queue->canvas);
    deformation_free(hooks, &queue->deformations);
}
