/* What each mesh is made of. Vertices are decoded later, in parallel, for the meshes that the scene uses. */
#include "formats/gltf/accessors.h"
#include "formats/gltf/json.h"

#include "base/hash.h"

#include <string.h>

static bool read_mesh(gltf_reader *reader, const json_t *json, gltf_mesh *mesh)
{
    mesh->name = gltf_name(reader, json);
    uint32_t primitive_count;
    const json_t *primitives = gltf_objects(reader, json, "primitives", &primitive_count);
    for (uint32_t i = 0; i < primitive_count; i++) {
        uint32_t target_count;
        gltf_objects(reader, json_array_get(primitives, i), "targets", &target_count);
        mesh->morph_count = MAX(mesh->morph_count, target_count);
    }

    /* Extras may be anything, so a list of names that is not one is no error. */
    const json_t *names = json_object_get(json_object_get(json, "extras"), "targetNames");
    mesh->morph_names = KEEP(reader, json, const char *, mesh->morph_count);
    for (uint32_t i = 0; mesh->morph_names && i < mesh->morph_count; i++) {
        const char *name = json_string_value(json_array_get(names, i));
        mesh->morph_names[i] = gltf_keep_text(reader, name ? name : "");
    }

    float *weights = KEEP(reader, json, float, mesh->morph_count);
    if (weights && mesh->morph_count) gltf_floats(reader, json, "weights", weights, mesh->morph_count);
    mesh->morph_weights = weights;
    return gltf_ok(reader);
}

bool gltf_read_meshes(gltf_reader *reader)
{
    const json_t *array = gltf_objects(reader, reader->root, "meshes", &reader->mesh_count);
    reader->meshes = SCRATCH(reader, array, gltf_mesh, reader->mesh_count);
    for (uint32_t i = 0; reader->meshes && i < reader->mesh_count; i++)
        if (!read_mesh(reader, json_array_get(array, i), &reader->meshes[i])) return false;
    return gltf_ok(reader);
}

static uint32_t tangent_uv_set(const ochre_asset_material *material)
{
    static const ochre_map_slot SLOTS[] = {OCHRE_MAP_NORMAL, OCHRE_MAP_CLEARCOAT_NORMAL, OCHRE_MAP_ANISOTROPY};
    for (size_t i = 0; i < COUNT_OF(SLOTS); i++)
        if (material->images[SLOTS[i]] != OCHRE_NONE) return material->desc.maps[SLOTS[i]].uv_set;
    return material->desc.anisotropy > 0 ? 0 : OCHRE_NONE;
}

static const uint32_t *read_variant_materials(gltf_reader *reader, const json_t *json, uint32_t own, gltf_shape *shape)
{
    uint32_t mapping_count;
    const json_t *mappings = gltf_objects(reader, json, "extensions.KHR_materials_variants.mappings", &mapping_count);
    uint32_t variant_count = reader->contents->shown.variant_count;
    uint32_t *materials = mapping_count ? KEEP(reader, mappings, uint32_t, variant_count) : NULL;
    if (!materials) return NULL;
    for (uint32_t i = 0; i < variant_count; i++)
        materials[i] = own;

    for (uint32_t i = 0; i < mapping_count; i++) {
        const json_t *mapping = json_array_get(mappings, i);
        uint32_t named = gltf_required_index(reader, mapping, "material", "material", reader->file_material_count);
        uint32_t material = gltf_use_material(reader, named);
        if (shape->tangent_uv_set == OCHRE_NONE)
            shape->tangent_uv_set = tangent_uv_set(&reader->shown_materials[material]);

        uint32_t count;
        const json_t *variants = gltf_array(reader, mapping, "variants", &count);
        for (uint32_t k = 0; k < count; k++) {
            uint32_t variant = gltf_index_at(reader, variants, k, "variant", variant_count);
            if (variant != OCHRE_NONE) materials[variant] = material;
        }
    }
    return materials;
}

static bool same_shape(gltf_reader *reader, const gltf_shape *a, const gltf_shape *b)
{
    static const char *const KEYS[] = {"attributes", "indices", "targets", GLTF_DRACO};
    for (size_t i = 0; i < COUNT_OF(KEYS); i++) {
        const json_t *first = gltf_member(reader, a->json, KEYS[i]);
        const json_t *second = gltf_member(reader, b->json, KEYS[i]);
        if (first != second && !json_equal(first, second)) return false;
    }
    return a->mode == b->mode && a->tangent_uv_set == b->tangent_uv_set &&
           memcmp(a->uv_sources, b->uv_sources, sizeof a->uv_sources) == 0;
}

