/* Terrain: a field of heights, drawn finer near the camera, with four textures blended over it. */
#ifndef OCHRE_TERRAIN_H
#define OCHRE_TERRAIN_H

#include "geometry.h"
#include "image.h"

#define OCHRE_TERRAIN_LAYERS 4

typedef struct ochre_terrain {
    uint64_t id;
} ochre_terrain;

typedef struct ochre_terrain_layer {
    ochre_texture texture; /* borrowed; null: the colour alone */
    ochre_vec3 color;      /* multiplies the texture; default white */
    float scale;           /* world units after which the texture repeats; default 8 */
    float roughness;       /* default 0.9 */
} ochre_terrain_layer;

/* What a layer may have besides. Each costs texture samples, and only where the layer shows. */
typedef struct ochre_terrain_detail {
    ochre_texture
        normal_map;     /* borrowed, and made with `normal_map`; it lies as the layer's texture does. Null: none */
    float normal_scale; /* multiplies its slopes; zero: 1 */
    bool triplanar;     /* steep ground takes the layer from the side, so that it does not stretch */
    bool hide_tiling;   /* shifts the layer from patch to patch, which does not suit bricks or furrows */
} ochre_terrain_detail;

/* Start from ochre_terrain_default(). */
typedef struct ochre_terrain_desc { /* NOLINT(*.Padding): the size comes first */
    uint32_t struct_size;
    const float *heights;   /* heights[row * columns + column], above `center`; copied. Null: flat */
    uint32_t columns, rows; /* along +X and +Z: from 2 to the device's limit for a texture's side */
    float cell;             /* world units between samples; default 1 */
    ochre_vec3 center;

    uint32_t chunk_size; /* cells along the side of one draw: a power of two from 2 to 256; default 32 */
    uint32_t levels;     /* each with cells twice as wide as the last; zero: until one chunk spans the field */
    float lod_distance;  /* how far the finest level reaches; each other, twice as far. Raised to 4.5 chunks if less */

    const ochre_image *splat; /* see ochre_terrain_set_splat; null: the first layer everywhere */
    ochre_terrain_layer layers[OCHRE_TERRAIN_LAYERS];

    uint32_t id; /* yours, to tell objects apart in a frame's attachments */
    uint32_t padding;

    ochre_terrain_detail details[OCHRE_TERRAIN_LAYERS]; /* of the layer with the same index */
} ochre_terrain_desc;

OCHRE_API void ochre_terrain_init(ochre_terrain_desc *desc, size_t size);

static inline ochre_terrain_desc ochre_terrain_default(void)
{
    ochre_terrain_desc desc;
    ochre_terrain_init(&desc, sizeof desc);
    return desc;
}

OCHRE_API ochre_result ochre_terrain_create(ochre_context *gfx, const ochre_terrain_desc *desc, ochre_terrain *out);

/* Draws already queued still appear. The layers' textures are left alone. */
OCHRE_API void ochre_terrain_destroy(ochre_context *gfx, ochre_terrain terrain);

/* The point of the world that its centre and all its queries are measured from, wherever the scene's origin is. It
 * starts at zero, which null gives too. */
OCHRE_API ochre_result ochre_terrain_set_origin(ochre_context *gfx, ochre_terrain terrain, const ochre_dvec3 *origin);

/* Chooses the levels from the camera. */
OCHRE_API void ochre_draw_terrain(ochre_context *gfx, ochre_terrain terrain);

/* An image of any size, stretched over the field with its top at -Z, whose four channels weigh the layers. The weights
 * are divided by their sum; where all are zero, the first layer shows. It is copied. */
OCHRE_API ochre_result ochre_terrain_set_splat(ochre_context *gfx, ochre_terrain terrain, const ochre_image *splat);
OCHRE_API ochre_result ochre_terrain_set_layer(ochre_context *gfx, ochre_terrain terrain, uint32_t index,
                                               const ochre_terrain_layer *layer);
OCHRE_API ochre_result ochre_terrain_set_detail(ochre_context *gfx, ochre_terrain terrain, uint32_t index,
                                                const ochre_terrain_detail *detail);

/* The terrain's own, and yours to update, but for its shader, that shader's maps and uniforms, and its vertex bound.
 * The layers' normal maps take the four slots from OCHRE_MAP_IRIDESCENCE. Its UVs run from 0 to 1 over the field, and
 * its colour and roughness multiply the layers'. Null for a stale handle. */
OCHRE_API ochre_material ochre_terrain_material(const ochre_context *gfx, ochre_terrain terrain);

/* The world's Y on the finest level's triangles. Past the field it is that of the nearest edge. NaN for a stale
 * handle. */
OCHRE_API float ochre_terrain_height(const ochre_context *gfx, ochre_terrain terrain, float x, float z);

/* The smooth normal that shades the ground. Zero for a stale handle. */
OCHRE_API ochre_vec3 ochre_terrain_normal(const ochre_context *gfx, ochre_terrain terrain, float x, float z);

/* The first point of the ray, within `reach` world units (zero: any), that is on or under the ground. */
OCHRE_API bool ochre_terrain_intersect(const ochre_context *gfx, ochre_terrain terrain, ochre_ray ray, float reach,
                                       ochre_hit *out);

/* The terrain's own samples, until it is destroyed: write to them, and then update. Null for a stale handle. */
OCHRE_API float *ochre_terrain_heights(ochre_context *gfx, ochre_terrain terrain);

/* Takes in the samples of a rectangle, both corners included; what lies outside the field is ignored. The whole of the
 * frame being queued sees them, so update before drawing. If one is not finite, what is drawn stays as it was. */
OCHRE_API ochre_result ochre_terrain_update(ochre_context *gfx, ochre_terrain terrain, int32_t min_column,
                                            int32_t min_row, int32_t max_column, int32_t max_row);

typedef struct ochre_terrain_info {
    uint32_t columns, rows;
    float cell;
    ochre_box bounds;
    uint32_t chunk_size, chunk_columns, chunk_rows;
    uint32_t levels;
    float lod_distance;
    uint32_t draws; /* queued by the last ochre_draw_terrain, before culling */
} ochre_terrain_info;

/* Zeroed for a stale handle. */
OCHRE_API ochre_terrain_info ochre_terrain_get_info(const ochre_context *gfx, ochre_terrain terrain);

typedef struct ochre_terrain_chunk {
    ochre_box bounds;
    uint32_t level; /* in the last ochre_draw_terrain; 0 is the finest */
} ochre_terrain_chunk;

/* The bounds are empty for a stale handle, or a chunk past the field. */
OCHRE_API ochre_terrain_chunk ochre_terrain_get_chunk(const ochre_context *gfx, ochre_terrain terrain,
                                                      uint32_t chunk_column, uint32_t chunk_row);

#endif
