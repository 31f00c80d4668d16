/* What temporal anti-aliasing, motion blur and the motion attachment know of the last frame. */
#pragma once

#include "render/frame.h"
#include "render/history.h"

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
