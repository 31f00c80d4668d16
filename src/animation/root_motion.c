/* Root motion: the rigid motion on the ground that takes the root from where its clip starts to where it is. The root's
 * ancestors are taken to be at rest. */
#include "animation/player.h"
#include "animation/sample.h"

#include "base/common.h"

/* The root in one clip. */
typedef struct root_path {
    const clip_keys *keys;
    uint32_t rotation_channel, translation_channel;
    ochre_transform rest;
    ochre_vec3 base; /* of its translation keys */
    ochre_mat4 model_from_parent, parent_from_model;
    ochre_vec3 up; /* the axis in the parent's space that turns the model about +Y */
} root_path;

static root_path path_of(const ochre_player *player, uint32_t clip)
{
    const contents *contents = player->contents;
    const ochre_node *root = &contents->shown.nodes[player->root];
    const clip_keys *keys = player_keys(player, clip);
    root_path path = {
        .keys = keys,
        .rotation_channel = clip_find_channel(keys, contents_node_slot(contents, SLOT_ROTATION, player->root)),
        .translation_channel = clip_find_channel(keys, contents_node_slot(contents, SLOT_TRANSLATION, player->root)),
        .rest = root->local,
        .base = contents_translation_base(contents, player->root),
        .model_from_parent =
            root->parent == OCHRE_NONE ? ochre_mat4_identity() : contents->shown.nodes[root->parent].model_from_node,
    };
    path.parent_from_model = ochre_mat4_inverse(path.model_from_parent);
    float handedness = ochre_mat4_mirrors(path.model_from_parent) ? -1 : 1;
    path.up = ochre_vec3_normalize(ochre_mat4_direction(path.parent_from_model, ochre_v3(0, handedness, 0)));
    return path;
}

/* In model space. */
static ochre_vec3 position_at(const root_path *path, float seconds)
{
    ochre_vec3 local = path->rest.position;
    if (path->translation_channel != OCHRE_NONE)
        local = ochre_vec3_add(path->base,
                               vec3_of_lanes(clip_sample_channel(path->keys, path->translation_channel, seconds)));
    return ochre_mat4_point(path->model_from_parent, local);
}

/* The twist about the up axis, of the rotation since the clip's start. */
static float yaw_at(const root_path *path, float seconds)
{
    if (path->rotation_channel == OCHRE_NONE) return 0;
    ochre_quat start = quat_of_lanes(clip_sample_channel(path->keys, path->rotation_channel, 0));
    ochre_quat now = quat_of_lanes(clip_sample_channel(path->keys, path->rotation_channel, seconds));
    ochre_quat change = ochre_quat_mul(now, ochre_quat_conjugate(start));
    return 2 * atan2f(ochre_vec3_dot(ochre_v3(change.x, change.y, change.z), path->up), change.w);
}

/* Drops the height too. */
static ochre_vec3 turn_on_ground(ochre_vec3 v, float yaw)
{
    float sine = sinf(yaw);
    float cosine = cosf(yaw);
    return ochre_v3(cosine * v.x + sine * v.z, 0, cosine * v.z - sine * v.x);
}

ochre_root_motion root_step(const ochre_player *player, uint32_t clip, float from, float to)
{
    root_path path = path_of(player, clip);
    float yaw_before = yaw_at(&path, from);
    float yaw = remainderf(yaw_at(&path, to) - yaw_before, 2 * OCHRE_PI);
    ochre_vec3 travel = turn_on_ground(ochre_vec3_sub(position_at(&path, to), position_at(&path, from)), -yaw_before);

    /* The model turns about its origin, and the root about itself. */
    ochre_vec3 pivot = position_at(&path, 0);
    ochre_vec3 swing = ochre_vec3_sub(turn_on_ground(pivot, 0), turn_on_ground(pivot, yaw));
    return (ochre_root_motion){ochre_vec3_add(travel, swing), yaw};
}

ochre_root_motion root_then(ochre_root_motion first, ochre_root_motion second)
{
    return (ochre_root_motion){ochre_vec3_add(first.translation, turn_on_ground(second.translation, first.yaw)),
                               first.yaw + second.yaw};
}

void root_strip(const ochre_player *player, uint32_t clip, float seconds, lanes *samples)
{
    root_path path = path_of(player, clip);
    if (path.translation_channel != OCHRE_NONE) {
        ochre_vec3 position = position_at(&path, 0);
        position.y = position_at(&path, seconds).y;
        samples[path.translation_channel] =
            lanes_of_vec3(ochre_vec3_sub(ochre_mat4_point(path.parent_from_model, position), path.base));
    }
    if (path.rotation_channel != OCHRE_NONE) {
        ochre_quat back = ochre_quat_axis_angle(path.up, -yaw_at(&path, seconds));
        samples[path.rotation_channel] =
            lanes_of_quat(ochre_quat_mul(back, quat_of_lanes(samples[path.rotation_channel])));
    }
}

ochre_result ochre_player_set_root(ochre_player *player, uint32_t node)
{
    if (!player) return player_check_node(player, node);
    if (node != OCHRE_NO_ROOT) TRY(player_check_node(player, node));
    player->root = node == OCHRE_NO_ROOT ? OCHRE_NONE : node;
    player->stale = STALE_SLOTS;
    return OCHRE_OK;
}

ochre_root_motion ochre_player_root_motion(const ochre_player *player)
{
    return player ? player->motion : (ochre_root_motion){0};
}
