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

ochre_result queue_leave_gap(ochre_context *gfx)
{
    scene_queue *queue = &gfx->scene->queue;
    if (queue->instance_count == queue->instance_capacity) TRY(grow_instances(gfx));
    queue->instances[queue->instance_count++] = (instance){.mesh = NO_MESH};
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
    scene_queue *queue = &gfx->scene->queue;
    draw_extra extra = {.tint = tint_of(tint),
                        .dissolve = options->dissolve,
                        .range = queue->range,
                        .layer = queue->mode.layer,
                        .presence = queue->mode.presence};
    queue->has_ranges |= extra.range.far != 0;
    rows_from_matrix(previous, extra.previous_rows);
    if (!ARRAY_PUSH(&gfx->hooks, &queue->extras, extra)) return OCHRE_ERROR_MEMORY;
    queue->has_moved |= transform_has_moved(options->previous_world_from_mesh, world_from_mesh);
    *index = DRAW_MODE_COUNT + queue->extras.count - 1;
    return OCHRE_OK;
}

ochre_result queue_refuse_transform(ochre_context *gfx, call_site site)
{
    frame_report(gfx, OCHRE_ERROR_ARGUMENT, "%sa draw is skipped: its transform is not finite", prefix_of(site).text);
    return OCHRE_ERROR_ARGUMENT;
}

static ochre_result apply_options(ochre_context *gfx, const mesh *mesh, const ochre_mat4 *world_from_mesh,
                                  const ochre_draw_options *options, const pose_names *names, instance *placed,
                                  ochre_box *bounds)
{
    if (queue_needs_extra(&gfx->scene->queue, options))
        TRY(queue_add_extra(gfx, world_from_mesh, options, &placed->extra));
    return deformation_add(gfx, mesh, options, names, &placed->mesh, bounds);
}

/* Writes the next instance, for which there is room, but does not count it. */
static inline instance *write_instance(ochre_context *gfx, scene_queue *queue, const mesh *mesh,
                                       const material *material, const ochre_mat4 *world_from_mesh, uint32_t id)
{
    uint32_t mesh_record = records_latest(&gfx->resources.mesh_records, mesh->record);
    uint32_t material_record = records_latest(&gfx->resources.material_records, material->record);
    instance *placed = &queue->instances[queue->instance_count];
    __builtin_prefetch(placed + PREFETCHED_INSTANCES, 1);
    rows_from_matrix(world_from_mesh, placed->rows);
    placed->mesh = mesh_record;
    placed->material = material_record;
    placed->id = id;
    placed->extra = queue->mode_extra;
    return placed;
}

static inline void count_instance(ochre_context *gfx, scene_queue *queue)
{
    queue->instance_count++;
    queue->load.instances++;
    gfx->resources.queued.exist = true;
}

/* Not inlined, so that a plain draw saves no registers for it. */
__attribute__((noinline)) static void draw_any(ochre_context *gfx, call_site site, const mesh *mesh,
                                               const material *material, const ochre_mat4 *world_from_mesh,
                                               const ochre_draw_options *options, const pose_names *names)
{
    scene_queue *queue = &gfx->scene->queue;
    if (!mesh || !material) {
        frame_report(gfx, OCHRE_ERROR_ARGUMENT, "%sa draw is skipped: its %s is null, destroyed or another context's",
                     prefix_of(site).text, mesh ? "material" : "mesh");
        return;
    }
    if (mesh->meshlet_count == 0) return;
    if (queue->instance_count == queue->instance_capacity && !frame_check(gfx, grow_instances(gfx))) return;

    instance *placed = write_instance(gfx, queue, mesh, material, world_from_mesh, options ? options->id : 0);
    ochre_box bounds = mesh->bounds;
    if (options && !frame_check(gfx, apply_options(gfx, mesh, world_from_mesh, options, names, placed, &bounds)))
        return;
    wide_box world_bounds = placed_wide_box(world_from_mesh, options ? &bounds : &mesh->bounds);
    if (!wide_box_is_finite(world_bounds)) {
        queue_refuse_transform(gfx, site);
        return;
    }
    count_instance(gfx, queue);
    workload_add(&queue->load, mesh, material, 1, world_bounds);
}

/* Takes a draw that has nothing special and lies among those before it, as nearly all of a large number do. */
__attribute__((always_inline)) static inline bool draw_plain(ochre_context *gfx, const mesh *mesh,
                                                             const material *material,
                                                             const ochre_mat4 *world_from_mesh, uint32_t id)
{
    scene_queue *queue = &gfx->scene->queue;
    if (!mesh || !material || !workload_is_plain(mesh, material) || queue->instance_count == queue->instance_capacity ||
        !islands_hold(&queue->load.islands, spread_box_transform(world_from_mesh, &mesh->spread_bounds),
                      material->bins[ROLE_SHADOW] != NO_BIN))
        return false;
    write_instance(gfx, queue, mesh, material, world_from_mesh, id);
    count_instance(gfx, queue);
    workload_add_to_bins(&queue->load, mesh, material, (bin_load){mesh->meshlet_count, mesh->triangle_count});
    return true;
}

