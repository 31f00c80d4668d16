/* A scene on the GPU: all that is done once, however many cameras follow. */
#pragma once

#include "render/census.h"
#include "render/timer.h"
#include "resources/resources.h"
#include "scene/scene.h"

typedef struct world_desc {
    resources *resources;
    scene *scene;
    float time;
    uint64_t frame_number;
    uint32_t most_cameras; /* that will be drawn together */
    bool needs_motion;
    pass_timer *timer;        /* null unless profiling */
    ochre_dvec3 origin_drift; /* how far the scene's origin has moved, which shadow maps' texels must not */
    census_notes *notes;      /* null unless rays are to see it */
    float previous_time;      /* of the picture that motion is measured from */
} world_desc;

/* It lasts until the next is made. */
typedef struct world {
    world_desc desc;
    gpu_address meshes, materials, extras, segments, decals, particle_runs, listed_particles;
    uint32_t segment_count, chunk_count;
    billboards_args billboards;
    ray_census rays;
    gpu_buffer *posed_vertices;                  /* null if nothing is skinned or morphed */
    bool objects_have_moved, poses_have_changed; /* false unless motion is needed */
} world;

#define UPLOAD_ARRAY(gpu, name, array)                                                                                 \
    gpu_scratch_upload(gpu, name, (array).items, (array).count * sizeof *(array).items)->address

/* Uploads the scene's draws, expands its copies, and morphs and skins. */
ochre_result world_make(const world_desc *desc, world *out);

/* Changes with any surface that a ray can find. */
uint64_t world_surfaces_key(const world *world);
