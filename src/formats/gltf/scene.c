/* The chosen scene: its parts, cameras and lights. */
#include "formats/gltf/accessors.h"
#include "formats/gltf/json.h"
#include "formats/placement.h"
#include "geometry/streams.h"

/* What a node of the scene holds: indices, or OCHRE_NONE. */
typedef struct holding {
    const json_t *json;
    bool in_scene;
    uint32_t mesh, skin, lens, lamp;
} holding;

static bool check_roots(gltf_reader *reader, const json_t *json, uint32_t scene, uint32_t *listed_by, holding *holdings)
{
    uint32_t count;
    const json_t *roots = gltf_array(reader, json, "nodes", &count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t root = gltf_index_at(reader, roots, i, "node", reader->contents->shown.node_count);
        if (root == OCHRE_NONE) return false;
        if (reader->nodes[root].parent != OCHRE_NONE)
            return GLTF_INVALID(reader, json, "nodes", "node %u is not a root: its parent is node %u", root,
                                reader->nodes[root].parent);
        if (listed_by[root] == scene + 1) return GLTF_INVALID(reader, json, "nodes", "node %u is listed twice", root);
        listed_by[root] = scene + 1;
        if (scene == reader->contents->shown.scene) holdings[root].in_scene = true;
    }
    return gltf_ok(reader);
}

static bool choose_scene(gltf_reader *reader, holding *holdings)
{
    ochre_contents *shown = &reader->contents->shown;
    const json_t *scenes = gltf_objects(reader, reader->root, "scenes", &shown->scene_count);
    const char **names = KEEP(reader, scenes, const char *, shown->scene_count);
    uint32_t *listed_by = SCRATCH(reader, scenes, uint32_t, shown->node_count);
    shown->scene = gltf_index(reader, reader->root, "scene", "scene", shown->scene_count);
    if (!gltf_ok(reader)) return false;
    for (uint32_t i = 0; i < shown->scene_count; i++)
        names[i] = gltf_name(reader, json_array_get(scenes, i));
    shown->scenes = names;

    const char *wanted = reader->options->scene;
    if (shown->scene == OCHRE_NONE && shown->scene_count) shown->scene = 0;
    if (wanted) shown->scene = find_named(names, sizeof *names, shown->scene_count, wanted);
    if (wanted && shown->scene == OCHRE_NONE)
        return GLTF_FAIL(reader, OCHRE_ERROR_ARGUMENT, NULL, NULL, "it has no scene \"%s\"", wanted);
    for (uint32_t i = 0; i < shown->scene_count; i++)
        if (!check_roots(reader, json_array_get(scenes, i), i, listed_by, holdings)) return false;
    return true;
}

/* A file without scenes shows all its nodes. */
static bool read_holdings(gltf_reader *reader, holding *holdings)
{
    const ochre_contents *shown = &reader->contents->shown;
    const json_t *nodes = gltf_member(reader, reader->root, "nodes");
    for (uint32_t i = 0; i < shown->node_count; i++) {
        uint32_t node = reader->contents->order[i];
        uint32_t parent = reader->nodes[node].parent;
        const json_t *json = json_array_get(nodes, node);
        holding *holding = &holdings[node];
        *holding = (struct holding){
            .json = json,
            .in_scene = holding->in_scene || !shown->scene_count || (parent != OCHRE_NONE && holdings[parent].in_scene),
            .mesh = gltf_index(reader, json, "mesh", "mesh", reader->mesh_count),
            .skin = gltf_index(reader, json, "skin", "skin", shown->skin_count),
            .lens = gltf_index(reader, json, "camera", "camera", reader->lens_count),
            .lamp = gltf_index(reader, json, "extensions.KHR_lights_punctual.light", "light", reader->lamp_count),
        };
        if (!holding->in_scene) holding->mesh = holding->lens = holding->lamp = OCHRE_NONE;
    }
    return gltf_ok(reader);
}

static void read_instances(gltf_reader *reader, const json_t *json, ochre_part *part)
{
    static const field FIELDS[] = {
        FIELD("TRANSLATION", ochre_transform, position, 0, 0),
        FIELD("ROTATION", ochre_transform, rotation, 0, 0),
        FIELD("SCALE", ochre_transform, scale, 0, 0),
    };
    ochre_transform *transforms = NULL;
    for (const field *field = FIELDS; field < FIELDS + COUNT_OF(FIELDS); field++) {
        const gltf_accessor *accessor = gltf_accessor_of(reader, json, field->path, field->count, field->count);
        if (!accessor) continue;
        if (!transforms) {
            part->instance_count = accessor->count;
            transforms = SCRATCH(reader, json, ochre_transform, accessor->count);
            if (!transforms) return;
            for (uint32_t i = 0; i < accessor->count; i++)
                transforms[i] = ochre_transform_identity();
        }
        float *first = (float *)((char *)transforms + field->offset);
        if (accessor->count != part->instance_count || accessor->count == 0)
            (void)GLTF_INVALID(reader, json, field->path, "has %u elements for %u instances", accessor->count,
                               part->instance_count);
        else if (!gltf_read_floats(accessor, 0, accessor->count, first, sizeof *transforms / sizeof(float)))
            (void)GLTF_INVALID(reader, json, field->path, "holds a value that is not finite");
    }
    ochre_mat4 *instances = transforms ? KEEP(reader, json, ochre_mat4, part->instance_count) : NULL;
    for (uint32_t i = 0; instances && i < part->instance_count; i++)
        instances[i] = ochre_transform_matrix(transforms[i]);
    part->instances = instances;
}

