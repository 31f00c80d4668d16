/* The nodes at rest, and the skins that hang on them. */
#include "formats/builder/stages.h"

#include "formats/placement.h"

bool builder_reserve_nodes(asset_builder *builder, const void *owner, uint32_t count)
{
    loader *load = builder->load;
    builder->nodes = KEEP(load, owner, ochre_node, count);
    builder->rigs = KEEP(load, owner, node_rig, count);
    builder->precise_locals = SCRATCH(load, owner, affine, count);
    builder->holdings = SCRATCH(load, owner, builder_holding, count);
    if (!loader_ok(load)) return false;
    builder->contents->shown.nodes = builder->nodes;
    builder->contents->shown.node_count = count;
    builder->contents->rigs = builder->rigs;
    for (uint32_t i = 0; i < count; i++) {
        builder->nodes[i] = (ochre_node){.name = "", .parent = OCHRE_NONE, .local = ochre_transform_identity()};
        builder->rigs[i] = (node_rig){.visible_slot = OCHRE_NONE, .shown = true};
        builder->precise_locals[i] = affine_translate((ochre_dvec3){0});
        builder->holdings[i] = (builder_holding){NULL, OCHRE_NONE, OCHRE_NONE, OCHRE_NONE, OCHRE_NONE};
    }
    return true;
}

void builder_set_trs(asset_builder *builder, uint32_t node, ochre_dvec3 translation, const double rotation[4],
                     const double scale[3])
{
    builder->precise_locals[node] = affine_trs(translation, rotation, scale);
    builder->rigs[node].matrix = NULL;
    builder->nodes[node].local = (ochre_transform){
        .position = ochre_vec3_from_dvec3(translation),
        .rotation = ochre_quat_normalize(
            (ochre_quat){(float)rotation[0], (float)rotation[1], (float)rotation[2], (float)rotation[3]}),
        .scale = {(float)scale[0], (float)scale[1], (float)scale[2]},
    };
}

void builder_set_matrix(asset_builder *builder, uint32_t node, affine local)
{
    ochre_mat4 *kept = KEEP(builder->load, builder->holdings[node].owner, ochre_mat4, 1);
    if (!kept) return;
    *kept = affine_rounded(local);
    builder->precise_locals[node] = local;
    builder->rigs[node].matrix = kept;
    builder->nodes[node].local = ochre_mat4_decompose(*kept);
}

float *builder_add_morph_weights(asset_builder *builder, uint32_t node, uint32_t mesh)
{
    const builder_mesh *source = &builder->meshes[mesh];
    float *weights =
        source->morph_count ? KEEP(builder->load, builder->holdings[node].owner, float, source->morph_count) : NULL;
    if (!weights) return NULL;
    memcpy(weights, source->morph_weights, source->morph_count * sizeof *weights);
    builder->nodes[node].morph_count = source->morph_count;
    builder->nodes[node].morph_weights = weights;
    builder->nodes[node].morph_names = source->morph_names;
    return weights;
}

/* Climbs from each node to the nearest one already placed, and then places that path from the top down. */
static bool order_nodes(asset_builder *builder, uint32_t count)
{
    uint32_t *order = KEEP(builder->load, NULL, uint32_t, count);
    uint32_t *path = SCRATCH(builder->load, NULL, uint32_t, count);
    bool *climbed = SCRATCH(builder->load, NULL, bool, count);
    if (!loader_ok(builder->load)) return false;

    uint32_t placed = 0;
    for (uint32_t start = 0; start < count; start++) {
        uint32_t length = 0;
        for (uint32_t node = start; node != OCHRE_NONE && !climbed[node]; node = builder->nodes[node].parent) {
            climbed[node] = true;
            path[length++] = node;
        }
        while (length > 0)
            order[placed++] = path[--length];
    }
    builder->contents->order = order;
    return true;
}

static void place_node(asset_builder *builder, uint32_t index)
{
    ochre_node *node = &builder->nodes[index];
    const node_rig *rig = &builder->rigs[index];
    node->model_from_node = rig->matrix ? *rig->matrix : ochre_transform_matrix(node->local);
    node->visible = rig->shown;
    if (node->parent == OCHRE_NONE) return;
    node->model_from_node = ochre_mat4_mul(builder->nodes[node->parent].model_from_node, node->model_from_node);
    node->visible = node->visible && builder->nodes[node->parent].visible;
}

bool builder_place_nodes(asset_builder *builder)
{
    contents *contents = builder->contents;
    uint32_t count = contents->shown.node_count;
    if (!order_nodes(builder, count)) return false;
    for (uint32_t i = 0; i < count; i++) {
        if (builder->nodes[i].morph_count > INT32_MAX - contents->morph_weight_count)
            return LOAD_FAIL(builder->load, OCHRE_ERROR_LIMIT, NULL, NULL, "the nodes have too many morph weights");
        builder->rigs[i].parent = builder->nodes[i].parent;
        builder->rigs[i].first_morph = contents->morph_weight_count;
        contents->morph_weight_count += builder->nodes[i].morph_count;
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t node = contents->order[i];
        place_node(builder, node);
        if (matrix_is_finite(&builder->nodes[node].model_from_node)) continue;
        loader_defect(builder->load, "it is hidden", builder->holdings[node].owner, NULL,
                      "its transform overflows a float");
        builder_set_trs(builder, node, (ochre_dvec3){0}, (double[4]){0}, (double[3]){0});
        builder->rigs[node].shown = false;
        place_node(builder, node);
    }
    return loader_ok(builder->load);
}

bool builder_set_skins(asset_builder *builder, const ochre_skin *skins, uint32_t count)
{
    uint32_t *first_joints = KEEP(builder->load, NULL, uint32_t, count + 1);
    if (!first_joints) return false;
    for (uint32_t i = 0; i < count; i++)
        first_joints[i + 1] = first_joints[i] + skins[i].joint_count;

    ochre_mat4 *rest_joints = builder->rest_joints = KEEP(builder->load, NULL, ochre_mat4, first_joints[count]);
    for (uint32_t i = 0; rest_joints && i < count; i++)
        for (uint32_t k = 0; k < skins[i].joint_count; k++)
            rest_joints[first_joints[i] + k] =
                ochre_mat4_mul(builder->nodes[skins[i].joints[k]].model_from_node, skins[i].inverse_binds[k]);
    contents *contents = builder->contents;
    contents->shown.skins = skins;
    contents->shown.skin_count = count;
    contents->first_joints = first_joints;
    contents->rest_joints = rest_joints;
    return loader_ok(builder->load);
}
