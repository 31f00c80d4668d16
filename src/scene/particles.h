/* The frame's particles. */
#pragma once

#include "base/memory.h"
#include "shared/particles.h"

#include <ochre/particles.h>

typedef struct particle_queue {
    ARRAY(particle_run) runs;
    ARRAY(ochre_particle) listed; /* those that came as arrays */
    uint32_t count;               /* with those of emitters */
    bool are_lit;                 /* some of them */
} particle_queue;

/* Queues `count` particles, unless something is wrong, which it reports. `run` says where they come from. */
bool particles_add_run(ochre_context *gfx, particle_run *run, uint32_t count, const ochre_particle_style *style);
