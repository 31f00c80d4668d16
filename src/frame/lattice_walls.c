/* Finds where walls part the cells of a light grid. */
#include "frame/lattice.h"

#include "resources/context.h"

#include <ochre/rays.h>

#include <math.h>

enum {
    /* A fan of rays covers all of a wall that an edge's light reaches: a cell to each side. */
    FAN_STEPS = 4,
    FAN_SIDE = 2 * FAN_STEPS + 1,
    FAN_RAYS = FAN_SIDE * FAN_SIDE,
    /* Of the nine in its middle. A post or a vase stops fewer. */
    LEAST_STOPPED = 6,
    CORNER_STOPPED = 4, /* by the outside of a room's corner */

    EDGES_AT_ONCE = 1024,
    RAYS_AT_ONCE = 2 * FAN_RAYS * EDGES_AT_ONCE,
};

typedef struct edge {
    uint32_t cells[2];
    uint32_t axis;
} edge;

typedef struct wall_search {
    ochre_ray rays[RAYS_AT_ONCE];
    float reaches[RAYS_AT_ONCE];
    ochre_ray_hit hits[RAYS_AT_ONCE];
    edge edges[EDGES_AT_ONCE];
    uint32_t edge_count;
} wall_search;

static ochre_vec3 unit_along(uint32_t axis)
{
    return ochre_v3(axis % 3 == 0 ? 1 : 0, axis % 3 == 1 ? 1 : 0, axis % 3 == 2 ? 1 : 0);
}

/* It ends level with the next cell, so a hit's share of its reach is how far along the axis that lies. */
static void aim(const lattice *lattice, uint32_t cell, uint32_t direction, vec2 aside, wall_search *search,
                uint32_t ray)
{
    uint32_t axis = direction / 2;
    ochre_vec3 way = ochre_vec3_add(ochre_vec3_scale(unit_along(axis + 1), aside.x),
                                    ochre_vec3_scale(unit_along(axis + 2), aside.y));
    way = ochre_vec3_mul(ochre_vec3_add(way, ochre_vec3_scale(unit_along(axis), direction % 2 ? -1 : 1)),
                         lattice->desc.spacing);
    search->rays[ray] = (ochre_ray){grid_cell_position(&lattice->desc, cell), way};
    search->reaches[ray] = ochre_vec3_length(way);
}

static ochre_result find_clearances(ochre_context *gfx, lattice *lattice, wall_search *search)
{
    for (uint32_t first = 0; first < 6 * lattice->count; first += RAYS_AT_ONCE) {
        uint32_t count = MIN(6 * lattice->count - first, RAYS_AT_ONCE);
        for (uint32_t i = 0; i < count; i++)
            aim(lattice, (first + i) / 6, (first + i) % 6, (vec2){0}, search, i);
        TRY(ochre_cast_rays(gfx, search->rays, search->reaches, count, search->hits));
        for (uint32_t i = 0; i < count; i++)
            lattice->clearances[(first + i) / 6][(first + i) % 6] = search->hits[i].distance / search->reaches[i];
    }
    return OCHRE_OK;
}

static float clearance_of(const lattice *lattice, edge edge, uint32_t end)
{
    return lattice->clearances[edge.cells[end]][2 * edge.axis + end];
}

/* From one end, to the last face that the edge crosses. */
static float depth_of(const lattice *lattice, edge edge, uint32_t end)
{
    const float least = 0.01f;
    return MAX(1 - clearance_of(lattice, edge, !end), least);
}

static vec2 place_in_fan(uint32_t ray)
{
    uint32_t row = ray / FAN_SIDE;
    return (vec2){(float)(ray % FAN_SIDE) / FAN_STEPS - 1, (float)row / FAN_STEPS - 1};
}

typedef struct wall_sight {
    bool is_wall;
    bool is_corner; /* or more */
    float furthest; /* of its faces, such as a door in its frame */
} wall_sight;

