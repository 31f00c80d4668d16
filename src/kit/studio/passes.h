/* More samples than a view can take: a still is drawn many times, each through another point of its pixels. */
#pragma once

#include <ochre/studio.h>

/* The sum of the passes of one output, as linear light that is premultiplied. Valid when zeroed. */
typedef struct pass_sum {
    ochre_color *pixels;
    uint32_t count;
} pass_sum;

/* How many times the colour is drawn. */
uint32_t pass_count(const ochre_studio_desc *desc);

/* The camera of one pass, for a picture of this size. */
ochre_camera pass_camera(ochre_camera camera, uint32_t pass, uint32_t count, uint32_t width, uint32_t height);

/* The image is sRGB or half floats, with straight alpha, and like those before it. */
ochre_result pass_sum_add(const ochre_hooks *hooks, pass_sum *sum, const ochre_image *image);

/* Adds a last image, and overwrites it with the mean. With no others, it leaves it alone. */
ochre_result pass_sum_finish(const ochre_hooks *hooks, pass_sum *sum, ochre_image *image);
