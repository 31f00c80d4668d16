/* The chosen scene: what its nodes hold, and its cameras and lights. */
#include "formats/gltf/json.h"

static bool check_roots(gltf_reader *reader, const json_t *json, uint32_t scene, uint32_t *listed_by,
                        gltf_holding *holdings)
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

static bool choose_scene(gltf_reader *reader, gltf_holding *holdings)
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
static bool read_holdings(gltf_reader *reader, gltf_holding *holdings)
{
    const ochre_contents *shown = &reader->contents->shown;
    const json_t *nodes = gltf_member(reader, reader->root, "nodes");
    for (uint32_t i = 0; i < shown->node_count; i++) {
        uint32_t node = reader->contents->order[i];
        uint32_t parent = reader->nodes[node].parent;
        const json_t *json = json_array_get(nodes, node);
        gltf_holding *holding = &holdings[node];
        *holding = (gltf_holding){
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

static bool use_meshes(gltf_reader *reader, const gltf_holding *holdings)
{
    for (uint32_t node = 0; node < reader->contents->shown.node_count; node++)
        if (holdings[node].mesh != OCHRE_NONE && !gltf_use_mesh(reader, holdings[node].mesh)) return false;
    return true;
}

static bool place_cameras_and_lights(gltf_reader *reader, const gltf_holding *holdings)
{
    ochre_contents *shown = &reader->contents->shown;
    uint32_t most = 0;
    for (uint32_t i = 0; i < shown->node_count; i++)
        most += holdings[i].lens != OCHRE_NONE || holdings[i].lamp != OCHRE_NONE;
    reader->cameras = KEEP(reader, NULL, ochre_asset_camera, most);
    ochre_asset_light *lights = reader->lights = KEEP(reader, NULL, ochre_asset_light, most);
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
            lights[shown->light_count++] = (ochre_asset_light){lamp->name[0] ? lamp->name : node->name, i};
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
    gltf_holding *holdings = reader->holdings = SCRATCH(reader, NULL, gltf_holding, reader->contents->shown.node_count);
    return holdings && choose_scene(reader, holdings) && read_holdings(reader, holdings) &&
           use_meshes(reader, holdings) && place_cameras_and_lights(reader, holdings);
}
