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
    uint padding;
    vec3 disc;
    uint is_set;
    ambient_light space;
    atmosphere_record atmosphere;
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

CONSTANT(SKY_CUBE_SIDE, 64);
CONSTANT(SKY_CUBE_LEVELS, 4);
CONSTANT(SKY_IRRADIANCE_LEVEL, 2); /* the irradiance cube is as large as this level */

STRUCT(sky_cubes_args)
{
    uint results[SKY_CUBE_LEVELS + 1]; /* the levels of the reflections, and then the irradiance */
    float scale;
};

#endif
