/* A context's resources, settings and queue. src/frame adds what draws them. */
#pragma once

#include "base/common.h"
#include "base/report.h"
#include "resources/billboard.h"
#include "resources/kit_pool.h"
#include "resources/queue.h"
#include "resources/records.h"
#include "resources/settings.h"
#include "resources/shader.h"

#include <ochre/mesh.h>
#include <ochre/text.h>

struct ochre_context {
    ochre_hooks hooks;
    gpu *gpu;
    struct renderer *renderer;

    pool textures, meshes, materials, environments, batches;
    pool effect_shaders;
    pool probes, light_grids;
    pool kit[KIT_KIND_COUNT];
    kit_release *kit_releases[KIT_KIND_COUNT];
    resource_kind kit_kinds[KIT_KIND_COUNT];
    record_table mesh_records, material_records;
    shader_table shaders;
    bin_table bins;
    material *default_material;
    ochre_mesh shapes[OCHRE_SHAPE_COUNT]; /* each made when first needed */
    ochre_mesh billboard_quad;
    billboard_looks plain_billboards;
    ochre_material occluder_material; /* made when first needed */
    uint64_t edits;          /* counts changes to meshes and materials, so that batches know when to look again */
    uint32_t layer_features; /* of all the materials that there have been */
    uint32_t texture_version;
    bool materials_are_stale; /* a texture that they may name has gone */

    float time;
    ochre_font built_in_font; /* null until it is first used */

    /* These two are those of the target that has been begun, if one has. */
    output_settings settings;
    frame_queue queue;
};

ochre_result resources_create(ochre_context *gfx);
void resources_destroy(ochre_context *gfx);

/* Lets go of what only queued draws still needed. Nothing may be queued. */
void resources_settle(ochre_context *gfx);

/* For calls that return nothing: logs the error, and keeps the first for ochre_frame_end. */
__attribute__((format(printf, 3, 4))) void frame_report(ochre_context *gfx, ochre_result result, const char *format,
                                                        ...);

/* The same for an error that has been logged already. Returns whether all is well. */
bool frame_check(ochre_context *gfx, ochre_result result);

/* Reports a stale handle given to `function`. */
ochre_result fail_stale(const ochre_context *gfx, const char *function, const char *kind);

/* Null for a stale handle. */
static inline material *material_or_default(const ochre_context *gfx, ochre_material handle)
{
    return handle.id ? pool_get(&gfx->materials, handle.id) : gfx->default_material;
}
