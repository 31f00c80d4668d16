/* A terrain's life, and its material. */
#include "kit/terrain.h"

#include "base/sized.h"
#include "program_terrain.h"
#include "shading/shader.h"

#include <math.h>
#include <string.h>

_Static_assert(OCHRE_TERRAIN_LAYERS == TERRAIN_LAYERS, "the shader has as many");

#define MAX_CHUNK_SIZE 256

/* A node's diagonal must fit between the end of the finer level and the start of its own morph:
 * this times (2 * TERRAIN_MORPH_START - 1) is at least the square root of 8. */
#define MIN_REACH_CHUNKS 4.5f

/* The vertices stay in their node's box, but a bound of zero would mean that they are never culled. */
#define VERTEX_BOUND 1e-3f

void ochre_terrain_init(ochre_terrain_desc *desc, size_t size)
{
    ochre_terrain_desc defaults = {.cell = 1, .chunk_size = 32};
    for (int i = 0; i < OCHRE_TERRAIN_LAYERS; i++)
        defaults.layers[i] = (ochre_terrain_layer){.color = {1, 1, 1}, .scale = 8, .roughness = 0.9f};
    SIZED_WRITE(desc, size, defaults);
}

static const char *desc_problem(const ochre_terrain_desc *desc)
{
    uint32_t chunk = desc->chunk_size;
    if (desc->columns < 2 || desc->rows < 2) return "a field needs at least 2 columns and 2 rows";
    if (!(desc->cell > 0) || !isfinite(desc->cell)) return "the cell must be positive and finite";
    if (!ochre_vec3_is_finite(desc->center)) return "the centre is not finite";
    if (chunk < 2 || chunk > MAX_CHUNK_SIZE || chunk & (chunk - 1))
        return "chunk_size must be a power of two from 2 to 256";
    return desc->lod_distance >= 0 ? NULL : "lod_distance must not be negative";
}

static ochre_result put_layer(const ochre_context *gfx, uint32_t index, const ochre_terrain_layer *layer,
                              ochre_material_desc *desc, terrain_uniforms *uniforms)
{
    if (!(layer->scale > 0) || !isfinite(layer->scale + 1 / layer->scale + layer->roughness) ||
        !ochre_vec3_is_finite(layer->color))
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT,
                    "terrain layer %u: its values must be finite, and its scale positive", index);
    desc->maps[OCHRE_MAP_SHADER + index].texture = layer->texture;
    terrain_layer *record = &uniforms->layers[index];
    record->color = layer->color;
    record->roughness = layer->roughness;
    record->repeats = 1 / layer->scale;
    return OCHRE_OK;
}

static ochre_result put_detail(const ochre_context *gfx, uint32_t index, const ochre_terrain_detail *detail,
                               ochre_material_desc *desc, terrain_uniforms *uniforms)
{
    if (!(detail->normal_scale >= 0) || !isfinite(detail->normal_scale))
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT,
                    "terrain layer %u: its normal_scale must be finite, and not negative", index);
    desc->maps[TERRAIN_FIRST_NORMAL_MAP + index].texture = detail->normal_map;
    terrain_layer *record = &uniforms->layers[index];
    record->normal_scale = detail->normal_scale > 0 ? detail->normal_scale : 1;
    if (!detail->normal_map.id) record->normal_scale = 0;
    record->flags = (detail->triplanar ? LAYER_TRIPLANAR : 0) | (detail->hide_tiling ? LAYER_HIDES_TILING : 0);
    return OCHRE_OK;
}

static ochre_result make_material(ochre_context *gfx, terrain *terrain, const ochre_terrain_desc *field)
{
    ochre_material_desc desc = ochre_material_default();
    desc.roughness = 1;
    desc.vertex_bound = VERTEX_BOUND;
    TRY(shader_built_in(gfx, &program_terrain, &desc.shader));
    for (uint32_t i = 0; i < TERRAIN_LAYERS; i++) {
        TRY(put_layer(gfx, i, &field->layers[i], &desc, &terrain->uniforms));
        TRY(put_detail(gfx, i, &field->details[i], &desc, &terrain->uniforms));
    }
    memcpy(desc.uniforms, &terrain->uniforms, sizeof terrain->uniforms);

    desc.maps[OCHRE_MAP_SHADER + TERRAIN_HEIGHTS].texture = terrain->height_map;
    ochre_map *splat = &desc.maps[OCHRE_MAP_SHADER + TERRAIN_SPLAT];
    splat->wrap_u = splat->wrap_v = OCHRE_WRAP_CLAMP;
    /* A sample is at the centre of its texel. */
    vec2 texel = {1 / (float)terrain->columns, 1 / (float)terrain->rows};
    desc.maps[OCHRE_MAP_SHADER + TERRAIN_NORMALS] = (ochre_map){
        .texture = terrain->normals,
        .wrap_u = OCHRE_WRAP_CLAMP,
        .wrap_v = OCHRE_WRAP_CLAMP,
        .transform = {.offset = ochre_vec2_scale(texel, 0.5f), .scale = {1 - texel.x, 1 - texel.y}},
    };
    return ochre_material_create(gfx, &desc, &terrain->material);
}

