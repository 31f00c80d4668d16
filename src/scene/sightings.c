#include "scene/sightings.h"

#include "base/doubles.h"
#include "base/hash.h"
#include "resources/context.h"
#include "resources/placement.h"
#include "scene/effect_list.h"
#include "scene/scene.h"

static ochre_result add(const ochre_hooks *hooks, sighting_table *table, uint64_t name, const ochre_mat4 *transform)
{
    TRY(name_table_reserve(hooks, &table->indices));
    if (!ARRAY_PUSH(hooks, &table->items, (sighting){*transform})) return OCHRE_ERROR_MEMORY;
    name_table_add(&table->indices, name, table->items.count - 1);
    return OCHRE_OK;
}

bool sightings_are_wanted(const ochre_context *gfx)
{
    const scene *scene = gfx->scene;
    return !scene->is_bake && (scene->sightings.has_attachment || imaging_needs_motion(&scene->settings.imaging));
}

const ochre_mat4 *sightings_recall(ochre_context *gfx, uint64_t handle, uint32_t id, const ochre_mat4 *transform,
                                   bool has_own_origin, ochre_mat4 *previous)
{
    if (!sightings_are_wanted(gfx) || !transform_is_finite(transform)) return NULL;
    sightings *sightings = &gfx->scene->sightings;
    uint64_t name = hash_mix(hash_mix(handle) + id);
    uint32_t index;
    if (name_table_find(&sightings->present.indices, name, &index)) {
        bool *is_repeated = &sightings->present.items.items[index].is_repeated;
        *is_repeated |= !gfx->scene->queue.choices.is_repeating;
        if (*is_repeated) return NULL;
    } else if (!frame_check(gfx, add(&gfx->hooks, &sightings->present, name, transform))) {
        return NULL;
    }
    sightings->present.origin = settings_origin(&gfx->scene->settings);

    if (gfx->scene->settings.has_cut || !name_table_find(&sightings->last.indices, name, &index)) return NULL;
    const sighting *last = &sightings->last.items.items[index];
    if (last->is_repeated) return NULL;
    *previous = last->transform;
    if (has_own_origin) return previous;
    *previous = transform_moved(*previous, ochre_dvec3_sub(sightings->last.origin, sightings->present.origin));
    return transform_is_finite(previous) ? previous : NULL;
}

const ochre_mat4 *previous_transform(ochre_context *gfx, uint64_t handle, uint32_t id, const ochre_mat4 *transform,
                                     bool has_own_origin, const ochre_mat4 *given, ochre_mat4 *storage)
{
    if (given || !id) return given;
    const ochre_mat4 *recalled = sightings_recall(gfx, handle, id, transform, has_own_origin, storage);
    return transform_has_moved(recalled, transform) ? recalled : NULL;
}

void sightings_turn(sightings *sightings)
{
    sighting_table spare = sightings->last;
    sightings->last = sightings->present;
    name_table_clear(&spare.indices);
    spare.items.count = 0;
    sightings->present = spare;
}

static void free_table(const ochre_hooks *hooks, sighting_table *table)
{
    memory_free(hooks, table->items.items);
    name_table_free(hooks, &table->indices);
}

void sightings_free(const ochre_hooks *hooks, sightings *sightings)
{
    free_table(hooks, &sightings->last);
    free_table(hooks, &sightings->present);
}
