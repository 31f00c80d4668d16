/* Works out how a material is drawn: its bins, its hole map and the features that it needs. */
#include "base/material_table.h"
#include "resources/context.h"
#include "resources/hole_map.h"

/* Whatever must not simply replace what lies behind it in the visibility buffer is listed as fragments. */
static bool is_transparent(const ochre_material_desc *desc, const material_record *record)
{
    return record->flags & (MATERIAL_BLEND | MATERIAL_ADDITIVE) || record->transmission > 0 || desc->no_depth_test ||
           desc->no_depth_write;
}

static bool casts_shadow(const ochre_material_desc *desc, const material_record *record)
{
    return !desc->no_shadow && !desc->no_depth_test && !desc->no_depth_write &&
           !(record->flags & (MATERIAL_ADDITIVE | MATERIAL_CLEAR));
}

static ochre_result acquire_bin(ochre_context *gfx, const material_record *record, bin_key key, uint8_t *bin)
{
    if (record->flags & MATERIAL_MOVES_VERTICES || key.features & FEATURE_CUTOUT || key.target == BIN_TRANSPARENT)
        key.shader_slot = record->shader_slot;
    return bin_acquire(gfx, key, bin);
}

static ochre_result acquire_bins(ochre_context *gfx, uint64_t id, const material_record *record, material *out)
{
    const ochre_material_desc *desc = &out->desc;
    uint32_t cutout = record->flags & (MATERIAL_CUTOUT | MATERIAL_DISSOLVES) ? FEATURE_CUTOUT : 0;
    uint32_t stencil = desc->stencil_test != OCHRE_STENCIL_ALWAYS ? FEATURE_STENCIL_TEST : 0;
    uint32_t shadow_holes = (record->flags & MATERIAL_HOLES_IN_SHADOW ? FEATURE_CUTOUT : 0) |
                            (record->flags & MATERIAL_CLEAR_IN_PARTS ? FEATURE_TRANSMISSION : 0);
    bin_target surface = out->is_transparent ? BIN_TRANSPARENT : BIN_OPAQUE;
    if (id == gfx->resources.occluder_material.id) surface = BIN_OCCLUDERS;
    const struct {
        bool applies;
        bin_key key;
    } roles[ROLE_COUNT] = {
        [ROLE_SURFACE] = {true, {surface, cutout | stencil}},
        [ROLE_STENCIL] = {desc->stencil_write, {BIN_STENCIL, cutout | stencil, .round = stencil ? id : 0}},
        [ROLE_MARK] = {desc->outline_width > 0 || desc->xray_color.a > 0, {BIN_MARKS, cutout | stencil}},
        [ROLE_FUR] = {desc->fur_shells > 0, {surface, FEATURE_CUTOUT | stencil}},
        [ROLE_SHADOW] = {casts_shadow(desc, record), {BIN_SHADOWS, shadow_holes | cutout}},
    };
    for (int role = 0; role < ROLE_COUNT; role++)
        if (roles[role].applies) TRY(acquire_bin(gfx, record, roles[role].key, &out->bins[role]));
    return OCHRE_OK;
}

void material_release_bins(ochre_context *gfx, const material *material)
{
    for (int role = 0; role < ROLE_COUNT; role++)
        bin_release(gfx, material->bins[role]);
}

static ochre_result attach_hole_map(ochre_context *gfx, const ochre_material_desc *desc, material_record *record)
{
    const ochre_map *map = &desc->maps[OCHRE_MAP_BASE_COLOR];
    texture *texture = pool_get(&gfx->resources.textures, map->texture.id);
    bool has_holes = record->flags & MATERIAL_CUTOUT || (record->flags & MATERIAL_BLEND && casts_shadow(desc, record));
    if (!texture || !has_holes || map->no_mips) return OCHRE_OK;
    TRY(hole_map_require(gfx->gpu, texture));
    const gpu_image *image = texture->hole_map;
    if (!image) return OCHRE_OK;
    record->hole_map = image->texture_index;
    record->hole_map_size = (vec2){(float)image->desc.size.width, (float)image->desc.size.height};
    return OCHRE_OK;
}