static ochre_result lay_out(const ochre_hooks *hooks, terrain *terrain, const ochre_terrain_desc *desc)
{
    *terrain = (struct terrain){.columns = desc->columns, .rows = desc->rows, .chunk_shift = 1, .id = desc->id};
    while (1u << terrain->chunk_shift < MIN(desc->chunk_size, MAX(desc->columns, desc->rows) - 1))
        terrain->chunk_shift++;
    TRY(terrain_make_tiers(hooks, terrain));
    terrain->levels = desc->levels ? MIN(desc->levels, terrain->tier_count) : terrain->tier_count;

    vec2 last = {(float)(desc->columns - 1), (float)(desc->rows - 1)};
    float chunk_size = (float)(1u << terrain->chunk_shift);
    terrain->uniforms = (terrain_uniforms){
        .origin = ochre_vec3_sub(desc->center, ochre_v3(last.x * desc->cell / 2, 0, last.y * desc->cell / 2)),
        .cell = desc->cell,
        .reach = MAX(desc->lod_distance / desc->cell, MIN_REACH_CHUNKS * chunk_size),
        .last_sample = last,
        .chunk_size = chunk_size,
        .coarsest_stride = (float)(1u << (terrain->levels - 1)),
    };
    return OCHRE_OK;
}

static ochre_result fill(ochre_context *gfx, terrain *terrain, const ochre_terrain_desc *desc)
{
    TRY(lay_out(&gfx->hooks, terrain, desc));
    size_t count = (size_t)desc->columns * desc->rows;
    terrain->heights = desc->heights ? memory_duplicate(&gfx->hooks, desc->heights, count, sizeof(float))
                                     : NEW(&gfx->hooks, float, count);
    if (!terrain->heights) return OCHRE_ERROR_MEMORY;
    gpu_image_desc image = {GPU_R32F, {desc->columns, desc->rows, 1}};
    TRY(texture_create_hidden(gfx, &image, &terrain->height_map));
    sample_area all = {0, 0, desc->columns - 1, desc->rows - 1};
    TRY(terrain_take_samples(gfx, terrain, all, "ochre_terrain_create"));
    TRY(terrain_make_grid(gfx, terrain));
    return make_material(gfx, terrain, desc);
}

static void measure_resource(const ochre_context *gfx, const void *object, ochre_resource *out)
{
    const texture *heights = pool_get(&gfx->resources.textures, ((const terrain *)object)->height_map.id);
    if (heights) resource_add_image(gfx, heights->image, out);
}

static void release(ochre_context *gfx, void *object)
{
    terrain *terrain = object;
    ochre_material_destroy(gfx, terrain->material);
    ochre_mesh_destroy(gfx, terrain->grid);
    ochre_texture_destroy(gfx, terrain->normals);
    ochre_texture_destroy(gfx, terrain->splat);
    ochre_texture_destroy(gfx, terrain->height_map);
    for (uint32_t i = 0; i < terrain->tier_count; i++)
        memory_free(&gfx->hooks, terrain->tiers[i].ranges);
    memory_free(&gfx->hooks, terrain->heights);
}

const resource_kind terrain_kind = {"terrain", release, measure_resource};

