/* A sky that needs no image, and the air of a planet. It lasts until it is set again, and is cheap enough to change in
 * every frame. The sky's sun is the frame's first directional light. */
#ifndef OCHRE_SKY_H
#define OCHRE_SKY_H

#include "fog.h"

/* Air that scatters the sun's light. It colours the sky, dims and tints what is far away, and reddens the sun itself.
 * Walls do not shade it. The planet lies straight below the camera. Start from ochre_atmosphere_default(). */
typedef struct ochre_atmosphere {
    uint32_t struct_size;
    float height;        /* how deep the air is, in world units: Earth's 60 km. Zero: no atmosphere */
    float planet_radius; /* from 1 to a million heights; default 100 */
    float altitude;      /* of the world's origin; a camera's is this plus its position along the sky's `up` */

    /* For each world unit, at the ground. */
    ochre_vec3 rayleigh; /* scattering by the air */
    ochre_vec3 ozone;    /* absorption by it, which keeps twilight blue */
    float mie;           /* scattering by haze */

    float forward;   /* how tight the haze's glare round the sun is, from -0.99 to 0.99; default 0.76 */
    float intensity; /* the sunlight that is scattered, as a multiple of the light's colour; default 3 */
    float skylight;  /* scales an estimate of light scattered more than once; default 1 */

    ochre_vec3 night; /* the radiance of thick air with no sun at all, as from a moon; default black */

    uint32_t reserved[15]; /* for later versions; leave it as it is */
} ochre_atmosphere;

/* Earth's air, scaled to this height. */
OCHRE_API void ochre_atmosphere_init(ochre_atmosphere *air, size_t size, float height);

static inline ochre_atmosphere ochre_atmosphere_default(float height)
{
    ochre_atmosphere air;
    ochre_atmosphere_init(&air, sizeof air, height);
    return air;
}

/* A layer of cloud, as seen from the ground. It is as far off as the sky, so its lengths are in its own altitudes. */
typedef struct ochre_clouds {
    float coverage; /* the mean share of the sky overhead, up to 1; default 0. Above 0.55 it dims the sun */
    float density;  /* 0.1 is a veil, and 3 brings rain; up to 100; zero: 1 */
    float size;     /* scales each cloud, from 0.1 to 10; zero: 1 */

    /* They have drifted by offset + wind * the seconds of ochre_set_time. A wind of 0.01 is a breeze. */
    ochre_vec3 offset, wind;

    uint32_t reserved[7]; /* for later versions; leave it as it is */
} ochre_clouds;

/* What takes over as the sun goes down. The defaults suit an exposure of 1 and a sun of about 3. */
typedef struct ochre_night {
    bool enabled;         /* once the sun has set, its light then comes from the moon, with the same shadows */
    ochre_vec3 glow;      /* the radiance of the night sky at the horizon */
    ochre_vec3 moonlight; /* lux, from a full moon */
    ochre_vec3 moon;      /* the radiance of its disc, which lights nothing */
    float moon_size;      /* the disc's radius, in radians; default 0.025 */
    ochre_vec3 to_moon;   /* zero: it rises as the sun sets, and is nearly full */
    float stars;          /* added to the sky's own at night; default 2 */

    uint32_t reserved[9];
} ochre_night;

/* Start from ochre_sky_default(), which is a clear day. Colours are radiance, as ochre_set_ambient's is. */
typedef struct ochre_sky {
    uint32_t struct_size;
    ochre_vec3 up; /* default +Y */
    ochre_vec3 zenith, horizon;
    ochre_vec3 ground;  /* below the horizon. With an atmosphere it is the planet's albedo, which the sun lights */
    float ground_angle; /* from straight down to the horizon; default pi / 2. Less is a far planet, and zero none */

    ochre_vec3 sun; /* the disc's radiance, as a multiple of the light's colour; default 40. It lights nothing */
    float sun_size; /* the disc's radius, in radians; default 0.012 */
    float haze;     /* scales the glow round the sun; default 1 */

    float vacuum; /* 0 is full air, and 1 none: a black sky over the same ground */
    float stars;  /* their brightness; about 1 suits an exposure of 1. A bright sky hides them */

    ochre_environment space; /* a panorama behind the air and the ground. Borrowed; it may be null */
    float space_intensity;   /* default 1 */
    float space_rotation;    /* about +Y */

    ochre_atmosphere atmosphere; /* with a height, it replaces zenith, horizon, ground_angle and haze */
    ochre_clouds clouds;
    ochre_night night;
} ochre_sky;

OCHRE_API void ochre_sky_init(ochre_sky *sky, size_t size);

static inline ochre_sky ochre_sky_default(void)
{
    ochre_sky sky;
    ochre_sky_init(&sky, sizeof sky);
    return sky;
}

/* Lights the scene in place of the ambient light; null goes back to that. An environment replaces the whole sky.
 * ochre_view.show_environment draws it. A sky with a bad value is reported, and the previous one stays. */
OCHRE_API void ochre_set_sky(ochre_context *gfx, const ochre_sky *sky);

#endif
