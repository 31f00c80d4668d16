/* The animation player: the pose of one instance of a model. It needs no context. Use a player from one thread at a
 * time; separate players are independent. A call with a bad index or value is reported and changes nothing. */
#ifndef OCHRE_ANIMATION_H
#define OCHRE_ANIMATION_H

#include "asset.h"

#define OCHRE_MAX_LAYERS 8
#define OCHRE_ALL_NODES (OCHRE_NONE - 1)
#define OCHRE_NO_ROOT (OCHRE_NONE - 2)

typedef struct ochre_player ochre_player;

/* Starts in the rest pose. It keeps the contents alive, and uses the hooks that they were read with. */
OCHRE_API ochre_result ochre_player_create(const ochre_contents *contents, ochre_player **out);

/* Null is harmless. */
OCHRE_API void ochre_player_destroy(ochre_player *player);

/* Runs the clocks and poses the nodes. Call it once a frame, with zero while paused: the pose that it replaces is the
 * one that motion vectors start from. */
OCHRE_API void ochre_player_advance(ochre_player *player, float seconds);

/* The same for a crowd of different players, spread over the cores. */
OCHRE_API void ochre_player_advance_all(ochre_player *const *players, uint32_t count, float seconds);

/* Lets the player use a clip of another file, and gives the index by which this player knows it: added clips follow the
 * model's own, in order. Nodes and their morph targets are matched by name. The keys are shared, and the player keeps
 * `source` alive. It warns of nodes that the model lacks, and fails if the clip would move nothing. */
OCHRE_API ochre_result ochre_player_add_clip(ochre_player *player, const ochre_contents *source, uint32_t clip,
                                             uint32_t *out);

/* Playing */

typedef struct ochre_play_options {
    uint32_t layer; /* 0 is the base; each applies over those below it */
    float fade;     /* seconds over which it takes over from what the layer was playing */
    bool once;      /* stop and hold at the end; otherwise loop */
} ochre_play_options;

/* Starts a clip from its beginning, or from its end if the layer's speed is negative. A clip that the layer is already
 * looping carries on, so this may be called in every frame. `options` may be null. */
OCHRE_API ochre_result ochre_player_play(ochre_player *player, uint32_t clip, const ochre_play_options *options);

typedef struct ochre_blend_item {
    uint32_t clip;
    float weight; /* relative to the others */
} ochre_blend_item;

/* Plays several clips in step: they begin and end together, over the weighted mean of their durations. Calling it
 * again with the same looping clips only changes the weights. */
OCHRE_API ochre_result ochre_player_blend(ochre_player *player, const ochre_blend_item *items, uint32_t count,
                                          const ochre_play_options *options);

/* Fades the layer out, to the layers below it or to the rest pose. */
OCHRE_API ochre_result ochre_player_stop(ochre_player *player, uint32_t layer, float fade);

/* It starts at 1. Zero pauses, and a negative speed plays backwards. Fades keep their own pace. */
OCHRE_API ochre_result ochre_player_set_speed(ochre_player *player, uint32_t layer, float speed);

/* Jumps, with no events and no root motion. Outside the clip, the time wraps if it loops and is clamped if not. */
OCHRE_API ochre_result ochre_player_seek(ochre_player *player, uint32_t layer, float seconds);

typedef struct ochre_playback {
    uint32_t clip; /* the last one played, or the first of a blend; OCHRE_NONE if the layer is stopped */
    float time;    /* seconds into it */
    bool finished; /* it plays once, and has reached its end */
    bool fading;
} ochre_playback;

OCHRE_API ochre_playback ochre_player_playback(const ochre_player *player, uint32_t layer);

/* Layers */

typedef enum ochre_layer_mode {
    OCHRE_LAYER_REPLACE, /* what its clips animate takes the place of the pose below */
    OCHRE_LAYER_ADD,     /* each clip's change since its own first key is added to the pose below */
} ochre_layer_mode;

/* A layer starts by replacing, with a weight of 1. Weights run from 0 to 1. */
OCHRE_API ochre_result ochre_player_set_layer(ochre_player *player, uint32_t layer, ochre_layer_mode mode,
                                              float weight);

