/* The studio of a run, which serves model after model, and takes on each view's look. */
#pragma once

#include "kit/studio/plan.h"

/* Start with the context and the request, and zeros. */
typedef struct easel {
    ochre_context *gfx;
    const request *request;
    const ochre_image *panorama; /* the request's, or null */
    ochre_studio *studio;
    const char *shown_panorama, *shown_variant; /* these point into the request or the plan */
} easel;

/* Shows the plan's model, which may be null. The asset is not needed afterwards. */
ochre_result easel_begin(easel *easel, const plan *plan, const ochre_asset *asset);

/* Before the plan is freed. After a failure, the next model gets a new studio. */
void easel_end(easel *easel, ochre_result result);

/* Takes on the view's clip and variant, which is enough to aim it; and all of its look. */
ochre_result easel_pose(easel *easel, const view_look *look);
ochre_result easel_dress(easel *easel, const plan *plan, const view_look *look);

void easel_close(easel *easel);
