/* From clips to slots. Rotations blend as normalised sums, which does not depend on the order of the clips. */
#include "animation/player.h"
#include "animation/sample.h"

#include "base/common.h"

#include <float.h>
#include <string.h>

static float strength_at(const contents *contents, const layer *layer, uint32_t slot)
{
    if (!layer->mask) return layer->weight;
    return layer->weight * layer->mask[MIN(contents->slot_nodes[slot], contents->shown.node_count)];
}

static void sample_track(ochre_player *player, const blend_space *space, const layer *layer, const track *track)
{
    clip_sample(player_keys(player, track->clip), (float)track->time, space->samples);
    if (layer == player->layers && player->root != OCHRE_NONE)
        root_strip(player, track->clip, (float)track->time, space->samples);
}

static void add_to_sums(ochre_player *player, const blend_space *space, const clip_keys *keys, float weight)
{
    const uint32_t rotation_slots = player->contents->shown.node_count;
    const uint32_t *slots = keys->slots;
    const lanes *samples = space->samples;
    lanes *sums = space->sums;
    float *weights = space->weights;
    for (uint32_t i = 0, count = keys->channel_count; i < count; i++) {
        uint32_t slot = slots[i];
        lanes value = samples[i] * weight;
        if (weights[slot] != 0)
            value = sums[slot] + (slot < rotation_slots ? lanes_nearest_rotation(value, sums[slot]) : value);
        sums[slot] = value;
        weights[slot] += weight;
    }
}

/* The pose below makes up whatever weight the clips leave. */
static void apply_sums(ochre_player *player, const blend_space *space, const layer *layer, const clip_keys *keys)
{
    const contents *contents = player->contents;
    const uint32_t rotation_slots = contents->shown.node_count;
    const uint32_t *slots = keys->slots;
    const lanes *sums = space->sums;
    float *weights = space->weights;
    lanes *pose = player->slots;
    for (uint32_t i = 0, count = keys->channel_count; i < count; i++) {
        uint32_t slot = slots[i];
        if (weights[slot] == 0) continue;
        float strength = strength_at(contents, layer, slot);
        float left = 1 - strength * weights[slot];
        weights[slot] = 0;
        if (strength == 0) continue;

        bool rotation = slot < rotation_slots;
        lanes value = sums[slot] * strength;
        if (left > 0) value += (rotation ? lanes_nearest_rotation(pose[slot], value) : pose[slot]) * left;
        pose[slot] = rotation ? lanes_unit_rotation(value) : value;
    }
}

/* Whether nothing is left of the pose below in the slots that the layer drives: its clips all drive the same ones, and
 * their weights make up the whole. So it is with most that a crowd plays. */
static bool covers(const ochre_player *player, const layer *layer)
{
    if (layer->mask || layer->weight != 1) return false;
    float total = 0;
    for (uint32_t i = 0; i < layer->tracks.count; i++) {
        const track *track = &layer->tracks.items[i];
        if (player_keys(player, track->clip)->slot_set != player_keys(player, layer->tracks.items->clip)->slot_set)
            return false;
        total += track_weight(track, layer->fade_progress);
    }
    return fabsf(total - 1) <= 2 * FLT_EPSILON;
}

static void start_pose(const clip_keys *keys, const lanes *samples, float weight, lanes *pose)
{
    const uint32_t *slots = keys->slots;
#pragma GCC unroll 4
    for (uint32_t i = 0, count = keys->channel_count; i < count; i++)
        pose[slots[i]] = samples[i] * weight;
}

static void add_to_pose(const clip_keys *keys, const lanes *samples, float weight, bool is_last, lanes *pose)
{
    const uint32_t *slots = keys->slots;
    for (uint32_t index = 0; index < keys->group_count; index++) {
        const key_group *group = &keys->groups[index];
        const uint32_t rotations = group->rotation_count;
        const uint32_t count = group->channel_count;
        for (uint32_t i = 0; i < rotations; i++) {
            lanes sum = pose[slots[i]] + lanes_nearest_rotation(samples[i] * weight, pose[slots[i]]);
            pose[slots[i]] = is_last ? lanes_unit_rotation(sum) : sum;
        }
#pragma GCC unroll 4
        for (uint32_t i = rotations; i < count; i++)
            pose[slots[i]] += samples[i] * weight;
        slots += count;
        samples += count;
    }
}

