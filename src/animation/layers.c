/* What each layer plays, and how it applies. */
#include "animation/player.h"

#include "base/common.h"
#include "base/report.h"

#include <float.h>

/* A track that fades out again and again never reaches zero by itself. */
static const float NEGLIGIBLE_WEIGHT = 1e-5f;

static track *find_current(const layer *layer, uint32_t clip)
{
    for (uint32_t i = 0; i < layer->tracks.count; i++)
        if (layer->tracks.items[i].current && layer->tracks.items[i].clip == clip) return &layer->tracks.items[i];
    return NULL;
}

static track *find_looping(const layer *layer, uint32_t clip)
{
    track *track = find_current(layer, clip);
    return track && !track->once ? track : NULL;
}

static bool is_listed(const ochre_blend_item *items, uint32_t count, uint32_t clip)
{
    for (uint32_t i = 0; i < count; i++)
        if (items[i].clip == clip) return true;
    return false;
}

static bool loops_exactly(const layer *layer, const ochre_blend_item *items, uint32_t count)
{
    uint32_t matches = 0;
    for (uint32_t i = 0; i < layer->tracks.count; i++) {
        const track *track = &layer->tracks.items[i];
        if (track->current && (track->once || !is_listed(items, count, track->clip))) return false;
        matches += track->current;
    }
    return matches == count;
}

/* Fades out every track but those that loop one of the `kept` clips. */
static void begin_fade(layer *layer, float seconds, const ochre_blend_item *kept, uint32_t kept_count)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < layer->tracks.count; i++) {
        track track = layer->tracks.items[i];
        track.from = track_weight(&track, layer->fade_progress);
        track.to = 0;
        track.current = track.current && !track.once && is_listed(kept, kept_count, track.clip);
        if (track.current || (seconds > 0 && track.from > NEGLIGIBLE_WEIGHT)) layer->tracks.items[count++] = track;
    }
    layer->tracks.count = count;
    layer->fade_seconds = seconds;
    layer->fade_progress = seconds > 0 ? 0 : 1;
}

/* New clips join those that carry on at the same share of the way through. Room has been reserved. */
static void add_tracks(const ochre_player *player, layer *layer, const ochre_blend_item *items, uint32_t count,
                       bool once)
{
    double phase = layer->speed < 0;
    for (uint32_t i = 0; i < count; i++) {
        const track *track = find_looping(layer, items[i].clip);
        if (track && player_duration(player, track->clip) > 0)
            phase = track->time / player_duration(player, track->clip);
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t clip = items[i].clip;
        if (find_current(layer, clip)) continue;
        layer->tracks.items[layer->tracks.count++] = (track){
            .time = phase * player_duration(player, clip), .clip = clip, .once = once, .current = true, .fresh = true};
    }
}

static void share_weights(const ochre_player *player, layer *layer, const ochre_blend_item *items, uint32_t count)
{
    double total = 0;
    double moving = 0; /* a clip that is only a pose has no say in the pace */
    double seconds = 0;
    for (uint32_t i = 0; i < count; i++) {
        float duration = player_duration(player, items[i].clip);
        total += items[i].weight;
        moving += duration > 0 ? items[i].weight : 0;
        seconds += (double)duration * items[i].weight;
    }
    for (uint32_t i = 0; i < count; i++) {
        track *track = find_current(layer, items[i].clip);
        track->to = (float)(items[i].weight / total);
        track->rate = seconds > 0 ? (float)(player_duration(player, track->clip) * moving / seconds) : 0;
    }
}

static ochre_result check_items(const ochre_player *player, const ochre_blend_item *items, uint32_t count)
{
    const contents *contents = player->contents;
    bool weighs = false;
    for (uint32_t i = 0; items && i < count; i++) {
        TRY(player_check_clip(player, items[i].clip));
        TRY(player_check_range(player, "weight", items[i].weight, 0, FLT_MAX));
        if (is_listed(items, i, items[i].clip))
            return FAIL(&contents->hooks, OCHRE_ERROR_ARGUMENT, "%s: player: the blend lists clip %u twice",
                        contents->shown.file_name, items[i].clip);
        weighs = weighs || items[i].weight > 0;
    }
    if (weighs) return OCHRE_OK;
    return FAIL(&contents->hooks, OCHRE_ERROR_ARGUMENT, "%s: player: a blend needs a clip with a weight above zero",
                contents->shown.file_name);
}

ochre_result ochre_player_blend(ochre_player *player, const ochre_blend_item *items, uint32_t count,
                                const ochre_play_options *options)
{
    ochre_play_options how = options ? *options : (ochre_play_options){0};
    TRY(player_check_layer(player, how.layer));
    TRY(player_check_range(player, "fade", how.fade, 0, FLT_MAX));
    TRY(check_items(player, items, count));

    layer *layer = &player->layers[how.layer];
    if (how.once || !loops_exactly(layer, items, count)) {
        if (!ARRAY_RESERVE(&player->contents->hooks, &layer->tracks, (size_t)layer->tracks.count + count))
            return OCHRE_ERROR_MEMORY;
        begin_fade(layer, how.fade, items, how.once ? 0 : count);
        add_tracks(player, layer, items, count, how.once);
    }
    share_weights(player, layer, items, count);
    layer->lead_clip = items[0].clip;
    player->layer_count = MAX(player->layer_count, how.layer + 1);
    player->stale = STALE_SLOTS;
    return OCHRE_OK;
}

