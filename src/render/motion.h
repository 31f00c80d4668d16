/* What temporal anti-aliasing, motion blur and the motion attachment know of the last frame. */
#pragma once

#include "render/frame.h"
#include "render/history.h"

typedef struct motion {
    bool camera_has_moved, objects_have_moved, poses_have_changed;
    gpu_image *resolved, *previous_resolved; /* null without temporal anti-aliasing, and with no history */
    gpu_image *notes, *previous_notes;       /* the same; see temporal.comp */
    gpu_image *traces, *previous_traces;     /* of particles; null for a frame with none */
    const view *previous_views;
    temporal_state next;
} motion;

/* It sets the frame's jitter. `previous` has a view for each camera, and temporal anti-aliasing resolves to `size`. */
ochre_result motion_prepare(frame *frame, const view *previous, gpu_extent size, temporal_history *history,
                            motion *out);

/* Points the constants to the last frame's cameras, at the frame's size. `views` are this frame's. */
void motion_upload_cameras(frame *frame, const char *name, const view *views, const view *previous);

/* For a kernel that includes lib/motion.glsl. */
gpu_kernel motion_kernel(const frame *frame, const motion *motion, const gpu_code *code);
