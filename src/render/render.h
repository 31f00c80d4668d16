/* A world, a group of cameras and their history make a picture. */
#pragma once

#include "render/fog/fog.h"
#include "render/live/live.h"
#include "render/overlay/overlay.h"
#include "render/post/post.h"
#include "render/rays/paths.h"
#include "render/transparency/transparency.h"

/* Each goes less far than the one before. */
typedef enum render_goal {
    RENDER_PICTURE,
    RENDER_BEFORE_EFFECTS,    /* a picture as far as its stack of effects, which is left in `light.image` */
    RENDER_LIGHT,             /* with no post-processing */
    RENDER_OPAQUE_LIGHT,      /* as glass sees it */
    RENDER_UNREFLECTED_LIGHT, /* as screen-space reflections see it */
    RENDER_SURFACES,          /* the G-buffer, with no lighting */
} render_goal;

/* Cameras that are drawn together. */
typedef struct camera_group {
    render_goal goal;
    ochre_view imaging;
    uint32_t count;
    view *views;                /* of the size that is rendered. Recording fills in their offsets and first texels */
    const view *previous_views; /* may be null unless the world needs motion */
    view shown;                 /* for a picture: the first camera, at the size that is shown */
    const picture_tile *tile;   /* null unless its one camera shows a part of the picture */
    float focus;                /* how far from the cameras their subject is */
    float least_alpha;          /* widens the lights' highlights to this square of a roughness */
    attachment_images attachments;
    progress progress;
    bool is_linear;      /* the picture is light, which is neither tone-mapped nor encoded */
    bool keeps_light;    /* the light from before tone mapping may be read back */
    bool is_exact;       /* it must be checked whenever it could outgrow a pool */
    bool must_check;     /* even if it seems safe */
    bool is_meter;       /* its pixels will only be summed: they may stay noisy, and its rays stop at backs too */
    bool is_one_of_many; /* of an output's groups or tiles */
    /* Where the GPU leaves its frame_counters at the checkpoint, and at the end of a picture. */
    gpu_buffer *report;
    gpu_address final_report;
} camera_group;

/* What a frame takes from the last, and leaves for the next. Recording allocates in it, but only a commit changes what
 * it is known to hold: so a recording that is dropped needs no undoing. */
typedef struct render_history {
    budgets *budgets;
    shadow_atlas *shadows;
    sky_cache *sky;
    hardware_trees *trees;
    const raster_choices *choices; /* these three may be null */
    occlusion_history *occlusion;
    temporal_history *temporal;
} render_history;

/* The passes' results. It must not move, and lasts until the next recording. */
typedef struct recording {
    frame frame;
    motion motion;
    visibility visibility;
    lights lights;
    froxel_grid fog;
    canvas_list canvas;
    fragment_pool fragments;
    gpu_address particle_order;
    paths paths;
    live live;
    metering metering;
    gbuffer gbuffer;
    scene_light light;
    enlarged_frame enlarged; /* zero without temporal upscaling */
    picture picture;
    uint64_t
        checkpoint;    /* the submission that ends with the report, for a frame that must be checked; otherwise zero */
    bool is_cut_short; /* at the checkpoint, because it outgrew a pool */
} recording;

ochre_result render_record(const world *world, const camera_group *group, const render_history *history,
                           light_plan *plan, recording *out);

/* The frame that its picture belongs to. */
const frame *recording_last_frame(const recording *recording);

/* For rays with no picture: a frame whose trees are ready, and whose positions are from the camera's. */
void render_ray_trees(const world *world, view *camera, hardware_trees *hardware, frame *out);

/* Goes on from the last tile's recording to what takes the whole picture. `image` has all the tiles: finished, or if
 * their goal was RENDER_BEFORE_EFFECTS, as light. It is null if they have gone to their place already. */
ochre_result render_join_tiles(const camera_group *group, gpu_image *image, recording *last);

/* Once the recording is known to be whole. */
void render_commit(const recording *recording, const render_history *history);

/* limits.c: the count that the device has for that many samples of so many pixels. */
uint32_t render_samples(const gpu *gpu, uint32_t wanted, uint64_t pixels);

/* How many cameras can be drawn together, up to `most`, were each to see all of the scene. At least 1. */
uint32_t render_cameras_at_once(const resources *resources, const scene *scene, uint32_t samples, uint32_t most);
