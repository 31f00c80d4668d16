/* What is drawn into: the frame itself, or a target. It has a scene, and what its pictures remember of one another. */
#pragma once

#include "render/tiles/tiles.h"
#include "resources/context.h"

typedef struct output {
    ochre_target handle;    /* null for the frame */
    ochre_target_desc desc; /* with its defaults filled in and no pointers; the settings have its present size */
    ochre_texture attachments[OCHRE_ATTACHMENT_COUNT];
    scene scene;
    gpu_window *window;   /* null unless it is a target with one */
    shadow_atlas shadows; /* of the frame or a window; other targets would push their maps out, and so share an atlas */

    struct output *outer; /* while it is begun: the one that was current before */
    bool is_queued;       /* it has been begun in this frame */
    bool is_ordered;
    bool is_read;      /* one of its pictures has been read back */
    bool is_destroyed; /* it goes when the frame ends */

    uint64_t last_frame;      /* in which it was drawn */
    uint64_t unchecked_frame; /* the last that was not waited for */
    uint64_t spoilt_frame;    /* the last that outgrew a pool, and could have been whole */
    budgets budgets;
    occlusion_history occlusion;
    raster_choices choices;
    sky_cache sky;
    ARRAY(view) views;          /* of its last picture */
    ARRAY(view) previous_views; /* one for each of those, which is the same view if it has no past */
    float time;                 /* of that picture */
    uvec2 shown_size;           /* the same */
    ochre_dvec3 origin;         /* that those are measured from */
    ochre_dvec3 first_origin;   /* since the last cut */
    uint32_t group_size;        /* how many of its cameras were drawn at a time */
    tiling tiling;
    ARRAY(temporal_history) histories; /* one for each group, or for each tile of each camera */
    uint64_t room, room_asked_for; /* the working memory that the driver's budget allowed, and the need at that time */
} output;

extern const resource_kind target_kind;

void output_init(output *output, ochre_target handle, const ochre_target_desc *desc);
void output_free(ochre_context *gfx, output *output);

/* The frame and then each target, for an index that starts at zero. Null after the last. */
output *output_next(const ochre_context *gfx, uint32_t *index);

/* The frame's for a null handle, and null for a stale one. */
output *output_find(const ochre_context *gfx, ochre_target handle);

ochre_result output_check_size(const ochre_context *gfx, const char *what, uint32_t width, uint32_t height);
ochre_result output_resize(ochre_context *gfx, output *output, uint32_t width, uint32_t height);

/* Makes the attachment unless it is there, and gives it the right size. */
ochre_result output_attach(ochre_context *gfx, output *output, ochre_attachment which);

/* Before a picture of the frame or of a target is read: none that is read may lack anything. `source` is as below. */
ochre_result output_begin_reading(ochre_context *gfx, const char *function, uint32_t source);

/* Its next picture blends in nothing of the last. */
void output_forget_pictures(output *output);

/* Nothing that it has kept on the GPU can be relied on. */
void output_forget(output *output);

/* Whether it is the frame, or has a window. */
static inline bool output_is_shown(const output *output)
{
    return !output->handle.id || output->window;
}

static inline bool output_is_minimised(const output *output)
{
    return output->scene.settings.width == 0 || output->scene.settings.height == 0;
}

/* What workload_shows knows it by. */
static inline uint32_t output_source(const output *output)
{
    return (uint32_t)output->handle.id;
}
