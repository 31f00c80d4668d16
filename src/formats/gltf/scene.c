/* The chosen scene, and what its nodes hold. */
#include "formats/gltf/json.h"

bool gltf_choose_scene(gltf_reader *reader)
{
    ochre_contents *shown = &reader->builder->contents->shown;
    const json_t *scenes = gltf_objects(reader, reader->root, "scenes", &shown->scene_count);
    const char **names = KEEP(reader->load, scenes, const char *, shown->scene_count);
    shown->scene = gltf_index(reader, reader->root, "scene", "scene", shown->scene_count);
    if (!loader_ok(reader->load)) return false;
    for (uint32_t i = 0; i < shown->scene_count; i++)
        names[i] = gltf_name(reader, json_array_get(scenes, i));
    shown->scenes = names;

    const char *wanted = reader->load->options->scene;
    if (shown->scene == OCHRE_NONE && shown->scene_count) shown->scene = 0;
    if (wanted) shown->scene = find_named(names, sizeof *names, shown->scene_count, wanted);
    if (wanted && shown->scene == OCHRE_NONE)
        return LOAD_FAIL(reader->load, OCHRE_ERROR_ARGUMENT, NULL, NULL, "it has no scene \"%s\"; %s", wanted,
                         list_choices(NAMED_ITEMS(shown, scene)).text);
    return loader_ok(reader->load);
}

static builder_holding read_holding(gltf_reader *reader, const json_t *json)
{
    const ochre_contents *shown = &reader->builder->contents->shown;
    builder_holding holding = {
        .owner = json,
        .mesh = gltf_index(reader, json, "mesh", "mesh", reader->mesh_count),
        .skin = gltf_index(reader, json, "skin", "skin", shown->skin_count),
        .lens = gltf_index(reader, json, "camera", "camera", reader->lens_count),
        .lamp = gltf_index(reader, json, "extensions.KHR_lights_punctual.light", "light", reader->lamp_count),
    };
    if (holding.skin != OCHRE_NONE && shown->skins[holding.skin].joint_count == 0) holding.skin = OCHRE_NONE;
    if (holding.lens != OCHRE_NONE && reader->lens_left_out[holding.lens]) holding.lens = OCHRE_NONE;
    if (holding.lamp != OCHRE_NONE && reader->lamp_left_out[holding.lamp]) holding.lamp = OCHRE_NONE;
    return holding;
}

/* A blank picture needs a reason. An empty list of nodes is invalid, but a scene that has none, or no mesh, is not. */
static void report_blank_scene(gltf_reader *reader)
{
    const json_t *scene =
        json_array_get(gltf_member(reader, reader->root, "scenes"), reader->builder->contents->shown.scene);
    uint32_t count;
    if (gltf_array(reader, scene, "nodes", &count) && count == 0)
        loader_defect(reader->load, "none of the file's meshes is drawn", scene, "nodes", "is empty");
    else
        loader_warn(reader->load, scene, NULL, "no node of the scene has a mesh, so none of the file's is drawn");
}

bool gltf_read_holdings(gltf_reader *reader)
{
    asset_builder *builder = reader->builder;
    bool has_mesh = false;
    for (uint32_t node = 0; loader_ok(reader->load) && node < builder->contents->shown.node_count; node++) {
        builder_holding holding = read_holding(reader, builder->holdings[node].owner);
        if (!reader->in_scene[node]) continue;
        if (holding.mesh != OCHRE_NONE && gltf_use_mesh(reader, holding.mesh))
            holding.instance_count = gltf_count_instances(reader, holding.owner);
        else if (gltf_names_item(reader, holding.owner, "mesh"))
            builder->lost_geometry = true;
        has_mesh |= holding.mesh != OCHRE_NONE;
        builder->holdings[node] = holding;
    }
    if (reader->mesh_count && !has_mesh && !builder->lost_geometry) report_blank_scene(reader);
    return loader_ok(reader->load);
}
