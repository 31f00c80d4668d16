/* What is drawn over the scene: guides, x-ray and outlines, debug lines and 2D. */
#pragma once

#include "render/surface/surface.h"

/* Draws the wireframe and the grid over the false colours, or if there are none over the light. */
void pass_guides(frame *frame, const visibility *visibility, gpu_image *false_colors, scene_light *light);

/* Draws x-ray and outlines over the light. */
void pass_marks(frame *frame, const visibility *visibility, scene_light *light);

/* A canvas's shapes on the GPU, in order and in pixels. */
typedef struct canvas_list {
    bool takes_effects;
    gpu_buffer *shapes;
    uint32_t count;
    gpu_address paints;
    uint32_t last_paint;
    gpu_address bends; /* of the lenses that come before it */
    uint32_t bend_count;
    uvec2 min, max; /* round all of them */
    uint64_t mask_bytes;
} canvas_list;

/* For the image that `camera` fills. */
ochre_result canvas_prepare(const frame *frame, canvas *canvas, const view *camera, canvas_list *list);

/* Draws in place, on an encoded picture or on light. */
void pass_canvas(const frame *frame, const canvas_list *list, gpu_image *target);
