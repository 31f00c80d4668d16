#include "resources/context.h"

#include <ochre/ochre.h>

#include <stdarg.h>
#include <stdio.h>

/* A mistake in a loop over many draws must not flood the log. */
#define MAX_MESSAGES_A_FRAME 16

ochre_result resources_create(ochre_context *gfx)
{
    pool *pools[] = {&gfx->textures,     &gfx->meshes,  &gfx->materials,
                     &gfx->environments, &gfx->batches, &gfx->shaders.handles};
    for (size_t i = 0; i < COUNT_OF(pools); i++)
        pool_init(pools[i], &gfx->hooks);
    for (int kind = 0; kind < KIT_KIND_COUNT; kind++)
        pool_init(&gfx->kit[kind], &gfx->hooks);
    pool_init(&gfx->effect_shaders, &gfx->hooks);
    pool_init(&gfx->probes, &gfx->hooks);
    pool_init(&gfx->light_grids, &gfx->hooks);
    records_init(&gfx->mesh_records, &gfx->hooks, sizeof(mesh_record));
    records_init(&gfx->material_records, &gfx->hooks, sizeof(material_record));
    queue_restart(gfx, 0);

    ochre_material_desc desc = ochre_material_default();
    ochre_material handle;
    TRY(ochre_material_create(gfx, &desc, &handle));
    gfx->default_material = pool_get(&gfx->materials, handle.id);
    pool_hide(&gfx->materials, handle.id);
    return OCHRE_OK;
}

#define DESTROY_ALL(gfx, pool, kind)                                                                                   \
    do {                                                                                                               \
        for (uint32_t i = 0; i < (pool)->slots.count; i++)                                                             \
            ochre_##kind##_destroy(gfx, (ochre_##kind){pool_id_at(pool, i)});                                          \
        pool_free(pool);                                                                                               \
    } while (0)

void resources_destroy(ochre_context *gfx)
{
    queue_restart(gfx, 0);
    for (int kind = 0; kind < KIT_KIND_COUNT; kind++) {
        pool *kit = &gfx->kit[kind];
        for (uint32_t i = 0; i < kit->slots.count; i++)
            if (kit->slots.items[i].object) gfx->kit_releases[kind](gfx, kit->slots.items[i].object);
        pool_free(kit);
    }
    DESTROY_ALL(gfx, &gfx->probes, probe);
    DESTROY_ALL(gfx, &gfx->light_grids, light_grid);
    DESTROY_ALL(gfx, &gfx->batches, batch);
    DESTROY_ALL(gfx, &gfx->meshes, mesh);
    DESTROY_ALL(gfx, &gfx->materials, material);
    DESTROY_ALL(gfx, &gfx->shaders.handles, shader);
    shaders_settle(gfx);
    DESTROY_ALL(gfx, &gfx->environments, environment);
    DESTROY_ALL(gfx, &gfx->effect_shaders, effect_shader);
    DESTROY_ALL(gfx, &gfx->textures, texture);
    records_free(&gfx->mesh_records, gfx->gpu);
    records_free(&gfx->material_records, gfx->gpu);
    queue_free(gfx, &gfx->queue);
}

void resources_settle(ochre_context *gfx)
{
    records_end_frame(&gfx->mesh_records);
    records_end_frame(&gfx->material_records);
    shaders_settle(gfx);
    if (gfx->materials_are_stale) materials_refresh(gfx);
    gfx->materials_are_stale = false;
    gpu_retire(gfx->gpu);
}

pool *kit_pool(ochre_context *gfx, kit_kind kind, kit_release *release)
{
    gfx->kit_releases[kind] = release;
    return &gfx->kit[kind];
}

void kit_destroy(ochre_context *gfx, kit_kind kind, uint64_t id)
{
    void *object = pool_get(&gfx->kit[kind], id);
    if (object) gfx->kit_releases[kind](gfx, object);
    pool_remove(&gfx->kit[kind], id);
}

bool frame_check(ochre_context *gfx, ochre_result result)
{
    if (gfx->queue.error == OCHRE_OK) gfx->queue.error = result;
    return result == OCHRE_OK;
}

void frame_report(ochre_context *gfx, ochre_result result, const char *format, ...)
{
    frame_check(gfx, result);
    if (++gfx->queue.error_count > MAX_MESSAGES_A_FRAME) return;
    char text[REPORT_MAX_LENGTH];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    report(&gfx->hooks, OCHRE_LOG_ERROR, result, "%s%s", text,
           gfx->queue.error_count == MAX_MESSAGES_A_FRAME ? " (no more are logged in this frame)" : "");
}

ochre_result fail_stale(const ochre_context *gfx, const char *function, const char *kind)
{
    return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: the %s is null, destroyed or another context's", function,
                kind);
}

const ochre_hooks *ochre_get_hooks(const ochre_context *gfx)
{
    return &gfx->hooks;
}

const ochre_device_info *ochre_get_device(const ochre_context *gfx)
{
    return &gpu_get_traits(gfx->gpu)->info;
}