static uint32_t lobe_features(const ochre_context *gfx, const ochre_material_desc *desc, const material_record *record)
{
    bool is_custom = record->shader_slot != 0 && shader_traits(&gfx->resources, record->shader_slot) & PROGRAM_LOBES;
    uint32_t lobes = is_custom ? UINT32_MAX : material_lobes(desc, record->map_mask);
    uint32_t features = 0;
#define ADD_FEATURE(name, feature, surface_field) features |= lobes & 1u << LOBE_##name ? (feature) : 0;
    MATERIAL_LOBES(ADD_FEATURE)
    return features;
}

static uint32_t map_features(const material_record *record)
{
    uint32_t features = record->map_mask ? FEATURE_MAPS : 0;
    if (record->map_mask >> MAP_SPECULAR) features |= FEATURE_MORE_MAPS;
    for (const material_map *map = record->maps; map < record->maps + MAP_COUNT; map++) {
        uint32_t uv_set = map->options >> 16;
        if (uv_set > 0) features |= FEATURE_MORE_MAPS;
        if (map->options & MAP_MIXED_FILTERS || uv_set > 1) features |= FEATURE_RARE_MAPS;
    }
    return features;
}

static void find_sources(const ochre_context *gfx, material *material)
{
    for (const ochre_map *map = material->desc.maps; map < material->desc.maps + OCHRE_MAP_COUNT; map++) {
        const texture *texture = pool_get(&gfx->resources.textures, map->texture.id);
        if (texture && texture->is_drawn) material->sources[material->source_count++] = (uint16_t)texture->source;
    }
}

/* A normal map's smaller levels add roughness, and so may a custom shader. */
static uint32_t glass_features(const material_record *record)
{
    if (record->transmission == 0) return 0;
    bool is_frosted = record->roughness > 0 || record->maps[MAP_NORMAL].texture_index || record->shader_slot;
    return FEATURE_TRANSMISSION | (is_frosted ? FEATURE_FROSTED : 0);
}

ochre_result material_build(ochre_context *gfx, uint64_t id, const ochre_material_desc *desc, material *out,
                            material_record *record)
{
    *record = material_describe(gfx, desc);
    if (out->dissolves) record->flags |= MATERIAL_DISSOLVES;
    *out = (material){.dissolves = out->dissolves,
                      .twin = out->twin,
                      .is_transparent = is_transparent(desc, record),
                      .moves_vertices = record->flags & MATERIAL_MOVES_VERTICES,
                      .shader_slot = record->shader_slot,
                      .vertex_reach = record->vertex_reach,
                      .desc = *desc};
    TRY(attach_hole_map(gfx, desc, record));
    TRY(acquire_bins(gfx, id, record, out));
    for (int role = 0; role < ROLE_SHADOW; role++)
        record->camera_bins |= (uint32_t)out->bins[role] << 8 * role;
    if (id == gfx->resources.occluder_material.id) record->flags |= MATERIAL_OCCLUDER;
    if (record->camera_bins != out->bins[ROLE_SURFACE] ||
        record->flags & (MATERIAL_NO_DEPTH_TEST | MATERIAL_UNBOUNDED | MATERIAL_OCCLUDER))
        record->flags |= MATERIAL_NEVER_HIDDEN;
    record->shadow_bin = out->bins[ROLE_SHADOW];
    find_sources(gfx, out);
    out->is_special = out->shader_slot || out->source_count || record->camera_bins != out->bins[ROLE_SURFACE];
    gfx->resources.lobe_features |= lobe_features(gfx, desc, record);
    out->features = (record->flags & MATERIAL_HAS_LOBES && record->transmission == 0 ? FEATURE_LOBES : 0) |
                    map_features(record) | (desc->fur_shells ? FEATURE_SPREAD : 0) | glass_features(record);
    return OCHRE_OK;
}
