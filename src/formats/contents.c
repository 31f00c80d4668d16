#include "formats/contents.h"

#include "base/common.h"
#include "base/hooks.h"
#include "base/memory.h"
#include "base/report.h"

#include <ochre/jobs.h>

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const contents *contents_retain(const contents *contents)
{
    atomic_fetch_add(&((struct contents *)contents)->references, 1);
    return contents;
}

void contents_release(const contents *contents)
{
    struct contents *owned = (struct contents *)contents;
    if (!owned || atomic_fetch_sub(&owned->references, 1) > 1) return;
    ochre_hooks hooks = owned->hooks;
    for (uint32_t i = 0; i < owned->files.count; i++)
        memory_free(&hooks, owned->files.items[i]);
    memory_free(&hooks, owned->files.items);
    ochre_thread_pool_destroy(owned->own_jobs);
    arena_free(&hooks, &owned->arena);
    memory_free(&hooks, owned);
    hooks_release(&hooks);
}

void contents_set_error_slot(contents *contents, ochre_error_slot *slot)
{
    error_slot_retain(slot);
    ochre_error_slot_destroy(contents->hooks.error_slot);
    contents->hooks.error_slot = slot;
}

ochre_result contents_provide_jobs(const contents *contents)
{
    if (contents->hooks.jobs || contents->own_jobs) return OCHRE_OK;
    ochre_jobs *made;
    TRY(ochre_thread_pool_create(&contents->hooks, 0, &made));
    ochre_jobs *none = NULL;
    if (!atomic_compare_exchange_strong(&((struct contents *)contents)->own_jobs, &none, made))
        ochre_thread_pool_destroy(made);
    return OCHRE_OK;
}

bool contents_note_file(const ochre_hooks *hooks, contents *contents, const char *path)
{
    char *copy = memory_duplicate_string(hooks, path);
    if (!copy || !ARRAY_PUSH(hooks, &contents->files, copy)) {
        memory_free(hooks, copy);
        return false;
    }
    contents->shown.files = (const char *const *)contents->files.items;
    contents->shown.file_count = contents->files.count;
    return true;
}

ochre_box contents_bounds_relative(const contents *contents, ochre_dvec3 origin)
{
    if (ochre_dvec3_is_zero(origin)) return contents->shown.bounds;
    ochre_box bounds = contents->shown.relative_bounds;
    ochre_dvec3 shift = ochre_dvec3_sub(contents->shown.origin, origin);
    return (ochre_box){ochre_vec3_from_dvec3(ochre_dvec3_add(ochre_dvec3_from_vec3(bounds.min), shift)),
                       ochre_vec3_from_dvec3(ochre_dvec3_add(ochre_dvec3_from_vec3(bounds.max), shift))};
}

void field_store(const field *field, const float *values, void *target)
{
    float *stored = (float *)((char *)target + field->offset);
    for (uint32_t i = 0; i < field->count; i++)
        stored[i] = CLAMP(values[i], field->low, field->high);
}

void animated_fields_store(const animated_field *list, const lanes *pose, void *target)
{
    for (; list; list = list->next)
        field_store(&list->field, (const float *)&pose[list->slot], target);
}

static ochre_vec3 forward_of(ochre_mat4 model_from_node)
{
    return ochre_vec3_normalize(ochre_mat4_direction(model_from_node, ochre_v3(0, 0, -1)));
}

ochre_camera lens_place(const lens *lens, ochre_mat4 model_from_node, ochre_box bounds)
{
    ochre_vec3 position = ochre_mat4_column(model_from_node, 3);
    float to_center = ochre_box_is_empty(bounds) ? 1 : ochre_vec3_distance(position, ochre_box_center(bounds));
    float distance = MAX(to_center, ochre_vec3_length(ochre_box_size(bounds)) / 8);
    return (ochre_camera){
        .position = position,
        .target = ochre_vec3_add(position, ochre_vec3_scale(forward_of(model_from_node), distance > 0 ? distance : 1)),
        .up = ochre_vec3_normalize(ochre_mat4_column(model_from_node, 1)),
        .fov_y = lens->fov_y,
        .ortho_half_height = fabsf(lens->half_height),
        .z_near = lens->z_near,
        .z_far = lens->z_far,
    };
}

ochre_light lamp_place(const lamp *lamp, ochre_mat4 model_from_node)
{
    ochre_light light = lamp->light;
    light.color = ochre_vec3_scale(light.color, lamp->intensity);
    light.position = ochre_mat4_column(model_from_node, 3);
    light.direction = forward_of(model_from_node);
    light.inner_angle = MIN(light.inner_angle, light.outer_angle);
    return light;
}

name_choices list_choices(named_items list)
{
    enum {
        MOST_LISTED = 12
    };
    name_choices choices = {"it has none"};
    const size_t size = sizeof choices.text;
    size_t length = list.count > MOST_LISTED ? size : 0;
    for (uint32_t i = 0; i < list.count && length < size; i++) {
        const char *name = name_at(list.items, list.stride, i);
        length += (size_t)snprintf(choices.text + length, size - length, "%s%u%s%s%s", i ? ", " : "it has ", i,
                                   name[0] ? " '" : "", name, name[0] ? "'" : "");
    }
    if (length >= size) snprintf(choices.text, size, "it has %u, which 'ochre info' lists", list.count);
    return choices;
}

uint32_t find_named(const void *items, size_t stride, uint32_t count, const char *name)
{
    if (!name || !name[0]) return OCHRE_NONE;
    char *end;
    unsigned long long index = strtoull(name, &end, 10);
    bool is_index = isdigit((unsigned char)name[0]) && !*end && index < count;
    /* Nobody prints an index as "007", so that is tried as a name first. */
    if (is_index && (name[0] != '0' || !name[1])) return (uint32_t)index;

    for (uint32_t i = 0; i < count; i++)
        if (strcmp(name_at(items, stride, i), name) == 0) return i;
    return is_index ? (uint32_t)index : OCHRE_NONE;
}

uint32_t ochre_find_node(const ochre_contents *contents, const char *name)
{
    return contents ? find_named(contents->nodes, sizeof(ochre_node), contents->node_count, name) : OCHRE_NONE;
}

uint32_t ochre_find_part(const ochre_contents *contents, const char *name)
{
    return contents ? find_named(contents->parts, sizeof(ochre_part), contents->part_count, name) : OCHRE_NONE;
}

uint32_t ochre_find_clip(const ochre_contents *contents, const char *name)
{
    return contents ? find_named(contents->clips, sizeof(ochre_clip), contents->clip_count, name) : OCHRE_NONE;
}

uint32_t ochre_find_variant(const ochre_contents *contents, const char *name)
{
    return contents ? find_named(contents->variants, sizeof(ochre_variant), contents->variant_count, name) : OCHRE_NONE;
}

uint32_t ochre_find_camera(const ochre_contents *contents, const char *name)
{
    if (!contents) return OCHRE_NONE;
    return find_named(contents->cameras, sizeof(ochre_asset_camera), contents->camera_count, name);
}

uint32_t ochre_find_morph(const ochre_contents *contents, uint32_t node, const char *name)
{
    if (!contents || node >= contents->node_count) return OCHRE_NONE;
    return find_named(contents->nodes[node].morph_names, sizeof(char *), contents->nodes[node].morph_count, name);
}
