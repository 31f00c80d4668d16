/* Models in worlds. */
#include "kit/model.h"

#include "resources/context.h"

static ochre_mat4 node_from_mesh(const ochre_part *part, uint32_t instance)
{
    return part->instances ? part->instances[instance] : ochre_mat4_identity();
}

ochre_result ochre_model_list_objects(ochre_context *gfx, ochre_model model, const ochre_model_options *options,
                                      uint32_t pose, bool by_node, ochre_world_object *objects, uint32_t capacity,
                                      uint32_t *count)
{
    *count = 0;
    if (capacity && !objects) return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: the array is null", __func__);
    if (by_node && pose >= OCHRE_MAX_WORLD_POSES)
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: `by_node` needs the number of the first pose", __func__);
    posed_model posed;
    TRY(model_find_rigid(gfx, __func__, "world", model, options, &posed));
    const outer_space space = model_space_from(posed.options->origin);
    for (uint32_t part = 0; part < posed.model->contents->shown.part_count; part++) {
        placement placement = model_placement(&posed, part);
        if (!placement.visible) continue;
        ochre_batch_item item = model_part_item(&posed, part);
        for (uint32_t i = 0; i < placement.part->instance_count && *count + i < capacity; i++)
            objects[*count + i] = (ochre_world_object){item.mesh, item.material,
                                                       by_node ? node_from_mesh(placement.part, i)
                                                               : placement_matrix(&placement, &space, i),
                                                       by_node ? pose + placement.part->node : pose, item.id};
        *count += placement.part->instance_count;
    }
    return OCHRE_OK;
}
