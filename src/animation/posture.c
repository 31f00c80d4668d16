/* From slots to matrices. This is most of what a crowd costs, so it works on whole columns of affine matrices. */
#include "animation/player.h"

typedef struct columns {
    lanes x, y, z, origin;
} columns;

static inline columns load(const ochre_mat4 *matrix)
{
    const lanes *column = (const lanes *)matrix->m;
    return (columns){column[0], column[1], column[2], column[3]};
}

static inline lanes turn(const columns *outer, lanes v)
{
    return outer->x * v[0] + outer->y * v[1] + outer->z * v[2];
}

static inline void store_product(const columns *outer, const columns *inner, ochre_mat4 *out)
{
    lanes *column = (lanes *)out->m;
    column[0] = turn(outer, inner->x);
    column[1] = turn(outer, inner->y);
    column[2] = turn(outer, inner->z);
    column[3] = turn(outer, inner->origin) + outer->origin;
}

/* The fourth lanes mean nothing, and store_product does not read them. */
static inline columns compose(lanes q, lanes translation, lanes scale)
{
    lanes twice = q + q;
    lanes squares = q * twice;
    lanes diagonal = 1 - __builtin_shufflevector(squares, squares, 1, 2, 0, 3) -
                     __builtin_shufflevector(squares, squares, 2, 0, 1, 3);
    lanes products = __builtin_shufflevector(q, q, 1, 2, 0, 3) * __builtin_shufflevector(twice, twice, 2, 0, 1, 3);
    lanes plus = products + twice * q[3];
    lanes minus = products - twice * q[3];
    return (columns){
        (lanes){diagonal[0], plus[2], minus[1]} * scale[0],
        (lanes){minus[2], diagonal[1], plus[0]} * scale[1],
        (lanes){plus[1], minus[0], diagonal[2]} * scale[2],
        translation,
    };
}

static bool slot_is_at_rest(const ochre_player *player, node_slot kind, uint32_t node)
{
    uint32_t slot = contents_node_slot(player->contents, kind, node);
    lanes difference = player->slots[slot] - player->contents->rest[slot];
    return lanes_dot(difference, difference) == 0;
}

static bool is_at_rest(const ochre_player *player, uint32_t node)
{
    for (node_slot kind = 0; kind < NODE_SLOTS; kind++)
        if (!slot_is_at_rest(player, kind, node)) return false;
    return true;
}

/* What no clip has changed keeps all the digits that the file gave it. */
static affine precise_local(const ochre_player *player, uint32_t node)
{
    const contents *contents = player->contents;
    affine local = contents->precise_locals[node];
    if (!slot_is_at_rest(player, SLOT_TRANSLATION, node)) {
        ochre_vec3 offset = vec3_of_lanes(player->slots[contents_node_slot(contents, SLOT_TRANSLATION, node)]);
        local.translation =
            ochre_dvec3_add(ochre_dvec3_from_vec3(contents->translation_bases[node]), ochre_dvec3_from_vec3(offset));
    }
    if (slot_is_at_rest(player, SLOT_ROTATION, node) && slot_is_at_rest(player, SLOT_SCALE, node)) return local;
    lanes q = player->slots[contents_node_slot(contents, SLOT_ROTATION, node)];
    lanes scale = player->slots[contents_node_slot(contents, SLOT_SCALE, node)];
    return affine_trs(local.translation, (double[]){q[0], q[1], q[2], q[3]}, (double[]){scale[0], scale[1], scale[2]});
}

static void place_precisely(ochre_player *player)
{
    const contents *contents = player->contents;
    affine *nodes = player->posture.precise_nodes;
    for (uint32_t i = 0; i < contents->shown.node_count; i++) {
        uint32_t node = contents->order[i];
        uint32_t parent = contents->rigs[node].parent;
        affine local = precise_local(player, node);
        nodes[node] = parent == OCHRE_NONE ? local : affine_mul(nodes[parent], local);
        player->posture.model_from_nodes[node] = affine_rounded(nodes[node]);
    }
    place_precise_joints(contents, nodes, player->posture.joints);
}