ochre_result ochre_player_play(ochre_player *player, uint32_t clip, const ochre_play_options *options)
{
    return ochre_player_blend(player, &(ochre_blend_item){clip, 1}, 1, options);
}

ochre_result ochre_player_stop(ochre_player *player, uint32_t layer, float fade)
{
    TRY(player_check_layer(player, layer));
    TRY(player_check_range(player, "fade", fade, 0, FLT_MAX));
    struct layer *stopped = &player->layers[layer];
    if (stopped->lead_clip != OCHRE_NONE || fade == 0) begin_fade(stopped, fade, NULL, 0);
    stopped->lead_clip = OCHRE_NONE;
    player->stale = STALE_SLOTS;
    return OCHRE_OK;
}

ochre_result ochre_player_set_speed(ochre_player *player, uint32_t layer, float speed)
{
    TRY(player_check_layer(player, layer));
    TRY(player_check_range(player, "speed", speed, -FLT_MAX, FLT_MAX));
    player->layers[layer].speed = speed;
    return OCHRE_OK;
}

ochre_result ochre_player_seek(ochre_player *player, uint32_t layer, float seconds)
{
    TRY(player_check_layer(player, layer));
    TRY(player_check_range(player, "time", seconds, -FLT_MAX, FLT_MAX));
    struct layer *sought = &player->layers[layer];
    const track *lead = find_current(sought, sought->lead_clip);
    if (!lead || player_duration(player, lead->clip) == 0) return OCHRE_OK;

    double phase = (double)seconds / player_duration(player, lead->clip);
    if (phase < 0 || phase > 1) phase = lead->once ? CLAMP(phase, 0, 1) : phase - floor(phase);
    for (uint32_t i = 0; i < sought->tracks.count; i++) {
        track *track = &sought->tracks.items[i];
        if (!track->current) continue;
        track->time = phase * player_duration(player, track->clip);
        track->fresh = true;
    }
    player->stale = STALE_SLOTS;
    return OCHRE_OK;
}

ochre_playback ochre_player_playback(const ochre_player *player, uint32_t layer)
{
    ochre_playback playback = {.clip = OCHRE_NONE};
    if (player_check_layer(player, layer) != OCHRE_OK) return playback;
    const struct layer *asked = &player->layers[layer];
    const track *lead = find_current(asked, asked->lead_clip);
    playback.fading = asked->fade_progress < 1 && asked->tracks.count > 0;
    if (!lead) return playback;
    playback.clip = lead->clip;
    playback.time = (float)lead->time;
    playback.finished =
        lead->once && (asked->speed < 0 ? playback.time <= 0 : playback.time >= player_duration(player, lead->clip));
    return playback;
}

ochre_result ochre_player_set_layer(ochre_player *player, uint32_t layer, ochre_layer_mode mode, float weight)
{
    TRY(player_check_layer(player, layer));
    TRY(player_check_index(player, "layer mode", mode, OCHRE_LAYER_ADD + 1));
    TRY(player_check_range(player, "weight", weight, 0, 1));
    player->layers[layer].mode = mode;
    player->layers[layer].weight = weight;
    player->stale = STALE_SLOTS;
    return OCHRE_OK;
}

ochre_result ochre_player_set_mask(ochre_player *player, uint32_t layer, uint32_t node, float weight)
{
    /* No weight is negative, so this marks the nodes that are found to lie below. */
    static const float BELOW = -1;
    TRY(player_check_layer(player, layer));
    if (node != OCHRE_ALL_NODES) TRY(player_check_node(player, node));
    TRY(player_check_range(player, "weight", weight, 0, 1));
    const contents *contents = player->contents;
    uint32_t count = contents->shown.node_count;
    if (!player->layers[layer].mask) player->layers[layer].mask = NEW(&contents->hooks, float, (size_t)count + 1);
    float *mask = player->layers[layer].mask;
    if (!mask) return OCHRE_ERROR_MEMORY;

    for (uint32_t i = 0; i < count; i++) {
        uint32_t next = contents->order[i];
        uint32_t parent = contents->rigs[next].parent;
        if (next == node || (parent != OCHRE_NONE && mask[parent] == BELOW)) mask[next] = BELOW;
    }
    for (uint32_t i = 0; i <= count; i++)
        if (node == OCHRE_ALL_NODES || mask[i] == BELOW) mask[i] = weight;
    player->stale = STALE_SLOTS;
    return OCHRE_OK;
}