/* Sums straight into the pose. */
static void cover(ochre_player *player, const blend_space *space, const layer *layer)
{
    const track *first = layer->tracks.items;
    const track *last = first + layer->tracks.count - 1;
    while (track_weight(first, layer->fade_progress) == 0)
        first++;
    while (track_weight(last, layer->fade_progress) == 0)
        last--;
    for (const track *track = first; track <= last; track++) {
        float weight = track_weight(track, layer->fade_progress);
        if (weight == 0) continue;
        const clip_keys *keys = player_keys(player, track->clip);
        sample_track(player, space, layer, track);
        if (track == first)
            start_pose(keys, space->samples, weight, player->slots);
        else
            add_to_pose(keys, space->samples, weight, track == last, player->slots);
    }
}

static void replace(ochre_player *player, const blend_space *space, const layer *layer)
{
    const track *tracks = layer->tracks.items;
    for (uint32_t i = 0; i < layer->tracks.count; i++) {
        float weight = track_weight(&tracks[i], layer->fade_progress);
        if (weight == 0) continue;
        sample_track(player, space, layer, &tracks[i]);
        add_to_sums(player, space, player_keys(player, tracks[i].clip), weight);
    }
    for (uint32_t i = 0; i < layer->tracks.count; i++)
        apply_sums(player, space, layer, player_keys(player, tracks[i].clip));
}

static void add(ochre_player *player, const blend_space *space, const layer *layer, const track *track)
{
    const contents *contents = player->contents;
    const clip_keys *keys = player_keys(player, track->clip);
    lanes *first = space->sums;
    clip_sample(keys, -INFINITY, first);
    sample_track(player, space, layer, track);
    for (uint32_t i = 0; i < keys->channel_count; i++) {
        uint32_t slot = keys->slots[i];
        float weight = strength_at(contents, layer, slot) * track_weight(track, layer->fade_progress);
        if (weight == 0) continue;
        if (slot >= contents->shown.node_count) {
            player->slots[slot] += (space->samples[i] - first[i]) * weight;
            continue;
        }
        ochre_quat change =
            ochre_quat_mul(ochre_quat_conjugate(quat_of_lanes(first[i])), quat_of_lanes(space->samples[i]));
        if (weight < 1) change = ochre_quat_slerp(ochre_quat_identity(), change, weight);
        player->slots[slot] = lanes_of_quat(ochre_quat_mul(quat_of_lanes(player->slots[slot]), change));
    }
}

WITH_WIDE_CLONE static void blend_layers(ochre_player *player, const blend_space *space)
{
    memcpy(player->slots, player->contents->rest, player->contents->slot_count * sizeof(lanes));
    for (const layer *layer = player->layers; layer < player->layers + player->layer_count; layer++) {
        if (layer->weight == 0) continue;
        if (layer->mode == OCHRE_LAYER_REPLACE && covers(player, layer))
            cover(player, space, layer);
        else if (layer->mode == OCHRE_LAYER_REPLACE)
            replace(player, space, layer);
        for (uint32_t i = 0; layer->mode == OCHRE_LAYER_ADD && i < layer->tracks.count; i++)
            add(player, space, layer, &layer->tracks.items[i]);
    }
    for (uint32_t i = 0; i < player->held.count; i++)
        player->slots[player->held.items[i].slot] = player->held.items[i].value;
}

void player_blend(ochre_player *player)
{
    if (player->space.samples) {
        blend_layers(player, &player->space);
        return;
    }
    lanes samples[MAX_STACK_SLOTS];
    lanes sums[MAX_STACK_SLOTS];
    float weights[MAX_STACK_SLOTS];
    memset(weights, 0, player->contents->slot_count * sizeof *weights);
    blend_layers(player, &(blend_space){samples, sums, weights});
}
