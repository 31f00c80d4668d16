/* What the tests of particles and of emitters share. */
#pragma once

#include "support/scenery.h"

#define PIXEL (2.0f / STAGE_SIDE)
#define HALF_ERROR 0.003

static inline ochre_particle_style solid(stage *stage, ochre_particle_blend blend)
{
    return (ochre_particle_style){stage_texture(stage, 1, 1, (uint8_t[]){255, 255, 255, 255}, false), blend};
}

static inline ochre_particle_style quadrants(stage *stage)
{
    const uint8_t texels[] = {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 255, 255};
    return (ochre_particle_style){.texture = stage_texture(stage, 2, 2, texels, false), .nearest = true};
}

/* The sum of the red light, in world units of area, and where its centre and spread are. */
typedef struct blot {
    double area, x, y, mean_square;
} blot;

static inline blot measure_blot(const stage *stage)
{
    blot sum = {0};
    for (uint32_t y = 0; y < STAGE_SIDE; y++) {
        for (uint32_t x = 0; x < STAGE_SIDE; x++) {
            double area = stage_light(stage, x, y).r * PIXEL * PIXEL;
            double across = (x + 0.5) * PIXEL - 1;
            double up = 1 - (y + 0.5) * PIXEL;
            sum = (blot){sum.area + area, sum.x + area * across, sum.y + area * up,
                         sum.mean_square + area * (across * across + up * up)};
        }
    }
    return sum.area > 0 ? (blot){sum.area, sum.x / sum.area, sum.y / sum.area, sum.mean_square / sum.area} : sum;
}

#define assert_seen(stage, x, y, red, green, blue)                                                                     \
    assert_color(stage_light_at(stage, ochre_v3(x, y, 0)), red, green, blue, HALF_ERROR)