static void add_parts(gltf_reader *reader, const holding *holding, uint32_t node, const uint32_t **part_variants)
{
    const gltf_mesh *mesh = &reader->meshes[holding->mesh];
    ochre_part part = {.mesh_name = mesh->name, .node = node, .instance_count = 1};
    read_instances(reader, gltf_object(reader, holding->json, "extensions.EXT_mesh_gpu_instancing.attributes"), &part);
    /* Each instance of each part will be a draw. */
    gltf_spend(reader, holding->json, (uint64_t)part.instance_count * mesh->primitive_count, sizeof(ochre_mat4));

    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        const gltf_primitive *primitive = &mesh->primitives[i];
        part.name = reader->shown_materials[primitive->material].name;
        part.geometry = primitive->shape;
        part.material = primitive->material;
        part.skin = primitive->has_joints ? holding->skin : OCHRE_NONE;
        uint32_t index = reader->contents->shown.part_count++;
        reader->parts[index] = part;
        part_variants[index] = primitive->variant_materials;
    }
}

static bool place_parts(gltf_reader *reader, const holding *holdings)
{
    contents *contents = reader->contents;
    uint64_t count = 0;
    for (uint32_t node = 0; node < contents->shown.node_count; node++) {
        if (holdings[node].mesh == OCHRE_NONE) continue;
        if (!gltf_use_mesh(reader, holdings[node].mesh)) return false;
        count += reader->meshes[holdings[node].mesh].primitive_count;
    }
    if (count > INT32_MAX) return GLTF_FAIL(reader, OCHRE_ERROR_LIMIT, NULL, "nodes", "they place too many primitives");
    reader->parts = KEEP(reader, NULL, ochre_part, count);
    const uint32_t **part_variants = KEEP(reader, NULL, const uint32_t *, count);
    for (uint32_t node = 0; gltf_ok(reader) && node < contents->shown.node_count; node++)
        if (holdings[node].mesh != OCHRE_NONE) add_parts(reader, &holdings[node], node, part_variants);
    contents->shown.parts = reader->parts;
    contents->part_variants = part_variants;
    return gltf_ok(reader);
}

static bool place_cameras_and_lights(gltf_reader *reader, const holding *holdings)
{
    ochre_contents *shown = &reader->contents->shown;
    uint32_t most = 0;
    for (uint32_t i = 0; i < shown->node_count; i++)
        most += holdings[i].lens != OCHRE_NONE || holdings[i].lamp != OCHRE_NONE;
    reader->cameras = KEEP(reader, NULL, ochre_asset_camera, most);
    ochre_asset_light *lights = KEEP(reader, NULL, ochre_asset_light, most);
    const lens **lenses = KEEP(reader, NULL, const lens *, most);
    const lamp **lamps = KEEP(reader, NULL, const lamp *, most);
    if (!gltf_ok(reader)) return false;

    for (uint32_t i = 0; i < shown->node_count; i++) {
        const ochre_node *node = &reader->nodes[i];
        if (holdings[i].lens != OCHRE_NONE) {
            const lens *lens = lenses[shown->camera_count] = &reader->lenses[holdings[i].lens];
            reader->cameras[shown->camera_count++] = (ochre_asset_camera){
                .name = lens->name[0] ? lens->name : node->name, .node = i, .aspect = lens->aspect};
        }
        if (holdings[i].lamp != OCHRE_NONE) {
            const lamp *lamp = lamps[shown->light_count] = &reader->lamps[holdings[i].lamp];
            lights[shown->light_count++] = (ochre_asset_light){lamp->name[0] ? lamp->name : node->name, i,
                                                               lamp_place(lamp, node->model_from_node)};
        }
    }
    shown->cameras = reader->cameras;
    shown->lights = lights;
    reader->contents->lenses = lenses;
    reader->contents->lamps = lamps;
    return true;
}

bool gltf_read_scene(gltf_reader *reader)
{
    holding *holdings = SCRATCH(reader, NULL, holding, reader->contents->shown.node_count);
    return holdings && choose_scene(reader, holdings) && read_holdings(reader, holdings) &&
           place_parts(reader, holdings) && place_cameras_and_lights(reader, holdings);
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
    /* Each deformed part has vertices of its own, here and on the GPU. */
    if (placement_deforms(&placement) &&
        !gltf_spend(reader, shape->json, geometry->vertex_count, sizeof(ochre_vec3) + geometry->morph_count))
        return false;

    part->bounds = placement_bounds(&placement, geometry, shape->bounds);
    if (!placement.visible) return true;
    shown->bounds = ochre_box_union(shown->bounds, part->bounds);
    if (geometry->topology == OCHRE_TRIANGLES)
        shown->triangle_count += (uint64_t)part->instance_count * (geometry_corner_count(geometry) / 3);
    return true;
}

bool gltf_measure_scene(gltf_reader *reader)
{
    ochre_contents *shown = &reader->contents->shown;
    shown->bounds = ochre_box_empty();
    for (uint32_t i = 0; i < shown->part_count; i++)
        if (!measure_part(reader, i)) return false;
    for (uint32_t i = 0; i < shown->geometry_count; i++)
        shown->vertex_count += reader->asset->meshes[i].geometry.vertex_count;
    for (uint32_t i = 0; i < shown->camera_count; i++) {
        ochre_asset_camera *camera = &reader->cameras[i];
        camera->camera =
            lens_place(reader->contents->lenses[i], reader->nodes[camera->node].model_from_node, shown->bounds);
    }
    return true;
}
