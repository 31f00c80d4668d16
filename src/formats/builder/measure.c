/* The size of the scene, and its cameras and lights, whose defaults follow it. */
#include "formats/builder/stages.h"

#include "formats/extents.h"
#include "geometry/streams.h"

static measured_part part_at_rest(const void *user, uint32_t index)
{
    const asset_builder *builder = user;
    const ochre_part *part = &builder->parts[index];
    const asset_mesh *mesh = &builder->asset->meshes[part->geometry];
    return (measured_part){placement_at_rest(builder->contents, index), &mesh->geometry, mesh->packed.bounds,
                           opacity_of(&builder->materials[part->material].desc)};
}

/* Gives the model an origin if it lies far from that of its space. */
static bool measure_bounds(asset_builder *builder)
{
    static const float FAR_IN_DIAGONALS = 256;
    ochre_contents *shown = &builder->contents->shown;
    measured_model model = {builder->contents, part_at_rest, builder, model_space_from(shown->origin)};
    shown->bounds = shown->relative_bounds = extents_box(&model);
    ochre_vec3 center = ochre_box_center(shown->bounds);
    float least =
        (builder->contents->precise_nodes ? 1 : FAR_IN_DIAGONALS) * ochre_vec3_length(ochre_box_size(shown->bounds));
    if (!(ochre_vec3_length(center) > least)) return true;
    if (!builder_make_precise(builder)) return false;
    shown->origin = model.space.origin = ochre_dvec3_from_vec3(center);
    shown->relative_bounds = extents_box(&model);
    return true;
}

bool builder_measure(asset_builder *builder)
{
    ochre_contents *shown = &builder->contents->shown;
    for (uint32_t i = 0; i < shown->geometry_count; i++)
        shown->vertex_count += builder->asset->meshes[i].geometry.vertex_count;
    for (uint32_t i = 0; i < shown->part_count; i++) {
        const ochre_part *part = &builder->parts[i];
        const ochre_geometry *geometry = &builder->asset->meshes[part->geometry].geometry;
        if (builder->nodes[part->node].visible && geometry->topology == OCHRE_TRIANGLES)
            shown->triangle_count += (uint64_t)part->instance_count * (geometry_corner_count(geometry) / 3);
    }
    return measure_bounds(builder);
}

bool builder_place_optics(asset_builder *builder)
{
    ochre_contents *shown = &builder->contents->shown;
    const builder_holding *holdings = builder->holdings;
    uint32_t most = 0;
    for (uint32_t i = 0; i < shown->node_count; i++)
        most += holdings[i].lens != OCHRE_NONE || holdings[i].lamp != OCHRE_NONE;
    ochre_asset_camera *cameras = KEEP(builder->load, NULL, ochre_asset_camera, most);
    ochre_asset_light *lights = KEEP(builder->load, NULL, ochre_asset_light, most);
    const lens **lenses = KEEP(builder->load, NULL, const lens *, most);
    const lamp **lamps = KEEP(builder->load, NULL, const lamp *, most);
    if (!loader_ok(builder->load)) return false;

    for (uint32_t i = 0; i < shown->node_count; i++) {
        const ochre_node *node = &builder->nodes[i];
        if (holdings[i].lens != OCHRE_NONE) {
            const lens *lens = lenses[shown->camera_count] = &builder->lenses[holdings[i].lens];
            cameras[shown->camera_count++] =
                (ochre_asset_camera){lens->name[0] ? lens->name : node->name, i,
                                     lens_place(lens, node->model_from_node, shown->bounds), lens->aspect};
        }
        if (holdings[i].lamp != OCHRE_NONE) {
            const lamp *lamp = lamps[shown->light_count] = &builder->lamps[holdings[i].lamp];
            lights[shown->light_count++] = (ochre_asset_light){lamp->name[0] ? lamp->name : node->name, i,
                                                               lamp_place(lamp, node->model_from_node)};
        }
    }
    shown->cameras = cameras;
    shown->lights = lights;
    builder->contents->lenses = lenses;
    builder->contents->lamps = lamps;
    return true;
}