ochre_result ochre_terrain_create(ochre_context *gfx, const ochre_terrain_desc *desc, ochre_terrain *out)
{
    *out = (ochre_terrain){0};
    ochre_terrain_desc whole;
    const char *problem = SIZED_COMPLETE(&desc, &whole, ochre_terrain_default());
    if (!problem) problem = desc_problem(desc);
    if (problem) return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: %s", __func__, problem);
    uint32_t max_side = MIN(gpu_get_traits(gfx->gpu)->max_image_side, OCHRE_MAX_IMAGE_SIDE);
    if (MAX(desc->columns, desc->rows) > max_side)
        return FAIL(&gfx->hooks, OCHRE_ERROR_LIMIT, "%s: %ux%u is past this device's limit of %u samples a side",
                    __func__, desc->columns, desc->rows, max_side);

    ochre_terrain handle;
    terrain *terrain = pool_add(registry_pool(gfx, &terrain_kind), sizeof *terrain, &handle.id);
    if (!terrain) return OCHRE_ERROR_MEMORY;
    ochre_result result = fill(gfx, terrain, desc);
    if (result == OCHRE_OK && desc->splat) result = ochre_terrain_set_splat(gfx, handle, desc->splat);
    if (result == OCHRE_OK)
        *out = handle;
    else
        ochre_terrain_destroy(gfx, handle);
    return result;
}

void ochre_terrain_destroy(ochre_context *gfx, ochre_terrain handle)
{
    registry_destroy(gfx, &terrain_kind, handle.id);
}

ochre_result ochre_terrain_set_origin(ochre_context *gfx, ochre_terrain handle, const ochre_dvec3 *origin)
{
    terrain *terrain = terrain_get(gfx, handle);
    return take_origin(gfx, __func__, "terrain", origin, terrain ? &terrain->origin : NULL);
}

ochre_material ochre_terrain_material(const ochre_context *gfx, ochre_terrain handle)
{
    const terrain *terrain = terrain_get(gfx, handle);
    return terrain ? terrain->material : (ochre_material){0};
}

static ochre_result copy_material(ochre_context *gfx, ochre_terrain handle, const char *function,
                                  ochre_material_desc *out)
{
    const ochre_material_desc *desc = ochre_material_get(gfx, ochre_terrain_material(gfx, handle));
    if (desc) *out = *desc;
    return desc ? OCHRE_OK : fail_stale(gfx, function, "terrain");
}

ochre_result ochre_terrain_set_splat(ochre_context *gfx, ochre_terrain handle, const ochre_image *splat)
{
    ochre_material_desc desc;
    TRY(copy_material(gfx, handle, __func__, &desc));
    terrain *terrain = terrain_get(gfx, handle);
    ochre_texture *texture = &desc.maps[OCHRE_MAP_SHADER + TERRAIN_SPLAT].texture;
    TRY(ochre_texture_create(gfx, splat, &(ochre_texture_desc){"a terrain's splat map", .linear = true}, texture));
    ochre_result result = ochre_material_update(gfx, terrain->material, &desc);
    ochre_texture_destroy(gfx, result == OCHRE_OK ? terrain->splat : *texture);
    if (result == OCHRE_OK) terrain->splat = *texture;
    return result;
}

/* Replaces a layer, or else its detail. */
static ochre_result change_layer(ochre_context *gfx, ochre_terrain handle, const char *function, uint32_t index,
                                 const ochre_terrain_layer *layer, const ochre_terrain_detail *detail)
{
    ochre_material_desc desc;
    TRY(copy_material(gfx, handle, function, &desc));
    if (index >= TERRAIN_LAYERS)
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: there is no layer %u", function, index);
    if (!layer && !detail)
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: what is given for layer %u is null", function, index);
    terrain *terrain = terrain_get(gfx, handle);
    terrain_uniforms uniforms = terrain->uniforms;
    TRY(layer ? put_layer(gfx, index, layer, &desc, &uniforms) : put_detail(gfx, index, detail, &desc, &uniforms));
    memcpy(desc.uniforms, &uniforms, sizeof uniforms);
    TRY(ochre_material_update(gfx, terrain->material, &desc));
    terrain->uniforms = uniforms;
    return OCHRE_OK;
}

ochre_result ochre_terrain_set_layer(ochre_context *gfx, ochre_terrain handle, uint32_t index,
                                     const ochre_terrain_layer *layer)
{
    return change_layer(gfx, handle, __func__, index, layer, NULL);
}

ochre_result ochre_terrain_set_detail(ochre_context *gfx, ochre_terrain handle, uint32_t index,
                                      const ochre_terrain_detail *detail)
{
    return change_layer(gfx, handle, __func__, index, NULL, detail);
}
