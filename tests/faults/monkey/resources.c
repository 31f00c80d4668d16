/* Meshes, textures, materials and shaders. */
#include "base/material_table.h"
#include "monkey.h"

#include <string.h>

/* A posed triangle with every stream. */
static ochre_geometry any_geometry(monkey *m)
{
    static struct streams {
        ochre_vec3 positions[3], normals[3], offsets[3];
        ochre_vec4 tangents[3];
        ochre_vec2 uvs[3];
        ochre_color colors[3];
        float weights[6];
        uint32_t indices[6];
        uint16_t joints[6];
        ochre_morph_target morph;
    } own;
    own = (struct streams){.positions = {any_point(m), any_point(m), any_point(m)},
                           .weights = {1, 0, 1, 0, 1, 0},
                           .indices = {0, 1, choice(m, 2), 2, 1, 0},
                           .joints = {0, UINT16_MAX, 1, 0, spoils(m, MAY_FAIL) ? UINT16_MAX : 1, 0},
                           .morph = {own.offsets, own.offsets, own.offsets}};
    FLOATS(m, own.weights);
    LOOSE_FLOATS(m, own.normals);
    LOOSE_FLOATS(m, own.offsets);
    LOOSE_FLOATS(m, own.tangents);
    LOOSE_FLOATS(m, own.uvs);
    LOOSE_FLOATS(m, own.colors);
    ochre_geometry geometry = {
        .topology = choice(m, m->is_wild ? below(m, OCHRE_POINTS + 1) : OCHRE_TRIANGLES),
        .vertex_count = spoils(m, MUST_FAIL) ? below(m, 3) : 3,
        .positions = NEEDED(m, own.positions),
        .normals = OPTIONAL(m, own.normals),
        .tangents = OPTIONAL(m, own.tangents),
        .uvs = {OPTIONAL(m, own.uvs)},
        .colors = OPTIONAL(m, own.colors),
        .indices = NEEDED(m, own.indices),
        .index_count = spoils(m, MAY_FAIL) ? below(m, 6) : 6,
        .influence_count = choice(m, 2),
        .joints = NEEDED(m, own.joints),
        .weights = NEEDED(m, own.weights),
        .morphs = NEEDED(m, &own.morph),
        .morph_count = 1,
        .automatic_lod = below(m, 2),
    };
    return geometry;
}

static void mesh_create(monkey *m)
{
    ochre_geometry geometry = any_geometry(m);
    ochre_mesh mesh;
    bool is_made = judge(m, ochre_mesh_create(m->gfx, NEEDED(m, &geometry), &mesh));
    assert_int_equal(mesh.id != 0, is_made);
}

static void mesh_update(monkey *m)
{
    ochre_geometry geometry = below(m, 8) ? any_geometry(m) : (ochre_geometry){0};
    judge(m, ochre_mesh_update(m->gfx, HANDLE(m, mesh), NEEDED(m, &geometry)));
}

static void get_shape(monkey *m)
{
    ochre_mesh mesh = ochre_get_shape(m->gfx, choice(m, below(m, 2) ? OCHRE_SHAPE_QUAD : OCHRE_SHAPE_CONE));
    assert_int_equal(mesh.id == 0, m->attempt.verdict == MUST_FAIL);
    judge_queued(m);
}

static void mesh_set_bounds(monkey *m)
{
    ochre_box box = {{-2, -2, -2}, {2, 2, 2}};
    FLOATS(m, box);
    judge(m, ochre_mesh_set_bounds(m->gfx, HANDLE(m, mesh), box));
}

static void mesh_queries(monkey *m)
{
    ochre_mesh mesh = HANDLE(m, mesh);
    bool is_stale = m->attempt.verdict == MUST_FAIL;
    assert_int_equal(ochre_mesh_geometry(m->gfx, mesh) == NULL, is_stale);
    assert_true(!is_stale || ochre_box_is_empty(ochre_mesh_bounds(m->gfx, mesh)));
    assert_false(ochre_mesh_intersect(m->gfx, mesh, any_place(m), any_ray(m), &(ochre_hit){0}) && is_stale);
    judge_query(m);
}

