/* The scene's parts: a primitive for each node that places it, with its instances. */
#include "formats/builder/stages.h"

#include "formats/placement.h"

enum {
    INSTANCE_BYTES = sizeof(ochre_transform) + sizeof(ochre_mat4),
    PART_BYTES = sizeof(ochre_part) + sizeof(void *),
    DRAW_BYTES = 64,
};

static bool plan_node(asset_builder *builder, const builder_holding *holding)
{
    ochre_contents *shown = &builder->contents->shown;
    const builder_mesh *mesh = &builder->meshes[holding->mesh];
    double copies = MAX(holding->instance_count, 1);
    uint32_t joints = holding->skin == OCHRE_NONE ? 0 : shown->skins[holding->skin].joint_count;
    if (mesh->primitive_count > INT32_MAX - shown->part_count)
        return LOAD_FAIL(builder->load, OCHRE_ERROR_LIMIT, NULL, "nodes", "they place too many primitives");
    shown->part_count += mesh->primitive_count;

    double draw_bytes = DRAW_BYTES + (double)joints * sizeof(ochre_mat4) + (double)mesh->morph_count * sizeof(float);
    double part_bytes = (double)PART_BYTES + shown->variant_count + copies * draw_bytes;
    /* Instances have the lower limit, since they are read before a pile of them can be refused. */
    if (!loader_spend(builder->load, holding->owner, copies * INSTANCE_BYTES) ||
        !loader_plan(builder->load, holding->owner, mesh->primitive_count * part_bytes))
        return false;
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        builder_shape *shape = &builder->shapes.items[mesh->primitives[i].shape];
        shape->draw_count += copies;
        if (joints > 0 || mesh->morph_count) shape->deformed_count += copies;
        shape->joint_limit = MAX(shape->joint_limit, joints);
    }
    return true;
}

bool builder_plan_parts(asset_builder *builder)
{
    for (uint32_t node = 0; node < builder->contents->shown.node_count; node++)
        if (builder->holdings[node].mesh != OCHRE_NONE && !plan_node(builder, &builder->holdings[node])) return false;
    return true;
}

static void *keep_planned(asset_builder *builder, size_t count, size_t size)
{
    return arena_allocate(&builder->load->hooks, &builder->contents->arena, count * size);
}

/* Gives the part those of its node's instances that are finite. */
static void read_instances(asset_builder *builder, ochre_part *part)
{
    const builder_holding *holding = &builder->holdings[part->node];
    uint32_t count = holding->instance_count;
    ochre_mat4 *instances = keep_planned(builder, count, sizeof *instances);
    ochre_transform *transforms =
        instances ? memory_resize(&builder->load->hooks, NULL, count, sizeof *transforms) : NULL;
    part->instances = instances;
    part->instance_count = 0;
    if (!transforms) return;
    for (uint32_t i = 0; i < count; i++)
        transforms[i] = ochre_transform_identity();
    builder->callbacks.read_instances(builder->callbacks.user, part->node, transforms);
    for (uint32_t i = 0; i < count; i++) {
        instances[part->instance_count] = ochre_transform_matrix(transforms[i]);
        part->instance_count += matrix_is_finite(&instances[part->instance_count]);
    }
    memory_free(&builder->load->hooks, transforms);
    if (part->instance_count == count) return;
    loader_defect(builder->load, "those are left out", holding->owner, NULL, "%u of its instances are not finite",
                  count - part->instance_count);
    builder->lost_geometry = true;
}

static uint32_t skin_of(asset_builder *builder, const builder_holding *holding, uint32_t geometry)
{
    if (holding->skin != OCHRE_NONE && !builder->shapes.items[geometry].names_joints)
        loader_defect(builder->load, "that is drawn unskinned", holding->owner, NULL,
                      "has a skin, but a primitive of its mesh has no joints");
    if (holding->skin == OCHRE_NONE || !builder->asset->meshes[geometry].geometry.influence_count) return OCHRE_NONE;
    uint32_t needed = builder->shapes.items[geometry].joints_needed;
    uint32_t count = builder->contents->shown.skins[holding->skin].joint_count;
    if (needed <= count) return holding->skin;
    loader_defect(builder->load, "the skin is left out", holding->owner, NULL,
                  "its mesh uses joint %u, but skin %u has %u joints", needed - 1, holding->skin, count);
    return OCHRE_NONE;
}

/* A box with NaN in it passes for empty, so it is told from one that truly is. */
static bool overflows(ochre_box box)
{
    bool holds_nothing = box.min.x == INFINITY && box.max.x == -INFINITY;
    return !holds_nothing && !ochre_vec3_is_finite(ochre_vec3_sub(box.max, box.min));
}

static bool find_bounds(asset_builder *builder, uint32_t index)
{
    ochre_part *part = &builder->parts[index];
    const asset_mesh *mesh = &builder->asset->meshes[part->geometry];
    placement placement = placement_at_rest(builder->contents, index);
    part->bounds =
        placement_bounds(&placement, placement_mesh_bounds(&placement, &mesh->geometry, mesh->packed.bounds));
    if (!overflows(part->bounds)) return true;
    builder->lost_geometry = true;
    return LOAD_DEFECT(builder->load, IT_IS_LEFT_OUT, builder->holdings[part->node].owner, NULL,
                       "its mesh's place overflows a float");
}

static void add_parts(asset_builder *builder, uint32_t node)
{
    const builder_holding *holding = &builder->holdings[node];
    const builder_mesh *mesh = &builder->meshes[holding->mesh];
    uint32_t *count = &builder->contents->shown.part_count;
    ochre_part part = {.mesh_name = mesh->name, .node = node, .instance_count = 1};
    if (holding->instance_count) read_instances(builder, &part);

    for (uint32_t i = 0; part.instance_count && i < mesh->primitive_count; i++) {
        const builder_primitive *primitive = &mesh->primitives[i];
        if (builder->shapes.items[primitive->shape].left_out) continue;
        part.name = builder->materials[primitive->material].name;
        part.geometry = primitive->shape;
        part.material = primitive->material;
        part.skin = skin_of(builder, holding, primitive->shape);
        builder->parts[*count] = part;
        builder->part_variants[*count] = primitive->variant_materials;
        *count += find_bounds(builder, *count);
    }
}

bool builder_place_parts(asset_builder *builder)
{
    contents *contents = builder->contents;
    contents->shown.parts = builder->parts = keep_planned(builder, contents->shown.part_count, sizeof(ochre_part));
    contents->part_variants = builder->part_variants =
        keep_planned(builder, contents->shown.part_count, sizeof(uint32_t *));
    contents->shown.part_count = 0;
    for (uint32_t node = 0; loader_ok(builder->load) && node < contents->shown.node_count; node++)
        if (builder->holdings[node].mesh != OCHRE_NONE) add_parts(builder, node);
    return loader_ok(builder->load);
}
