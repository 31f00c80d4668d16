/* Rays: casting your own into the scene, and the settings of live and traced light. */
#ifndef OCHRE_RAYS_H
#define OCHRE_RAYS_H

#include "post.h"

#define OCHRE_MAX_BOUNCES 256
#define OCHRE_MAX_TRACED_SAMPLES 1048576

/* How a view's light is worked out. */
typedef enum ochre_light_mode {
    OCHRE_LIGHT_MODE_DIRECT, /* rasterised, with shadow maps, and any probes and grids that are added */
    OCHRE_LIGHT_MODE_TRACED, /* by paths of light, which frame after frame add up while nothing changes */
    OCHRE_LIGHT_MODE_LIVE,   /* rasterised, with shadows, bounces and reflections from a few rays in each frame */
} ochre_light_mode;

/* How many pixels share the rays for bounces and reflections. Each has its own for shadows. */
typedef enum ochre_live_quality {
    OCHRE_LIVE_MEDIUM, /* four */
    OCHRE_LIVE_LOW,    /* nine */
    OCHRE_LIVE_HIGH,   /* one */
} ochre_live_quality;

/* For OCHRE_LIGHT_MODE_LIVE. */
typedef struct ochre_live_light {
    ochre_live_quality quality;
    bool still; /* each frame is converged by itself and owes nothing to another, at some 20 times the cost */
} ochre_live_light;

/* For OCHRE_LIGHT_MODE_TRACED. */
typedef struct ochre_tracing {
    uint32_t samples;      /* the paths that a frame adds to each pixel; zero: 1 */
    uint32_t sample_limit; /* the picture is finished at this many; zero: OCHRE_MAX_TRACED_SAMPLES */
    uint32_t bounces; /* the most surfaces that a path's light comes by; 1 is direct light alone; zero: 12, or 96 with
                         those of clear glass */
    bool unbiased;    /* no denoiser, and no softening of caustics */
    float aperture;   /* the lens's radius, if the view has a focus distance; zero: by the depth of field's radius */

    ochre_effect_shader shader; /* from ochre_ray_shader_create: it makes the light in place of the path tracer */
    float parameters[OCHRE_EFFECT_PARAMETERS];
} ochre_tracing;

/* Compiles GLSL that defines ochre_first_ray and ochre_next_ray: see docs/rays.md. `label` is for messages, and may be
 * null. Release it with ochre_effect_shader_destroy. */
OCHRE_API ochre_result ochre_ray_shader_create(ochre_context *gfx, const char *source, const char *label,
                                               ochre_effect_shader *out);

/* Hears how much of a long piece of work is done, from 0 to 1: a frame's or a target's paths, or a bake's. It may make
 * no call on the context. */
typedef void ochre_progress_function(void *user, float share);

/* Null: none. */
OCHRE_API void ochre_set_progress(ochre_context *gfx, ochre_progress_function *function, void *user);

typedef struct ochre_ray_hit {
    float distance; /* from the ray's origin, in world units; INFINITY if it met nothing, and the rest is then zero */
    ochre_vec3 normal; /* of the triangle's front, of length 1. Rays meet backs too */
    uint32_t id;       /* of the draw */
    uint32_t triangle; /* its place in the mesh's geometry */
} ochre_ray_hit;

/* Finds the first surface along each ray, among what has been queued so far in the frame or the target that is begun.
 * Directions may have any length. `reaches` has the distance at which each gives up, or is null for no limit. It waits
 * for the GPU, and leaves the queue as it is. */
OCHRE_API ochre_result ochre_cast_rays(ochre_context *gfx, const ochre_ray *rays, const float *reaches, uint32_t count,
                                       ochre_ray_hit *hits);

#endif
