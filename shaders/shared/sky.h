/* The sky and its atmosphere, as the GPU holds them. */
#ifndef SHARED_SKY_H
#define SHARED_SKY_H

#include "light.h"

/* Lengths are in heights of the atmosphere, so that nothing depends on the world's scale. */
STRUCT(atmosphere_record)
{
    vec3 rayleigh;
    float mie;
    vec3 extinction; /* of the air: Rayleigh's and ozone's */
    float forward;
    vec3 skylight; /* the radiance all round a point by day, for a sun of 1 */
    float intensity;
    vec3 night;
    float radius;
    float altitude;       /* of the first camera */
    float heights_a_unit; /* zero: no atmosphere */
    uint table;           /* the sky from that altitude */
    uint padding;
};

/* The noise repeats over these lengths, in widths of a cloud. */
#define CLOUD_BANK_PERIOD 11.3f
#define CLOUD_HEAP_PERIOD 3.1f
#define CLOUD_TUFT_PERIOD 0.67f

STRUCT(cloud_record)
{
    vec3 to_light;  /* the sun or the moon */
    float altitude; /* of the base, in widths of a cloud */
    vec3 light;
    float extinction;
    vec3 bank_shift; /* of the noise, at each of its scales */
    float bias;      /* added to it */
    vec3 heap_shift;
    float overcast;
    vec3 tuft_shift;
    uint table; /* zero: no clouds */
};

STRUCT(night_record)
{
    vec3 to_moon;
    float moon_radius; /* a chord; zero: no moon */
    vec3 moon;
    uint is_moonlit; /* the first directional light is the moon's, which the air does not dim */
    vec3 glow;
    uint padding;
    vec3 halo; /* the moonlight that makes one */
    uint more_padding;
    vec3 dusk; /* on the sun's side of the horizon */
    uint end_padding;
};

STRUCT(sky_record)
{
    vec3 up;
    float horizon_cosine; /* with `up` */
    vec3 zenith;
    float air; /* 1 - vacuum */
    vec3 horizon;
    float haze;
    vec3 ground;
    float stars;
    vec3 to_sun;
    float sun_size;
    vec3 sunlight;
    uint noise; /* for clouds and the moon */
    vec3 disc;
    uint is_set;
    ambient_light space;
    atmosphere_record atmosphere;
    cloud_record clouds;
    night_record night;
};

/* The table's columns run from the sun's side to the other, and its rows up from the nadir, with the horizon between
 * the middle two. Its layers are the members of an air_path. */
CONSTANT(SKY_TABLE_WIDTH, 32);
CONSTANT(SKY_TABLE_HEIGHT, 192);
CONSTANT(SKY_TABLE_LAYERS, 3);

STRUCT(sky_table_args)
{
    uint result;
};

CONSTANT(SKY_NOISE_SIDE, 64);
CONSTANT(CLOUD_TABLE_SIDE, 128);
CONSTANT(CLOUD_TABLE_LEVELS, 5);

STRUCT(sky_clouds_args)
{
    uint results[CLOUD_TABLE_LEVELS];
};

CONSTANT(SKY_CUBE_SIDE, 64);
CONSTANT(SKY_CUBE_LEVELS, 4);
CONSTANT(SKY_IRRADIANCE_LEVEL, 2); /* the irradiance cube is as large as this level */

STRUCT(sky_cubes_args)
{
    uint results[SKY_CUBE_LEVELS + 1]; /* the levels of the reflections, and then the irradiance */
    float scale;
};

#endif
