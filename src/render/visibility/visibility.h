/* Culling and rasterising: which triangle each sample shows, and the depths of the shadow maps. */
#pragma once

#include "render/frame.h"
#include "shared/raster.h"

/* Shadow maps of one size, which the hardware draws into the layers of one depth image. */
typedef struct shadow_page {
    uint32_t side, layers;
} shadow_page;

/* The views of one kind, cameras or shadow maps, and the meshlets that culling finds for them. */
typedef struct draw_list {
    bool casters;
    uint32_t view_count; /* zero: nothing to draw */
    gpu_extent largest_view;
    uint64_t meshlet_bound; /* over all views */
    uint32_t task_capacity, draw_capacity;
    uint32_t overlay_offset; /* in `binned`; zero if no ties are to be settled */
    uint32_t parity;
    gpu_buffer *views, *counters, *bins, *tasks, *chunk_totals, *block_totals, *hashes, *draws, *binned;
    gpu_buffer *target; /* the visibility buffer, or the shadow atlas */

    /* Shadow maps alone. With `wanted_tiles` they wait for the G-buffer, which says what to draw of them. */
    gpu_buffer *wanted_tiles;
    bool may_be_sparse; /* whether or not they wait in this frame */
    uint64_t texels;
    const shadow_page *pages;
    uint32_t page_count;
} draw_list;

static inline uint32_t caster_features(const draw_list *casters)
{
    return FEATURE_CASTERS | (casters->wanted_tiles ? FEATURE_WANTS_TILES : 0);
}

typedef struct stencil_planes {
    gpu_buffer *planes;
    gpu_buffer *rounds; /* for each bin that writes, its plane */
    uint32_t count;
    uint32_t plane_of_bin[MAX_BINS];
} stencil_planes;

/* What occlusion culling keeps of the last frame that had it. Valid when zeroed. */
typedef struct occlusion_history {
    gpu_buffer *pyramid;
    uint64_t frame_number; /* zero: the pyramid holds nothing */
    view camera;
    uint64_t rests_until;
} occlusion_history;

typedef struct visibility {
    draw_list cameras;
    stencil_planes stencil;
    gpu_buffer *pyramid; /* null without occlusion culling */
} visibility;

/* Uploads the cameras with the frame's jitter, and sizes what culling fills in. `history` may be null. */
ochre_result visibility_prepare(frame *frame, occlusion_history *history, visibility *out);

/* Declares what shaders reach through a visibility id. */
void visibility_read(const frame *frame, const visibility *visibility);

/* `list` has its views and its target already. */
void draw_list_prepare(frame *frame, draw_list *list);

/* Gives the depth pyramid if the frame is to cull by occlusion, and otherwise null. */
ochre_result occlusion_culling_prepare(frame *frame, const draw_list *cameras, occlusion_history *history,
                                       gpu_buffer **pyramid);
void occlusion_culling_commit(const frame *frame, occlusion_history *history);
void occlusion_culling_learn(occlusion_history *history, uint64_t frame_number, const uint32_t *tallies);

/* Turns billboards, and the glyphs of text in the world, to each camera. */
void pass_billboards(const frame *frame);

/* Lists the meshlets that each camera and each changed shadow map can see, and clears what they are drawn into. For
 * maps that wait, the second half is left to pass_cull_casters. */
void pass_cull(const frame *frame, const visibility *visibility, const draw_list *casters);
void pass_cull_casters(const frame *frame, const draw_list *casters);

/* Draws the stencil's rounds, then the visibility buffer and the shadow maps that do not wait. */
void pass_raster(frame *frame, const visibility *visibility, const draw_list *casters);
void pass_raster_casters(frame *frame, const visibility *visibility, const draw_list *casters);

/* Occlusion culling: builds the depth pyramid, and lists and draws what it does not hide after all. */
void pass_pyramid(frame *frame, const visibility *visibility);
void pass_cull_late(const frame *frame, const visibility *visibility);
void pass_raster_late(frame *frame, const visibility *visibility);

bool has_late_round(const frame *frame, const visibility *visibility);

/* Workgroups for a kernel that visits tiles of the shadow maps: see tile_texels.glsl. */
gpu_extent shadow_tile_groups(const frame *frame, const draw_list *casters);