/* Of enough to tell shapes apart, in whatever order the attributes come. */
static uint64_t shape_hash(gltf_reader *reader, const gltf_shape *shape)
{
    uint32_t traits[] = {shape->mode, shape->tangent_uv_set, shape->uv_sources[0], shape->uv_sources[1],
                         gltf_uint(reader, shape->json, "indices", OCHRE_NONE)};
    uint64_t hash = hash_bytes(0, traits, sizeof traits);
    json_t *attributes = json_object_get(shape->json, "attributes");
    for (void *member = json_object_iter(attributes); member; member = json_object_iter_next(attributes, member))
        hash += hash_bytes(0, &(double){json_number_value(json_object_iter_value(member))}, sizeof(double));
    return hash;
}

static uint32_t add_shape(gltf_reader *reader, const gltf_shape *shape)
{
    uint64_t hash = shape_hash(reader, shape);
    gltf_key key = {"shape", &hash, sizeof hash};
    uint32_t index;
    if (gltf_recall(reader, key, &index) && same_shape(reader, &reader->shapes.items[index], shape)) return index;
    index = reader->shapes.count;
    if (ARRAY_PUSH(&reader->hooks, &reader->shapes, *shape)) gltf_remember(reader, key, &index, sizeof index);
    return index;
}

static bool moves_looks(const json_t *target)
{
    return json_object_get(target, "COLOR_0") || json_object_get(target, "TEXCOORD_0") ||
           json_object_get(target, "TEXCOORD_1");
}

static void warn_of_ignored_morphs(gltf_reader *reader, const json_t *primitive)
{
    const json_t *targets = json_object_get(primitive, "targets");
    for (size_t i = 0; i < json_array_size(targets) && !reader->ignores_morphs; i++) {
        reader->ignores_morphs = moves_looks(json_array_get(targets, i));
        if (reader->ignores_morphs) GLTF_WARN(reader, primitive, "targets", "morphs of UVs and colours are ignored");
    }
}

static bool add_primitive(gltf_reader *reader, const json_t *json, gltf_mesh *mesh)
{
    uint32_t mode = gltf_uint(reader, json, "mode", GLTF_TRIANGLES);
    if (mode > GLTF_TRIANGLE_FAN) return GLTF_INVALID(reader, json, "mode", "%u is not a mode from 0 to 6", mode);
    uint32_t named = gltf_index(reader, json, "material", "material", reader->file_material_count);
    const gltf_accessor *positions = gltf_accessor_of(reader, json, "attributes.POSITION", 3, 3);
    if (!positions) return gltf_ok(reader);
    warn_of_ignored_morphs(reader, json);

    uint32_t material = gltf_use_material(reader, named);
    gltf_shape shape = {
        .json = json,
        .mode = mode,
        .tangent_uv_set = tangent_uv_set(&reader->shown_materials[material]),
        .stored_count = positions->count,
    };
    memcpy(shape.uv_sources, reader->materials[material].uv_sources, sizeof shape.uv_sources);

    gltf_primitive *primitive = &mesh->primitives[mesh->primitive_count++];
    primitive->material = material;
    primitive->variant_materials = read_variant_materials(reader, json, material, &shape);
    primitive->has_joints = gltf_member(reader, json, "attributes.JOINTS_0") != NULL;
    primitive->shape = add_shape(reader, &shape);
    return gltf_ok(reader);
}

bool gltf_use_mesh(gltf_reader *reader, uint32_t index)
{
    gltf_mesh *mesh = &reader->meshes[index];
    if (mesh->primitives) return true;
    const json_t *json = json_array_get(gltf_member(reader, reader->root, "meshes"), index);
    uint32_t count;
    const json_t *primitives = gltf_array(reader, json, "primitives", &count);
    mesh->primitives = SCRATCH(reader, json, gltf_primitive, count);
    for (uint32_t i = 0; mesh->primitives && i < count; i++)
        if (!add_primitive(reader, json_array_get(primitives, i), mesh)) return false;
    return gltf_ok(reader);
}
