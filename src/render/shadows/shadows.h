/* Shadow maps: which a frame has, how large, and where. */
#pragma once

#include "render/shadows/shadow_atlas.h"
#include "render/visibility/visibility.h"

/* Working memory, which lasts so that a steady frame allocates nothing. */
typedef struct shadow_plan {
    ARRAY(view) views;
    ARRAY(atlas_request) requests;
    ARRAY(shadow_page) pages;
} shadow_plan;

typedef struct shadows {
    shadow_plan *plan;
    draw_list casters;
    uint32_t cascade_count;
    uint32_t refused; /* lights that are past the limit */
} shadows;

/* Chooses the maps, and tells the suns in the constants and the local lights of theirs. The spheres hold all that each
 * of those lights. */
ochre_result shadows_prepare(frame *frame, local_light *lights, const vec4 *spheres, shadow_plan *plan,
                             shadow_atlas *atlas, shadows *out);

/* Whether these cameras lose nothing by sharing their maps. */
bool shadows_suit_all(const scene_queue *queue, const view *cameras, uint32_t count, float focus);

/* Decides whether only the tiles that lighting reads are drawn. */
void shadow_tiles_prepare(frame *frame, draw_list *casters);
