/* What every pass knows: a world, and the group of cameras that is being drawn. All else is a pass's argument or its
 * result. A feature first prepares: it uploads, and fills in its share of the constants. All uploads come before the
 * first pass, and so share one dispatch. */
#pragma once

#include "base/common.h"
#include "base/report.h"
#include "render/budgets.h"
#include "render/raster_choices.h"
#include "render/world.h"
#include "shaders.h"
#include "shared/shading.h"

/* What passes look at far from their own pixel. For a tile, earlier sweeps over the picture have gathered it. */
typedef struct survey {
    uint32_t stride;         /* pixels to a texel */
    uint32_t glow_stride;    /* the same for `glow` */
    gpu_image *depth, *thin; /* only the face normal may be read from the thin record */
    struct surveyed_light {
        gpu_image *sharp, *blurred;
    } reflected, refracted;
    gpu_image *glow; /* of bloom, unless that comes after the tiles */
} survey;

/* A part of a picture that is too large to draw at once. */
typedef struct picture_tile {
    const view *whole;
    uvec2 corner;     /* of all that is drawn, with an apron for the passes that read their neighbours */
    uvec2 first, end; /* the pixels that are kept */
    const survey *survey;
    bool is_final; /* it is not drawn for the survey */
} picture_tile;

typedef struct frame {
    gpu *gpu;
    resources *resources;
    const world *world;
    const scene *scene;
    const workload *load; /* the scene's */

    ochre_view imaging;
    gpu_extent size; /* that is rendered, with a layer for each camera */
    uint32_t samples;
    const view *views;        /* one for each camera, with no jitter */
    const picture_tile *tile; /* null if they show the whole picture */
    float focus;              /* how far from the cameras their subject is */
    bool is_linear;           /* its picture is light, which is neither tone-mapped nor encoded */
    bool is_meter;            /* as in its camera_group */

    uint32_t features;
    frame_constants constants;
    raster_choices choices;
    struct {
        budgets budgets;
        bool is_exact;
        uint32_t to_check; /* a bit for each that it may outgrow, and must then be drawn again for */
        uint32_t untried;  /* those of them that no frame like it has been seen to fit */
    } pools;
} frame;

/* What shaders reach through the constants, and so with no argument that would declare it. Any may be null. */
typedef struct indirect_reads {
    gpu_buffer *buffers[2];
    gpu_image *images[3];
    gpu_image *fog;
} indirect_reads;

void frame_declare(const frame *frame, const indirect_reads *reads);

/* A scratch image that shaders can write. */
gpu_image *frame_image(const frame *frame, const char *name, gpu_format format, gpu_extent size);

/* How many entries to give a pool that cannot need more than `bound`. */
uint32_t frame_budget(frame *frame, uint32_t which, uint64_t bound);

/* Zeroes a buffer alongside the commands around it. */
void frame_clear(const frame *frame, gpu_buffer *buffer, uint64_t size);

/* Names the commands since the last call, for the profiler. */
void frame_time(const frame *frame, const char *name);

/* The first camera's view of the whole picture. */
const view *frame_whole_view(const frame *frame);

/* Where the first camera is in the world, wherever the scene's origin is. */
ochre_dvec3 frame_eye(const frame *frame);

uint64_t frame_pixel_count(const frame *frame);
uint64_t frame_sample_count(const frame *frame);

/* The size of a grid whose cells are `cell` pixels a side. */
gpu_extent frame_grid(const frame *frame, uint32_t cell);

/* Workgroups for a shading kernel: each is a tile wide and SHADING_ROWS high. */
gpu_extent shading_groups(gpu_extent size);

/* Whether any draw goes into this kind of bin. */
bool frame_has(const frame *frame, bin_target target);

/* A kernel with those of the frame's features that it looks at. */
gpu_kernel frame_kernel(const frame *frame, const gpu_code *code, uint32_t features);

enum {
    SURFACE_FEATURES =
        FEATURE_LOBES | FEATURE_MULTISAMPLED | FEATURE_SPREAD | FEATURE_MAPS | FEATURE_RARE_MAPS | FEATURE_REGIONS,
    LIGHTING_FEATURES = FEATURE_LOBES | FEATURE_LOCAL_LIGHTS | FEATURE_SHADOWS | FEATURE_AIR | FEATURE_PROBES |
                        FEATURE_AREA_LIGHTS | FEATURE_LIVE,
    AIR_LIGHTING_FEATURES = LIGHTING_FEATURES & ~(FEATURE_LOBES | FEATURE_LIVE),
};
