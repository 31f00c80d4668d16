/* How far a model reaches, in any pose. */
#include "kit/model.h"

#include "formats/extents.h"

#include <ochre/context.h>
#include <ochre/mesh.h>

static opacity posed_opacity(const posed_model *posed, uint32_t part)
{
    uint32_t material = model_part_material(posed->model, part, posed->variant);
    ochre_material_desc animated;
    const ochre_model_options *options = posed->options;
    ochre_material own = posed->model->materials[material];
    ochre_material drawn = options->material
                               ? options->material(options->user, part, &posed->model->contents->shown.parts[part], own)
                               : own;
    if (drawn.id == own.id && model_animated_material(posed, material, &animated)) return opacity_of(&animated);
    const ochre_material_desc *desc = drawn.id ? ochre_material_get(posed->gfx, drawn) : NULL;
    return desc ? opacity_of(desc) : (opacity){OCHRE_ALPHA_OPAQUE};
}

static measured_part posed_part(const void *user, uint32_t index)
{
    const posed_model *posed = user;
    placement placement = model_placement(posed, index);
    ochre_mesh mesh = posed->model->meshes[placement.part->geometry];
    return (measured_part){placement, ochre_mesh_geometry(posed->gfx, mesh), ochre_mesh_bounds(posed->gfx, mesh),
                           posed_opacity(posed, index)};
}

ochre_box ochre_model_bounds_with(const ochre_context *gfx, ochre_model model, const ochre_model_options *options)
{
    posed_model posed;
    if (!model_find_posed(gfx, model, options, &posed)) return ochre_box_empty();
    const contents *contents = posed.model->contents;
    ochre_dvec3 origin = posed.options->origin;
    if (!posed.options->player && !posed.options->variant && !posed.options->material)
        return contents_bounds_relative(contents, origin);
    return extents_box(&(measured_model){contents, posed_part, &posed, model_space_from(origin)});
}

ochre_box ochre_model_bounds(const ochre_context *gfx, ochre_model model, ochre_player *player)
{
    return ochre_model_bounds_with(gfx, model, &(ochre_model_options){.player = player});
}

void ochre_model_extents_with(const ochre_context *gfx, ochre_model model, ochre_mat4 world_from_model,
                              const ochre_model_options *options, const ochre_vec3 *directions, uint32_t count,
                              float *out)
{
    for (uint32_t i = 0; i < count; i++)
        out[i] = -INFINITY;
    if (count && !directions) {
        (void)FAIL(ochre_get_hooks(gfx), OCHRE_ERROR_ARGUMENT, "ochre_model_extents: the array of directions is null");
        return;
    }
    posed_model posed;
    if (!model_find_posed(gfx, model, options, &posed)) return;
    measured_model measured = {posed.model->contents, posed_part, &posed, {world_from_model, posed.options->origin}};
    extents_measure(&measured, directions, count, out);
}

void ochre_model_extents(const ochre_context *gfx, ochre_model model, ochre_mat4 world_from_model, ochre_player *player,
                         const ochre_vec3 *directions, uint32_t count, float *out)
{
    ochre_model_extents_with(gfx, model, world_from_model, &(ochre_model_options){.player = player}, directions, count,
                             out);
}