static void texture_create(monkey *m)
{
    ochre_image image = any_image(m, 1 + below(m, 32), 1 + below(m, 4));
    ochre_texture_desc desc = {"%s%n", below(m, 2), below(m, 2), below(m, 2), below(m, 2)};
    desc.compress = below(m, 2);
    desc.unused_channels = (uint8_t)below(m, 256);
    judge(m, ochre_texture_create(m->gfx, NEEDED(m, &image), OPTIONAL(m, &desc), &(ochre_texture){0}));
}

static void texture_load(monkey *m)
{
    judge(m, ochre_texture_load(m->gfx, any_path(m, m->museum.files->image), NULL, &(ochre_texture){0}));
}

static void texture_write(monkey *m)
{
    ochre_texture texture = HANDLE(m, texture);
    uint32_t width;
    uint32_t height;
    ochre_texture_size(m->gfx, texture, &width, &height);
    assert_int_equal(width == 0, m->attempt.verdict == MUST_FAIL);
    ochre_image image = any_image(m, 1 + below(m, 2), 1);
    expect(m, MAY_FAIL); /* the formats may differ */
    judge(m, ochre_texture_write(m->gfx, texture, choice(m, 0), choice(m, 0), NEEDED(m, &image)));
}

static void lut_create(monkey *m)
{
    ochre_image strip = any_image(m, 4, 2);
    judge(m, ochre_lut_create(m->gfx, NEEDED(m, &strip), &(ochre_texture){0}));
}

static void lut_load(monkey *m)
{
    judge(m, ochre_lut_load(m->gfx, any_path(m, m->museum.files->table), &(ochre_texture){0}));
}

static void ies_load(monkey *m)
{
    judge(m, ochre_ies_load(m->gfx, any_path(m, m->museum.files->lamp), &(ochre_ies){0}));
}

static void ies_decode(monkey *m)
{
    size_t size = spoils(m, MUST_FAIL) ? below(m, strlen(MUSEUM_LAMP) / 2) : strlen(MUSEUM_LAMP);
    ochre_ies lamp;
    if (judge(m, ochre_ies_decode(m->gfx, NEEDED(m, MUSEUM_LAMP), size, OPTIONAL(m, "%s"), &lamp)))
        assert_near(lamp.candela, 100, 1e-3);
}

static void turn_features_on(monkey *m, ochre_material_desc *desc)
{
    float *const layers[] = {&desc->clearcoat,  &desc->transmission,  &desc->iridescence, &desc->anisotropy,
                             &desc->subsurface, &desc->outline_width, &desc->xray_color.a};
    *layers[below(m, COUNT_OF(layers))] = 1;
    desc->fur_shells = below(m, 8) ? 0 : 2;
    desc->stencil_write = !below(m, 8);
    desc->stencil_test = below(m, 8) ? OCHRE_STENCIL_ALWAYS : OCHRE_STENCIL_EQUAL;
    desc->shader = HANDLE_OR_NULL(m, shader);
}

static void spoil_a_factor(monkey *m, ochre_material_desc *desc)
{
#define PLACE(name, ...) {&desc->name, sizeof desc->name},
    const struct {
        void *floats;
        size_t size;
    } factors[] = {MATERIAL_FIELDS(PLACE, IGNORE_ROW)};
    uint32_t chosen = below(m, COUNT_OF(factors));
    spoil_floats(m, factors[chosen].floats, factors[chosen].size, MUST_FAIL);
}

static ochre_material_desc any_material(monkey *m)
{
    ochre_material_desc desc = ochre_material_default();
    desc.alpha_mode = choice(m, below(m, OCHRE_ALPHA_ADDITIVE + 1));
    desc.double_sided = below(m, 2);
    if (m->is_wild && below(m, 2)) {
        turn_features_on(m, &desc);
        spoil_a_factor(m, &desc);
    }
    FLOAT_FIELDS(m, desc.base_color, desc.occlusion_strength);
    FLOATS(m, desc.alpha_cutoff);
    FLOATS(m, desc.uv_transform);
    LOOSE_FLOATS(m, desc.uniforms);
    desc.fur_shells = choice(m, desc.fur_shells);
    desc.stencil_test = choice(m, desc.stencil_test);
    desc.struct_size = choice(m, desc.struct_size);
    if (spoils(m, MUST_FAIL)) desc.shader.id = m->museum.cube.id;

    ochre_map *map = &desc.maps[below(m, 2) ? OCHRE_MAP_BASE_COLOR : below(m, OCHRE_MAP_COUNT)];
    map->texture = HANDLE_OR_NULL(m, texture);
    if (!map->texture.id) return desc;
    map->uv_set = choice(m, below(m, OCHRE_UV_SETS));
    map->filter = choice(m, below(m, OCHRE_FILTER_NEAREST + 1));
    map->wrap_u = choice(m, below(m, OCHRE_WRAP_MIRROR + 1));
    map->wrap_v = choice(m, below(m, OCHRE_WRAP_MIRROR + 1));
    FLOATS(m, map->transform);
    return desc;
}

