/* Which slots of a pose an animation channel drives. */
#include "formats/gltf/json.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_POINTER_BYTES = 256
};

/* If `*path` starts with `prefix` and a number, moves it past them and past a dot. */
static bool take_index(const char **path, const char *prefix, uint32_t *index)
{
    size_t length = strlen(prefix);
    if (strncmp(*path, prefix, length) != 0 || !isdigit((unsigned char)(*path)[length])) return false;
    char *end;
    unsigned long long number = strtoull(*path + length, &end, 10);
    *index = (uint32_t)MIN(number, OCHRE_NONE);
    *path = end + (*end == '.');
    return true;
}

/* Empty if the node has no such property. */
static slot_run node_target(asset_builder *builder, uint32_t node, const char *path)
{
    const contents *contents = builder->contents;
    uint32_t morph_count = builder->nodes[node].morph_count;
    uint32_t morph;
    if (strcmp(path, "rotation") == 0) return (slot_run){contents_node_slot(contents, SLOT_ROTATION, node), 1, 4};
    if (strcmp(path, "translation") == 0) return (slot_run){contents_node_slot(contents, SLOT_TRANSLATION, node), 1, 3};
    if (strcmp(path, "scale") == 0) return (slot_run){contents_node_slot(contents, SLOT_SCALE, node), 1, 3};
    if (strcmp(path, "weights") == 0) return (slot_run){contents_morph_slot(contents, node, 0), morph_count, 1};
    if (strcmp(path, "extensions.KHR_node_visibility.visible") == 0)
        return (slot_run){builder_visibility_slot(builder, node), 1, 1};
    if (take_index(&path, "weights.", &morph) && morph < morph_count)
        return (slot_run){contents_morph_slot(contents, node, morph), 1, 1};
    return (slot_run){0};
}

static slot_run field_target(asset_builder *builder, const field *field, const void *target,
                             const animated_field **list)
{
    return (slot_run){builder_field_slot(builder, field, target, list), 1, field->count};
}

typedef enum target_kind {
    TARGET_NODE,
    TARGET_MATERIAL,
    TARGET_CAMERA,
    TARGET_LIGHT,
} target_kind;

static slot_run item_target(asset_builder *builder, target_kind kind, uint32_t i, const char *path)
{
    field field;
    if (kind == TARGET_NODE) return node_target(builder, i, path);
    if (kind == TARGET_MATERIAL && gltf_material_field(path, &field))
        return field_target(builder, &field, &builder->materials[i].desc, &builder->animated_materials[i]);
    if (kind == TARGET_CAMERA && gltf_lens_field(path, &field))
        return field_target(builder, &field, &builder->lenses[i], &builder->lenses[i].animated);
    if (kind == TARGET_LIGHT && gltf_lamp_field(path, &field))
        return field_target(builder, &field, &builder->lamps[i], &builder->lamps[i].animated);
    return (slot_run){0};
}

static slot_run pointer_target(gltf_reader *reader, const json_t *json, const char *pointer)
{
    const struct {
        const char *prefix, *noun;
        uint32_t count;
    } kinds[] = {
        [TARGET_NODE] = {".nodes.", "node", reader->builder->contents->shown.node_count},
        [TARGET_MATERIAL] = {".materials.", "material", reader->material_count},
        [TARGET_CAMERA] = {".cameras.", "camera", reader->lens_count},
        [TARGET_LIGHT] = {".extensions.KHR_lights_punctual.lights.", "light", reader->lamp_count},
    };
    char dotted[MAX_POINTER_BYTES];
    snprintf(dotted, sizeof dotted, "%s", pointer);
    for (char *slash = dotted; (slash = strchr(slash, '/'));)
        *slash = '.';

    slot_run run = {0};
    for (target_kind kind = 0; kind < COUNT_OF(kinds); kind++) {
        const char *path = dotted;
        uint32_t index;
        if (!take_index(&path, kinds[kind].prefix, &index)) continue;
        if (index >= kinds[kind].count) {
            loader_defect(reader->load, CHANNEL_LEFT_OUT, json, "pointer", "%s %u does not exist", kinds[kind].noun,
                          index);
            return run;
        }
        run = item_target(reader->builder, kind, index, path);
    }
    if (run.count == 0)
        loader_warn(reader->load, json, "pointer", "%s cannot be animated, and is left as it is", pointer);
    return run;
}

slot_run gltf_read_target(gltf_reader *reader, const json_t *target)
{
    slot_run run = {0};
    const json_t *extension = gltf_object(reader, target, "extensions.KHR_animation_pointer");
    const json_t *owner = extension ? extension : target;
    const char *key = extension ? "pointer" : "path";
    const char *path = gltf_require(reader, owner, key, CHANNEL_LEFT_OUT) ? gltf_text(reader, owner, key, NULL) : NULL;
    if (!path) return run;
    if (extension) return pointer_target(reader, extension, path);
    uint32_t node = gltf_index(reader, target, "node", "node", reader->builder->contents->shown.node_count);
    if (node == OCHRE_NONE) return run;
    run = node_target(reader->builder, node, path);
    if (run.count == 0)
        loader_defect(reader->load, CHANNEL_LEFT_OUT, target, "path", "node %u has no %s to animate", node, path);
    return run;
}
