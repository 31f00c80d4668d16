#include "scene/sightings.h"

#include "base/doubles.h"
#include "base/hash.h"
#include "resources/context.h"
#include "resources/placement.h"
#include "scene/effect_list.h"
#include "scene/scene.h"

enum {
    FIRST_SLOTS = 64
};

/* The slot that has the key, or else the empty one that would. */
static uint32_t *find_slot(const sighting_table *table, uint64_t key)
{
    uint32_t mask = table->slot_count - 1;
    uint32_t at = (uint32_t)key & mask;
    while (table->slots[at] && table->items.items[table->slots[at] - 1].key != key)
        at = (at + 1) & mask;
    return &table->slots[at];
}

/* From 1; zero if it is not there. */
static uint32_t find(const sighting_table *table, uint64_t key)
{
    return table->items.count ? *find_slot(table, key) : 0;
}

static ochre_result grow_slots(const ochre_hooks *hooks, sighting_table *table)
{
    uint32_t count = MAX(2 * table->slot_count, FIRST_SLOTS);
    uint32_t *slots = NEW(hooks, uint32_t, count);
    if (!slots) return OCHRE_ERROR_MEMORY;
    memory_free(hooks, table->slots);
    table->slots = slots;
    table->slot_count = count;
    for (uint32_t i = 0; i < table->items.count; i++)
        *find_slot(table, table->items.items[i].key) = i + 1;
    return OCHRE_OK;
}

static ochre_result add(const ochre_hooks *hooks, sighting_table *table, uint64_t key, const ochre_mat4 *transform)
{
    if (table->items.count >= table->slot_count / 2) TRY(grow_slots(hooks, table));
    if (!ARRAY_PUSH(hooks, &table->items, (sighting){key, *transform})) return OCHRE_ERROR_MEMORY;
    *find_slot(table, key) = table->items.count;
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
    uint64_t key = hash_mix(hash_mix(handle) + id);
    uint32_t earlier = find(&sightings->present, key);
    if (earlier) sightings->present.items.items[earlier - 1].is_repeated = true;
    if (earlier || !frame_check(gfx, add(&gfx->hooks, &sightings->present, key, transform))) return NULL;
    sightings->present.origin = settings_origin(&gfx->scene->settings);

    uint32_t number = find(&sightings->last, key);
    if (!number || gfx->scene->settings.has_cut) return NULL;
    const sighting *last = &sightings->last.items.items[number - 1];
    if (last->is_repeated) return NULL;
    *previous = last->transform;
    if (has_own_origin) return previous;
    float *place = &previous->m[12];
    ochre_vec3 moved = dvec3_move(ochre_v3(place[0], place[1], place[2]),
                                  dvec3_sub(sightings->last.origin, sightings->present.origin));
    memcpy(place, &moved, sizeof moved);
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
    if (spare.items.count) memset(spare.slots, 0, spare.slot_count * sizeof *spare.slots);
    spare.items.count = 0;
    sightings->present = spare;
}

static void free_table(const ochre_hooks *hooks, sighting_table *table)
{
    memory_free(hooks, table->items.items);
    memory_free(hooks, table->slots);
}

void sightings_free(const ochre_hooks *hooks, sightings *sightings)
{
    free_table(hooks, &sightings->last);
    free_table(hooks, &sightings->present);
}
