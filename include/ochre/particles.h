/* Many small quads that face the camera: smoke, embers, snow. They are lit if asked, fogged, hidden by opaque geometry,
 * seen through transparent surfaces, and drawn over one another in order: emitters from far to near, arrays by their
 * calls, and within a call, by the array or by birth. */
#ifndef OCHRE_PARTICLES_H
#define OCHRE_PARTICLES_H

#include "math.h"

#define OCHRE_MAX_PARTICLES (1 << 24) /* in a frame, and in an emitter */
#define OCHRE_MAX_LIFE_KEYS 6

typedef enum ochre_particle_blend {
    OCHRE_PARTICLES_ALPHA,    /* covers what lies behind */
    OCHRE_PARTICLES_ADDITIVE, /* adds its colour times alpha */
    OCHRE_PARTICLES_MULTIPLY, /* tints what lies behind, by as much as alpha says */
} ochre_particle_blend;

/* Every field may be zero, and so may a pointer to the whole. */
typedef struct ochre_particle_style {
    ochre_texture texture; /* null: a soft round dot */
    ochre_particle_blend blend;
    float soft;    /* world units over which a particle fades as it nears the surface behind it */
    bool nearest;  /* sharp texels */
    bool lit;      /* its colour is the share that it scatters of the light round it, shadows included */
    float forward; /* if lit, from -0.9 to 0.9: how much brighter it is with a light behind it */
} ochre_particle_style;

typedef struct ochre_particle {
    ochre_vec3 position;
    float rotation;    /* counter-clockwise on the screen */
    ochre_vec2 size;   /* world units */
    ochre_color color; /* multiplies the texture; may be brighter than 1 */
    ochre_vec4 region; /* of the texture, from 0 to 1: left, top, right, bottom; zero: all of it */
} ochre_particle;

/* The particles are copied during the call. One with a value that is not finite is reported and skipped. */
OCHRE_API void ochre_draw_particles(ochre_context *gfx, const ochre_particle *particles, uint32_t count,
                                    const ochre_particle_style *style);

/* Particles that are born, move and die on the GPU. The same calls with the same seed give the same particles. */
typedef struct ochre_emitter {
    uint64_t id;
} ochre_emitter;

/* Particles are born evenly throughout it. */
typedef enum ochre_emitter_shape {
    OCHRE_EMITTER_SPHERE,
    OCHRE_EMITTER_BOX,
    OCHRE_EMITTER_DISC, /* level */
} ochre_emitter_shape;

/* How a particle looks at one point of its life. Between keys it changes evenly. */
typedef struct ochre_life_key {
    float at;   /* 0 at birth, 1 at death; no less than the key before */
    float size; /* world units */
    ochre_color color;
} ochre_life_key;

/* Start from ochre_emitter_default(). Fields with no default stated start at zero. A variation is the share, from 0
 * to 1, by which a particle's own value may fall short. */
typedef struct ochre_emitter_desc {
    uint32_t struct_size;
    float rate;     /* births a second; default 100 */
    float lifetime; /* seconds; default 1 */
    float lifetime_variation;
    uint32_t capacity; /* past it, births replace the oldest. Zero: what the rate needs, and 1,024 for bursts */
    uint32_t seed;

    ochre_vec3 position;
    ochre_emitter_shape shape;
    ochre_vec3 extent; /* the shape's half size on each axis; zero is a point */

    ochre_vec3 velocity; /* at birth; default (0, 1, 0) */
    float spread;        /* the greatest angle between a particle's velocity and that; pi is every way */
    float speed_variation;
    ochre_vec3 gravity; /* an acceleration */
    float damping;      /* velocity decays as exp(-damping * seconds) */

    ochre_life_key keys[OCHRE_MAX_LIFE_KEYS]; /* default: 0.1 across, and white that fades out */
    uint32_t key_count;                       /* default 2 */
    float size_variation;
    float rotation; /* each starts turned by up to this, either way */
    float spin;     /* and turns by up to this in a second, either way */
    float stretch;  /* seconds: in place of turning, each lies along its motion, longer by what it travels in these */
    uint32_t columns, rows; /* the texture is a grid of frames, played once over a life; zero: 1 */

    uint32_t reserved[32]; /* for later versions; leave it as it is */
} ochre_emitter_desc;

OCHRE_API void ochre_emitter_init(ochre_emitter_desc *desc, size_t size);

static inline ochre_emitter_desc ochre_emitter_default(void)
{
    ochre_emitter_desc desc;
    ochre_emitter_init(&desc, sizeof desc);
    return desc;
}

OCHRE_API ochre_result ochre_emitter_create(ochre_context *gfx, const ochre_emitter_desc *desc, ochre_emitter *out);

/* Living particles stay, and take the new forces and looks. The capacity stays too. On failure nothing changes. */
OCHRE_API ochre_result ochre_emitter_update(ochre_context *gfx, ochre_emitter emitter, const ochre_emitter_desc *desc);

/* The point of the world that its position is measured from. It starts at zero, which null gives too. Moving it moves
 * the emitter, and leaves living particles where they are. Call it before drawing the emitter. */
OCHRE_API ochre_result ochre_emitter_set_origin(ochre_context *gfx, ochre_emitter emitter, const ochre_dvec3 *origin);

/* Null for a stale handle. Valid until the emitter is destroyed. */
OCHRE_API const ochre_emitter_desc *ochre_emitter_get(const ochre_context *gfx, ochre_emitter emitter);

/* Lets time pass; a step of any length is exact. Births are spread over the step, and along the way from where the
 * emitter was at the last one. Call this and ochre_emitter_burst before drawing the emitter. Neither waits. */
OCHRE_API void ochre_emitter_advance(ochre_context *gfx, ochre_emitter emitter, float seconds);

/* Gives birth to `count` particles at once. */
OCHRE_API void ochre_emitter_burst(ochre_context *gfx, ochre_emitter emitter, uint32_t count);

OCHRE_API void ochre_draw_emitter(ochre_context *gfx, ochre_emitter emitter, const ochre_particle_style *style);

/* Draws already queued still appear. */
OCHRE_API void ochre_emitter_destroy(ochre_context *gfx, ochre_emitter emitter);

#endif
