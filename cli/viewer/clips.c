/* Which clip plays, and where it is; and the material variant. */
#include "viewer/viewer.h"

static const float STEP_SECONDS = 1.0f / 30;
static const float FRAMED_POSES_PER_SECOND = 20;
static const float FRAMED_VERTICES = 1e7f; /* in all those poses together, so that a heavy model's clip starts soon */

enum {
    LEAST_FRAMED_POSES = 8,
    MOST_FRAMED_POSES = 128,
};

ochre_playback clips_playback(const viewer *viewer)
{
    ochre_player *player = ochre_studio_player(viewer->studio);
    return player ? ochre_player_playback(player, 0) : (ochre_playback){.clip = OCHRE_NONE};
}

/* A clip loops, so its very end is its start again. */
static float last_moment(const viewer *viewer, uint32_t clip)
{
    return nextafterf(ochre_studio_contents(viewer->studio)->clips[clip].duration, 0);
}

static void frame_whole_clip(viewer *viewer, uint32_t clip)
{
    float times[MOST_FRAMED_POSES];
    uint32_t count = 0;
    if (clip != OCHRE_NONE) {
        float end = last_moment(viewer, clip);
        float affordable = FRAMED_VERTICES / (float)(ochre_studio_contents(viewer->studio)->vertex_count + 1);
        count = (uint32_t)ochre_clamp(fminf(end * FRAMED_POSES_PER_SECOND + 1, affordable), LEAST_FRAMED_POSES,
                                      MOST_FRAMED_POSES);
        for (uint32_t i = 0; i < count; i++)
            times[i] = end * ((float)i / (float)(count - 1));
    }
    ochre_studio_set_framed_times(viewer->studio, times, count);
}

static void pose_at(const viewer *viewer, float seconds)
{
    uint32_t clip = clips_playback(viewer).clip;
    if (clip == OCHRE_NONE) return;
    ochre_player *player = ochre_studio_player(viewer->studio);
    ochre_player_seek(player, 0, ochre_clamp(seconds, 0, last_moment(viewer, clip)));
    ochre_player_advance(player, 0);
}

/* The player keeps the time from here on, so the shot gives up its own. */
void clips_choose(viewer *viewer, uint32_t clip, float seconds)
{
    index_text index;
    viewer->shot.has_time = false;
    ochre_studio_set_clip(viewer->studio, index_as_text(clip, &index));
    frame_whole_clip(viewer, clip);
    if (viewer->steering == STEERING_NONE) camera_aim(viewer);
    pose_at(viewer, seconds);
}

void clips_seek(viewer *viewer, float seconds)
{
    viewer->paused = true;
    pose_at(viewer, seconds);
}

static void play_neighbour(viewer *viewer, uint32_t count, bool forwards)
{
    uint32_t clip = clips_playback(viewer).clip;
    viewer->paused = false;
    clips_choose(viewer, forwards ? (clip + 1) % count : (clip == OCHRE_NONE || clip == 0 ? count : clip) - 1, 0);
}

void clips_follow_keys(viewer *viewer)
{
    const ochre_contents *contents = ochre_studio_contents(viewer->studio);
    if (!contents || contents->clip_count == 0) return;
    const ochre_input *input = &viewer->app->input;
    ochre_playback playback = clips_playback(viewer);
    int direction = input->keys[OCHRE_KEY_RIGHT].pressed - input->keys[OCHRE_KEY_LEFT].pressed;
    if (input->keys[OCHRE_KEY_SPACE].pressed) {
        viewer->paused = !viewer->paused;
        if (playback.clip == OCHRE_NONE) direction = 1;
    }
    if (direction && input->shifted && playback.clip != OCHRE_NONE)
        clips_seek(viewer, playback.time + (float)direction * STEP_SECONDS);
    else if (direction)
        play_neighbour(viewer, contents->clip_count, direction > 0);
}

bool clips_advance(viewer *viewer)
{
    if (clips_playback(viewer).clip == OCHRE_NONE) return false;
    bool moves = !viewer->paused && viewer->app->frame > 0;
    ochre_player_advance(ochre_studio_player(viewer->studio), moves ? viewer->app->delta : 0);
    return !viewer->paused;
}

void variant_choose(viewer *viewer, uint32_t variant)
{
    index_text index;
    viewer->variant = variant;
    ochre_studio_set_variant(viewer->studio, index_as_text(variant, &index));
    selection_set(viewer, viewer->node, viewer->material, viewer->outlines_material);
}
