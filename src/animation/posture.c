/* From slots to matrices. This is most of what a crowd costs, so it works on whole columns of affine matrices. */
#include "animation/player.h"

#include "base/hash.h"

typedef struct columns {
    lanes x, y, z, origin;
} columns;

static inline columns load(const ochre_mat4 *matrix)
{
    const lanes *column = (const lanes *)matrix->m;
    return (columns){column[0], column[1], column[2], column[3]};
}

/* The vector's coordinates lie `step` apart. */
static inline lanes turn(const columns *outer, const float *vector, size_t step)
{
    return outer->x * vector[0] + outer->y * vector[step] + outer->z * vector[2 * step];
}

/* The inner matrix is given as its axes, which lie four times `step` apart, and its origin. */
static inline void store_product(const ochre_mat4 *outer_matrix, const float *axes, size_t step, const float *origin,
                                 ochre_mat4 *out)
{
    const columns outer = load(outer_matrix);
    const columns product = {turn(&outer, axes, step), turn(&outer, axes + 4 * step, step),
                             turn(&outer, axes + 8 * step, step), turn(&outer, origin, 1) + outer.origin};
    lanes *column = (lanes *)out->m;
    column[0] = product.x;
    column[1] = product.y;
    column[2] = product.z;
    column[3] = product.origin;
}

/* Four nodes at once, one in each lane. `axes` is indexed as a matrix is. */
static inline void compose(const lanes *rotations, const lanes *scales, const uint32_t nodes[4], lanes axes[12])
{
    lanes q[4];
    lanes scale[4];
    lanes_transpose(rotations[nodes[0]], rotations[nodes[1]], rotations[nodes[2]], rotations[nodes[3]], q);
    lanes_transpose(scales[nodes[0]], scales[nodes[1]], scales[nodes[2]], scales[nodes[3]], scale);
    const lanes twice[] = {q[0] + q[0], q[1] + q[1], q[2] + q[2]};
#pragma GCC unroll 3
    for (size_t i = 0; i < 3; i++) {
        size_t j = (i + 1) % 3;
        size_t k = (i + 2) % 3;
        axes[4 * i + i] = (1 - q[j] * twice[j] - q[k] * twice[k]) * scale[i];
        axes[4 * j + k] = (q[j] * twice[k] + twice[i] * q[3]) * scale[j];
        axes[4 * k + j] = (q[j] * twice[k] - twice[i] * q[3]) * scale[k];
    }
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
    for (uint32_t first = 0, last = contents->shown.node_count - 1; first < last + 1; first += 4) {
        const uint32_t nodes[] = {order[first], order[MIN(first + 1, last)], order[MIN(first + 2, last)],
                                  order[MIN(first + 3, last)]};
        lanes axes[12];
        compose(rotations, scales, nodes, axes);
        /* Past the end, the last node is placed again. */
#pragma GCC unroll 4
        for (uint32_t i = 0; i < 4; i++) {
            uint32_t node = nodes[i];
            const node_rig *rig = &rigs[node];
            const ochre_mat4 *parent = rig->parent == OCHRE_NONE ? &identity : &matrices[rig->parent];
            if (rig->matrix && is_at_rest(player, node))
                store_product(parent, rig->matrix->m, 1, rig->matrix->m + 12, &matrices[node]);
            else
                store_product(parent, (const float *)axes + i, 4, (const float *)&translations[node], &matrices[node]);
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
            const float *inverse_bind = skin.inverse_binds[joint].m;
            store_product(&matrices[skin.joints[joint]], inverse_bind, 1, inverse_bind + 12, out++);
        }
    }
}

WITH_WIDE_CLONE static void place_all(ochre_player *player)
{
    place_nodes(player);
    place_joints(player);
}

WITH_WIDE_CLONE static uint64_t hash_nodes(const ochre_player *player)
{
    return hash_mix(lanes_hash(player->slots, NODE_SLOTS * player->contents->shown.node_count));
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
    if (contents->precise_nodes)
        place_precisely(player);
    else
        place_all(player);
    if (contents->shown.skin_count) player->posture.hash = hash_nodes(player);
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
