/* What a file holds, and the devices, as JSON. docs/command.md lists the keys. */
#include <ochre/dataset.h>

#include "base/common.h"

#include <jansson.h>
#include <string.h>

/* A path or a driver's name need not be UTF-8, as JSON must be. */
static json_t *text_of(const char *text)
{
    json_t *json = json_string(text);
    if (json) return json;
    char safe[4096];
    ochre_escape_text(text, safe, sizeof safe);
    return json_string(safe);
}

static json_t *number_of(double number)
{
    return isfinite(number) ? json_real(number) : json_null();
}

static json_t *place_of(ochre_dvec3 origin, ochre_vec3 offset)
{
    return json_pack("[ooo]", number_of(origin.x + offset.x), number_of(origin.y + offset.y),
                     number_of(origin.z + offset.z));
}

typedef json_t *item_function(const void *source, uint32_t index);

static json_t *list_of(const void *source, uint32_t count, item_function *item)
{
    json_t *list = json_array();
    for (uint32_t i = 0; i < count; i++) {
        if (json_array_append_new(list, item(source, i)) == 0) continue;
        json_decref(list);
        return NULL;
    }
    return list;
}

static json_t *index_of(uint32_t index)
{
    return index == OCHRE_NONE ? json_null() : json_integer(index);
}

static json_t *text_item(const void *texts, uint32_t index)
{
    return text_of(((const char *const *)texts)[index]);
}

static json_t *node_item(const void *nodes, uint32_t index)
{
    const ochre_node *node = (const ochre_node *)nodes + index;
    return json_pack("{so so so sb so}", "name", text_of(node->name), "id", index_of(OCHRE_FIRST_NODE_ID + index),
                     "parent", index_of(node->parent), "visible", node->visible, "morphs", index_of(node->morph_count));
}

static json_t *part_item(const void *parts, uint32_t index)
{
    const ochre_part *part = (const ochre_part *)parts + index;
    return json_pack("{so so so so so}", "node", index_of(part->node), "mesh", text_of(part->mesh_name), "material",
                     index_of(part->material), "skin", index_of(part->skin), "instances",
                     index_of(part->instance_count));
}

static json_t *material_item(const void *materials, uint32_t index)
{
    static const char *const ALPHA_MODES[] = {"opaque", "cutout", "blended", "additive"};
    const ochre_asset_material *material = (const ochre_asset_material *)materials + index;
    return json_pack("{so ss sb sb}", "name", text_of(material->name), "alpha", ALPHA_MODES[material->desc.alpha_mode],
                     "double_sided", material->desc.double_sided, "unlit", material->desc.unlit);
}

static json_t *variant_item(const void *variants, uint32_t index)
{
    return text_of(((const ochre_variant *)variants)[index].name);
}

static json_t *skin_item(const void *skins, uint32_t index)
{
    const ochre_skin *skin = (const ochre_skin *)skins + index;
    return json_pack("{so so}", "name", text_of(skin->name), "joints", index_of(skin->joint_count));
}

static json_t *clip_item(const void *clips, uint32_t index)
{
    const ochre_clip *clip = (const ochre_clip *)clips + index;
    return json_pack("{so so}", "name", text_of(clip->name), "duration", number_of(clip->duration));
}

static json_t *camera_item(const void *cameras, uint32_t index)
{
    const ochre_asset_camera *camera = (const ochre_asset_camera *)cameras + index;
    return json_pack("{so ss so}", "name", text_of(camera->name), "type",
                     camera->camera.ortho_half_height > 0 ? "orthographic" : "perspective", "node",
                     index_of(camera->node));
}

static json_t *light_item(const void *lights, uint32_t index)
{
    static const char *const TYPES[] = {"directional", "point", "spot"};
    const ochre_asset_light *light = (const ochre_asset_light *)lights + index;
    return json_pack("{so ss so}", "name", text_of(light->name), "type", TYPES[light->light.type], "node",
                     index_of(light->node));
}

static json_t *device_item(const void *devices, uint32_t index)
{
    static const char *const RASTERS[] = {"auto", "compute", "hybrid", "hardware"};
    const ochre_device_info *device = (const ochre_device_info *)devices + index;
    return json_pack("{so so so sb so sb so ss ss}", "name", text_of(device->name), "driver", text_of(device->driver),
                     "uuid", text_of(device->uuid), "software", device->software, "memory_mb",
                     json_integer(device->memory_mb), "usable", !device->lacks[0], "lacks", text_of(device->lacks),
                     "raster", RASTERS[device->raster], "rays",
                     device->rays == OCHRE_RAYS_HARDWARE ? "hardware" : "compute");
}

typedef struct sink {
    char *text;
    size_t size, length;
} sink;

static int pour(const char *bytes, size_t size, void *user)
{
    sink *sink = user;
    if (sink->length < sink->size) memcpy(sink->text + sink->length, bytes, MIN(size, sink->size - sink->length));
    sink->length += size;
    return 0;
}

/* It takes over the object. Escapes keep a name's controls and direction marks from a terminal. */
static size_t print(json_t *object, char *out, size_t size)
{
    sink sink = {out, size};
    if (json_dump_callback(object, pour, &sink, JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(12)) != 0)
        sink.length = 0;
    json_decref(object);
    if (size) out[MIN(sink.length, size - 1)] = '\0';
    return sink.length;
}

#define LIST(noun, item) #noun "s", list_of(contents->noun##s, contents->noun##_count, item)

size_t ochre_contents_json(const ochre_contents *contents, char *out, size_t size)
{
    if (!contents) return print(NULL, out, size);
    ochre_box box = ochre_box_is_empty(contents->relative_bounds) ? (ochre_box){0} : contents->relative_bounds;
    json_t *object = json_pack(
        "{so so so so so  so so so so  sI sI so so  so so so so so so so so so}", "file", text_of(contents->file_name),
        "generator", text_of(contents->generator), "copyright", text_of(contents->copyright),
        LIST(extension, text_item), LIST(file, text_item), "size", place_of((ochre_dvec3){0}, ochre_box_size(box)),
        "center", place_of(contents->origin, ochre_box_center(box)), "min", place_of(contents->origin, box.min), "max",
        place_of(contents->origin, box.max), "triangles", (json_int_t)contents->triangle_count, "vertices",
        (json_int_t)contents->vertex_count, "images", index_of(contents->image_count), "scene",
        index_of(contents->scene), LIST(scene, text_item), LIST(variant, variant_item), LIST(clip, clip_item),
        LIST(camera, camera_item), LIST(light, light_item), LIST(material, material_item), LIST(skin, skin_item),
        LIST(node, node_item), LIST(part, part_item));
    return print(object, out, size);
}

size_t ochre_devices_json(const ochre_device_info *devices, uint32_t count, char *out, size_t size)
{
    return print(json_pack("{so}", "devices", list_of(devices, count, device_item)), out, size);
}
