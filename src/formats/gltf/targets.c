#include "formats/gltf/targets.h"

#include "formats/gltf/json.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_POINTER_BYTES = 256
};

static bool add_slot(gltf_reader *reader, slot_table *table, uint32_t node, const void *rest, uint32_t width)
{
    slot_entry entry = {.node = node};
    memcpy(&entry.rest, rest, width * sizeof(float));
    return gltf_spend(reader, NULL, 2 * sizeof entry) && ARRAY_PUSH(&reader->hooks, &table->slots, entry);
}

bool gltf_begin_slots(gltf_reader *reader, slot_table *table)
{
    *table = (slot_table){0};
    const ochre_node *nodes = reader->nodes;
    uint32_t count = reader->contents->shown.node_count;
    for (uint32_t i = 0; i < count; i++)
        add_slot(reader, table, i, &nodes[i].local.rotation, 4);
    for (uint32_t i = 0; i < count; i++)
        add_slot(reader, table, i, &nodes[i].local.position, 3);
    for (uint32_t i = 0; i < count; i++)
        add_slot(reader, table, i, &nodes[i].local.scale, 3);
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t k = 0; k < nodes[i].morph_count && gltf_ok(reader); k++)
            add_slot(reader, table, i, &nodes[i].morph_weights[k], 1);
    return gltf_ok(reader);
}

bool gltf_end_slots(gltf_reader *reader, slot_table *table)
{
    contents *contents = reader->contents;
    lanes *rest = KEEP(reader, NULL, lanes, table->slots.count);
    uint32_t *nodes = KEEP(reader, NULL, uint32_t, table->slots.count);
    const animated_field **animated = KEEP(reader, NULL, const animated_field *, contents->shown.material_count);
    if (gltf_ok(reader)) {
        for (uint32_t i = 0; i < table->slots.count; i++) {
            rest[i] = table->slots.items[i].rest;
            nodes[i] = table->slots.items[i].node;
        }
        for (uint32_t i = 0; i < contents->shown.material_count; i++)
            animated[i] = reader->materials[i].animated;
    }
    contents->rest = rest;
    contents->slot_nodes = nodes;
    contents->slot_count = table->slots.count;
    contents->animated_materials = animated;
    memory_free(&reader->hooks, table->slots.items);
    return gltf_ok(reader);
}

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

static uint32_t visibility_slot(gltf_reader *reader, slot_table *table, uint32_t node)
{
    node_rig *rig = &reader->rigs[node];
    if (rig->visible_slot == OCHRE_NONE && add_slot(reader, table, node, &(float){rig->shown}, 1))
        rig->visible_slot = table->slots.count - 1;
    reader->contents->animates_visibility = true;
    return rig->visible_slot;
}

/* Returns whether the node has such a property. */
static bool node_target(gltf_reader *reader, slot_table *table, uint32_t node, const char *path, slot_run *out)
{
    const contents *contents = reader->contents;
    uint32_t morph_count = reader->nodes[node].morph_count;
    uint32_t morph;
    if (strcmp(path, "rotation") == 0)
        *out = (slot_run){contents_node_slot(contents, SLOT_ROTATION, node), 1, 4};
    else if (strcmp(path, "translation") == 0)
        *out = (slot_run){contents_node_slot(contents, SLOT_TRANSLATION, node), 1, 3};
    else if (strcmp(path, "scale") == 0)
        *out = (slot_run){contents_node_slot(contents, SLOT_SCALE, node), 1, 3};
    else if (strcmp(path, "weights") == 0)
        *out = (slot_run){contents_morph_slot(contents, node, 0), morph_count, 1};
    else if (take_index(&path, "weights.", &morph) && morph < morph_count)
        *out = (slot_run){contents_morph_slot(contents, node, morph), 1, 1};
    else if (strcmp(path, "extensions.KHR_node_visibility.visible") == 0)
        *out = (slot_run){visibility_slot(reader, table, node), 1, 1};
    return out->count > 0;
}

/* Gives a field of `owner` a slot, the first time that a pointer names it. */
static slot_run field_target(gltf_reader *reader, slot_table *table, const char *pointer, const field *field,
                             const void *owner, const animated_field **list)
{
    gltf_key key = {"pointer", pointer, strlen(pointer)};
    uint32_t slot;
    if (gltf_recall(reader, key, &slot)) return (slot_run){slot, 1, field->count};

    animated_field *link = KEEP(reader, NULL, animated_field, 1);
    if (!link || !add_slot(reader, table, OCHRE_NONE, (const char *)owner + field->offset, field->count))
        return (slot_run){0};
    *link = (animated_field){*list, *field, table->slots.count - 1};
    *list = link;
    gltf_remember(reader, key, &link->slot, sizeof link->slot);
    return (slot_run){link->slot, 1, field->count};
}

static bool exists(gltf_reader *reader, const json_t *json, const char *noun, uint32_t index, uint32_t count)
{
    return index < count || GLTF_INVALID(reader, json, "pointer", "%s %u does not exist", noun, index);
}

static void pointer_target(gltf_reader *reader, slot_table *table, const json_t *json, const char *pointer,
                           slot_run *out)
{
    char dotted[MAX_POINTER_BYTES];
    snprintf(dotted, sizeof dotted, "%s", pointer);
    for (char *slash = dotted; (slash = strchr(slash, '/'));)
        *slash = '.';

    const char *path = dotted;
    uint32_t i;
    field field;
    if (take_index(&path, ".nodes.", &i)) {
        if (exists(reader, json, "node", i, reader->contents->shown.node_count))
            node_target(reader, table, i, path, out);
    } else if (take_index(&path, ".materials.", &i)) {
        if (exists(reader, json, "material", i, reader->file_material_count) && gltf_material_field(path, &field))
            *out = field_target(reader, table, dotted, &field, &reader->shown_materials[i].desc,
                                &reader->materials[i].animated);
    } else if (take_index(&path, ".cameras.", &i)) {
        if (exists(reader, json, "camera", i, reader->lens_count) && gltf_lens_field(path, &field))
            *out = field_target(reader, table, dotted, &field, &reader->lenses[i], &reader->lenses[i].animated);
    } else if (take_index(&path, ".extensions.KHR_lights_punctual.lights.", &i)) {
        if (exists(reader, json, "light", i, reader->lamp_count) && gltf_lamp_field(path, &field))
            *out = field_target(reader, table, dotted, &field, &reader->lamps[i], &reader->lamps[i].animated);
    }
    if (out->count == 0) GLTF_WARN(reader, json, "pointer", "%s cannot be animated, and is left as it is", pointer);
}

bool gltf_read_target(gltf_reader *reader, slot_table *table, const json_t *target, slot_run *out)
{
    *out = (slot_run){0};
    if (!gltf_require(reader, target, "path")) return false;
    const char *path = gltf_text(reader, target, "path", "");
    uint32_t node = gltf_index(reader, target, "node", "node", reader->contents->shown.node_count);
    const json_t *extension = gltf_object(reader, target, "extensions.KHR_animation_pointer");
    if (extension && gltf_require(reader, extension, "pointer"))
        pointer_target(reader, table, extension, gltf_text(reader, extension, "pointer", ""), out);
    else if (node != OCHRE_NONE && !node_target(reader, table, node, path, out))
        GLTF_WARN(reader, target, "path", "node %u has no %s to animate", node, path);
    return gltf_ok(reader);
}