static void place_nodes(ochre_player *player)
{
    const ochre_mat4 identity = ochre_mat4_identity();
    const contents *contents = player->contents;
    const uint32_t *order = contents->order;
    const node_rig *rigs = contents->rigs;
    const lanes *rotations = player->slots + contents_node_slot(contents, SLOT_ROTATION, 0);
    const lanes *translations = player->slots + contents_node_slot(contents, SLOT_TRANSLATION, 0);
    const lanes *scales = player->slots + contents_node_slot(contents, SLOT_SCALE, 0);
    ochre_mat4 *matrices = player->posture.model_from_nodes;
    for (uint32_t i = 0, count = contents->shown.node_count; i < count; i++) {
        uint32_t node = order[i];
        const node_rig *rig = &rigs[node];
        columns parent = load(rig->parent == OCHRE_NONE ? &identity : &matrices[rig->parent]);
        if (rig->matrix && is_at_rest(player, node)) {
            columns given = load(rig->matrix);
            store_product(&parent, &given, &matrices[node]);
        } else {
            columns local = compose(rotations[node], translations[node], scales[node]);
            store_product(&parent, &local, &matrices[node]);
        }
    }
}

static void place_joints(ochre_player *player)
{
    const ochre_contents *shown = &player->contents->shown;
    const ochre_mat4 *matrices = player->posture.model_from_nodes;
    ochre_mat4 *out = player->posture.joints;
    for (uint32_t i = 0; i < shown->skin_count; i++) {
        const ochre_skin skin = shown->skins[i];
        for (uint32_t joint = 0; joint < skin.joint_count; joint++) {
            columns node = load(&matrices[skin.joints[joint]]);
            columns inverse_bind = load(&skin.inverse_binds[joint]);
            store_product(&node, &inverse_bind, out++);
        }
    }
}

static void find_visible(ochre_player *player)
{
    const contents *contents = player->contents;
    for (uint32_t i = 0; i < contents->shown.node_count; i++) {
        uint32_t node = contents->order[i];
        const node_rig *rig = &contents->rigs[node];
        bool shown = rig->visible_slot == OCHRE_NONE ? rig->shown : player->slots[rig->visible_slot][0] >= 0.5f;
        player->visible[node] = shown && (rig->parent == OCHRE_NONE || player->visible[rig->parent]);
    }
}

void player_refresh(ochre_player *player)
{
    if (player->stale == STALE_NOTHING) return;
    if (player->stale == STALE_SLOTS) player_blend(player);
    player->stale = STALE_NOTHING;

    const contents *contents = player->contents;
    if (contents->precise_nodes) {
        place_precisely(player);
    } else {
        place_nodes(player);
        place_joints(player);
    }
    for (uint32_t i = 0; i < contents->morph_weight_count; i++)
        player->posture.morph_weights[i] = player->slots[NODE_SLOTS * contents->shown.node_count + i][0];
    if (contents->animates_visibility) find_visible(player);
}

ochre_transform player_local(const ochre_player *player, uint32_t node)
{
    ochre_vec3 offset = vec3_of_lanes(player->slots[contents_node_slot(player->contents, SLOT_TRANSLATION, node)]);
    return (ochre_transform){
        .position = ochre_vec3_add(contents_translation_base(player->contents, node), offset),
        .rotation = quat_of_lanes(player->slots[contents_node_slot(player->contents, SLOT_ROTATION, node)]),
        .scale = vec3_of_lanes(player->slots[contents_node_slot(player->contents, SLOT_SCALE, node)]),
    };
}

void player_place(const ochre_player *player, const posture *posture, placement *placement)
{
    const ochre_part *part = placement->part;
    placement->model_from_node = &posture->model_from_nodes[part->node];
    if (placement->precise) placement->precise = &posture->precise_nodes[placement_node(player->contents, part)];
    placement->morph_weights = posture->morph_weights + player->contents->rigs[part->node].first_morph;
    if (player->contents->animates_visibility) placement->visible = player->visible[part->node];
    if (placement->joints) placement->joints = posture->joints + player->contents->first_joints[part->skin];
}