static wall_sight read_fan(const lattice *lattice, const wall_search *search, uint32_t fan)
{
    const float facing_cosine = 0.7f;
    edge edge = search->edges[fan / 2];
    float depth = depth_of(lattice, edge, fan % 2);
    float furthest = clearance_of(lattice, edge, fan % 2);
    uint32_t stopped = 0;
    uint32_t stopped_ahead = 0;
    uint32_t facing = 0;
    for (uint32_t ray = 0; ray < FAN_RAYS; ray++) {
        const ochre_ray_hit *hit = &search->hits[fan * FAN_RAYS + ray];
        float along = hit->distance / search->reaches[fan * FAN_RAYS + ray];
        vec2 place = place_in_fan(ray);
        if (along > 1) continue;
        bool is_facing = fabsf(ochre_vec3_dot(hit->normal, unit_along(edge.axis))) > facing_cosine;
        stopped++;
        stopped_ahead += MAX(fabsf(place.x), fabsf(place.y)) * FAN_STEPS < 1.5f;
        facing += is_facing;
        if (is_facing && along <= depth + WALL_WIDTH) furthest = MAX(furthest, along);
    }
    bool is_wide = facing >= FAN_RAYS / 4 || stopped >= FAN_RAYS * 3 / 4;
    return (wall_sight){stopped_ahead >= LEAST_STOPPED && is_wide, stopped_ahead >= CORNER_STOPPED && is_wide,
                        furthest};
}

/* Just behind all that the brighter cell sees of the wall, and behind all that the darker one sees in any case: a leak
 * of light shows far more than one of shade. */
static void place_wall(const lattice *lattice, edge edge, wall_sight forwards, wall_sight backwards)
{
    bool shuts_one_in = (forwards.is_wall && lattice_is_cramped(lattice, edge.cells[0])) ||
                        (backwards.is_wall && lattice_is_cramped(lattice, edge.cells[1]));
    if (!shuts_one_in && !(forwards.is_wall && backwards.is_corner) && !(forwards.is_corner && backwards.is_wall))
        return;
    float low = forwards.furthest;
    float high = 1 - backwards.furthest;

    bool is_first_darker = lattice_brightness(lattice, edge.cells[0]) < lattice_brightness(lattice, edge.cells[1]);
    float place = is_first_darker ? MAX(high - WALL_WIDTH, low + WALL_WIDTH) : MIN(low + WALL_WIDTH, high - WALL_WIDTH);
    *lattice_wall(lattice, edge.cells[0], 2 * edge.axis) = CLAMP(place, WALL_WIDTH / 2, 1 - WALL_WIDTH / 2);
}

static ochre_result search_edges(ochre_context *gfx, const lattice *lattice, wall_search *search)
{
    uint32_t count = 2 * search->edge_count * FAN_RAYS;
    for (uint32_t ray = 0; ray < count; ray++) {
        uint32_t end = ray / FAN_RAYS % 2;
        edge edge = search->edges[ray / FAN_RAYS / 2];
        vec2 place = place_in_fan(ray % FAN_RAYS);
        float depth = depth_of(lattice, edge, end);
        aim(lattice, edge.cells[end], 2 * edge.axis + end, (vec2){place.x / depth, place.y / depth}, search, ray);
    }
    TRY(ochre_cast_rays(gfx, search->rays, search->reaches, count, search->hits));
    for (uint32_t i = 0; i < search->edge_count; i++)
        place_wall(lattice, search->edges[i], read_fan(lattice, search, 2 * i), read_fan(lattice, search, 2 * i + 1));
    search->edge_count = 0;
    return OCHRE_OK;
}

static ochre_result find_walls(ochre_context *gfx, lattice *lattice, wall_search *search)
{
    TRY(find_clearances(gfx, lattice, search));
    for (uint32_t i = 0; i < 3 * lattice->count; i++) {
        edge edge = {{i / 3, lattice_neighbour(lattice, i / 3, i % 3 * 2)}, i % 3};
        if (edge.cells[1] == NO_CELL || isinf(clearance_of(lattice, edge, 0) + clearance_of(lattice, edge, 1)))
            continue;
        search->edges[search->edge_count++] = edge;
        if (search->edge_count == EDGES_AT_ONCE) TRY(search_edges(gfx, lattice, search));
    }
    return search_edges(gfx, lattice, search);
}

ochre_result lattice_find_walls(ochre_context *gfx, lattice *lattice)
{
    wall_search *search = memory_resize(&gfx->hooks, NULL, 1, sizeof *search);
    if (!search) return OCHRE_ERROR_MEMORY;
    search->edge_count = 0;
    ochre_result result = find_walls(gfx, lattice, search);
    memory_free(&gfx->hooks, search);
    return result;
}
