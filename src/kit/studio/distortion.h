/* A real camera's lens. Its picture is resampled from a finer one, of a pinhole that sees all that the lens does. */
#pragma once

#include <ochre/studio.h>

/* In pixels, where the first one's centre is (0.5, 0.5). */
typedef struct pinhole {
    double width, height;
    double fx, fy, cx, cy;
} pinhole;

/* Radial and tangential, as OpenCV has them. As in Nerfstudio, k4 goes with the eighth power of the radius. */
enum {
    LENS_K1,
    LENS_K2,
    LENS_K3,
    LENS_K4,
    LENS_P1,
    LENS_P2,
    LENS_TERM_COUNT,
};

extern const char *const LENS_TERM_KEYS[LENS_TERM_COUNT];

/* Nothing but doubles, so that its bytes can be compared and hashed. */
typedef struct distorted_lens {
    pinhole shown;
    double terms[LENS_TERM_COUNT];
    pinhole drawn;
} distorted_lens;

/* Whether they have the same `shown` and `terms`. Either may be null. */
bool distortions_match(const distorted_lens *a, const distorted_lens *b);

/* Fills in `drawn`. False if the distortion folds back, or widens the view too much, inside the picture. */
bool distortion_cover(distorted_lens *lens);

/* Colours are averaged over each pixel. Any other output takes the nearest sample, so that all show one surface. */
ochre_result distortion_apply(const ochre_hooks *hooks, const distorted_lens *lens, ochre_output output,
                              const ochre_image *drawn, ochre_image *out);
