/* Lights, the sky and probes, and the passes that light the G-buffer. */
#pragma once

#include "render/shadows/shadows.h"
#include "render/surface/surface.h"

/* Working memory: the point and spot lights, in the order of the queue. */
typedef struct light_plan {
    ARRAY(local_light) records;
    ARRAY(vec4) spheres; /* round all that each one lights */
    shadow_plan shadows;
} light_plan;

/* What is computed from the sky, and kept from frame to frame. Valid when zeroed. */
typedef struct sky_cache {
    gpu_image *table, *reflections, *irradiance;
    gpu_image *noise, *clouds; /* null until there are clouds or a night */
    uint64_t hash;             /* of the record that they were made from; zero: none */
    bool has_noise;            /* `noise` has been filled; it counts only with a hash */
} sky_cache;

typedef struct lights {
    shadows shadows;
    gpu_buffer *masks;        /* null with no point or spot light */
    uint32_t cell_count;      /* for each camera */
    float lights_a_pixel;     /* an estimate, of point and spot lights */
    const sky_cache *new_sky; /* null unless it is to be made again */
    bool needs_noise;         /* that too is to be made */
    uint64_t sky_hash;
    indirect_reads reads; /* for a pass that shades */
} lights;

ochre_result lights_prepare(frame *frame, light_plan *plan, shadow_atlas *atlas, sky_cache *sky, lights *out);
void light_plan_free(const ochre_hooks *hooks, light_plan *plan);

/* The light must have been resolved. */
local_light describe_local_light(const ochre_light *light, ochre_vec3 position);

/* The GPU's work in lighting so many surfaces: see gpu_expect. */
uint64_t lights_steps(const lights *lights, uint64_t surfaces);

/* Parts of that. The sky comes after the suns, since the first is its own. */
ochre_result sky_prepare(frame *frame, sky_cache *cache, lights *lights);
void describe_weather(const frame *frame, const sky_cache *cache, sky_record *record);
void sky_commit(const lights *lights, sky_cache *cache);
void sky_cache_free(gpu *gpu, sky_cache *cache);
void probes_prepare(frame *frame);

/* Filters a sky that has changed into the cubes that light the scene. */
void pass_sky(const frame *frame, const lights *lights);

/* Marks the lights that reach each tile and each slice of depth. */
void pass_clusters(const frame *frame, const lights *lights);

/* Ambient occlusion, at half the resolution; null when it is off. */
gpu_image *pass_occlusion(const frame *frame, const gbuffer *gbuffer);

/* Those that decide which tiles of the shadow maps a kernel reads. */
uint32_t lights_wanting_features(const lights *lights);

/* Notes the tiles of the shadow maps that lighting the G-buffer will read. */
void pass_want_shadows(const frame *frame, const gbuffer *gbuffer, const lights *lights);

/* Records nothing yet: see scene_light. */
scene_light pass_light(const gbuffer *gbuffer, const lights *lights, gpu_image *occlusion);
void pass_light_volumes(const frame *frame, scene_light *light);

/* Makes smooth surfaces reflect the screen. */
void pass_reflections(const frame *frame, scene_light *light);

/* Under MSAA, averages the samples, so that the light has one layer for each camera. */
void pass_resolve(const frame *frame, const visibility *visibility, scene_light *light);
