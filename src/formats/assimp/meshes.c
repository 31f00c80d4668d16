/* assimp has a mesh for each material of an object. Those of one node become the primitives of one of ours. */
#include "formats/assimp/import.h"

#include "geometry/streams.h"

static const ochre_topology TOPOLOGIES[] = {OCHRE_TRIANGLES, OCHRE_LINES, OCHRE_POINTS};

/* A mesh with no faces is a cloud of points. */
static double count_corners(const struct aiMesh *mesh, ochre_topology topology)
{
    if (mesh->mNumFaces == 0) return topology == OCHRE_POINTS ? mesh->mNumVertices : 0;
    double count = 0;
    for (uint32_t i = 0; i < mesh->mNumFaces; i++)
        if (mesh->mFaces[i].mNumIndices == topology_corners(topology)) count += topology_corners(topology);
    return count;
}

static uint32_t count_attributes(imported_shape shape)
{
    uint32_t count = 1 + (shape.mesh->mNormals != NULL) + (shape.mesh->mColors[0] != NULL);
    for (int set = 0; set < OCHRE_UV_SETS; set++)
        count += shape.mesh->mTextureCoords[set] != NULL;
    return count + (shape.bone_joints ? 2 : 0);
}

static void add_primitives(import *import, builder_mesh *mesh, imported_shape source)
{
    asset_builder *builder = import->builder;
    uint32_t material = import->materials[source.mesh->mMaterialIndex];
    for (size_t i = 0; i < COUNT_OF(TOPOLOGIES); i++) {
        double corners = count_corners(source.mesh, TOPOLOGIES[i]);
        if (corners == 0 || !source.mesh->mVertices) continue;
        builder_shape shape = {
            .owner = mesh->name,
            .topology = TOPOLOGIES[i],
            .attribute_count = count_attributes(source),
            .morph_count = source.mesh->mNumAnimMeshes,
            .tangent_uv_set = material_tangent_uv_set(&builder->materials[material]),
            .names_joints = source.bone_joints != NULL,
            .vertex_count = import->dialect.corner_uvs ? corners : source.mesh->mNumVertices,
            .corner_count = corners,
        };
        uint32_t index = builder_add_shape(builder, shape);
        if (index == OCHRE_NONE || !ARRAY_PUSH(&import->load->hooks, &import->shapes, source)) return;
        mesh->primitives[mesh->primitive_count++] = (builder_primitive){index, builder_use_material(builder, material)};
    }
}

/* assimp joins the names of an FBX channel and of its shape, which are mostly the same. */
static const char *morph_name(loader *load, const struct aiString *joined)
{
    byte_span name = span_of_string(joined);
    size_t half = name.size / 2;
    bool is_doubled = name.size % 2 && name.data[half] == '.' && memcmp(name.data, name.data + half + 1, half) == 0;
    return import_text(load, is_doubled ? span_first(name, half) : name);
}

/* assimp gives 1 in place of the file's. The name starts with that of an FBX channel, which may have dots itself. */
static float morph_weight(loader *load, const struct aiString *joined)
{
    byte_span name = span_of_string(joined);
    float weight = 0;
    for (size_t size = name.size; size > 0; size--) {
        bool ends_a_name = size == name.size || name.data[size] == '.';
        if (ends_a_name && loader_recall(load, key_of_morph_weight(span_first(name, size)), &weight)) break;
    }
    return weight;
}

static void read_morphs(loader *load, builder_mesh *mesh, const struct aiMesh *source)
{
    if (source->mNumAnimMeshes <= mesh->morph_count) return;
    mesh->morph_count = source->mNumAnimMeshes;
    float *weights = KEEP(load, mesh->name, float, mesh->morph_count);
    mesh->morph_weights = weights;
    mesh->morph_names = KEEP(load, mesh->name, const char *, mesh->morph_count);
    for (uint32_t i = 0; weights && mesh->morph_names && i < mesh->morph_count; i++) {
        mesh->morph_names[i] = morph_name(load, &source->mAnimMeshes[i]->mName);
        weights[i] = morph_weight(load, &source->mAnimMeshes[i]->mName);
    }
}

static void read_mesh(import *import, uint32_t index)
{
    const struct aiNode *node = import->nodes.items[index];
    struct aiMesh *const *sources = import->scene->mMeshes;
    builder_mesh *mesh = &import->builder->meshes[index];
    mesh->name = import_name(import, &sources[node->mMeshes[0]]->mName);
    mesh->primitives = SCRATCH(import->load, mesh->name, builder_primitive, node->mNumMeshes * COUNT_OF(TOPOLOGIES));
    const uint16_t **bone_joints = SCRATCH(import->load, mesh->name, const uint16_t *, node->mNumMeshes);
    if (!loader_ok(import->load) || !import_skin(import, index, bone_joints)) return;
    for (uint32_t i = 0; i < node->mNumMeshes && loader_ok(import->load); i++) {
        read_morphs(import->load, mesh, sources[node->mMeshes[i]]);
        add_primitives(import, mesh, (imported_shape){sources[node->mMeshes[i]], bone_joints[i]});
    }
}

/* A mesh has the index of the first node that holds it. */
static void hold_mesh(import *import, uint32_t index)
{
    const struct aiNode *node = import->nodes.items[index];
    builder_holding *holdings = import->builder->holdings;
    if (import_is_hidden(node) && import->builder->rigs[index].shown) return; /* for its children alone */
    table_key key = {"meshes", node->mMeshes, node->mNumMeshes * sizeof *node->mMeshes};
    uint32_t first = index;
    if (!loader_recall(import->load, key, &first) && loader_remember(import->load, key, &first, sizeof first))
        read_mesh(import, index);
    if (!loader_ok(import->load)) return;
    holdings[index].mesh = first;
    holdings[index].skin = holdings[first].skin;
    builder_add_morph_weights(import->builder, index, first);
}

static bool shows_a_mesh(const asset_builder *builder, uint32_t node_count)
{
    for (uint32_t i = 0; i < node_count; i++)
        if (builder->nodes[i].visible && builder->holdings[i].mesh != OCHRE_NONE) return true;
    return false;
}

bool import_meshes(import *import)
{
    if (!builder_reserve_meshes(import->builder, NULL, import->nodes.count)) return false;
    for (uint32_t i = 0; i < import->nodes.count && loader_ok(import->load); i++)
        if (import->nodes.items[i]->mNumMeshes > 0) hold_mesh(import, i);

    ochre_skin *skins = KEEP(import->load, NULL, ochre_skin, import->skins.count);
    for (uint32_t i = 0; skins && i < import->skins.count; i++)
        skins[i] = import->skins.items[i];
    if (!skins || !builder_place_nodes(import->builder)) return false;
    if (import->scene->mNumMeshes > 0 && !shows_a_mesh(import->builder, import->nodes.count))
        loader_warn(import->load, NULL, NULL, "all its meshes are hidden");
    return builder_set_skins(import->builder, skins, import->skins.count);
}
