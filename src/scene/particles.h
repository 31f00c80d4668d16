/* The frame's particles. */
#pragma once

#include "base/memory.h"
#include "shared/particles.h"

#include <ochre/particles.h>

/* Emitters take one another's turns, so as to be drawn from far to near. */
typedef struct queued_emitter {
    ochre_vec3 position; /* of the first of those that make up one effect */
    float size;          /* of its largest particles */
    uint32_t run;
    float distance; /* from the camera that they were last sorted for */
} queued_emitter;

typedef struct particle_queue {
    ARRAY(particle_run) runs;
    ARRAY(queued_emitter) emitters;
    ARRAY(ochre_particle) listed; /* those that came as arrays */
    uint32_t count;               /* with those of emitters */
    bool are_lit;                 /* some of them */
} particle_queue;

/* Queues `count` particles of an emitter, unless something is wrong, which it reports. */
void particles_add_emitter(ochre_context *gfx, particle_run *run, uint32_t count, ochre_vec3 position,
                           const ochre_particle_style *style);