static void material_create(monkey *m)
{
    ochre_material_desc desc = any_material(m);
    judge(m, ochre_material_create(m->gfx, NEEDED(m, &desc), &(ochre_material){0}));
}

static void material_update(monkey *m)
{
    ochre_material material = HANDLE(m, material);
    const ochre_material_desc *held = ochre_material_get(m->gfx, material);
    assert_int_equal(held == NULL, m->attempt.verdict == MUST_FAIL);
    float before = held ? held->metallic : 0;
    ochre_material_desc desc = any_material(m);
    bool is_updated = judge(m, ochre_material_update(m->gfx, material, NEEDED(m, &desc)));
    if (held) assert_true(ochre_material_get(m->gfx, material)->metallic == (is_updated ? desc.metallic : before));
}

static void material_set_uniforms(monkey *m)
{
    float values[4] = {1, 2, 3, 4};
    LOOSE_FLOATS(m, values);
    judge(m, ochre_material_set_uniforms(m->gfx, HANDLE(m, material), NEEDED(m, values), choice(m, sizeof values)));
}

static const char *any_source(monkey *m, const char *good)
{
    static const char *const sources[] = {NULL, "", "\xff\xfe", "vec4 ochre_effect(vec2 pixel) { return nothing; }"};
    return spoils(m, MUST_FAIL) ? sources[below(m, COUNT_OF(sources))] : good;
}

static void shader_create(monkey *m)
{
    ochre_shader_desc desc = {OPTIONAL(m, "%s"), any_source(m, MUSEUM_SHADER)};
    judge(m, ochre_shader_create(m->gfx, NEEDED(m, &desc), &(ochre_shader){0}));
}

static void shader_load(monkey *m)
{
    judge(m, ochre_shader_load(m->gfx, any_path(m, m->museum.files->shader), &(ochre_shader){0}));
}

static void shader_update(monkey *m)
{
    ochre_shader_desc desc = {NULL, any_source(m, MUSEUM_SHADER)};
    judge(m, ochre_shader_update(m->gfx, HANDLE(m, shader), NEEDED(m, &desc)));
}

static void shader_reload(monkey *m)
{
    expect(m, MAY_FAIL); /* it may have no file */
    judge(m, ochre_shader_reload(m->gfx, HANDLE(m, shader)));
}

static void effect_shader_create(monkey *m)
{
    judge(m, ochre_effect_shader_create(m->gfx, any_source(m, MUSEUM_EFFECT), OPTIONAL(m, "effect"),
                                        &(ochre_effect_shader){0}));
}

static void ray_shader_create(monkey *m)
{
    judge(m,
          ochre_ray_shader_create(m->gfx, any_source(m, MUSEUM_RAYS), OPTIONAL(m, "rays"), &(ochre_effect_shader){0}));
}

static void set_label(monkey *m)
{
    judge(m, ochre_set_label(m->gfx, any_handle(m, NULL), OPTIONAL(m, "%n")));
}

const move resource_moves[] = {
    MOVE(mesh_create),
    MOVE(mesh_update),
    RARE(get_shape, 2),
    MOVE(mesh_set_bounds),
    MOVE(mesh_queries),
    MOVE(texture_create),
    RARE(texture_load, 2),
    MOVE(texture_write),
    RARE(lut_create, 2),
    RARE(lut_load, 2),
    RARE(ies_load, 4),
    RARE(ies_decode, 4),
    MOVE(material_create),
    MOVE(material_update),
    MOVE(material_set_uniforms),
    RARE(shader_create, 16),
    RARE(shader_load, 16),
    RARE(shader_update, 16),
    RARE(shader_reload, 2),
    RARE(effect_shader_create, 16),
    RARE(ray_shader_create, 64),
    MOVE(set_label),
    {0},
};
