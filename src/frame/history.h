/* What a target's cameras remember of the last frame. */
#pragma once

#include "passes/frame.h"

/* One frame's share. Two take turns. */
typedef struct moment {
    uint64_t frame_number; /* zero: nothing is remembered */
    uint32_t cut_count;
    gpu_extent size;
    ARRAY(view) cameras;
    gpu_image *resolved, *speeds, *traces;
    bool has_speeds, has_traces;
    uint32_t age; /* the frames in `resolved` */
} moment;

/* Valid when zeroed. */
typedef struct history {
    moment moments[2];
    uint32_t present; /* index */
} history;

/* Fills in frame->past. Recording a frame again gives the same result: history moves on when `frame_number` does. */
ochre_result history_begin(frame *frame, history *history, uint64_t frame_number);

void history_forget(history *history);
void history_free(ochre_context *gfx, history *history);
