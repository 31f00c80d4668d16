/* What each mesh is made of. Vertices are decoded later, in parallel, for the meshes that the scene uses. */
#include "formats/gltf/json.h"
#include "formats/gltf/shape.h"

#include "base/hash.h"

#include <string.h>

static bool read_mesh(gltf_reader *reader, const json_t *json, builder_mesh *mesh)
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
    mesh->morph_names = KEEP(reader->load, json, const char *, mesh->morph_count);
    for (uint32_t i = 0; mesh->morph_names && i < mesh->morph_count; i++) {
        const char *name = json_string_value(json_array_get(names, i));
        mesh->morph_names[i] = loader_keep_text(reader->load, name ? name : "");
    }

    float *weights = KEEP(reader->load, json, float, mesh->morph_count);
    if (weights && mesh->morph_count) gltf_floats(reader, json, "weights", weights, 1, mesh->morph_count);
    mesh->morph_weights = weights;
    return loader_ok(reader->load);
}

bool gltf_read_meshes(gltf_reader *reader)
{
    const json_t *array = gltf_objects(reader, reader->root, "meshes", &reader->mesh_count);
    if (!builder_reserve_meshes(reader->builder, array, reader->mesh_count)) return false;
    for (uint32_t i = 0; i < reader->mesh_count; i++)
        if (!read_mesh(reader, json_array_get(array, i), &reader->builder->meshes[i])) return false;
    return loader_ok(reader->load);
}

/* A primitive whose materials are being gathered. */
typedef struct draft {
    gltf_shape shape;
    uint32_t tangent_sets; /* a bit for each UV set that a material needs tangents for */
} draft;

static uint32_t use_material(gltf_reader *reader, uint32_t named, draft *draft)
{
    uint32_t material = builder_use_material(reader->builder, named);
    uint32_t set = material_tangent_uv_set(&reader->builder->materials[material]);
    if (set != OCHRE_NONE) draft->tangent_sets |= 1u << set;
    gltf_add_uv_sets(reader, material, &draft->shape);
    return material;
}

static void settle_uv_sets(draft *draft)
{
    enum {
        SETS_ALWAYS_KEPT = 2 /* for the materials that a program draws the part with in place of its own */
    };
    for (uint32_t set = 0; set < SETS_ALWAYS_KEPT; set++)
        if (draft->shape.uv_sources.of[set] == OCHRE_NONE) draft->shape.uv_sources.of[set] = set;
    /* Stored tangents can follow only one set. Without them, each variant derives its own as it is drawn. */
    draft->shape.tangent_uv_set =
        __builtin_popcount(draft->tangent_sets) == 1 ? (uint32_t)__builtin_ctz(draft->tangent_sets) : OCHRE_NONE;
}

