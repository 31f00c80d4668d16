#include "formats/assimp/import.h"

#include "formats/placement.h"

typedef struct skin_in_work {
    uint32_t node, count;
    uint32_t *joints;
    ochre_mat4 *inverse_binds;
} skin_in_work;

/* Meshes share a joint if they bind it alike. */
static uint16_t add_joint(loader *load, skin_in_work *skin, uint32_t node, ochre_mat4 inverse_bind)
{
    struct {
        ochre_mat4 inverse_bind;
        uint32_t holder, node, padding[2];
    } identity = {inverse_bind, skin->node, node};
    table_key key = {"joint", &identity, sizeof identity};
    uint16_t joint = (uint16_t)skin->count;
    if (loader_recall(load, key, &joint)) return joint;
    skin->joints[skin->count] = node;
    skin->inverse_binds[skin->count++] = inverse_bind;
    loader_remember(load, key, &joint, sizeof joint);
    return joint;
}

static uint16_t add_bone(import *import, skin_in_work *skin, const struct aiBone *bone)
{
    uint32_t node = import_find_node(import, span_of_string(&bone->mName));
    ochre_mat4 inverse_bind = import_matrix(&bone->mOffsetMatrix);
    if (node != OCHRE_NONE && matrix_is_finite(&inverse_bind)) return add_joint(import->load, skin, node, inverse_bind);
    loader_defect(import->load, "its vertices follow their mesh", import_name(import, &bone->mName), NULL,
                  "the joint has no node, or no finite bind matrix");
    return add_joint(import->load, skin, skin->node, ochre_mat4_identity());
}

static bool has_loose_vertices(loader *load, const struct aiMesh *mesh)
{
    bool *is_weighted = SCRATCH(load, NULL, bool, mesh->mNumVertices);
    if (!is_weighted) return false;
    for (uint32_t i = 0; i < mesh->mNumBones; i++) {
        for (uint32_t k = 0; k < mesh->mBones[i]->mNumWeights; k++) {
            struct aiVertexWeight weight = mesh->mBones[i]->mWeights[k];
            if (weight.mWeight > 0 && weight.mVertexId < mesh->mNumVertices) is_weighted[weight.mVertexId] = true;
        }
    }
    return memchr(is_weighted, false, mesh->mNumVertices) != NULL;
}

bool import_skin(import *import, uint32_t node, const uint16_t **bone_joints)
{
    loader *load = import->load;
    const struct aiNode *holder = import->nodes.items[node];
    struct aiMesh *const *meshes = import->scene->mMeshes;
    const char *name = import->builder->nodes[node].name;
    uint64_t bone_count = 0;
    for (uint32_t i = 0; i < holder->mNumMeshes; i++)
        bone_count += meshes[holder->mMeshes[i]]->mNumBones;
    if (bone_count == 0) return true;
    if (bone_count > UINT16_MAX)
        return LOAD_FAIL(load, OCHRE_ERROR_LIMIT, name, NULL, "has more than %u joints", UINT16_MAX);

    skin_in_work skin = {node, 0, KEEP(load, name, uint32_t, bone_count + 1),
                         KEEP(load, name, ochre_mat4, bone_count + 1)};
    /* A vertex with no weight follows the first joint, and in these formats it stays with its mesh. */
    for (uint32_t i = 0; i < holder->mNumMeshes && loader_ok(load); i++)
        if (has_loose_vertices(load, meshes[holder->mMeshes[i]])) add_joint(load, &skin, node, ochre_mat4_identity());
    for (uint32_t i = 0; i < holder->mNumMeshes && loader_ok(load); i++) {
        const struct aiMesh *mesh = meshes[holder->mMeshes[i]];
        uint16_t *joints = SCRATCH(load, name, uint16_t, mesh->mNumBones + 1);
        for (uint32_t k = 0; joints && k < mesh->mNumBones; k++)
            joints[k] = add_bone(import, &skin, mesh->mBones[k]);
        bone_joints[i] = joints;
    }
    import->builder->holdings[node].skin = import->skins.count;
    return loader_ok(load) &&
           ARRAY_PUSH(&load->hooks, &import->skins, (ochre_skin){name, skin.count, skin.joints, skin.inverse_binds});
}
