/* Checks a material's description, and turns it into the GPU's record. */
#include "base/material_table.h"
#include "base/sized.h"
#include "resources/context.h"
#include "resources/texture.h"
#include "shared/resources.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define SAME_SLOT(name, ...)                                                                                           \
    _Static_assert((int)OCHRE_MAP_##name == MAP_##name, "the shaders number " #name " otherwise");
MATERIAL_MAPS(SAME_SLOT)
_Static_assert((int)OCHRE_MAP_COUNT == MAP_COUNT, "the shaders' map slots must follow the public ones");
_Static_assert(OCHRE_SHADER_UNIFORM_BYTES == 4 * SHADER_UNIFORM_WORDS, "and so must their uniforms");

static const char *map_problem(const ochre_context *gfx, const ochre_map *map)
{
    ochre_uv_transform place = map->transform;
    if (!map->texture.id) return NULL;
    if (!pool_get(&gfx->resources.textures, map->texture.id)) return "its texture is destroyed or another context's";
    if (map->uv_set >= OCHRE_UV_SETS) return "its uv_set is not below OCHRE_UV_SETS";
    if ((unsigned)map->filter > OCHRE_FILTER_NEAREST || (unsigned)map->min_filter > OCHRE_MIN_FILTER_NEAREST ||
        MAX((unsigned)map->wrap_u, (unsigned)map->wrap_v) > OCHRE_WRAP_MIRROR)
        return "its filter or wrap is not one of the enumeration";
    if (!isfinite(place.offset.x + place.offset.y + place.rotation + place.scale.x + place.scale.y))
        return "its transform is not finite";
    return NULL;
}

static const char *choice_problem(const ochre_context *gfx, const ochre_material_desc *desc)
{
    if ((unsigned)desc->alpha_mode > OCHRE_ALPHA_ADDITIVE) return "alpha_mode is not an ochre_alpha_mode";
    if ((unsigned)desc->stencil_test > OCHRE_STENCIL_GREATER) return "stencil_test is not an ochre_stencil_test";
    if (!(desc->attenuation_distance > 0)) return "attenuation_distance must be above zero";
    if (desc->fur_shells > OCHRE_MAX_FUR_SHELLS) return "fur_shells is past OCHRE_MAX_FUR_SHELLS";
    if (desc->outline_width > OCHRE_MAX_OUTLINE_WIDTH) return "outline_width is past OCHRE_MAX_OUTLINE_WIDTH";
    if (desc->shader.id && !shader_slot_of(&gfx->resources, desc->shader))
        return "its shader is destroyed or another context's";
    return NULL;
}

ochre_result material_take(const ochre_context *gfx, const ochre_material_desc **given, ochre_material_desc *spare,
                           const char *function)
{
    const char *problem = SIZED_COMPLETE(given, spare, ochre_material_default());
    const ochre_material_desc *desc = *given;
    if (!problem) problem = RESERVED_PROBLEM(desc);
    if (!problem) problem = choice_problem(gfx, desc);
    if (problem) return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: %s", function, problem);
    float value;
    const char *factor = material_bad_factor(desc, &value);
    if (factor) return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: %s cannot be %g", function, factor, value);
    for (int slot = 0; slot < OCHRE_MAP_COUNT; slot++) {
        problem = map_problem(gfx, &desc->maps[slot]);
        if (problem) return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: maps[%d]: %s", function, slot, problem);
    }
    return OCHRE_OK;
}

/* Applies `outer` after the transform that the two rows hold. */
static void transform_rows(ochre_uv_transform outer, vec3 *u_row, vec3 *v_row)
{
    float cosine = cosf(outer.rotation);
    float sine = sinf(outer.rotation);
    vec3 u = ochre_vec3_scale(*u_row, outer.scale.x);
    vec3 v = ochre_vec3_scale(*v_row, outer.scale.y);
    *u_row = ochre_vec3_add(ochre_vec3_scale(u, cosine), ochre_vec3_scale(v, sine));
    *v_row = ochre_vec3_sub(ochre_vec3_scale(v, cosine), ochre_vec3_scale(u, sine));
    u_row->z += outer.offset.x;
    v_row->z += outer.offset.y;
}

static uint32_t sampler_of(const ochre_map *map, const texture *texture)
{
    uint32_t filter = map->filter == OCHRE_FILTER_NEAREST ? SAMPLER_NEAREST : 0;
    return texture_sampler(texture, filter + map->wrap_u * SAMPLER_WRAP_U + map->wrap_v * SAMPLER_WRAP_V);
}

static bool mixes_filters(const ochre_map *map, const texture *texture)
{
    ochre_min_filter other = map->filter == OCHRE_FILTER_NEAREST ? OCHRE_MIN_FILTER_LINEAR : OCHRE_MIN_FILTER_NEAREST;
    return map->min_filter == other && !texture->is_nearest;
}

static material_map describe_map(const ochre_map *map, const texture *texture, ochre_uv_transform shared)
{
    material_map result = {
        .u_row = {1, 0, 0},
        .v_row = {0, 1, 0},
        .texture_index = texture->image->texture_index,
        .options = sampler_of(map, texture) + (map->uv_set << 16) +
                   (mixes_filters(map, texture) ? MAP_MIXED_FILTERS : 0) + (map->no_mips ? MAP_NO_MIPS : 0) +
                   (texture->lacks_z ? MAP_TWO_CHANNELS : 0) + (texture->mip_flags & MIPS_NORMALS ? MAP_HAS_SPREAD : 0),
    };
    transform_rows(shared, &result.u_row, &result.v_row);
    transform_rows(map->transform, &result.u_row, &result.v_row);
    return result;
}

static uint32_t describe_flags(const ochre_material_desc *desc, uint32_t map_mask)
{
    static const uint32_t alpha_flags[] = {0, MATERIAL_CUTOUT, MATERIAL_BLEND, MATERIAL_ADDITIVE};
    /* The back of a volume's face is its inside, as KHR_materials_volume says. */
    bool has_volume = !desc->unlit && desc->transmission > 0 && desc->thickness > 0;
    return alpha_flags[desc->alpha_mode] | (desc->double_sided && !has_volume ? MATERIAL_DOUBLE_SIDED : 0) |
           (desc->unlit ? MATERIAL_UNLIT : 0) |
           (!desc->unlit && material_lobes(desc, map_mask) ? MATERIAL_HAS_LOBES : 0) |
           (desc->no_depth_test ? MATERIAL_NO_DEPTH_TEST : 0) |
           (desc->no_shadow || desc->no_depth_write ? MATERIAL_NO_SHADOW : 0);
}

static float absorption(float color, float distance)
{
    return MIN(-logf(CLAMP(color, 1e-10f, 1)) / distance, FLT_MAX);
}

static vec4 from_color(ochre_color color)
{
    return (vec4){color.r, color.g, color.b, MIN(color.a, 1)};
}

static void describe_shader(const ochre_context *gfx, const ochre_material_desc *desc, material_record *record)
{
    record->shader_slot = shader_slot_of(&gfx->resources, desc->shader);
    if (record->shader_slot == 0) return;
    uint32_t traits = shader_traits(&gfx->resources, record->shader_slot);
    record->flags |= MATERIAL_CUSTOM | (traits & PROGRAM_LOBES ? MATERIAL_HAS_LOBES : 0);
    memcpy(record->uniforms, desc->uniforms, sizeof record->uniforms);
    if (!(traits & PROGRAM_VERTEX)) return;
    record->flags |= MATERIAL_MOVES_VERTICES | (desc->vertex_bound == 0 ? MATERIAL_UNBOUNDED : 0);
    if (!(traits & PROGRAM_AT_REST)) record->flags |= MATERIAL_SWAYS;
    record->vertex_reach = desc->vertex_bound;
}

/* Metal lets nothing through, and maps only ever lower their factors. */
static uint32_t describe_clearness(const material_record *record, uint32_t traits)
{
    if (record->transmission > 0 && traits & PROGRAM_TRANSMISSION) return MATERIAL_CLEAR_IN_PARTS;
    bool metal_varies = record->map_mask & 1 << MAP_METALLIC_ROUGHNESS;
    float most = record->transmission * (metal_varies ? 1 : 1 - record->metallic);
    float least = record->map_mask & 1 << MAP_TRANSMISSION ? 0 : record->transmission * (1 - record->metallic);
    if (most < CLEAR_TRANSMISSION) return 0;
    return least < CLEAR_TRANSMISSION ? MATERIAL_CLEAR_IN_PARTS : MATERIAL_CLEAR;
}

static inline void copy_clamped(void *to, const void *from, size_t size, float least, float most)
{
    for (size_t at = 0; at < size / sizeof(float); at++)
        ((float *)to)[at] = CLAMP(((const float *)from)[at], least, most);
}

static void copy_factors(const ochre_material_desc *desc, material_record *record)
{
#define COPIED(name, least, most)                                                                                      \
    _Static_assert(sizeof record->name == sizeof desc->name, #name " has another size in the record");                 \
    copy_clamped(&record->name, &desc->name, sizeof desc->name, least, most);
#define DERIVED IGNORE_ROW
#define COPY(name, least, most, lobe, how, ...) how(name, least, most)
    MATERIAL_FIELDS(COPY, IGNORE_ROW)
}

material_record material_describe(const ochre_context *gfx, const ochre_material_desc *desc)
{
    ochre_vec3 kept = desc->attenuation_color;
    float distance = desc->attenuation_distance;
    material_record record = {
        .shell_count = desc->fur_shells,
        .shell_length = desc->fur_shells ? desc->fur_length : 0,
        .base_color = from_color(desc->base_color),
        .emissive = ochre_vec3_scale(desc->emissive, desc->emissive_strength),
        .stencil = desc->stencil_test | desc->stencil_reference << 8 | desc->stencil_value << 16,
        .ior = desc->ior,
        .iridescence_thickness = {desc->iridescence_thickness_min, desc->iridescence_thickness},
        .anisotropy_direction = {cosf(desc->anisotropy_rotation), sinf(desc->anisotropy_rotation)},
        .absorption = {absorption(kept.x, distance), absorption(kept.y, distance), absorption(kept.z, distance)},
        .transmission = desc->unlit ? 0 : MIN(desc->transmission, 1),
        .outline_color = from_color(desc->outline_color),
        .xray_color = from_color(desc->xray_color),
    };
    copy_factors(desc, &record);
    for (int slot = 0; slot < OCHRE_MAP_COUNT; slot++) {
        const texture *texture = pool_get(&gfx->resources.textures, desc->maps[slot].texture.id);
        if (!texture) continue;
        if (texture->holds_glyphs)
            record.flags |= MATERIAL_GLYPHS;
        else
            record.map_mask |= 1u << slot;
        record.maps[slot] = describe_map(&desc->maps[slot], texture, desc->uv_transform);
    }
    record.flags |= describe_flags(desc, record.map_mask);
    describe_shader(gfx, desc, &record);
    record.flags |= describe_clearness(&record, shader_traits(&gfx->resources, record.shader_slot));
    return record;
}
