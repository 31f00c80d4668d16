/* The scene's parts: a primitive for each node that places it, with its instances. */
#include "formats/extents.h"
#include "formats/gltf/accessors.h"
#include "formats/gltf/json.h"
#include "geometry/streams.h"

static const field INSTANCE_FIELDS[] = {
    FIELD("TRANSLATION", ochre_transform, position, 0, 0),
    FIELD("ROTATION", ochre_transform, rotation, 0, 0),
    FIELD("SCALE", ochre_transform, scale, 0, 0),
};

enum {
    INSTANCE_BYTES = sizeof(ochre_transform) + sizeof(ochre_mat4),
    PART_BYTES = sizeof(ochre_part) + sizeof(void *),
    DRAW_BYTES = 64,
};

typedef struct instancing {
    const json_t *json;
    const gltf_accessor *accessors[COUNT_OF(INSTANCE_FIELDS)];
    uint32_t count; /* zero: the node has none */
} instancing;

static instancing find_instancing(gltf_reader *reader, const gltf_holding *holding)
{
    instancing found = {gltf_object(reader, holding->json, "extensions.EXT_mesh_gpu_instancing.attributes")};
    for (size_t i = 0; found.json && i < COUNT_OF(INSTANCE_FIELDS); i++) {
        const field *field = &INSTANCE_FIELDS[i];
        const gltf_accessor *accessor = gltf_accessor_of(reader, found.json, field->path, field->count, field->count);
        if (!accessor) continue;
        if (!found.count) found.count = accessor->count;
        if (accessor->count != found.count || accessor->count == 0)
            (void)GLTF_INVALID(reader, found.json, field->path, "has %u elements for %u instances", accessor->count,
                               found.count);
        found.accessors[i] = accessor;
    }
    return found;
}

static bool plan_node(gltf_reader *reader, const gltf_holding *holding)
{
    ochre_contents *shown = &reader->contents->shown;
    gltf_mesh *mesh = &reader->meshes[holding->mesh];
    double copies = MAX(find_instancing(reader, holding).count, 1);
    double joints = holding->skin == OCHRE_NONE ? 0 : shown->skins[holding->skin].joint_count;
    mesh->draw_count += copies;
    if (joints > 0 || mesh->morph_count) mesh->deformed_count += copies;
    if (mesh->primitive_count > INT32_MAX - shown->part_count)
        return GLTF_FAIL(reader, OCHRE_ERROR_LIMIT, NULL, "nodes", "they place too many primitives");
    shown->part_count += mesh->primitive_count;

    double draw_bytes = DRAW_BYTES + joints * sizeof(ochre_mat4) + (double)mesh->morph_count * sizeof(float);
    double part_bytes = (double)PART_BYTES + shown->variant_count + copies * draw_bytes;
    /* Instances have the lower limit, since they are read before a pile of them can be refused. */
    return gltf_spend(reader, holding->json, copies * INSTANCE_BYTES) &&
           gltf_plan(reader, holding->json, mesh->primitive_count * part_bytes);
}

bool gltf_plan_parts(gltf_reader *reader)
{
    for (uint32_t node = 0; node < reader->contents->shown.node_count; node++)
        if (reader->holdings[node].mesh != OCHRE_NONE && !plan_node(reader, &reader->holdings[node])) return false;
    for (const gltf_mesh *mesh = reader->meshes; mesh < reader->meshes + reader->mesh_count; mesh++) {
        for (uint32_t i = 0; i < mesh->primitive_count; i++) {
            gltf_shape *shape = &reader->shapes.items[mesh->primitives[i].shape];
            shape->draw_count += mesh->draw_count;
            shape->deformed_count += mesh->deformed_count;
        }
    }
    return true;
}

static void *keep_planned(gltf_reader *reader, size_t count, size_t size)
{
    return arena_allocate(&reader->hooks, &reader->contents->arena, count * size);
}

static const ochre_mat4 *read_instances(gltf_reader *reader, const instancing *instancing)
{
    uint32_t count = instancing->count;
    ochre_mat4 *instances = keep_planned(reader, count, sizeof *instances);
    ochre_transform *transforms = instances ? memory_resize(&reader->hooks, NULL, count, sizeof *transforms) : NULL;
    if (!transforms) return NULL;
    for (uint32_t i = 0; i < count; i++)
        transforms[i] = ochre_transform_identity();
    for (size_t i = 0; i < COUNT_OF(INSTANCE_FIELDS); i++) {
        const gltf_accessor *accessor = instancing->accessors[i];
        float *first = (float *)((char *)transforms + INSTANCE_FIELDS[i].offset);
        if (accessor && !gltf_read_floats(accessor, 0, count, first, sizeof *transforms / sizeof(float)))
            (void)GLTF_INVALID(reader, instancing->json, INSTANCE_FIELDS[i].path, "holds a value that is not finite");
    }
    for (uint32_t i = 0; i < count; i++)
        instances[i] = ochre_transform_matrix(transforms[i]);
    memory_free(&reader->hooks, transforms);
    return instances;
}

