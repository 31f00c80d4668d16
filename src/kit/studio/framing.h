/* Where a camera stands so that the model fills the picture, at one time or through many. */
#pragma once

#include "kit/studio/subject.h"

#define DEFAULT_FOV_DEGREES 35
#define DEFAULT_YAW_DEGREES 25
#define DEFAULT_PITCH_DEGREES 18

enum {
    OUTLINE_DIRECTIONS = 6,
    MAX_OUTLINES = 128,
};

/* How far the model reaches from a middle, along the normals of a view's four sides, and towards and away from it. */
typedef struct outline {
    float yaw, pitch;
    bool turns; /* it is the furthest at any yaw, and `yaw` is zero */
    bool has_ground;
    ochre_vec3 middle; /* in the world */
    ochre_vec2 slopes; /* of the sides */
    float reaches[OUTLINE_DIRECTIONS];
    float shadow_reaches[OUTLINE_DIRECTIONS]; /* minus infinity with no ground */
} outline;

typedef struct framing {
    float yaw, pitch;
    float *times; /* distinct; with none, each shot's own */
    uint32_t time_count;
    bool has_ground; /* whose shadow needs room too */

    /* What was last measured, which costs a visit to every vertex at every time. */
    bool is_measured;
    float measured_time;
    ochre_box bounds; /* in the world; a scene's stay as they are set */
    outline outlines[MAX_OUTLINES];
    uint32_t outline_count;
    ochre_vec3 sphere_center;
    float sphere_radius; /* zero: it has not been measured */
} framing;

typedef struct orbit {
    ochre_vec3 target;
    float yaw, pitch, distance;
} orbit;

/* One of `count` directions that are spread evenly, from the top down. */
ochre_vec3 spread_direction(uint32_t index, uint32_t count);

/* Sorts the times and drops repeats. Returns how many are left. */
uint32_t times_make_distinct(float *times, uint32_t count);

ochre_result framing_set_times(framing *framing, const ochre_hooks *hooks, const float *times, uint32_t count);

/* Brings `bounds` up to date for a shot's time. */
ochre_result framing_measure(framing *framing, const subject *subject, float time);

/* The shot's orbit in the world, with what it leaves open chosen to suit the model. Its size must be set. */
ochre_result framing_orbit(framing *framing, const subject *subject, const ochre_shot *shot, orbit *out);
