#include "passes/passes.h"

gpu_image *pass_temporal(frame *frame, const gbuffer *gbuffer, gpu_image *light)
{
    const frame_past *past = &frame->past;
    if (!past->resolved) return light;
    gpu *gpu = frame->gpu;
    bool marks_layers = frame->layer_lists && (past->camera_has_moved || past->objects_have_moved);
    temporal_args args = {
        .motion = frame_read_motion(frame, gbuffer),
        .layer_counts = marks_layers ? gpu_read_buffer(gpu, frame->layer_lists) : 0,
        .source = gpu_read(gpu, light),
        .history = past->previous_resolved ? gpu_read(gpu, past->previous_resolved) : 0,
        .result = gpu_write(gpu, past->resolved),
        .previous_speeds = past->previous_speeds ? gpu_read(gpu, past->previous_speeds) : 0,
        .speeds = past->speeds ? gpu_write(gpu, past->speeds) : 0,
        .blend = past->blend,
    };
    gpu_dispatch(gpu, frame_motion_kernel(frame, &shader_temporal_comp), gpu_tile_groups(frame->size), &args,
                 sizeof args);
    frame_time(frame, "temporal");
    return past->resolved;
}
