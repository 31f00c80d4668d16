/* Indoors, most of a shadow map lies where the cameras see nothing, and need not be drawn. The picture is the same
 * either way, so this is only about cost. */
#include "render/shadows/shadows.h"
#include "scene/tracing.h"

/* Finding the tiles takes a pass over the pixels. Outdoors, that pays only when the maps have many more texels. */
#define MIN_TEXELS_A_PIXEL 4

/* Atomics on one line of memory wait for one another, so a map's rows lie apart. */
#define MIN_ROW_WORDS 288

static bool is_indoors(const frame *frame)
{
    ochre_box casters = narrow_box(islands_whole(&frame->load->islands).caster_bounds);
    ochre_vec3 eye = frame->views->origin;
    return frame->size.layers == 1 &&
           ochre_vec3_equal(ochre_vec3_min(ochre_vec3_max(eye, casters.min), casters.max), eye);
}

/* Only a custom shader's own kernel knows which way its fragments face, and lobes that turn them take many registers.
 */
static bool can_search_fragments(const frame *frame)
{
    if (gpu_get_traits(frame->gpu)->few_registers &&
        frame->resources->lobe_features & (FEATURE_CLEARCOAT | FEATURE_RARE_LOBES))
        return !frame_has(frame, BIN_TRANSPARENT);
    const bin_table *bins = &frame->resources->bins;
    for (uint32_t bin = NO_BIN + 1; bin < bins->count; bin++)
        if (bins->keys[bin].target == BIN_TRANSPARENT && bins->keys[bin].shader_slot && frame->load->bins[bin].meshlets)
            return false;
    return true;
}

void shadow_tiles_prepare(frame *frame, draw_list *casters)
{
    uint64_t bytes = (uint64_t)casters->view_count * SHADOW_GRID * sizeof(uint32_t);
    frame->constants.tiles_to_draw = gpu_scratch_buffer(frame->gpu, "shadow tiles to draw", bytes)->address;
    casters->may_be_sparse = (casters->texels >= MIN_TEXELS_A_PIXEL * frame_pixel_count(frame) || is_indoors(frame) ||
                              imaging_is_live(&frame->imaging)) &&
                             can_search_fragments(frame);
    if (!casters->may_be_sparse) return;

    /* It is kept through a rest, so that a steady scene allocates nothing. */
    uint32_t stride = MAX(casters->view_count, MIN_ROW_WORDS);
    bytes = (uint64_t)stride * SHADOW_GRID * sizeof(uint32_t);
    gpu_buffer *wanted = gpu_scratch_buffer(frame->gpu, "wanted shadow tiles", bytes);
    if (frame->world->desc.frame_number < frame->choices.whole_maps_until && !imaging_is_live(&frame->imaging)) return;
    gpu_copy(frame->gpu, wanted->address, 0, bytes);
    casters->wanted_tiles = wanted;
    frame->constants.wanted_tiles = wanted->address;
    frame->constants.wanted_stride = stride;
}
