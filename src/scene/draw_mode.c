/* The layer and the presence of the draws to come. */
#include "resources/context.h"
#include "scene/scene.h"

_Static_assert(OCHRE_LAYER_COUNT == LAYER_COUNT && (int)OCHRE_PRESENCE_SHADOW_ONLY == PRESENCE_SHADOW_ONLY &&
                   (int)OCHRE_PRESENCE_FIRST_PERSON == PRESENCE_FIRST_PERSON,
               "the shaders must follow the public names");

static ochre_result set_mode(ochre_context *gfx, ochre_draw_mode mode)
{
    if (mode.layer >= OCHRE_LAYER_COUNT)
        return FAIL(&gfx->hooks, OCHRE_ERROR_LIMIT, "ochre_set_draw_mode: the layer is %u, and the last is %d",
                    mode.layer, OCHRE_LAYER_COUNT - 1);
    if ((unsigned)mode.presence > OCHRE_PRESENCE_FIRST_PERSON)
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "ochre_set_draw_mode: presence is not an ochre_presence");
    scene_queue *queue = &gfx->scene->queue;
    queue->mode = mode;
    queue->mode_extra = mode.layer * PRESENCE_COUNT + mode.presence;
    queue->last_mode_extra = MAX(queue->last_mode_extra, queue->mode_extra);
    queue->has_layers |= mode.layer != 0;
    queue->has_first_person |= mode.presence == OCHRE_PRESENCE_FIRST_PERSON;
    return OCHRE_OK;
}

void ochre_set_draw_mode(ochre_context *gfx, const ochre_draw_mode *mode)
{
    frame_check(gfx, set_mode(gfx, mode ? *mode : (ochre_draw_mode){0}));
}

ochre_draw_mode ochre_get_draw_mode(const ochre_context *gfx)
{
    return gfx->scene->queue.mode;
}
