/* The passing of time: fades, loops, and the events and root motion that lie on the way. */
#include "animation/player.h"

#include "base/common.h"

#include <float.h>

enum {
    MAX_LOOPS_PER_ADVANCE = 1000,
};

/* One track's way through one advance. */
typedef struct journey {
    ochre_player *player;
    track *track;
    uint32_t layer;
    float weight;
    bool carries_root;
    ochre_root_motion motion;
} journey;

ochre_result ochre_player_add_event(ochre_player *player, uint32_t clip, float seconds, uint32_t id)
{
    TRY(player_check_clip(player, clip));
    TRY(player_check_range(player, "event's time", seconds, 0, player_duration(player, clip)));
    const ochre_hooks *hooks = &player->contents->hooks;
    /* With room for two passes of every mark, a steady frame does not allocate. */
    size_t count = (size_t)player->marks.count + 1;
    if (!ARRAY_RESERVE(hooks, &player->marks, count) || !ARRAY_RESERVE(hooks, &player->events, 2 * count))
        return OCHRE_ERROR_MEMORY;

    ochre_event *marks = player->marks.items;
    uint32_t place = player->marks.count++;
    for (; place > 0 && marks[place - 1].time > seconds; place--)
        marks[place] = marks[place - 1];
    marks[place] = (ochre_event){.id = id, .clip = clip, .time = seconds};
    return OCHRE_OK;
}

const ochre_event *ochre_player_events(const ochre_player *player, uint32_t *count)
{
    *count = player ? player->events.count : 0;
    return player ? player->events.items : NULL;
}

/* Moves the track to another time of the same loop. */
static void travel(journey *journey, double to)
{
    ochre_player *player = journey->player;
    track *track = journey->track;
    float start = (float)track->time;
    float end = (float)to;
    for (uint32_t i = 0; i < player->marks.count; i++) {
        ochre_event event = player->marks.items[end < start ? player->marks.count - 1 - i : i];
        bool passed =
            event.time == start ? track->fresh : event.time >= MIN(start, end) && event.time <= MAX(start, end);
        if (event.clip != track->clip || !passed || journey->weight == 0) continue;
        event.layer = journey->layer;
        event.weight = journey->weight;
        if (!ARRAY_PUSH(&player->contents->hooks, &player->events, event)) break;
    }
    if (journey->carries_root) journey->motion = root_then(journey->motion, root_step(player, track->clip, start, end));
    track->time = to;
    track->fresh = false;
}

static void run_track(journey *journey, double seconds)
{
    track *track = journey->track;
    double duration = player_duration(journey->player, track->clip);
    double end = track->time + seconds * track->rate;
    if (track->once || duration == 0) {
        travel(journey, CLAMP(end, 0, duration));
        return;
    }
    if (fabs(end) > MAX_LOOPS_PER_ADVANCE * duration)
        end = fmod(end, duration) + copysign(MAX_LOOPS_PER_ADVANCE * duration, end);
    while (end > duration || end < 0) {
        bool forwards = end > 0;
        travel(journey, forwards ? duration : 0);
        track->time = forwards ? 0 : duration;
        track->fresh = true;
        end += forwards ? -duration : duration;
    }
    travel(journey, end);
}

/* Returns the fade's mean progress over the step, which is what root motion is weighted by. */
static float run_fade(layer *layer, float seconds)
{
    float before = layer->fade_progress;
    if (before == 1 || seconds == 0) return before;
    float left = (1 - before) * layer->fade_seconds;
    layer->fade_progress = seconds < left ? MIN(before + seconds / layer->fade_seconds, 1) : 1;
    float fading_share = MIN(left / seconds, 1);
    return ochre_lerp(1, (before + layer->fade_progress) / 2, fading_share);
}

static void run_layer(ochre_player *player, uint32_t index, float seconds)
{
    layer *layer = &player->layers[index];
    float mean_progress = run_fade(layer, fabsf(seconds));
    uint32_t kept = 0;
    for (uint32_t i = 0; i < layer->tracks.count; i++) {
        track *track = &layer->tracks.items[i];
        journey journey = {
            .player = player,
            .track = track,
            .layer = index,
            .weight = track_weight(track, mean_progress),
            .carries_root = index == 0 && player->root != OCHRE_NONE,
        };
        if (seconds != 0 && layer->speed != 0) run_track(&journey, (double)seconds * layer->speed);
        if (journey.carries_root) {
            float weight = journey.weight * layer->weight;
            player->motion.translation =
                ochre_vec3_add(player->motion.translation, ochre_vec3_scale(journey.motion.translation, weight));
            player->motion.yaw += journey.motion.yaw * weight;
        }
        if (track->current || layer->fade_progress < 1) layer->tracks.items[kept++] = *track;
    }
    layer->tracks.count = kept;
}

void ochre_player_advance(ochre_player *player, float seconds)
{
    if (player_check_range(player, "time step", seconds, -FLT_MAX, FLT_MAX) != OCHRE_OK) return;
    player->next_player = player->next_joints = NULL;
    player->is_announced = false;
    player->events.count = 0;
    player->motion = (ochre_root_motion){0};
    for (uint32_t i = 0; i < player->layer_count; i++)
        run_layer(player, i, seconds);

    posture spare = player->previous;
    player->previous = player->posture;
    player->posture = spare;
    player->advances = MIN(player->advances + 1, 2);
    player->stale = STALE_SLOTS;
    player_refresh(player);
}
