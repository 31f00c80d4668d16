#include "formats/assimp/import.h"

static table_key key_of_name(byte_span name)
{
    return (table_key){"node", name.data, name.size};
}

uint32_t import_find_node(const import *import, byte_span name)
{
    uint32_t node;
    return loader_recall(import->load, key_of_name(name), &node) ? node : OCHRE_NONE;
}

/* Breadth first, so that the children of each node follow one another. */
static bool list_nodes(import *import)
{
    const ochre_hooks *hooks = &import->load->hooks;
    bool listed = ARRAY_PUSH(hooks, &import->nodes, import->scene->mRootNode);
    for (uint32_t i = 0; listed && i < import->nodes.count; i++) {
        const struct aiNode *node = import->nodes.items[i];
        for (uint32_t k = 0; listed && k < node->mNumChildren; k++)
            listed = ARRAY_PUSH(hooks, &import->nodes, node->mChildren[k]);
    }
    return listed;
}

/* Bones name their nodes. Where a mesh has the name of a joint, they mean the joint. */
static void remember_name(import *import, uint32_t index)
{
    const struct aiNode *node = import->nodes.items[index];
    uint32_t rival = import_find_node(import, span_of_string(&node->mName));
    if (rival == OCHRE_NONE || rival == 0 || (import->nodes.items[rival]->mNumMeshes > 0 && node->mNumMeshes == 0))
        loader_remember(import->load, key_of_name(span_of_string(&node->mName)), &index, sizeof index);
}

bool import_is_hidden(const struct aiNode *node)
{
    const float *visibility = import_metadata(node->mMetaData, "Visibility", AI_FLOAT);
    const bool *shows = import_metadata(node->mMetaData, "Show", AI_BOOL);
    return (visibility && *visibility == 0) || (shows && !*shows);
}

static void read_node(import *import, uint32_t index)
{
    asset_builder *builder = import->builder;
    const struct aiNode *node = import->nodes.items[index];
    ochre_mat4 local = import_matrix(&node->mTransformation);
    if (index > 0) builder->nodes[index].name = import_name(import, &node->mName);
    if (index == 0) local = ochre_mat4_mul(local, ochre_mat4_translate(import->dialect.origin));
    if (index == 0 && import->dialect.model_from_file)
        local = ochre_mat4_mul(import->dialect.model_from_file(import->scene, import->dialect.user), local);
    if (index == 0 && import->dialect.has_no_up && import->load->options->up == OCHRE_UP_Z)
        local = ochre_mat4_mul(import_from_z_up(1), local);
    /* In Blender, what hangs on a hidden node still shows. */
    builder->rigs[index].shown = !import_is_hidden(node) || (import->dialect.is_from_blender && node->mNumChildren > 0);
    builder->holdings[index].owner = builder->nodes[index].name;
    builder_set_matrix(builder, index, affine_of_mat4(local));
    remember_name(import, index);
}

bool import_nodes(import *import)
{
    if (!list_nodes(import) || !builder_reserve_nodes(import->builder, NULL, import->nodes.count)) return false;
    uint32_t child = 1;
    for (uint32_t i = 0; i < import->nodes.count && loader_ok(import->load); i++) {
        read_node(import, i);
        for (uint32_t k = 0; k < import->nodes.items[i]->mNumChildren; k++)
            import->builder->nodes[child++].parent = i;
    }
    return loader_ok(import->load);
}
