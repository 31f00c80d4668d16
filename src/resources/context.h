/* A context, as the calls of the API see it. src/render never does. */
#pragma once

#include "base/report.h"
#include "resources/call_site.h"
#include "resources/registry.h"
#include "resources/resources.h"

#include <ochre/ochre.h>

struct ochre_context {
    ochre_hooks hooks;
    gpu *gpu;
    registry registry;
    resources resources;
    struct scene *scene; /* that calls go to: the frame's, a target's or a bake's */
    float time;
    struct renderer *renderer;
};

/* Destroys what is left in a pool, through the API. */
#define DESTROY_ALL(gfx, pool, kind)                                                                                   \
    for (uint32_t slot = 0; slot < (pool)->slots.count; slot++)                                                        \
    ochre_##kind##_destroy(gfx, (ochre_##kind){pool_id_at(pool, slot)})

ochre_result resources_create(ochre_context *gfx);
void resources_destroy(ochre_context *gfx);

/* Lets go of what only queued draws still needed. Nothing may be queued. */
void resources_settle(ochre_context *gfx);

/* For calls that return nothing: logs the error, and keeps the first for ochre_frame_end. */
__attribute__((format(OCHRE_PRINTF_STYLE, 3, 4))) void frame_report(ochre_context *gfx, ochre_result result,
                                                                    const char *format, ...);

/* The same for an error that has been logged already. Returns whether all is well. */
bool frame_check(ochre_context *gfx, ochre_result result);

/* Reports a stale handle given to `function`. */
ochre_result fail_stale(const ochre_context *gfx, const char *function, const char *kind);

/* For the ochre_*_set_origin of things that stay in the world. `place` is null for a stale handle. */
ochre_result take_origin(const ochre_context *gfx, const char *function, const char *kind, const ochre_dvec3 *origin,
                         ochre_dvec3 *place);

/* Null for a stale handle. */
static inline material *material_or_default(const ochre_context *gfx, ochre_material handle)
{
    return handle.id ? pool_get(&gfx->resources.materials, handle.id) : gfx->resources.default_material;
}

/* The record that a draw queued now would have, or UINT32_MAX for a stale handle. */
static inline uint32_t material_latest(const ochre_context *gfx, ochre_material handle)
{
    const material *material = material_or_default(gfx, handle);
    return material ? records_latest(&gfx->resources.material_records, material->record) : UINT32_MAX;
}