/* Returns how many it added. */
static uint32_t add_parts(gltf_reader *reader, uint32_t node, ochre_part *parts, const uint32_t **part_variants)
{
    const gltf_holding *holding = &reader->holdings[node];
    if (holding->mesh == OCHRE_NONE) return 0;
    const gltf_mesh *mesh = &reader->meshes[holding->mesh];
    instancing instancing = find_instancing(reader, holding);
    ochre_part part = {.mesh_name = mesh->name, .node = node, .instance_count = MAX(instancing.count, 1)};
    if (instancing.count) part.instances = read_instances(reader, &instancing);

    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        const gltf_primitive *primitive = &mesh->primitives[i];
        part.name = reader->shown_materials[primitive->material].name;
        part.geometry = primitive->shape;
        part.material = primitive->material;
        part.skin = primitive->has_joints ? holding->skin : OCHRE_NONE;
        parts[i] = part;
        part_variants[i] = primitive->variant_materials;
    }
    return mesh->primitive_count;
}

bool gltf_place_parts(gltf_reader *reader)
{
    contents *contents = reader->contents;
    reader->parts = keep_planned(reader, contents->shown.part_count, sizeof(ochre_part));
    const uint32_t **part_variants = keep_planned(reader, contents->shown.part_count, sizeof *part_variants);
    for (uint32_t node = 0, placed = 0; gltf_ok(reader) && node < contents->shown.node_count; node++)
        placed += add_parts(reader, node, reader->parts + placed, part_variants + placed);
    contents->shown.parts = reader->parts;
    contents->part_variants = part_variants;
    return gltf_ok(reader);
}

/* A box with NaN in it passes for empty, so it is told from one that truly is. */
static bool overflows(ochre_box box)
{
    bool holds_nothing = box.min.x == INFINITY && box.max.x == -INFINITY;
    return !holds_nothing && !ochre_vec3_is_finite(ochre_vec3_sub(box.max, box.min));
}

static bool measure_part(gltf_reader *reader, uint32_t index)
{
    ochre_contents *shown = &reader->contents->shown;
    ochre_part *part = &reader->parts[index];
    const gltf_shape *shape = &reader->shapes.items[part->geometry];
    const ochre_geometry *geometry = &reader->asset->meshes[part->geometry].geometry;
    placement placement = placement_at_rest(reader->contents, index);
    if (placement.joints && shape->joints_needed > placement.joint_count)
        return GLTF_INVALID(reader, shape->json, NULL, "uses joint %u, but skin %u has %u joints",
                            shape->joints_needed - 1, part->skin, placement.joint_count);

    part->bounds = placement_bounds(&placement, placement_mesh_bounds(&placement, geometry, shape->bounds));
    if (overflows(part->bounds))
        return GLTF_INVALID(reader, reader->holdings[part->node].json, NULL, "its mesh's place overflows a float");
    if (!placement.visible) return true;
    if (geometry->topology == OCHRE_TRIANGLES)
        shown->triangle_count += (uint64_t)part->instance_count * (geometry_corner_count(geometry) / 3);
    return true;
}

static measured_part part_at_rest(const void *user, uint32_t index)
{
    const gltf_reader *reader = user;
    const ochre_part *part = &reader->parts[index];
    const asset_mesh *mesh = &reader->asset->meshes[part->geometry];
    return (measured_part){placement_at_rest(reader->contents, index), &mesh->geometry, mesh->packed.bounds,
                           opacity_of(&reader->shown_materials[part->material].desc)};
}

/* Gives the model an origin if it lies far from that of its space. */
static bool measure_bounds(gltf_reader *reader)
{
    static const float FAR_IN_DIAGONALS = 256;
    ochre_contents *shown = &reader->contents->shown;
    measured_model model = {reader->contents, part_at_rest, reader, model_space_from(shown->origin)};
    shown->bounds = shown->relative_bounds = extents_box(&model);
    ochre_vec3 center = ochre_box_center(shown->bounds);
    float least =
        (reader->contents->precise_nodes ? 1 : FAR_IN_DIAGONALS) * ochre_vec3_length(ochre_box_size(shown->bounds));
    if (!(ochre_vec3_length(center) > least)) return true;
    if (!gltf_make_precise(reader)) return false;
    shown->origin = model.space.origin = ochre_dvec3_from_vec3(center);
    shown->relative_bounds = extents_box(&model);
    return true;
}

bool gltf_measure_scene(gltf_reader *reader)
{
    const contents *contents = reader->contents;
    ochre_contents *shown = &reader->contents->shown;
    if (gltf_has_far_places(reader) && !gltf_make_precise(reader)) return false;
    for (uint32_t i = 0; i < shown->part_count; i++)
        if (!measure_part(reader, i)) return false;
    for (uint32_t i = 0; i < shown->geometry_count; i++)
        shown->vertex_count += reader->asset->meshes[i].geometry.vertex_count;
    if (!measure_bounds(reader)) return false;
    for (uint32_t i = 0; i < shown->camera_count; i++) {
        ochre_asset_camera *camera = &reader->cameras[i];
        camera->camera = lens_place(contents->lenses[i], reader->nodes[camera->node].model_from_node, shown->bounds);
    }
    for (uint32_t i = 0; i < shown->light_count; i++)
        reader->lights[i].light = lamp_place(contents->lamps[i], reader->nodes[reader->lights[i].node].model_from_node);
    return true;
}
