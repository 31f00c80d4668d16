/* All that a context has made, as the renderer sees it. */
#pragma once

#include "base/common.h"
#include "base/pool.h"
#include "resources/billboard_looks.h"
#include "resources/bins.h"
#include "resources/material.h"
#include "resources/records.h"
#include "resources/shader_slots.h"

#include <ochre/mesh.h>

/* What resources must know of the draws that wait in any scene, since an edit leaves those alone. */
typedef struct queued_draws {
    uint64_t number; /* changes whenever all of them have been drawn */
    uint32_t batch_count;
    bool exist;
} queued_draws;

/* Of the calls that return nothing, for ochre_frame_end. */
typedef struct deferred_errors {
    ochre_result first;
    uint32_t count;
} deferred_errors;

typedef struct resources {
    const ochre_hooks *hooks;
    gpu *gpu;
    pool textures, meshes, materials, environments, batches, effect_shaders, probes, light_grids;
    record_table mesh_records, material_records;
    pool ray_meshes;
    struct ray_mesh *retired_ray_meshes;
    struct batch_census *retired_censuses;
    shader_table shaders;
    bin_table bins;

    material *default_material;
    gpu_image *reflectance_table;
    /* Each of these is made when it is first needed. */
    ochre_mesh shapes[OCHRE_SHAPE_COUNT];
    ochre_mesh billboard_quad;
    billboard_looks plain_billboards;
    ochre_material occluder_material;

    uint64_t edits;         /* counts changes to meshes and materials, so that batches know when to look again */
    uint32_t lobe_features; /* of all the materials that there have been */
    uint32_t texture_version;
    uint32_t uniforms_changed_at; /* the latest of any material's past_uniforms */
    uint64_t batch_revisions;
    bool materials_are_stale; /* a texture that they may name has gone */

    queued_draws queued;
    deferred_errors errors;
} resources;

/* What records_replace wants to know. */
static inline uint32_t resources_next_batch(const resources *resources)
{
    return resources->queued.exist ? resources->queued.batch_count + 1 : 0;
}

/* Keeps the first failure, which has been logged already. Returns whether all is well. */
static inline bool resources_check(resources *resources, ochre_result result)
{
    if (resources->errors.first == OCHRE_OK) resources->errors.first = result;
    return result == OCHRE_OK;
}

/* Zero for a null or stale handle. */
static inline uint32_t shader_slot_of(const resources *resources, ochre_shader handle)
{
    const shader *shader = pool_get(&resources->shaders.handles, handle.id);
    return shader ? shader->slot : 0;
}

/* PROGRAM_ bits; none for a free slot. */
static inline uint32_t shader_traits(const resources *resources, uint32_t slot)
{
    return resources->shaders.slots[slot].traits;
}

/* Nothing is queued any more. */
void resources_forget_draws(resources *resources);
