/* What a scene asks of rays, found by one walk over its draws and its batches' groups. */
#pragma once

#include "resources/ray_mesh.h"
#include "scene/scene.h"

typedef struct material_note {
    uint64_t census; /* in which the hash was made */
    uint64_t hash;
} material_note;

/* Working memory. Valid when zeroed. */
typedef struct census_notes {
    uint64_t number;
    ARRAY(material_note) materials;
    ARRAY(ray_mesh *) unbuilt;
} census_notes;

typedef struct ray_census {
    uint64_t hash;            /* of all that was drawn, whatever records it took */
    uint64_t runs[RUN_KINDS]; /* at most */
    vec3 glow;                /* a rough sum of the emissive light */
    bool has_coarse_levels;   /* the rasteriser may draw some mesh with less detail than rays see */
    uint32_t features;        /* RAYS_HOLED, and FEATURE_CUSTOM if a custom shader may let rays through */
    /* A bit for each slot: of all custom shaders, those that move vertices, and those that may let rays through. */
    uint64_t shaders[MAX_SHADERS / 64], movers[MAX_SHADERS / 64], holers[MAX_SHADERS / 64];
    gpu_address trees; /* for each ray mesh */
} ray_census;

/* Builds and uploads the trees that are missing too. */
ochre_result census_take(resources *resources, const scene_queue *queue, float time, census_notes *notes,
                         ray_census *out);
void census_notes_free(const ochre_hooks *hooks, census_notes *notes);

/* The next in the set, or MAX_SHADERS. */
static inline uint32_t next_slot(const uint64_t slots[MAX_SHADERS / 64], uint32_t after)
{
    uint32_t slot = after + 1;
    while (slot < MAX_SHADERS && !(slots[slot / 64] >> slot % 64 & 1))
        slot++;
    return slot;
}
