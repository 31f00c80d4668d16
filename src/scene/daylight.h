/* What the hour and the clouds make of the sky's sun. */
#pragma once

#include <ochre/light.h>
#include <ochre/sky.h>

typedef struct sky_hour {
    ochre_vec3 up, to_sun, to_moon;
    ochre_vec3 sunlight;  /* above the air, as the program gave it */
    ochre_vec3 moonlight; /* above the clouds */
    float sun_sine;       /* of its elevation */
    float darkness;       /* from 0 by day to 1 at night; always 0 for a sky with no night */
    float twilight;       /* 1 at sunset, and 0 by day and at night */
    float afterglow;      /* fades the sunlight on the clouds to 0 after sunset */
    float overcast;       /* the share of the sun's or the moon's light that the clouds keep from the ground */
    bool is_moonlit;      /* the first directional light has become the moon */
} sky_hour;

static inline bool sky_has_clouds(const ochre_sky *sky)
{
    return sky->clouds.coverage > 0 && sky->clouds.density > 0;
}

/* `sun` may be null. */
sky_hour daylight_of(const ochre_sky *sky, const ochre_light *sun);

/* The share of each colour that a gradient sky's air lets through from an elevation of this sine. */
ochre_vec3 daylight_reddening(float sine);

/* The sun as it reaches the ground, or the moon in its place. */
ochre_light daylight_on_ground(const ochre_sky *sky, const sky_hour *day, ochre_light sun);
