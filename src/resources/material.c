#include "resources/material.h"

#include "resources/context.h"
#include "resources/past_uniforms.h"

#include <math.h>
#include <string.h>

static ochre_result create(ochre_context *gfx, const ochre_material_desc *desc, bool dissolves, ochre_material *out)
{
    uint64_t id;
    material *material = pool_add(&gfx->resources.materials, sizeof *material, &id);
    if (!material) return OCHRE_ERROR_MEMORY;
    material->dissolves = dissolves;
    material_record record;
    ochre_result result = material_build(gfx, id, desc, material, &record);
    past_uniforms_follow(&gfx->resources, NULL, &record);
    if (result == OCHRE_OK) result = records_add(&gfx->resources.material_records, &record, &material->record);
    if (result == OCHRE_OK) {
        out->id = id;
        return OCHRE_OK;
    }
    material_release_bins(gfx, material);
    pool_remove(&gfx->resources.materials, id);
    return result;
}

ochre_result ochre_material_create(ochre_context *gfx, const ochre_material_desc *desc, ochre_material *out)
{
    *out = (ochre_material){0};
    ochre_material_desc whole;
    TRY(material_take(gfx, &desc, &whole, __func__));
    return create(gfx, desc, false, out);
}

static ochre_result rebuild(ochre_context *gfx, uint64_t id, material *old, const ochre_material_desc *desc)
{
    material updated; /* large, and material_build fills in the rest */
    updated.dissolves = old->dissolves;
    updated.twin = old->twin;
    material_record record;
    ochre_result result = material_build(gfx, id, desc, &updated, &record);
    const record_table *records = &gfx->resources.material_records;
    past_uniforms_follow(&gfx->resources, records_get_latest(records, old->record), &record);
    if (result == OCHRE_OK)
        result = records_replace(&gfx->resources.material_records, old->record, &record,
                                 resources_next_batch(&gfx->resources));
    material_release_bins(gfx, result == OCHRE_OK ? old : &updated);
    if (result != OCHRE_OK) return result;
    updated.record = old->record;
    *old = updated;
    gfx->resources.edits++;
    return OCHRE_OK;
}

ochre_result material_dissolving(ochre_context *gfx, float share, ochre_material *handle)
{
    if (!(fabsf(share) <= 1))
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "a draw is skipped: its dissolve is not from -1 to 1");
    material *own = material_or_default(gfx, *handle);
    if (!own) return OCHRE_OK;
    material *twin = pool_get(&gfx->resources.materials, own->twin.id);
    if (!twin)
        TRY(create(gfx, &own->desc, true, &own->twin));
    else if (!own->twin_is_current)
        TRY(rebuild(gfx, own->twin.id, twin, &own->desc));
    pool_hide(&gfx->resources.materials, own->twin.id);
    own->twin_is_current = true;
    *handle = own->twin;
    return OCHRE_OK;
}

ochre_result material_make_occluder(ochre_context *gfx)
{
    ochre_material_desc desc = ochre_material_default();
    desc.double_sided = true;
    desc.no_shadow = true;
    ochre_material handle;
    TRY(ochre_material_create(gfx, &desc, &handle));
    gfx->resources.occluder_material = handle;
    pool_hide(&gfx->resources.materials, handle.id);
    ochre_result result = rebuild(gfx, handle.id, pool_get(&gfx->resources.materials, handle.id), &desc);
    if (result == OCHRE_OK) return OCHRE_OK;
    ochre_material_destroy(gfx, handle);
    gfx->resources.occluder_material.id = 0;
    return result;
}

ochre_result ochre_material_update(ochre_context *gfx, ochre_material handle, const ochre_material_desc *desc)
{
    material *material = pool_get(&gfx->resources.materials, handle.id);
    if (!material) return fail_stale(gfx, __func__, "material");
    ochre_material_desc whole;
    TRY(material_take(gfx, &desc, &whole, __func__));
    return rebuild(gfx, handle.id, material, desc);
}

