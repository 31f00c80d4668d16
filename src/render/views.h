/* Builds the GPU's views from cameras and lights. */
#pragma once

#include "shared/screen.h"

#include <ochre/camera.h>

/* Pixels behind a pinhole, or on a plane. */
typedef struct lens {
    ochre_vec3 origin;
    ochre_vec3 right, up, forward;
    bool orthographic;
    float pixel_size;  /* its height */
    float pixel_width; /* zero: the same */
    ochre_vec2 shift;  /* of the picture, in pixels */
    uint32_t width, height;
    float z_near, z_far;
    float cull_distance; /* for a perspective with no far plane in its depth; zero: none */
} lens;

/* The offset is left at zero. */
view view_from_lens(const lens *lens);
view view_from_camera(const ochre_camera *camera, uint32_t width, uint32_t height);

/* Moves the picture by part of a pixel. The planes stay. */
view view_shifted(view view, ochre_vec2 pixels);

/* Starts at a place in another view, and has a pixel for every `stride` of that one's. */
view view_region(const view *whole, ochre_vec2 corner, uvec2 size, float stride);

/* Sees the same with other pixels. */
view view_resized(view view, uvec2 size);

/* Whether they see the same draws, and put every point on the same pixel. */
bool views_match(const view *a, const view *b);

/* Sets the three axes; the roll is arbitrary, but always the same for a direction. */
void lens_aim(lens *lens, ochre_vec3 direction);

bool view_holds_sphere(const view *view, ochre_vec3 center, float radius);
