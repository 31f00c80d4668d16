#include "scene/batch_list.h"

#include "resources/context.h"
#include "scene/scene.h"

ochre_result batch_list_prepare(ochre_context *gfx, batch *batch)
{
    batch_list *list = &gfx->scene->queue.batches;
    if (!ARRAY_RESERVE(&gfx->hooks, &list->batches, list->batches.count + 1)) return OCHRE_ERROR_MEMORY;
    if (!scene_expects_rays(gfx->scene)) return OCHRE_OK;
    if (!ARRAY_RESERVE(&gfx->hooks, &list->merged, list->merged.count + 1)) return OCHRE_ERROR_MEMORY;
    return batch_merge(&gfx->resources, batch);
}

static ochre_dvec3 shift_of(const ochre_mat4 *matrix, ochre_vec3 point, ochre_dvec3 offset)
{
    double moved[3];
    for (int i = 0; i < 3; i++)
        moved[i] = (double)matrix->m[i] * point.x + (double)matrix->m[4 + i] * point.y +
                   (double)matrix->m[8 + i] * point.z + matrix->m[12 + i];
    return (ochre_dvec3){moved[0] + offset.x, moved[1] + offset.y, moved[2] + offset.z};
}

void batch_list_add(ochre_context *gfx, batch *batch, const ochre_mat4 *world_from_batch, uint32_t segment,
                    uint32_t place)
{
    batch_list *list = &gfx->scene->queue.batches;
    const gpu_buffer *tree = scene_expects_rays(gfx->scene) ? batch->merged.tree.buffer : NULL;
    listed_batch *listed = &list->batches.items[MIN(batch->census->listed_at, list->batches.count)];
    if (batch->census->listed_at < list->batches.count && listed->census == batch->census &&
        listed->revision == batch->revision && listed->is_merged == (tree != NULL)) {
        listed->times++;
    } else {
        batch->census->listed_at = list->batches.count;
        list->batches.items[list->batches.count++] = (listed_batch){batch->census, batch->revision, 1, tree != NULL};
    }
    if (!tree) return;
    ochre_dvec3 offset = batch_offset(batch, settings_origin(&gfx->scene->settings));
    list->merged.items[list->merged.count++] = (merged_draw){
        *world_from_batch,   shift_of(world_from_batch, batch->merged.center, offset), tree->address, segment, place,
        batch->entries.count};
}
