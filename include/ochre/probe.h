/* Light of a place's own, baked from the scene: probes for what it reflects, and grids for what it is lit by. */
#ifndef OCHRE_PROBE_H
#define OCHRE_PROBE_H

#include "image.h"
#include "math.h"

#define OCHRE_MAX_PROBES 256 /* in a frame */
#define OCHRE_MAX_PROBE_RESOLUTION 1024
#define OCHRE_MAX_LIGHT_GRIDS 4 /* in a frame */
#define OCHRE_MAX_LIGHT_GRID_SIDE 256
#define OCHRE_MAX_LIGHT_GRID_CELLS 1048576
#define OCHRE_MAX_LIGHT_GRID_RESOLUTION 256
#define OCHRE_MAX_BAKE_SAMPLES 65536

typedef struct ochre_probe {
    uint64_t id;
} ochre_probe;

typedef struct ochre_light_grid {
    uint64_t id;
} ochre_light_grid;

/* Queues the draws and lights that a bake sees, as for a frame, which it must not end. A bake calls it once, and takes
 * back what it sets. The bake traces paths through that scene, of up to 16 bounces.
 *
 * A bake may run at any time, and waits for the GPU. It fails if a call in this function did. */
typedef void ochre_scene_function(ochre_context *gfx, void *user);

/* The probe holds what is in its volume, the walls included. Give it either an extent or a radius. */
typedef struct ochre_probe_desc {
    ochre_vec3 position; /* from where it sees the scene */
    ochre_vec3 extent;   /* half the size of a box */
    float radius;        /* of a sphere */
    ochre_vec3 offset;   /* from the position to the volume's centre */
    float margin;        /* how far outside the volume it has faded away; zero: a sharp edge */
    bool box_projection; /* what it saw is reflected as lying on the box's walls, and not infinitely far away */
    int32_t priority;    /* where probes overlap, the higher covers the lower, and then the smaller the larger */
    uint32_t resolution; /* texels a side, rounded up to a power of two from 64 */
    uint32_t samples; /* paths for each texel, which are then denoised; zero: 32 at a resolution of 64, 8 at 128, and 4
                         above */
} ochre_probe_desc;

OCHRE_API ochre_result ochre_probe_create(ochre_context *gfx, const ochre_probe_desc *desc, ochre_probe *out);

/* The probe keeps what it saw. The resolution and the samples count from the next bake. */
OCHRE_API ochre_result ochre_probe_update(ochre_context *gfx, ochre_probe probe, const ochre_probe_desc *desc);
OCHRE_API void ochre_probe_destroy(ochre_context *gfx, ochre_probe probe);

/* The point of the world that its position is measured from. It starts at zero, which null gives too. */
OCHRE_API ochre_result ochre_probe_set_origin(ochre_context *gfx, ochre_probe probe, const ochre_dvec3 *origin);

/* Traces all their faces together, and prefilters them for every roughness. */
OCHRE_API ochre_result ochre_bake_probes(ochre_context *gfx, const ochre_probe *probes, uint32_t count,
                                         ochre_scene_function *scene, void *user);

/* Copy what a probe saw, to keep a bake: six square faces one below another, in a cube map's order. Reading gives
 * OCHRE_RGBA32F, to be released with ochre_image_free. Writing takes any resolution that a probe can have. */
OCHRE_API ochre_result ochre_probe_read(ochre_context *gfx, ochre_probe probe, ochre_image *out);
OCHRE_API ochre_result ochre_probe_write(ochre_context *gfx, ochre_probe probe, const ochre_image *faces);

/* For one frame, as with a light. A probe that is not baked, or is past the limit, is reported and skipped. */
OCHRE_API void ochre_add_probe(ochre_context *gfx, ochre_probe probe, float intensity);

/* A lattice of cells, each a point that sees the scene. */
typedef struct ochre_light_grid_desc {
    ochre_vec3 origin; /* the first cell */
    ochre_vec3 spacing;
    uint32_t counts[3];  /* along X, Y and Z */
    float reach;         /* how far past the outer cells their light holds, before it fades over half a cell */
    uint32_t resolution; /* pixels a side of the six views from each cell; zero: 16 */
    uint32_t samples;    /* paths for each of those pixels; zero: 4 */
} ochre_light_grid_desc;

/* A grid that lights all of a box, with cells at most `spacing` apart where the limits allow. Zero gives about 2,000
 * cells. A bad box or spacing gives a grid that ochre_light_grid_create refuses. */
OCHRE_API ochre_light_grid_desc ochre_light_grid_fit(ochre_box box, float spacing);

typedef struct ochre_grid_cell {
    /* The radiance that arrives, in real spherical harmonics that are orthonormal over the sphere. In order they are
     * positive multiples of 1, y, z, x, xy, yz, 3zz - 1, xz and xx - yy, of the direction that the light comes from. */
    ochre_vec3 terms[9];
    /* Where a wall stands between it and the next cell along +X, +Y and +Z, as a share of the way there; zero: none. */
    ochre_vec3 walls;
} ochre_grid_cell;

OCHRE_API ochre_result ochre_light_grid_create(ochre_context *gfx, const ochre_light_grid_desc *desc,
                                               ochre_light_grid *out);
OCHRE_API void ochre_light_grid_destroy(ochre_context *gfx, ochre_light_grid grid);

/* The point of the world that its description is measured from. It starts at zero, which null gives too. */
OCHRE_API ochre_result ochre_light_grid_set_origin(ochre_context *gfx, ochre_light_grid grid,
                                                   const ochre_dvec3 *origin);

/* After a failure the grid is as it was. */
OCHRE_API ochre_result ochre_bake_light_grid(ochre_context *gfx, ochre_light_grid grid, ochre_scene_function *scene,
                                             void *user);

/* Copy all of a grid's `count` cells, to keep a bake. X runs fastest, and then Y. */
OCHRE_API ochre_result ochre_light_grid_read(ochre_context *gfx, ochre_light_grid grid, ochre_grid_cell *cells,
                                             uint32_t count);
OCHRE_API ochre_result ochre_light_grid_write(ochre_context *gfx, ochre_light_grid grid, const ochre_grid_cell *cells,
                                              uint32_t count);

/* For one frame. Where grids overlap, the first covers the others. One that is neither baked nor written, or is past
 * the limit, is reported and skipped. */
OCHRE_API void ochre_add_light_grid(ochre_context *gfx, ochre_light_grid grid, float intensity);

#endif