static const uint32_t *read_variant_materials(gltf_reader *reader, const json_t *json, uint32_t own, draft *draft)
{
    uint32_t mapping_count;
    const json_t *mappings = gltf_objects(reader, json, "extensions.KHR_materials_variants.mappings", &mapping_count);
    uint32_t variant_count = reader->builder->contents->shown.variant_count;
    uint32_t *materials = mapping_count ? KEEP(reader->load, mappings, uint32_t, variant_count) : NULL;
    if (!materials) return NULL;
    for (uint32_t i = 0; i < variant_count; i++)
        materials[i] = own;

    for (uint32_t i = 0; i < mapping_count; i++) {
        const json_t *mapping = json_array_get(mappings, i);
        uint32_t named = gltf_required_index(reader, mapping, "material", "material", reader->material_count,
                                             "the mapping is left out");
        if (named == OCHRE_NONE) continue;
        uint32_t material = use_material(reader, named, draft);

        uint32_t count;
        const json_t *variants = gltf_array(reader, mapping, "variants", &count);
        for (uint32_t k = 0; k < count; k++) {
            uint32_t variant = gltf_index_at(reader, variants, k, "variant", variant_count, IT_IS_IGNORED);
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
           memcmp(&a->uv_sources, &b->uv_sources, sizeof a->uv_sources) == 0;
}

/* Of enough to tell shapes apart, in whatever order the attributes come. */
static uint64_t shape_hash(gltf_reader *reader, const gltf_shape *shape)
{
    uint32_t traits[] = {shape->mode, shape->tangent_uv_set,
                         gltf_index(reader, shape->json, "indices", "accessor", reader->accessor_count)};
    uint64_t hash = hash_bytes(hash_bytes(0, traits, sizeof traits), &shape->uv_sources, sizeof shape->uv_sources);
    json_t *attributes = json_object_get(shape->json, "attributes");
    for (void *member = json_object_iter(attributes); member; member = json_object_iter_next(attributes, member))
        hash += hash_bytes(0, &(double){json_number_value(json_object_iter_value(member))}, sizeof(double));
    return hash;
}

/* If one target moves colours or UVs, each is counted as having all that the primitive has. */
static uint32_t count_morphed_looks(const gltf_shape *shape)
{
    const json_t *targets = json_object_get(shape->json, "targets");
    for (size_t i = 0; i < json_array_size(targets); i++) {
        const json_t *target = json_array_get(targets, i);
        size_t count = json_object_size(target);
        count -= (json_object_get(target, "POSITION") != NULL) + (json_object_get(target, "NORMAL") != NULL) +
                 (json_object_get(target, "TANGENT") != NULL);
        if (count > 0)
            return MIN((uint32_t)json_object_size(json_object_get(shape->json, "attributes")), 1 + OCHRE_UV_SETS);
    }
    return 0;
}

static uint32_t add_shape(gltf_reader *reader, const gltf_shape *shape, uint32_t index_count)
{
    uint64_t hash = shape_hash(reader, shape);
    table_key key = {"shape", &hash, sizeof hash};
    uint32_t index;
    if (loader_recall(reader->load, key, &index) && same_shape(reader, &reader->shapes.items[index], shape))
        return index;
    double corner_count = (double)shape_list_length(shape->mode, index_count);
    index = builder_add_shape(
        reader->builder, (builder_shape){
                             .owner = shape->json,
                             .topology = shape_topology(shape->mode),
                             .attribute_count = (uint32_t)json_object_size(json_object_get(shape->json, "attributes")),
                             .morph_count = (uint32_t)json_array_size(json_object_get(shape->json, "targets")),
                             .morphed_look_count = count_morphed_looks(shape),
                             .tangent_uv_set = shape->tangent_uv_set,
                             .names_joints = gltf_member(reader, shape->json, "attributes.JOINTS_0") != NULL,
                             .vertex_count = MIN(shape->stored_count, corner_count),
                             .corner_count = corner_count,
                         });
    if (ARRAY_PUSH(&reader->load->hooks, &reader->shapes, *shape))
        loader_remember(reader->load, key, &index, sizeof index);
    return index;
}

/* False if a defect leaves it out. */
static bool add_primitive(gltf_reader *reader, const json_t *json, builder_mesh *mesh)
{
    uint32_t mode = gltf_uint(reader, json, "mode", GLTF_TRIANGLES);
    if (mode > GLTF_TRIANGLE_FAN)
        return LOAD_DEFECT(reader->load, PRIMITIVE_LEFT_OUT, json, "mode", "%u is not a mode from 0 to 6", mode);
    const json_t *attributes = gltf_object(reader, json, "attributes");
    if (!gltf_member(reader, attributes, "POSITION")) return attributes || !gltf_member(reader, json, "attributes");
    const gltf_accessor *positions = gltf_accessor_of(reader, attributes, "POSITION", 2, PRIMITIVE_LEFT_OUT);
    const gltf_accessor *indices = gltf_accessor_of(reader, json, "indices", 1, PRIMITIVE_LEFT_OUT);
    if (!positions || (!indices && gltf_names_item(reader, json, "indices"))) return false;
    if (indices && indices->width > 1)
        return LOAD_DEFECT(reader->load, PRIMITIVE_LEFT_OUT, json, "indices", "has %u components, where 1 belongs",
                           indices->width);

    draft draft = {{.json = json, .mode = mode, .uv_sources = gltf_no_uv_sources(), .stored_count = positions->count}};
    builder_primitive *primitive = &mesh->primitives[mesh->primitive_count++];
    primitive->material =
        use_material(reader, gltf_index(reader, json, "material", "material", reader->material_count), &draft);
    primitive->variant_materials = read_variant_materials(reader, json, primitive->material, &draft);
    settle_uv_sets(&draft);
    primitive->shape = add_shape(reader, &draft.shape, indices ? indices->count : positions->count);
    return true;
}

bool gltf_use_mesh(gltf_reader *reader, uint32_t index)
{
    builder_mesh *mesh = &reader->builder->meshes[index];
    if (mesh->primitives) return true;
    const json_t *json = json_array_get(gltf_member(reader, reader->root, "meshes"), index);
    uint32_t count;
    const json_t *primitives = gltf_array(reader, json, "primitives", &count);
    mesh->primitives = SCRATCH(reader->load, json, builder_primitive, count);
    for (uint32_t i = 0; loader_ok(reader->load) && i < count; i++)
        if (!add_primitive(reader, json_array_get(primitives, i), mesh)) reader->builder->lost_geometry = true;
    return loader_ok(reader->load);
}
