/* Fog, and the passes that light it. */
#pragma once

#include "render/lighting/lighting.h"

/* Zero without volumetric fog. */
typedef struct froxel_grid {
    gpu_buffer *froxels;
    gpu_image *sums; /* which all that shades reaches through the constants */
    gpu_address volumes;
} froxel_grid;

void distance_fog_prepare(frame *frame);

/* Adds its sums to what the lights' readers declare. */
froxel_grid froxels_prepare(frame *frame, lights *lights);

/* The pixels along a side of a column of froxels, in a picture of this size. */
uint32_t froxel_side(uvec2 picture_size);

/* Notes the tiles of the shadow maps that the next will read. */
void pass_fog_wants_shadows(const frame *frame, const gbuffer *gbuffer, const lights *lights, const froxel_grid *grid);

/* Lights the air that the cameras see, and sums it from the eye. */
void pass_fog(const frame *frame, const gbuffer *gbuffer, const lights *lights, const froxel_grid *grid);