void ochre_draw_mesh(ochre_context *gfx, ochre_mesh mesh, ochre_material material, ochre_mat4 world_from_mesh)
{
    const struct mesh *shape = pool_get(&gfx->resources.meshes, mesh.id);
    const struct material *look = material_or_default(gfx, material);
    if (!draw_plain(gfx, shape, look, &world_from_mesh, 0))
        draw_any(gfx, (call_site){0}, shape, look, &world_from_mesh, NULL, NULL);
}

void queue_draw(ochre_context *gfx, ochre_mesh mesh, ochre_material material, const ochre_mat4 *world_from_mesh,
                const ochre_draw_options *options, const pose_names *names)
{
    if (options && queue_dissolves(&gfx->scene->queue, options->dissolve) &&
        !frame_check(gfx, material_dissolving(gfx, options->dissolve, &material)))
        return;
    draw_any(gfx, (call_site){0}, pool_get(&gfx->resources.meshes, mesh.id), material_or_default(gfx, material),
             world_from_mesh, options, names);
}

void ochre_draw_mesh_with(ochre_context *gfx, ochre_mesh mesh, ochre_material material, ochre_mat4 world_from_mesh,
                          const ochre_draw_options *options)
{
    ochre_mat4 previous;
    ochre_draw_options recalled;
    if (options && options->id) {
        recalled = *options;
        recalled.previous_world_from_mesh = previous_transform(gfx, mesh.id, options->id, &world_from_mesh, false,
                                                               options->previous_world_from_mesh, &previous);
        options = &recalled;
    }
    queue_draw(gfx, mesh, material, &world_from_mesh, options, NULL);
}

void ochre_draw_meshes(ochre_context *gfx, const ochre_batch_item *items, uint32_t count)
{
    if (count && !items) frame_report(gfx, OCHRE_ERROR_ARGUMENT, "%s: the array is null", __func__);
    bool recalls = sightings_are_wanted(gfx);
    for (uint32_t i = 0; items && i < count; i++) {
        const mesh *mesh = pool_get(&gfx->resources.meshes, items[i].mesh.id);
        const material *material = material_or_default(gfx, items[i].material);
        const ochre_mat4 *transform = &items[i].world_from_mesh;
        ochre_mat4 storage;
        const ochre_mat4 *previous =
            recalls ? previous_transform(gfx, items[i].mesh.id, items[i].id, transform, false, NULL, &storage) : NULL;
        if (previous || !draw_plain(gfx, mesh, material, transform, items[i].id))
            draw_any(gfx, THIS_CALL_AT(i), mesh, material, transform,
                     &(ochre_draw_options){.id = items[i].id, .previous_world_from_mesh = previous}, NULL);
    }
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
           queue->fog_volumes.count || queue->canvas.lines.count || queue->local.probes.count ||
           queue->local.grid_count || queue->choices.made.count;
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
    queue->batches.batches.count = 0;
    queue->batches.merged.count = 0;
    queue->choices.made.count = 0;
    queue->choices.words.count = 0;
    queue->extras.count = 0;
    queue->billboards.count = 0;
    queue->is_anchored = false;
    queue->has_moved = false;
    queue->has_ranges = false;
    queue->mode = (ochre_draw_mode){0};
    queue->mode_extra = queue->last_mode_extra = 0;
    queue->has_layers = false;
    queue->has_first_person = false;
    deformation_clear(&queue->deformations);
    workload_clear(&queue->load, bins);
    canvas_restart(&queue->canvas);
    queue->decals.count = 0;
    queue->fog_volumes.count = 0;
    queue->particles.runs.count = 0;
    queue->particles.emitters.count = 0;
    queue->particles.listed.count = 0;
    queue->particles.count = 0;
    queue->particles.are_lit = false;
    queue->sun_count = 0;
    queue->lights.count = 0;
    queue->patterns.count = 0;
    queue->lights_refused = 0;
    queue->local.probes.count = 0;
    queue->local.refused = 0;
    queue->local.grid_count = 0;
}

void scene_free(const ochre_hooks *hooks, gpu *gpu, scene *scene)
{
    scene_queue *queue = &scene->queue;
    memory_free(hooks, scene->settings.more_cameras.items);
    memory_free(hooks, scene->origin_watch.places.items);
    sightings_free(hooks, &scene->sightings);
    for (int i = 0; i < GPU_FRAMES_IN_FLIGHT; i++)
        gpu_buffer_release(gpu, queue->instance_buffers[i]);
    memory_free(hooks, queue->segments.items);
    copies_free(hooks, &queue->copies);
    memory_free(hooks, queue->batches.batches.items);
    memory_free(hooks, queue->batches.merged.items);
    memory_free(hooks, queue->choices.made.items);
    memory_free(hooks, queue->choices.words.items);
    memory_free(hooks, queue->extras.items);
    memory_free(hooks, queue->billboards.items);
    memory_free(hooks, queue->decals.items);
    memory_free(hooks, queue->fog_volumes.items);
    memory_free(hooks, queue->particles.runs.items);
    memory_free(hooks, queue->particles.emitters.items);
    memory_free(hooks, queue->particles.listed.items);
    memory_free(hooks, queue->lights.items);
    memory_free(hooks, queue->patterns.items);
    memory_free(hooks, queue->local.probes.items);
    canvas_free(hooks, &queue->canvas);
    deformation_free(hooks, gpu, &queue->deformations);
}
