/* A player's life, its checks, and what can be read from it and set by hand. */
#include "animation/player.h"

#include "base/common.h"
#include "base/report.h"

#include <float.h>

/* Hands out the next array of a block; with a null block it only measures. */
static void *carve(uint8_t *block, size_t *used, size_t count, size_t size)
{
    size_t start = *used;
    *used += align_up(count * size, sizeof(lanes));
    return block ? block + start : NULL;
}

static bool has_rigid_part(const ochre_contents *shown)
{
    for (uint32_t i = 0; i < shown->part_count; i++)
        if (shown->parts[i].skin == OCHRE_NONE) return true;
    return false;
}

/* A player is one block, so that a crowd is read from memory in order. Returns its size. */
static size_t lay_out(ochre_player *player, uint8_t *block)
{
    const contents *contents = player->contents;
    uint32_t node_count = contents->shown.node_count;
    size_t used = align_up(sizeof *player, sizeof(lanes));
    player->visible = carve(block, &used, node_count, sizeof(bool));
    if (contents->slot_count > MAX_STACK_SLOTS) {
        player->space.samples = carve(block, &used, contents->slot_count, sizeof(lanes));
        player->space.sums = carve(block, &used, contents->slot_count, sizeof(lanes));
        player->space.weights = carve(block, &used, contents->slot_count, sizeof(float));
    }
    player->slots = carve(block, &used, contents->slot_count, sizeof(lanes));

    /* Skinned parts move by their joints alone, and have no use for last frame's nodes. */
    player->posture.model_from_nodes = carve(block, &used, node_count, sizeof(ochre_mat4));
    player->previous.model_from_nodes = has_rigid_part(&contents->shown)
                                            ? carve(block, &used, node_count, sizeof(ochre_mat4))
                                            : player->posture.model_from_nodes;
    posture *postures[] = {&player->posture, &player->previous};
    for (size_t i = 0; i < COUNT_OF(postures); i++) {
        if (contents->precise_nodes) postures[i]->precise_nodes = carve(block, &used, node_count, sizeof(affine));
        postures[i]->joints =
            carve(block, &used, contents->first_joints[contents->shown.skin_count], sizeof(ochre_mat4));
        postures[i]->morph_weights = carve(block, &used, contents->morph_weight_count, sizeof(float));
    }
    return used;
}

ochre_result ochre_player_create(const ochre_contents *contents, ochre_player **out)
{
    if (out) *out = NULL;
    const ochre_hooks *hooks = contents ? &contents_of(contents)->hooks : NULL;
    if (!contents || !out)
        return FAIL(hooks, OCHRE_ERROR_ARGUMENT,
                    "a player needs a model's contents, which a streamed one has only once it is ready, and a place "
                    "for the result");
    TRY(contents_provide_jobs(contents_of(contents)));
    ochre_player initial = {.contents = contents_of(contents), .stale = STALE_SLOTS, .root = OCHRE_NONE};
    ochre_player *player = memory_allocate(hooks, lay_out(&initial, NULL), 1);
    if (!player) return OCHRE_ERROR_MEMORY;

    *player = initial;
    lay_out(player, (uint8_t *)player);
    contents_retain(player->contents);
    for (uint32_t i = 0; i < OCHRE_MAX_LAYERS; i++)
        player->layers[i] = (layer){.lead_clip = OCHRE_NONE, .speed = 1, .weight = 1, .fade_progress = 1};
    for (uint32_t i = 0; i < contents->node_count; i++)
        player->visible[i] = contents->nodes[i].visible;
    *out = player;
    return OCHRE_OK;
}

void ochre_player_destroy(ochre_player *player)
{
    if (!player) return;
    const contents *contents = player->contents;
    for (uint32_t i = 0; i < OCHRE_MAX_LAYERS; i++) {
        memory_free(&contents->hooks, player->layers[i].tracks.items);
        memory_free(&contents->hooks, player->layers[i].mask);
    }
    player_free_added_clips(player);
    memory_free(&contents->hooks, player->held.items);
    memory_free(&contents->hooks, player->marks.items);
    memory_free(&contents->hooks, player->events.items);
    memory_free(&contents->hooks, player);
    contents_release(contents);
}

