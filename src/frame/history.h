/* What cameras that are drawn together remember of their last picture. */
#pragma once

#include "passes/frame.h"

/* One frame's share. Two take turns. */
typedef struct moment {
    uint64_t frame_number; /* zero: nothing is remembered */
    gpu_extent size;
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
void history_free(gpu *gpu, history *history);
