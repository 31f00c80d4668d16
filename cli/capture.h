/* Draws a batch of views, and brings back the pictures that are wanted of it. */
#pragma once

#include "stage.h"
#include "writer.h"

#include <ochre/readback.h>

/* Each is a target. Depth, normals and ids have their own, with one sample, so that they are of the pixel's centre. */
typedef enum film_kind {
    FILM_SRGB,
    FILM_LINEAR,
    FILM_SURFACES,
    FILM_COUNT,
} film_kind;

typedef struct film {
    ochre_target target;
    ochre_target_desc desc;
} film;

enum {
    SOURCE_COUNT = OUTPUT_COUNT + 1 /* colour comes from either of two films */
};

typedef struct capture {
    pile pile;
    ochre_ticket tickets[SOURCE_COUNT]; /* which lend the pile its pixels */
} capture;

/* The films start as zeros, and last as long as the context. Release the capture even if this fails. */
ochre_result capture_batch(stage *stage, film films[FILM_COUNT], const batch *batch, capture *out);
void capture_release(ochre_context *gfx, capture *capture);
