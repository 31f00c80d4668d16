/* The hierarchy, and the skins that hang on it. */
#include "formats/gltf/accessors.h"
#include "formats/gltf/json.h"

#include <string.h>

/* The specification requires this last row, and posing relies on it. */
static void make_affine(ochre_mat4 *matrix)
{
    matrix->m[3] = matrix->m[7] = matrix->m[11] = 0;
    matrix->m[15] = 1;
}

static void read_transform(gltf_reader *reader, const json_t *json, uint32_t index)
{
    ochre_node *node = &reader->nodes[index];
    double m[16];
    if (gltf_doubles(reader, json, "matrix", m, 16)) {
        affine local = {{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}}, {m[12], m[13], m[14]}};
        ochre_mat4 *kept = KEEP(reader, json, ochre_mat4, 1);
        if (kept) *kept = affine_rounded(local);
        reader->rigs[index].matrix = kept;
        reader->precise_locals[index] = local;
        node->local = ochre_mat4_decompose(affine_rounded(local));
        return;
    }
    double t[3] = {0};
    double r[4] = {0, 0, 0, 1};
    double s[3] = {1, 1, 1};
    gltf_doubles(reader, json, "translation", t, 3);
    gltf_doubles(reader, json, "rotation", r, 4);
    gltf_doubles(reader, json, "scale", s, 3);
    reader->precise_locals[index] = affine_trs(ochre_dv3(t[0], t[1], t[2]), r, s);
    node->local = (ochre_transform){
        .position = {(float)t[0], (float)t[1], (float)t[2]},
        .rotation = ochre_quat_normalize((ochre_quat){(float)r[0], (float)r[1], (float)r[2], (float)r[3]}),
        .scale = {(float)s[0], (float)s[1], (float)s[2]},
    };
}

static void read_morph_weights(gltf_reader *reader, const json_t *json, ochre_node *node, node_rig *rig)
{
    rig->first_morph = reader->contents->morph_weight_count;
    uint32_t index = gltf_index(reader, json, "mesh", "mesh", reader->mesh_count);
    const gltf_mesh *mesh = index == OCHRE_NONE ? NULL : &reader->meshes[index];
    float *weights = mesh && mesh->morph_count ? KEEP(reader, json, float, mesh->morph_count) : NULL;
    if (!weights) return;
    if (mesh->morph_count > INT32_MAX - rig->first_morph) {
        (void)GLTF_FAIL(reader, OCHRE_ERROR_LIMIT, json, NULL, "the nodes have too many morph weights");
        return;
    }
    memcpy(weights, mesh->morph_weights, mesh->morph_count * sizeof *weights);
    gltf_floats(reader, json, "weights", weights, mesh->morph_count);
    node->morph_count = mesh->morph_count;
    node->morph_weights = weights;
    node->morph_names = mesh->morph_names;
    reader->contents->morph_weight_count += mesh->morph_count;
}

static bool adopt_children(gltf_reader *reader, const json_t *json, uint32_t parent)
{
    uint32_t count;
    const json_t *children = gltf_array(reader, json, "children", &count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t child = gltf_index_at(reader, children, i, "node", reader->contents->shown.node_count);
        if (child == OCHRE_NONE) return false;
        if (reader->nodes[child].parent != OCHRE_NONE)
            return GLTF_INVALID(reader, json, "children", "node %u is already a child of node %u", child,
                                reader->nodes[child].parent);
        reader->nodes[child].parent = parent;
        reader->rigs[child].parent = parent;
    }
    return gltf_ok(reader);
}

/* Climbs from each node to the nearest one already placed, and then places that path from the top down. */
static bool order_nodes(gltf_reader *reader, const json_t *array, uint32_t count)
{
    uint32_t *order = KEEP(reader, array, uint32_t, count);
    uint32_t *path = SCRATCH(reader, array, uint32_t, count);
    uint32_t *climbed_from = SCRATCH(reader, array, uint32_t, count); /* plus 1 */
    if (!gltf_ok(reader)) return false;

    uint32_t placed = 0;
    for (uint32_t start = 0; start < count; start++) {
        uint32_t length = 0;
        uint32_t node = start;
        for (; node != OCHRE_NONE && !climbed_from[node]; node = reader->nodes[node].parent) {
            climbed_from[node] = start + 1;
            path[length++] = node;
        }
        if (node != OCHRE_NONE && climbed_from[node] == start + 1)
            return GLTF_INVALID(reader, json_array_get(array, node), NULL, "is its own ancestor");
        while (length > 0)
            order[placed++] = path[--length];
    }
    reader->contents->order = order;
    return true;
}

static bool is_finite(const ochre_mat4 *matrix)
{
    for (size_t i = 0; i < COUNT_OF(matrix->m); i++)
        if (!isfinite(matrix->m[i])) return false;
    return true;
}

