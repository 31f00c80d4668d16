/* Two-bone inverse kinematics and look-at. Both work in the space of the parent of the highest node that they turn, so
 * a scaled or mirrored skeleton needs no special case. */
#include "animation/player.h"

#include "base/common.h"
#include "base/report.h"

#include <float.h>

/* The sine below which a limb counts as straight, and has no plane of its own. */
static const float STRAIGHT_SINE = 1e-4f;

typedef struct limb {
    ochre_transform upper, middle;
    ochre_vec3 end; /* in the middle joint's space */
} limb;

static ochre_vec3 in_parent_space(const ochre_player *player, uint32_t node, ochre_vec3 point)
{
    uint32_t parent = player->contents->rigs[node].parent;
    return parent == OCHRE_NONE ? point
                                : ochre_mat4_point(ochre_mat4_inverse(player->posture.model_from_nodes[parent]), point);
}

static void turn_node(ochre_player *player, uint32_t node, ochre_quat rotation, float weight)
{
    lanes *slot = &player->slots[contents_node_slot(player->contents, SLOT_ROTATION, node)];
    *slot = lanes_of_quat(ochre_quat_slerp(quat_of_lanes(*slot), ochre_quat_normalize(rotation), weight));
    player->stale = STALE_POSTURE;
}

/* A point of a node's own space, as an offset from that node in its parent's space. */
static ochre_vec3 offset_of(ochre_transform node, ochre_vec3 point)
{
    return ochre_quat_rotate(node.rotation, ochre_vec3_mul(node.scale, point));
}

static ochre_vec3 end_offset(const limb *limb)
{
    return offset_of(limb->upper, ochre_vec3_add(limb->middle.position, offset_of(limb->middle, limb->end)));
}

static float angle_between(ochre_vec3 a, ochre_vec3 b)
{
    a = ochre_vec3_normalize(a);
    b = ochre_vec3_normalize(b);
    return atan2f(ochre_vec3_length(ochre_vec3_cross(a, b)), ochre_vec3_dot(a, b));
}

/* Opens or closes the middle joint, by the law of cosines, until the limb spans `distance`. A straight limb folds away
 * from `pole`, which is an offset from the upper joint. */
static void bend(limb *limb, float distance, ochre_vec3 pole)
{
    ochre_vec3 back = ochre_vec3_scale(limb->middle.position, -1);
    ochre_vec3 forward = offset_of(limb->middle, limb->end);
    double upper = ochre_vec3_length(offset_of(limb->upper, back));
    double lower = ochre_vec3_length(offset_of(limb->upper, forward));
    if (upper == 0 || lower == 0) return;
    double cosine = (upper * upper + lower * lower - (double)distance * distance) / (2 * upper * lower);

    forward = ochre_vec3_normalize(forward);
    ochre_vec3 hinge = ochre_vec3_cross(ochre_vec3_normalize(back), forward);
    if (ochre_vec3_length(hinge) < STRAIGHT_SINE) {
        ochre_vec3 local_pole = ochre_mat4_direction(ochre_mat4_inverse(ochre_transform_matrix(limb->upper)), pole);
        hinge = ochre_vec3_cross(forward, ochre_vec3_normalize(local_pole));
    }
    if (ochre_vec3_length(hinge) < STRAIGHT_SINE) hinge = ochre_vec3_perpendicular(forward);
    limb->middle =
        ochre_transform_rotated(limb->middle, hinge, (float)acos(CLAMP(cosine, -1, 1)) - angle_between(back, forward));
}

/* Rolls the limb about the line to its end, until the middle joint is on the pole's side. */
static void roll(limb *limb, ochre_vec3 pole)
{
    ochre_vec3 axis = ochre_vec3_normalize(end_offset(limb));
    ochre_vec3 from = ochre_vec3_cross(axis, ochre_vec3_normalize(offset_of(limb->upper, limb->middle.position)));
    ochre_vec3 to = ochre_vec3_cross(axis, ochre_vec3_normalize(pole));
    if (ochre_vec3_length(from) < STRAIGHT_SINE || ochre_vec3_length(to) < STRAIGHT_SINE) return;
    float angle = atan2f(ochre_vec3_dot(ochre_vec3_cross(from, to), axis), ochre_vec3_dot(from, to));
    limb->upper = ochre_transform_rotated(limb->upper, axis, angle);
}

ochre_result ochre_player_reach(ochre_player *player, uint32_t end, ochre_vec3 target, const ochre_vec3 *pole,
                                float weight)
{
    TRY(player_check_node(player, end));
    TRY(player_check_vector(player, "target", target));
    if (pole) TRY(player_check_vector(player, "pole", *pole));
    TRY(player_check_range(player, "weight", weight, 0, 1));
    const contents *contents = player->contents;
    uint32_t middle = contents->rigs[end].parent;
    uint32_t upper = middle == OCHRE_NONE ? OCHRE_NONE : contents->rigs[middle].parent;
    if (upper == OCHRE_NONE)
        return FAIL(&contents->hooks, OCHRE_ERROR_ARGUMENT,
                    "%s: player: node %u cannot reach, since it has no grandparent", contents->shown.file_name, end);

    player_refresh(player);
    limb limb = {player_local(player, upper), player_local(player, middle), player_local(player, end).position};
    ochre_vec3 to_target = ochre_vec3_sub(in_parent_space(player, upper, target), limb.upper.position);
    ochre_vec3 to_pole =
        pole ? ochre_vec3_sub(in_parent_space(player, upper, *pole), limb.upper.position) : ochre_v3(0, 0, 0);
    bend(&limb, ochre_vec3_length(to_target), to_pole);
    limb.upper.rotation = ochre_quat_mul(ochre_quat_between(end_offset(&limb), to_target), limb.upper.rotation);
    roll(&limb, to_pole);
    turn_node(player, upper, limb.upper.rotation, weight);
    turn_node(player, middle, limb.middle.rotation, weight);
    return OCHRE_OK;
}

ochre_result ochre_player_look_at(ochre_player *player, uint32_t node, ochre_vec3 forward, ochre_vec3 target,
                                  float max_angle, float weight)
{
    TRY(player_check_node(player, node));
    TRY(player_check_range(player, "forward axis's length", ochre_vec3_length(forward), FLT_MIN, FLT_MAX));
    TRY(player_check_vector(player, "target", target));
    TRY(player_check_range(player, "greatest angle", max_angle, 0, INFINITY));
    TRY(player_check_range(player, "weight", weight, 0, 1));

    player_refresh(player);
    ochre_transform local = player_local(player, node);
    ochre_vec3 from = offset_of(local, forward);
    ochre_vec3 to = ochre_vec3_sub(in_parent_space(player, node, target), local.position);
    float angle = angle_between(from, to);
    turn_node(player, node, ochre_quat_mul(ochre_quat_between(from, to), local.rotation),
              angle > max_angle ? weight * max_angle / angle : weight);
    return OCHRE_OK;
}
