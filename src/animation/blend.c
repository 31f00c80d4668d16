/* From clips to slots. Rotations blend as normalised sums, which does not depend on the order of the clips. */
#include "animation/player.h"
#include "animation/sample.h"

#include "base/common.h"

#include <string.h>

static float strength_at(const contents *contents, const layer *layer, uint32_t slot)
{
    if (!layer->mask) return layer->weight;
    return layer->weight * layer->mask[MIN(contents->slot_nodes[slot], contents->shown.node_count)];
}

static void sample_track(ochre_player *player, const layer *layer, const track *track)
{
    clip_sample(&player->contents->clips[track->clip], (float)track->time, player->samples);
    if (layer == player->layers && player->root != OCHRE_NONE)
        root_strip(player, track->clip, (float)track->time, player->samples);
}

static void add_to_sums(ochre_player *player, const clip_keys *keys, float weight)
{
    const uint32_t rotation_slots = player->contents->shown.node_count;
    const uint32_t *slots = keys->slots;
    const lanes *samples = player->samples;
    lanes *sums = player->sums;
    float *weights = player->sum_weights;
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
static void apply_sums(ochre_player *player, const layer *layer, const clip_keys *keys)
{
    const contents *contents = player->contents;
    const uint32_t rotation_slots = contents->shown.node_count;
    const uint32_t *slots = keys->slots;
    const lanes *sums = player->sums;
    float *weights = player->sum_weights;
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

static void replace(ochre_player *player, const layer *layer)
{
    const track *tracks = layer->tracks.items;
    const clip_keys *clips = player->contents->clips;
    for (uint32_t i = 0; i < layer->tracks.count; i++) {
        float weight = track_weight(&tracks[i], layer->fade_progress);
        if (weight == 0) continue;
        sample_track(player, layer, &tracks[i]);
        add_to_sums(player, &clips[tracks[i].clip], weight);
    }
    for (uint32_t i = 0; i < layer->tracks.count; i++)
        apply_sums(player, layer, &clips[tracks[i].clip]);
}

static void add(ochre_player *player, const layer *layer, const track *track)
{
    const contents *contents = player->contents;
    const clip_keys *keys = &contents->clips[track->clip];
    lanes *first = player->sums;
    clip_sample(keys, -INFINITY, first);
    sample_track(player, layer, track);
    for (uint32_t i = 0; i < keys->channel_count; i++) {
        uint32_t slot = keys->slots[i];
        float weight = strength_at(contents, layer, slot) * track_weight(track, layer->fade_progress);
        if (weight == 0) continue;
        if (slot >= contents->shown.node_count) {
            player->slots[slot] += (player->samples[i] - first[i]) * weight;
            continue;
        }
        ochre_quat change =
            ochre_quat_mul(ochre_quat_conjugate(quat_of_lanes(first[i])), quat_of_lanes(player->samples[i]));
        if (weight < 1) change = ochre_quat_slerp(ochre_quat_identity(), change, weight);
        player->slots[slot] = lanes_of_quat(ochre_quat_mul(quat_of_lanes(player->slots[slot]), change));
    }
}

void player_blend(ochre_player *player)
{
    memcpy(player->slots, player->contents->rest, player->contents->slot_count * sizeof(lanes));
    for (const layer *layer = player->layers; layer < player->layers + player->layer_count; layer++) {
        if (layer->weight == 0) continue;
        if (layer->mode == OCHRE_LAYER_REPLACE) replace(player, layer);
        for (uint32_t i = 0; layer->mode == OCHRE_LAYER_ADD && i < layer->tracks.count; i++)
            add(player, layer, &layer->tracks.items[i]);
    }
    for (uint32_t i = 0; i < player->held.count; i++)
        player->slots[player->held.items[i].slot] = player->held.items[i].value;
}
