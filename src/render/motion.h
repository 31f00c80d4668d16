/* What temporal anti-aliasing, motion blur and the motion attachment know of the last frame. */
#pragma once

#include "render/frame.h"

/* What one frame leaves for the next. */
typedef struct temporal_images {
    gpu_extent size;
    gpu_image *resolved, *speeds, *traces;
} temporal_images;

typedef struct temporal_state {
    uint32_t slot; /* of the images that hold the frame */
    uint32_t age;  /* the frames blended in them; zero: nothing is remembered */
    bool has_speeds, has_traces;
} temporal_state;

typedef struct path_count {
    uint64_t key; /* of what they show */
    uint32_t samples;
} path_count;

/* The paths of the frames before, for as long as nothing changes. */
typedef struct path_history {
    gpu_buffer *sums;
    path_count committed;
} path_history;

/* Of one group of cameras. Valid when zeroed. A frame writes the images that the committed state does not name. */
typedef struct temporal_history {
    temporal_images images[2];
    temporal_state committed;
    path_history paths;
} temporal_history;

typedef struct motion {
    bool camera_has_moved, objects_have_moved, poses_have_changed;
    gpu_image *resolved, *previous_resolved; /* null without temporal anti-aliasing, and with no history */
    gpu_image *speeds, *previous_speeds;     /* null for a frame in which no object moved */
    gpu_image *traces, *previous_traces;     /* of particles; null for a frame with none */
    temporal_state next;
} motion;

bool imaging_needs_motion(const ochre_view *imaging);

/* `previous` has a view for each camera. It sets the frame's jitter. */
ochre_result motion_prepare(frame *frame, const view *previous, temporal_history *history, motion *out);

/* For a kernel that includes lib/motion.glsl. */
gpu_kernel motion_kernel(const frame *frame, const motion *motion, const gpu_code *code);

void temporal_history_free(gpu *gpu, temporal_history *history);
void path_history_free(gpu *gpu, path_history *history);
