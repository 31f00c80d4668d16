/* Draws a batch of shots in one call, and brings back the outputs that are wanted of it. */
#pragma once

#include "kit/studio/passes.h"
#include "kit/studio/shot.h"

#include <ochre/readback.h>

enum {
    MAX_BATCH_SHOTS = 64
};

/* Shots of one size and time. None depends on the others: cameras share shadow maps only without multisampling, which
 * colour has, while the other outputs have no light. */
typedef struct shot_batch {
    const ochre_shot *shots[MAX_BATCH_SHOTS];
    uint16_t wanted[MAX_BATCH_SHOTS]; /* a bit for each ochre_output */
    uint32_t count;
} shot_batch;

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

typedef struct capture {
    ochre_ticket tickets[OCHRE_OUTPUT_COUNT];
    ochre_image first_images[OCHRE_OUTPUT_COUNT]; /* the others follow each, with pixels that the ticket lends */
    uint32_t first_shots[OCHRE_OUTPUT_COUNT];
    ochre_camera cameras[MAX_BATCH_SHOTS];
    ochre_dvec3 origin;
    pass_sum sums[OCHRE_OUTPUT_COUNT]; /* of the passes that the tickets do not hold */
} capture;

/* The GPU draws between these two, and another batch may be started. Release the capture even if they fail. */
ochre_result capture_start(ochre_studio *studio, const shot_batch *batch, capture *out);
ochre_result capture_wait(ochre_studio *studio, const shot_batch *batch, capture *out);
void capture_release(ochre_context *gfx, capture *capture);

/* Finishes an output that was wanted. Any thread may call it, once for each. */
ochre_result capture_image(const ochre_hooks *hooks, const capture *capture, uint32_t shot, ochre_output output,
                           ochre_image *out);
