/* The calls that set slots: each checks a whole array, and then stages it for the GPU's table. */
#include "worlds/slot_kinds.h"

#include <string.h>

static const world_table *table_of(const world_set *set, const slot_kind *kind)
{
    return (const world_table *)((const char *)set + kind->table_offset);
}

static ochre_result store(ochre_context *gfx, const world_set *set, const slot_kind *kind,
                          const ochre_world_selection *selection, const char *array, size_t count)
{
    table_part part = whole_records(table_of(set, kind));
    if (kind->convert) part = (table_part){part.table, kind->offset / sizeof(uint32_t), kind->size / sizeof(uint32_t)};
    char *staged = table_stage(gfx->gpu, set, part, selection, count);
    if (staged && !kind->convert) memcpy(staged, array, count * part.words * sizeof(uint32_t));
    for (size_t i = 0; staged && kind->convert && i < count; i++)
        kind->convert(set, array + i * kind->given_size, staged + i * kind->size);
    return gpu_settle_uploads(gfx->gpu);
}

static ochre_result refuse(const ochre_context *gfx, const char *function, const world_table *table,
                           const ochre_world_selection *selection, size_t index, const char *problem)
{
    if (!*problem) return OCHRE_ERROR_MEMORY;
    uint32_t place = (uint32_t)(index / selection->slot_count);
    uint32_t slot = selection->first_slot + (uint32_t)(index % selection->slot_count);
    return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: %s %u of world %u: %s", function, table->noun, slot,
                selection->worlds ? selection->worlds[place] : place, problem);
}

static ochre_result set_slots(ochre_context *gfx, const char *function, ochre_worlds worlds, const slot_kind *kind,
                              const ochre_world_selection *given, const void *array)
{
    world_set *set;
    TRY(world_set_find(gfx, function, worlds, &set));
    ochre_world_selection selection;
    TRY(selection_resolve(gfx, function, set, table_of(set, kind), given, &selection));
    if (selection.world_count == 0) return OCHRE_OK;
    if (!array) return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: the array is null", function);
    size_t count = (size_t)selection.slot_count * (selection.broadcast ? 1 : selection.world_count);
    for (size_t i = 0; kind->admit && i < count; i++) {
        const char *problem = kind->admit(gfx, set, (const char *)array + i * kind->given_size);
        if (problem) return refuse(gfx, function, table_of(set, kind), &selection, i, problem);
    }
    return store(gfx, set, kind, &selection, array, count);
}

static ochre_result fill(ochre_context *gfx, const world_set *set, const slot_kind *kind, const void *one)
{
    ochre_world_selection all = {NULL, set->desc.world_count, 0, table_of(set, kind)->slot_count};
    return all.slot_count ? store(gfx, set, kind, &all, one, 1) : OCHRE_OK;
}

ochre_result world_set_start(ochre_context *gfx, world_set *set)
{
    static const float STILL[][16] = {
        [OCHRE_POSE_MAT4] = {[0] = 1, [5] = 1, [10] = 1, [15] = 1},
        [OCHRE_POSE_ROWS_4X4] = {[0] = 1, [5] = 1, [10] = 1, [15] = 1},
        [OCHRE_POSE_ROWS_3X4] = {[0] = 1, [5] = 1, [10] = 1},
        [OCHRE_POSE_POSITION_XYZW] = {[6] = 1},
        [OCHRE_POSE_POSITION_WXYZ] = {[3] = 1},
    };
    const ochre_world_environment environment = ochre_world_environment_default();
    const ochre_hooks *hooks = &gfx->hooks;
    if (!handle_list_add(hooks, &set->meshes, 0) || !handle_list_add(hooks, &set->materials, 0) ||
        !handle_list_add(hooks, &set->panoramas, 0))
        return OCHRE_ERROR_MEMORY;
    TRY(fill(gfx, set, &WORLD_POSES, STILL[set->desc.pose_format]));
    TRY(fill(gfx, set, &WORLD_CAMERAS, &(ochre_world_camera){.pose = OCHRE_NONE}));
    return fill(gfx, set, &WORLD_ENVIRONMENTS, &environment);
}

ochre_result ochre_worlds_set_objects(ochre_context *gfx, ochre_worlds worlds, const ochre_world_selection *selection,
                                      const ochre_world_object *objects)
{
    return set_slots(gfx, __func__, worlds, &WORLD_OBJECTS, selection, objects);
}

ochre_result ochre_worlds_set_materials(ochre_context *gfx, ochre_worlds worlds, const ochre_world_selection *selection,
                                        const ochre_material *materials)
{
    return set_slots(gfx, __func__, worlds, &WORLD_MATERIALS, selection, materials);
}

ochre_result ochre_worlds_set_tints(ochre_context *gfx, ochre_worlds worlds, const ochre_world_selection *selection,
                                    const ochre_color *tints)
{
    return set_slots(gfx, __func__, worlds, &WORLD_TINTS, selection, tints);
}

ochre_result ochre_worlds_set_visible(ochre_context *gfx, ochre_worlds worlds, const ochre_world_selection *selection,
                                      const bool *visible)
{
    return set_slots(gfx, __func__, worlds, &WORLD_VISIBLE, selection, visible);
}

ochre_result ochre_worlds_set_poses(ochre_context *gfx, ochre_worlds worlds, const ochre_world_selection *selection,
                                    const float *poses)
{
    return set_slots(gfx, __func__, worlds, &WORLD_POSES, selection, poses);
}

ochre_result ochre_worlds_set_cameras(ochre_context *gfx, ochre_worlds worlds, const ochre_world_selection *selection,
                                      const ochre_world_camera *cameras)
{
    return set_slots(gfx, __func__, worlds, &WORLD_CAMERAS, selection, cameras);
}

ochre_result ochre_worlds_set_lights(ochre_context *gfx, ochre_worlds worlds, const ochre_world_selection *selection,
                                     const ochre_world_light *lights)
{
    return set_slots(gfx, __func__, worlds, &WORLD_LIGHTS, selection, lights);
}

ochre_result ochre_worlds_set_environments(ochre_context *gfx, ochre_worlds worlds,
                                           const ochre_world_selection *selection,
                                           const ochre_world_environment *environments)
{
    return set_slots(gfx, __func__, worlds, &WORLD_ENVIRONMENTS, selection, environments);
}

static void forget(gpu *gpu, const world_set *set, table_part part, ochre_world_selection selection)
{
    selection.first_slot = 0;
    selection.slot_count = part.table->slot_count;
    void *staged = table_stage(gpu, set, part, &selection, 1);
    if (staged) memset(staged, 0, part.words * sizeof(uint32_t));
}

ochre_result ochre_worlds_cut(ochre_context *gfx, ochre_worlds worlds, const ochre_world_selection *selection)
{
    world_set *set;
    TRY(world_set_find(gfx, __func__, worlds, &set));
    ochre_world_selection chosen;
    TRY(selection_resolve(gfx, __func__, set, NULL, selection, &chosen));
    if (chosen.world_count == 0 || !world_set_draws(set, OCHRE_ATTACHMENT_MOTION)) return OCHRE_OK;
    forget(gfx->gpu, set, whole_records(&set->past_cameras), chosen);
    forget(gfx->gpu, set, (table_part){&set->objects, offsetof(world_object, has_past) / sizeof(uint32_t), 1}, chosen);
    return gpu_settle_uploads(gfx->gpu);
}