/* Sets how much the layer moves a node and all below it. The first call also masks out everything else, and
 * OCHRE_ALL_NODES stands for the whole model. */
OCHRE_API ochre_result ochre_player_set_mask(ochre_player *player, uint32_t layer, uint32_t node, float weight);

/* Events */

typedef struct ochre_event {
    uint32_t id; /* yours */
    uint32_t clip, layer;
    float time;   /* seconds into the clip */
    float weight; /* the clip's share of the layer: below 1 in a blend or a fade */
} ochre_event;

/* Marks a moment of a clip. It fires each time that the clip passes it, in every loop and in either direction. */
OCHRE_API ochre_result ochre_player_add_event(ochre_player *player, uint32_t clip, float seconds, uint32_t id);

/* Those that the last advance passed, clip by clip and in the order passed. Valid until the next advance. */
OCHRE_API const ochre_event *ochre_player_events(const ochre_player *player, uint32_t *count);

/* Root motion */

/* Takes this node's travel in the model's XZ plane, and its turn about +Y, out of the base layer's clips, so that you
 * can move the model by them instead. OCHRE_NO_ROOT puts them back. */
OCHRE_API ochre_result ochre_player_set_root(ochre_player *player, uint32_t node);

typedef struct ochre_root_motion {
    ochre_vec3 translation; /* in model space, as the model stood before the step */
    float yaw;
} ochre_root_motion;

/* The step of the last advance: multiply world_from_model on the right by the translation, and then by the turn. */
OCHRE_API ochre_root_motion ochre_player_root_motion(const ochre_player *player);

/* Posing by hand */

/* These hold, whatever the clips say, until the node is released. */
OCHRE_API ochre_result ochre_player_set_node(ochre_player *player, uint32_t node, ochre_transform local);
OCHRE_API ochre_result ochre_player_set_morph(ochre_player *player, uint32_t node, uint32_t target, float weight);
OCHRE_API ochre_result ochre_player_release_node(ochre_player *player, uint32_t node);

/* The next two adjust the pose as it stands, so call them after each advance and after any other change. Their points
 * are in model space, and `weight` runs from 0, no change, to 1. */

/* Two-bone inverse kinematics: turns the parent and grandparent of `end`, such as a knee and a hip, to put it on the
 * target or as near as it reaches. The middle joint bends towards `pole`; null keeps the way that it bends now. */
OCHRE_API ochre_result ochre_player_reach(ochre_player *player, uint32_t end, ochre_vec3 target, const ochre_vec3 *pole,
                                          float weight);

/* Turns a node the shortest way, by at most `max_angle`, so that its own axis `forward` points at the target. */
OCHRE_API ochre_result ochre_player_look_at(ochre_player *player, uint32_t node, ochre_vec3 forward, ochre_vec3 target,
                                            float max_angle, float weight);

/* The pose. For a bad index these give the identity, or zeros. */

OCHRE_API ochre_transform ochre_player_node_local(ochre_player *player, uint32_t node);
OCHRE_API ochre_mat4 ochre_player_node_matrix(ochre_player *player, uint32_t node); /* model_from_node */
OCHRE_API bool ochre_player_node_visible(ochre_player *player, uint32_t node);
OCHRE_API float ochre_player_morph(ochre_player *player, uint32_t node, uint32_t target);

/* One of the contents' cameras or lights, in model space, as the clips have moved and changed it. */
OCHRE_API ochre_camera ochre_player_camera(ochre_player *player, uint32_t camera);
OCHRE_API ochre_light ochre_player_light(ochre_player *player, uint32_t light);

/* The same with `origin`, a point of model space, taken off before anything is rounded to float. See `origin` in
 * ochre_contents. A player that plays nothing gives the rest pose. */
OCHRE_API ochre_mat4 ochre_player_node_matrix_relative(ochre_player *player, uint32_t node, ochre_dvec3 origin);
OCHRE_API ochre_camera ochre_player_camera_relative(ochre_player *player, uint32_t camera, ochre_dvec3 origin);
OCHRE_API ochre_light ochre_player_light_relative(ochre_player *player, uint32_t light, ochre_dvec3 origin);

#endif
