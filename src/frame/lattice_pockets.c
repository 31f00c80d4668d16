/* A pocket is a few cells that walls shut into a space narrower than a cell. Its darkness is not the room's, yet the
 * wall above or behind it has no other cell to be lit by. */
#include "frame/lattice.h"

#include "base/common.h"

#include <math.h>
#include <string.h>

/* Cells that differ by more than this factor lie on two sides of a true wall. */
#define MOST_CONTRAST 8

enum {
    MOST_POCKET_CELLS = 16,
    MOST_REGION_CELLS = 256,
};

typedef struct region {
    uint32_t cells[MOST_REGION_CELLS];
    uint32_t count;
} region;

static bool holds(const region *region, uint32_t cell)
{
    for (uint32_t i = 0; i < region->count; i++)
        if (region->cells[i] == cell) return true;
    return false;
}

static bool touches(const lattice *lattice, const region *pocket, uint32_t cell)
{
    cell_place own = grid_cell_place(&lattice->desc, cell);
    for (uint32_t i = 0; i < pocket->count; i++) {
        cell_place other = grid_cell_place(&lattice->desc, pocket->cells[i]);
        if (own.x - other.x + 1 <= 2 && own.y - other.y + 1 <= 2 && own.z - other.z + 1 <= 2) return true;
    }
    return false;
}

/* Up to `most` of the cells that no wall parts from the first: any, or just those round a pocket. */
static void flood(const lattice *lattice, uint32_t first, const region *pocket, uint32_t most, region *out)
{
    out->cells[0] = first;
    out->count = 1;
    for (uint32_t i = 0; i < 6 * out->count && out->count < most; i++) {
        uint32_t next = lattice_neighbour(lattice, out->cells[i / 6], i % 6);
        if (next == NO_CELL || *lattice_wall(lattice, out->cells[i / 6], i % 6) > 0 || holds(out, next)) continue;
        if (!pocket || touches(lattice, pocket, next)) out->cells[out->count++] = next;
    }
}

static bool find_pocket(const lattice *lattice, uint32_t cell, region *out)
{
    if (!lattice_is_cramped(lattice, cell)) return false;
    flood(lattice, cell, NULL, MOST_POCKET_CELLS + 1, out);
    for (uint32_t i = 0; i < out->count; i++)
        if (!lattice_is_cramped(lattice, out->cells[i])) return false;
    return out->count <= MOST_POCKET_CELLS;
}

/* The cells of one room that lie against a pocket. */
typedef struct surround {
    region room;

    ochre_grid_cell mean;
    float darkest, brightest;
} surround;

static void find_surround(const lattice *lattice, const region *pocket, uint32_t first, surround *out)
{
    *out = (surround){.darkest = INFINITY};
    flood(lattice, first, pocket, MOST_REGION_CELLS, &out->room);
    float count = 0;
    for (uint32_t i = 0; i < 6 * pocket->count; i++) {
        uint32_t cell = lattice_neighbour(lattice, pocket->cells[i / 6], i % 6);
        if (!holds(&out->room, cell)) continue;

        out->darkest = MIN(out->darkest, lattice_brightness(lattice, cell));
        out->brightest = MAX(out->brightest, lattice_brightness(lattice, cell));
        count++;
        for (int term = 0; term < HARMONIC_COUNT; term++)
            out->mean.terms[term] = ochre_vec3_lerp(out->mean.terms[term], lattice->cells[cell].terms[term], 1 / count);
    }
}

/* Of the rooms beside it the darkest is taken, so that a cell in an outer wall brings no daylight in. */
static void fill_pocket(lattice *lattice, const region *pocket)
{
    surround best = {0};
    float brightest = 0;
    for (uint32_t i = 0; i < 6 * pocket->count; i++) {
        brightest = MAX(brightest, lattice_brightness(lattice, pocket->cells[i / 6]));
        uint32_t cell = lattice_neighbour(lattice, pocket->cells[i / 6], i % 6);
        bool is_beside = i % 6 / 2 != 1;
        if (cell == NO_CELL || !is_beside || holds(&best.room, cell) || lattice_is_cramped(lattice, cell)) continue;
        surround other;
        find_surround(lattice, pocket, cell, &other);
        if (best.room.count == 0 || other.brightest < best.brightest) best = other;
    }
    if (best.brightest <= brightest) return;
    for (uint32_t i = 0; i < 6 * pocket->count; i++) {
        uint32_t cell = pocket->cells[i / 6];
        memcpy(lattice->cells[cell].terms, best.mean.terms, sizeof best.mean.terms);
        if (best.brightest <= MOST_CONTRAST * best.darkest &&
            holds(&best.room, lattice_neighbour(lattice, cell, i % 6)))
            *lattice_wall(lattice, cell, i % 6) = 0;
    }
}

void lattice_fill_pockets(lattice *lattice)
{
    region pocket;
    for (uint32_t cell = 0; cell < lattice->count; cell++)
        if (find_pocket(lattice, cell, &pocket)) fill_pocket(lattice, &pocket);
}