ochre_result ochre_material_set_uniforms(ochre_context *gfx, ochre_material handle, const void *data, size_t size)
{
    const material *material = pool_get(&gfx->resources.materials, handle.id);
    if (!material) return fail_stale(gfx, __func__, "material");
    if (size && !data) return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: the data is null", __func__);
    if (size > OCHRE_SHADER_UNIFORM_BYTES)
        return FAIL(&gfx->hooks, OCHRE_ERROR_LIMIT, "%s: %zu bytes are past the limit of %d", __func__, size,
                    OCHRE_SHADER_UNIFORM_BYTES);
    ochre_material_desc desc = material->desc;
    if (size) memcpy(desc.uniforms, data, size);
    return ochre_material_update(gfx, handle, &desc);
}

const ochre_material_desc *ochre_material_get(const ochre_context *gfx, ochre_material handle)
{
    const material *material = pool_get(&gfx->resources.materials, handle.id);
    return material ? &material->desc : NULL;
}

static void destroy(ochre_context *gfx, ochre_material handle)
{
    material *material = pool_get(&gfx->resources.materials, handle.id);
    if (!material) return;
    records_retire(&gfx->resources.material_records, material->record, resources_next_batch(&gfx->resources));
    material_release_bins(gfx, material);
    pool_remove(&gfx->resources.materials, handle.id);
    gfx->resources.edits++;
}

void ochre_material_destroy(ochre_context *gfx, ochre_material handle)
{
    const material *material = pool_get(&gfx->resources.materials, handle.id);
    if (material) destroy(gfx, material->twin);
    destroy(gfx, handle);
}

static bool drop_stale_handles(const ochre_context *gfx, ochre_material_desc *desc)
{
    bool dropped = false;
    for (ochre_map *map = desc->maps; map < desc->maps + OCHRE_MAP_COUNT; map++) {
        if (!map->texture.id || pool_get(&gfx->resources.textures, map->texture.id)) continue;
        map->texture.id = 0;
        dropped = true;
    }
    if (desc->shader.id && !shader_slot_of(&gfx->resources, desc->shader)) {
        desc->shader.id = 0;
        dropped = true;
    }
    return dropped;
}

/* Those of the slot are rebuilt even if they name nothing stale. */
static void refresh(ochre_context *gfx, uint32_t shader_slot)
{
    for (uint32_t i = 0; i < gfx->resources.materials.slots.count; i++) {
        material *material = gfx->resources.materials.slots.items[i].object;
        if (!material) continue;
        bool dropped = drop_stale_handles(gfx, &material->desc);
        if (!dropped && material->shader_slot != shader_slot) continue;
        if (dropped && !material->dissolves)
            WARN(&gfx->hooks, OCHRE_ERROR_ARGUMENT,
                 "a material's texture or shader was destroyed; it is drawn without it");
        frame_check(gfx, rebuild(gfx, pool_id_at(&gfx->resources.materials, i), material, &material->desc));
    }
}

void materials_refresh(ochre_context *gfx)
{
    refresh(gfx, MAX_SHADERS);
}

void materials_follow_shader(ochre_context *gfx, uint32_t slot)
{
    refresh(gfx, slot);
}

/* It needs no memory, and keeps a record from reading an image that has gone. */
static void drop_maps(ochre_context *gfx, const material *material)
{
    material_record *record = records_edit(&gfx->resources.material_records,
                                           records_latest(&gfx->resources.material_records, material->record));
    record->map_mask = 0;
    record->hole_map_size = (vec2){0};
}

void materials_follow_texture(ochre_context *gfx, ochre_texture texture)
{
    for (uint32_t i = 0; i < gfx->resources.materials.slots.count; i++) {
        material *material = gfx->resources.materials.slots.items[i].object;
        bool names_it = false;
        for (int slot = 0; material && material->source_count && slot < OCHRE_MAP_COUNT; slot++)
            names_it |= material->desc.maps[slot].texture.id == texture.id;
        if (!names_it) continue;
        ochre_result result = rebuild(gfx, pool_id_at(&gfx->resources.materials, i), material, &material->desc);
        if (!frame_check(gfx, result)) drop_maps(gfx, material);
    }
}
