/* The player's state, for the files that make it up and for the drawing of models. */
#pragma once

#include "base/common.h"
#include "base/memory.h"
#include "formats/placement.h"

#include <ochre/animation.h>

/* A clip that is playing or fading out. */
typedef struct track {
    double time; /* seconds into the clip */
    uint32_t clip;
    float rate;     /* of its clock, which keeps the clips of a blend in step */
    float from, to; /* its weight at the start and at the end of the layer's fade */
    bool once;
    bool current; /* not fading out */
    bool fresh;   /* it has not moved yet, so an event at its present time is still to come */
} track;

typedef struct layer {
    ARRAY(track) tracks;
    uint32_t lead_clip;
    float speed, weight;
    float fade_seconds, fade_progress; /* the progress runs from 0 to 1 */
    ochre_layer_mode mode;
    float *mask; /* for each node, and last for all that belongs to none; null: all 1 */
} layer;

/* What is drawn. */
typedef struct posture {
    ochre_mat4 *model_from_nodes;
    affine *precise_nodes; /* null in an ordinary model */
    ochre_mat4 *joints;
    float *morph_weights;
    uint64_t hash; /* of the slots that it came from */
} posture;

typedef struct held_slot {
    lanes value;
    uint32_t slot;
} held_slot;

/* Another file's clip, with that file's keys and this model's slots. */
typedef struct added_clip {
    const contents *source;
    clip_keys keys; /* its slots follow its groups, in one block */
    float duration;
} added_clip;

/* What has to be worked out again before the pose is read. */
typedef enum staleness {
    STALE_NOTHING,
    STALE_POSTURE,
    STALE_SLOTS,
} staleness;

/* Working space for blending, with room for every slot. The weights are all zero between uses. */
typedef struct blend_space {
    lanes *samples, *sums;
    float *weights;
} blend_space;

/* A crowd is bound by memory, so a pose with at most this many slots is blended on the stack, which stays in the cache.
 */
enum {
    MAX_STACK_SLOTS = 512
};

struct ochre_player {
    const contents *contents;
    staleness stale;
    uint32_t advances;    /* counted up to 2, which is when `previous` starts to mean something */
    uint32_t layer_count; /* those from here up have never played */
    uint32_t root;

    /* Of the player after it in the last crowd, which is likely drawn next. They may dangle, and are only prefetched.
     */
    const void *next_player, *next_joints;
    bool is_announced; /* another player has those hints for it */

    posture posture, previous;
    lanes *slots;
    bool *visible;
    blend_space space; /* null if the stack will do */

    ochre_root_motion motion;
    ARRAY(held_slot) held;
    ARRAY(ochre_event) marks;
    ARRAY(ochre_event) events;
    ARRAY(added_clip) added_clips;
    layer layers[OCHRE_MAX_LAYERS];
};

static inline const clip_keys *player_keys(const ochre_player *player, uint32_t clip)
{
    uint32_t own = player->contents->shown.clip_count;
    return clip < own ? &player->contents->clips[clip] : &player->added_clips.items[clip - own].keys;
}

static inline float player_duration(const ochre_player *player, uint32_t clip)
{
    uint32_t own = player->contents->shown.clip_count;
    return clip < own ? player->contents->shown.clips[clip].duration : player->added_clips.items[clip - own].duration;
}

void player_free_added_clips(ochre_player *player);

static inline float track_weight(const track *track, float fade_progress)
{
    return ochre_lerp(track->from, track->to, fade_progress);
}

/* Each logs why, and returns OCHRE_ERROR_ARGUMENT, if the player is null or the argument is bad. */
ochre_result player_check_index(const ochre_player *player, const char *noun, uint32_t index, uint32_t count);
ochre_result player_check_node(const ochre_player *player, uint32_t node);
ochre_result player_check_clip(const ochre_player *player, uint32_t clip);
ochre_result player_check_layer(const ochre_player *player, uint32_t layer);
ochre_result player_check_range(const ochre_player *player, const char *noun, float value, float low, float high);
ochre_result player_check_vector(const ochre_player *player, const char *noun, ochre_vec3 vector);

/* Samples the clips and blends the layers into the slots. */
void player_blend(ochre_player *player);

/* Brings the slots and the posture up to date. */
void player_refresh(ochre_player *player);

/* Of a refreshed player. */
ochre_transform player_local(const ochre_player *player, uint32_t node);

/* Points a placement at rest at a refreshed player's posture or its previous one. */
void player_place(const ochre_player *player, const posture *posture, placement *placement);

static inline const posture *player_previous(const ochre_player *player)
{
    return player->advances > 1 ? &player->previous : &player->posture;
}

/* For a draw. A crowd's poses lie in the caches of other cores, and take longer to arrive than to queue. */
static inline void player_prefetch(const ochre_player *player)
{
    size_t size = player->contents->first_joints[player->contents->shown.skin_count] * sizeof(ochre_mat4);
    if (!player->is_announced) prefetch(player->posture.joints, size);
    if (player->next_player) prefetch(player->next_player, offsetof(ochre_player, slots) + sizeof(lanes[4]));
    if (player->next_joints) prefetch(player->next_joints, size);
}

/* The root's step between two times of a clip, and one step after another. */
ochre_root_motion root_step(const ochre_player *player, uint32_t clip, float from, float to);
ochre_root_motion root_then(ochre_root_motion first, ochre_root_motion second);

/* Takes the root's travel and turn out of a clip's samples. */
void root_strip(const ochre_player *player, uint32_t clip, float seconds, lanes *samples);
