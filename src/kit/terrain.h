/* A terrain's samples, and the quadtree over them. */
#pragma once

#include "resources/context.h"
#include "resources/texture.h"
#include "shared/kit.h"

#include <ochre/mesh.h>
#include <ochre/terrain.h>
#include <ochre/texture.h>

enum {
    TERRAIN_MAX_DEPTH = 16, /* of a tree whose leaves are single cells */
    TERRAIN_STACK_SIZE = 3 * TERRAIN_MAX_DEPTH + 1,
};

typedef struct height_range {
    float low, high;
} height_range;

/* The nodes of one size. Those of the first tier are the chunks. */
typedef struct terrain_tier {
    uint32_t columns, rows;
    height_range *ranges;
} terrain_tier;

typedef struct terrain_node {
    uint32_t column, row, tier;
} terrain_node;

/* Both corners are included. */
typedef struct sample_area {
    uint32_t min_column, min_row, max_column, max_row;
} sample_area;

typedef struct terrain {
    float *heights;
    uint32_t columns, rows;
    uint32_t chunk_shift;
    uint32_t levels;
    uint32_t tier_count; /* the last has one node */
    terrain_tier tiers[TERRAIN_MAX_DEPTH];
    uint32_t id, draws;

    ochre_dvec3 origin;
    terrain_uniforms uniforms; /* their origin is measured from that, and from the scene's in the material's copy */
    ochre_texture height_map;  /* a map of its material, so that no index comes from uniforms that a user can set */
    ochre_texture normals, splat;
    ochre_mesh grid;
    ochre_material material;
} terrain;

/* Null for a stale handle. */
extern const resource_kind terrain_kind;

static inline terrain *terrain_get(const ochre_context *gfx, ochre_terrain handle)
{
    return registry_find(gfx, &terrain_kind, handle.id);
}

static inline height_range *terrain_range(const terrain *terrain, terrain_node node)
{
    const terrain_tier *tier = &terrain->tiers[node.tier];
    return &tier->ranges[(size_t)node.row * tier->columns + node.column];
}

static inline sample_area terrain_area(const terrain *terrain, terrain_node node)
{
    uint32_t shift = terrain->chunk_shift + node.tier;
    return (sample_area){node.column << shift, node.row << shift, MIN((node.column + 1) << shift, terrain->columns - 1),
                         MIN((node.row + 1) << shift, terrain->rows - 1)};
}

/* terrain_field.c */

ochre_result terrain_make_tiers(const ochre_hooks *hooks, terrain *terrain);

/* Brings the tree and the GPU up to date with an area. The first call takes the whole field. */
ochre_result terrain_take_samples(ochre_context *gfx, terrain *terrain, sample_area area, const char *function);

/* By central differences, and one-sided ones at the edges. */
ochre_vec3 terrain_sample_normal(const terrain *terrain, uint32_t column, uint32_t row);

/* terrain_draw.c */

ochre_result terrain_make_grid(ochre_context *gfx, terrain *terrain);
