/* How a view's lenses move the places of its picture, for what is drawn or picked after them. Places are in pixels. */
#pragma once

#include <ochre/view.h>

#define BEND_FOR_EACH_UNIT 0.3f /* of distortion; at a third, a pincushion would fold over */

typedef struct warp {
    ochre_vec2 center;
    float bends[OCHRE_MAX_EFFECTS + 1]; /* in the order in which they run */
    uint32_t count;
} warp;

warp warp_of_view(const ochre_view *view, ochre_vec2 size);

/* Where the picture shows a place of the scene, and the reverse. */
ochre_vec2 warp_apply(const warp *warp, ochre_vec2 place);
ochre_vec2 warp_undo(const warp *warp, ochre_vec2 place);

/* Replaces a rectangle of the scene with one that holds its picture. */
void warp_bounds(const warp *warp, ochre_vec2 *min, ochre_vec2 *max);