ochre_result player_check_index(const ochre_player *player, const char *noun, uint32_t index, uint32_t count)
{
    if (!player) return FAIL(NULL, OCHRE_ERROR_ARGUMENT, "the player is null");
    if (index < count) return OCHRE_OK;
    const contents *contents = player->contents;
    if (index == OCHRE_NONE)
        return FAIL(&contents->hooks, OCHRE_ERROR_ARGUMENT,
                    "%s: player: the %s is OCHRE_NONE, as from a name that was not found", contents->shown.file_name,
                    noun);
    return FAIL(&contents->hooks, OCHRE_ERROR_ARGUMENT, "%s: player: %s %u does not exist; there are %u",
                contents->shown.file_name, noun, index, count);
}

ochre_result player_check_node(const ochre_player *player, uint32_t node)
{
    return player_check_index(player, "node", node, player ? player->contents->shown.node_count : 0);
}

ochre_result player_check_clip(const ochre_player *player, uint32_t clip)
{
    return player_check_index(player, "clip", clip,
                              player ? player->contents->shown.clip_count + player->added_clips.count : 0);
}

ochre_result player_check_layer(const ochre_player *player, uint32_t layer)
{
    return player_check_index(player, "layer", layer, OCHRE_MAX_LAYERS);
}

ochre_result player_check_range(const ochre_player *player, const char *noun, float value, float low, float high)
{
    if (!player) return FAIL(NULL, OCHRE_ERROR_ARGUMENT, "the player is null");
    if (value >= low && value <= high) return OCHRE_OK;
    const contents *contents = player->contents;
    if (!isfinite(value))
        return FAIL(&contents->hooks, OCHRE_ERROR_ARGUMENT, "%s: player: the %s is not finite",
                    contents->shown.file_name, noun);
    return FAIL(&contents->hooks, OCHRE_ERROR_ARGUMENT, "%s: player: the %s is %g, and cannot be %s %g",
                contents->shown.file_name, noun, value, value < low ? "below" : "above", value < low ? low : high);
}

ochre_result player_check_vector(const ochre_player *player, const char *noun, ochre_vec3 vector)
{
    return player_check_range(player, noun, ochre_vec3_length(vector), 0, FLT_MAX);
}

static ochre_result check_morph(const ochre_player *player, uint32_t node, uint32_t target)
{
    TRY(player_check_node(player, node));
    return player_check_index(player, "morph target", target, player->contents->shown.nodes[node].morph_count);
}

/* Room has been reserved. */
static void hold(ochre_player *player, uint32_t slot, lanes value)
{
    uint32_t i = 0;
    while (i < player->held.count && player->held.items[i].slot != slot)
        i++;
    player->held.count = MAX(player->held.count, i + 1);
    player->held.items[i] = (held_slot){value, slot};
    player->slots[slot] = value;
    player->stale = MAX(player->stale, STALE_POSTURE);
}

ochre_result ochre_player_set_node(ochre_player *player, uint32_t node, ochre_transform local)
{
    TRY(player_check_node(player, node));
    lanes rotation = lanes_of_quat(local.rotation);
    TRY(player_check_vector(player, "position", local.position));
    TRY(player_check_vector(player, "scale", local.scale));
    TRY(player_check_range(player, "rotation", lanes_dot(rotation, rotation), 0, FLT_MAX));
    const contents *contents = player->contents;
    if (!ARRAY_RESERVE(&contents->hooks, &player->held, player->held.count + NODE_SLOTS)) return OCHRE_ERROR_MEMORY;
    hold(player, contents_node_slot(contents, SLOT_ROTATION, node), lanes_unit_rotation(rotation));
    hold(player, contents_node_slot(contents, SLOT_TRANSLATION, node),
         lanes_of_vec3(ochre_vec3_sub(local.position, contents_translation_base(contents, node))));
    hold(player, contents_node_slot(contents, SLOT_SCALE, node), lanes_of_vec3(local.scale));
    return OCHRE_OK;
}