static bool place_nodes(gltf_reader *reader, const json_t *array, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = reader->contents->order[i];
        ochre_node *node = &reader->nodes[index];
        const node_rig *rig = &reader->rigs[index];
        node->model_from_node = rig->matrix ? *rig->matrix : ochre_transform_matrix(node->local);
        node->visible = rig->shown;
        if (node->parent != OCHRE_NONE) {
            node->model_from_node = ochre_mat4_mul(reader->nodes[node->parent].model_from_node, node->model_from_node);
            node->visible = node->visible && reader->nodes[node->parent].visible;
        }
        if (!is_finite(&node->model_from_node))
            return GLTF_INVALID(reader, json_array_get(array, index), NULL, "its transform overflows a float");
    }
    return true;
}

bool gltf_read_nodes(gltf_reader *reader)
{
    uint32_t count;
    const json_t *array = gltf_objects(reader, reader->root, "nodes", &count);
    reader->nodes = KEEP(reader, array, ochre_node, count);
    reader->rigs = KEEP(reader, array, node_rig, count);
    reader->precise_locals = SCRATCH(reader, array, affine, count);
    if (!gltf_ok(reader)) return false;
    reader->contents->shown.nodes = reader->nodes;
    reader->contents->shown.node_count = count;
    reader->contents->rigs = reader->rigs;

    for (uint32_t i = 0; i < count; i++) {
        const json_t *json = json_array_get(array, i);
        reader->nodes[i] = (ochre_node){.name = gltf_name(reader, json), .parent = OCHRE_NONE};
        reader->rigs[i] = (node_rig){
            .parent = OCHRE_NONE,
            .visible_slot = OCHRE_NONE,
            .shown = gltf_bool(reader, json, "extensions.KHR_node_visibility.visible", true),
        };
        read_transform(reader, json, i);
        read_morph_weights(reader, json, &reader->nodes[i], &reader->rigs[i]);
    }
    for (uint32_t i = 0; i < count; i++)
        if (!adopt_children(reader, json_array_get(array, i), i)) return false;
    return order_nodes(reader, array, count) && place_nodes(reader, array, count);
}

static bool read_skin(gltf_reader *reader, const json_t *json, ochre_skin *skin)
{
    const json_t *array = gltf_array(reader, json, "joints", &skin->joint_count);
    if (skin->joint_count == 0) return GLTF_INVALID(reader, json, "joints", "is missing or empty");
    uint32_t *joints = KEEP(reader, json, uint32_t, skin->joint_count);
    ochre_mat4 *inverse_binds = KEEP(reader, json, ochre_mat4, skin->joint_count);
    const gltf_accessor *accessor = gltf_accessor_of(reader, json, "inverseBindMatrices", 16, 16);
    if (!gltf_ok(reader)) return false;
    *skin = (ochre_skin){gltf_name(reader, json), skin->joint_count, joints, inverse_binds};

    for (uint32_t i = 0; i < skin->joint_count; i++) {
        joints[i] = gltf_index_at(reader, array, i, "node", reader->contents->shown.node_count);
        inverse_binds[i] = ochre_mat4_identity();
    }
    if (accessor && accessor->count < skin->joint_count)
        return GLTF_INVALID(reader, json, "inverseBindMatrices", "has %u matrices for %u joints", accessor->count,
                            skin->joint_count);
    if (accessor && !gltf_read_floats(accessor, 0, skin->joint_count, (float *)inverse_binds, 16))
        return GLTF_INVALID(reader, json, "inverseBindMatrices", "holds a value that is not finite");
    for (uint32_t i = 0; i < skin->joint_count; i++)
        make_affine(&inverse_binds[i]);
    return gltf_ok(reader);
}

bool gltf_read_skins(gltf_reader *reader)
{
    contents *contents = reader->contents;
    uint32_t count;
    const json_t *array = gltf_objects(reader, reader->root, "skins", &count);
    ochre_skin *skins = KEEP(reader, array, ochre_skin, count);
    uint32_t *first_joints = KEEP(reader, array, uint32_t, count + 1);
    if (!gltf_ok(reader)) return false;
    for (uint32_t i = 0; i < count; i++) {
        if (!read_skin(reader, json_array_get(array, i), &skins[i])) return false;
        first_joints[i + 1] = first_joints[i] + skins[i].joint_count;
    }

    ochre_mat4 *rest_joints = reader->rest_joints = KEEP(reader, array, ochre_mat4, first_joints[count]);
    for (uint32_t i = 0; rest_joints && i < count; i++)
        for (uint32_t k = 0; k < skins[i].joint_count; k++)
            rest_joints[first_joints[i] + k] =
                ochre_mat4_mul(reader->nodes[skins[i].joints[k]].model_from_node, skins[i].inverse_binds[k]);
    contents->shown.skins = skins;
    contents->shown.skin_count = count;
    contents->first_joints = first_joints;
    contents->rest_joints = rest_joints;
    return gltf_ok(reader);
}
