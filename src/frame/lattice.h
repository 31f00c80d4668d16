/* A light grid while it is baked. Lengths are in cells. */
#pragma once

#include "resources/probe.h"

typedef struct lattice {
    ochre_light_grid_desc desc;
    uint32_t count;
    ochre_grid_cell *cells;
    float (*clearances)[6]; /* along +X, -X, +Y and so on; infinite past the next cell */
} lattice;

#define NO_CELL UINT32_MAX

/* `direction` counts as the clearances do. */
static inline uint32_t lattice_neighbour(const lattice *lattice, uint32_t cell, uint32_t direction)
{
    const uint32_t *counts = lattice->desc.counts;
    uint32_t axis = direction / 2;
    uint32_t stride = (axis > 0 ? counts[0] : 1) * (axis > 1 ? counts[1] : 1);
    uint32_t place = cell / stride % counts[axis];
    if (direction % 2) return place > 0 ? cell - stride : NO_CELL;
    return place + 1 < counts[axis] ? cell + stride : NO_CELL;
}

/* Between a cell and a neighbour that exists. */
static inline float *lattice_wall(const lattice *lattice, uint32_t cell, uint32_t direction)
{
    ochre_vec3 *walls = &lattice->cells[direction % 2 ? lattice_neighbour(lattice, cell, direction) : cell].walls;
    return (float *[]){&walls->x, &walls->y, &walls->z}[direction / 2];
}

/* Whether it lies in a space that is narrower than a cell. */
static inline bool lattice_is_cramped(const lattice *lattice, uint32_t cell)
{
    const float widest = 0.75f;
    const float *sides = lattice->clearances[cell];
    return sides[0] + sides[1] < widest || sides[2] + sides[3] < widest || sides[4] + sides[5] < widest;
}

static inline float lattice_brightness(const lattice *lattice, uint32_t cell)
{
    ochre_vec3 mean = lattice->cells[cell].terms[0];
    return mean.x + mean.y + mean.z;
}

/* lattice_walls.c: finds the clearances and the walls, by rays into the scene that is queued. The cells have their
 * light. */
ochre_result lattice_find_walls(ochre_context *gfx, lattice *lattice);

/* lattice_pockets.c: gives the light round them to cells that are shut in cupboards, pillars and the like. */
void lattice_fill_pockets(lattice *lattice);