ochre_result ochre_player_set_morph(ochre_player *player, uint32_t node, uint32_t target, float weight)
{
    TRY(check_morph(player, node, target));
    TRY(player_check_range(player, "weight", weight, -FLT_MAX, FLT_MAX));
    if (!ARRAY_RESERVE(&player->contents->hooks, &player->held, player->held.count + 1)) return OCHRE_ERROR_MEMORY;
    hold(player, contents_morph_slot(player->contents, node, target), (lanes){weight});
    return OCHRE_OK;
}

ochre_result ochre_player_release_node(ochre_player *player, uint32_t node)
{
    TRY(player_check_node(player, node));
    uint32_t kept = 0;
    for (uint32_t i = 0; i < player->held.count; i++)
        if (player->contents->slot_nodes[player->held.items[i].slot] != node)
            player->held.items[kept++] = player->held.items[i];
    player->held.count = kept;
    player->stale = STALE_SLOTS;
    return OCHRE_OK;
}

ochre_transform ochre_player_node_local(ochre_player *player, uint32_t node)
{
    if (player_check_node(player, node) != OCHRE_OK) return ochre_transform_identity();
    player_refresh(player);
    return player_local(player, node);
}

ochre_mat4 ochre_player_node_matrix_relative(ochre_player *player, uint32_t node, ochre_dvec3 origin)
{
    if (player_check_node(player, node) != OCHRE_OK) return ochre_mat4_identity();
    player_refresh(player);
    const posture *posture = &player->posture;
    return node_matrix_relative(posture->precise_nodes, node, &posture->model_from_nodes[node], origin);
}

ochre_mat4 ochre_player_node_matrix(ochre_player *player, uint32_t node)
{
    return ochre_player_node_matrix_relative(player, node, (ochre_dvec3){0});
}

bool ochre_player_node_visible(ochre_player *player, uint32_t node)
{
    if (player_check_node(player, node) != OCHRE_OK) return false;
    player_refresh(player);
    return player->visible[node];
}

float ochre_player_morph(ochre_player *player, uint32_t node, uint32_t target)
{
    if (check_morph(player, node, target) != OCHRE_OK) return 0;
    player_refresh(player);
    return player->slots[contents_morph_slot(player->contents, node, target)][0];
}

ochre_camera ochre_player_camera_relative(ochre_player *player, uint32_t camera, ochre_dvec3 origin)
{
    if (player_check_index(player, "camera", camera, player ? player->contents->shown.camera_count : 0) != OCHRE_OK)
        return (ochre_camera){0};
    const contents *contents = player->contents;
    ochre_mat4 model_from_node =
        ochre_player_node_matrix_relative(player, contents->shown.cameras[camera].node, origin);
    lens lens = *contents->lenses[camera];
    animated_fields_store(lens.animated, player->slots, &lens);
    return lens_place(&lens, model_from_node, contents_bounds_relative(contents, origin));
}

ochre_camera ochre_player_camera(ochre_player *player, uint32_t camera)
{
    return ochre_player_camera_relative(player, camera, (ochre_dvec3){0});
}

ochre_light ochre_player_light_relative(ochre_player *player, uint32_t light, ochre_dvec3 origin)
{
    if (player_check_index(player, "light", light, player ? player->contents->shown.light_count : 0) != OCHRE_OK)
        return (ochre_light){0};
    const contents *contents = player->contents;
    ochre_mat4 model_from_node = ochre_player_node_matrix_relative(player, contents->shown.lights[light].node, origin);
    lamp lamp = *contents->lamps[light];
    animated_fields_store(lamp.animated, player->slots, &lamp);
    return lamp_place(&lamp, model_from_node);
}

ochre_light ochre_player_light(ochre_player *player, uint32_t light)
{
    return ochre_player_light_relative(player, light, (ochre_dvec3){0});
}
