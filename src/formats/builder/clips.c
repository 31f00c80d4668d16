/* The slots of a pose, and clips arranged so that sampling reads two rows of memory for each set of key times. */
#include "formats/builder/clips.h"

#include "base/hash.h"
#include "formats/builder/stages.h"

#include <stdlib.h>

typedef struct slot_entry {
    lanes rest;
    uint32_t node;
    uint32_t last_clip, last_channel; /* the latest to drive it; the clip counts from 1 */
} slot_entry;

typedef struct clip_builder {
    ochre_clip *shown;
    clip_keys *keys;
    ARRAY(slot_entry) slots;
    ARRAY(builder_channel) channels; /* of the clip being read; with null times if the value never changes */
} clip_builder;

key_times key_times_of(const float *seconds, uint32_t count)
{
    return (key_times){seconds, count, hash_bytes(0, seconds, count * sizeof *seconds)};
}

static uint32_t add_slot(asset_builder *builder, uint32_t node, const void *rest, uint32_t width)
{
    slot_entry entry = {.node = node};
    memcpy(&entry.rest, rest, width * sizeof(float));
    bool added = loader_spend(builder->load, NULL, 2 * sizeof entry) &&
                 ARRAY_PUSH(&builder->load->hooks, &builder->clips->slots, entry);
    return added ? builder->clips->slots.count - 1 : OCHRE_NONE;
}

bool builder_reserve_clips(asset_builder *builder, const void *owner, uint32_t count)
{
    clip_builder *clips = builder->clips = SCRATCH(builder->load, owner, clip_builder, 1);
    if (!clips) return false;
    builder->contents->shown.clips = clips->shown = KEEP(builder->load, owner, ochre_clip, count);
    builder->contents->clips = clips->keys = KEEP(builder->load, owner, clip_keys, count);

    const ochre_node *nodes = builder->nodes;
    uint32_t node_count = builder->contents->shown.node_count;
    for (uint32_t i = 0; i < node_count; i++)
        add_slot(builder, i, &nodes[i].local.rotation, 4);
    for (uint32_t i = 0; i < node_count; i++)
        add_slot(builder, i, &nodes[i].local.position, 3);
    for (uint32_t i = 0; i < node_count; i++)
        add_slot(builder, i, &nodes[i].local.scale, 3);
    for (uint32_t i = 0; i < node_count; i++)
        for (uint32_t k = 0; k < nodes[i].morph_count && loader_ok(builder->load); k++)
            add_slot(builder, i, &nodes[i].morph_weights[k], 1);
    return loader_ok(builder->load);
}

uint32_t builder_visibility_slot(asset_builder *builder, uint32_t node)
{
    node_rig *rig = &builder->rigs[node];
    if (rig->visible_slot == OCHRE_NONE) rig->visible_slot = add_slot(builder, node, &(float){rig->shown}, 1);
    builder->contents->animates_visibility = true;
    return rig->visible_slot;
}

uint32_t builder_field_slot(asset_builder *builder, const field *field, const void *target, const animated_field **list)
{
    for (const animated_field *link = *list; link; link = link->next)
        if (link->field.offset == field->offset) return link->slot;
    animated_field *link = KEEP(builder->load, NULL, animated_field, 1);
    if (!link) return OCHRE_NONE;
    *link = (animated_field){*list, *field,
                             add_slot(builder, OCHRE_NONE, (const char *)target + field->offset, field->count)};
    *list = link;
    return link->slot;
}

static void simplify_if_constant(builder_channel *channel)
{
    if (channel->interpolation == INTERPOLATION_CUBIC) return;
    for (size_t key = 1; key < channel->times->count; key++)
        for (uint32_t i = 0; i < channel->width; i++)
            if (channel->values[key * channel->row_floats + i] != channel->values[i]) return;
    channel->times = NULL;
    channel->interpolation = INTERPOLATION_STEP;
}

bool builder_add_channel(asset_builder *builder, builder_channel added)
{
    clip_builder *clips = builder->clips;
    uint32_t clip = builder->contents->shown.clip_count;
    clips->shown[clip].duration = MAX(clips->shown[clip].duration, added.times->seconds[added.times->count - 1]);
    simplify_if_constant(&added);
    slot_entry *slot = &clips->slots.items[added.slot];
    if (slot->last_clip == clip + 1) {
        clips->channels.items[slot->last_channel] = added;
        return true;
    }
    slot->last_clip = clip + 1;
    slot->last_channel = clips->channels.count;
    return ARRAY_PUSH(&builder->load->hooks, &clips->channels, added);
}

static uint64_t group_hash(const builder_channel *channel)
{
    return channel->times ? channel->times->hash + channel->interpolation : 0;
}

/* By group, and then by slot, which puts a group's rotations first. */
static int compare_channels(const void *left, const void *right)
{
    const builder_channel *a = left;
    const builder_channel *b = right;
    if (group_hash(a) != group_hash(b)) return group_hash(a) < group_hash(b) ? -1 : 1;
    return (a->slot > b->slot) - (a->slot < b->slot);
}

static bool share_keys(const builder_channel *a, const builder_channel *b)
{
    if (a->interpolation != b->interpolation || group_hash(a) != group_hash(b)) return false;
    if (!a->times || !b->times || a->times == b->times) return a->times == b->times;
    return a->times->count == b->times->count &&
           memcmp(a->times->seconds, b->times->seconds, a->times->count * sizeof(float)) == 0;
}

/* Unit length, and the short way round from each key to the next. A spline's keys stay as its tangents expect them. */
static void align_rotations(const key_group *group, lanes *values)
{
    if (group->interpolation == INTERPOLATION_CUBIC) return;
    for (size_t key = 0; key < group->key_count; key++) {
        lanes *row = values + key * group->channel_count;
        for (uint32_t i = 0; i < group->rotation_count; i++) {
            row[i] = lanes_unit_rotation(row[i]);
            if (key > 0) row[i] = lanes_nearest_rotation(row[i], (row - group->channel_count)[i]);
        }
    }
}

static bool make_group(asset_builder *builder, const void *owner, const builder_channel *channels, uint32_t count,
                       key_group *group)
{
    static const float AT_THE_START = 0;
    const key_times *input = channels[0].times;
    *group = (key_group){
        .interpolation = channels[0].interpolation,
        .key_count = input ? input->count : 1,
        .channel_count = count,
        .row_length = count,
        .times = input ? input->seconds : &AT_THE_START,
    };
    float span = group->times[group->key_count - 1] - group->times[0];
    group->keys_per_second = span > 0 ? (float)(group->key_count - 1) / span : 0;

    size_t rows = (size_t)group->key_count * rows_per_key(group->interpolation);
    lanes *values = KEEP(builder->load, owner, lanes, (uint64_t)rows * count);
    if (!values) return false;
    for (uint32_t i = 0; i < count; i++) {
        const builder_channel *channel = &channels[i];
        group->rotation_count += channel->slot < builder->contents->shown.node_count;
        for (size_t row = 0; row < rows; row++)
            memcpy(&values[row * count + i], channel->values + row * channel->row_floats,
                   channel->width * sizeof(float));
    }
    align_rotations(group, values);
    group->values = values;
    return true;
}

static bool group_channels(asset_builder *builder, const void *owner, clip_keys *keys)
{
    builder_channel *channels = builder->clips->channels.items;
    uint32_t count = builder->clips->channels.count;
    if (count == 0) return true;
    qsort(channels, count, sizeof *channels, compare_channels);
    uint32_t group_count = 1;
    for (uint32_t i = 1; i < count; i++)
        group_count += !share_keys(&channels[i - 1], &channels[i]);
    key_group *groups = KEEP(builder->load, owner, key_group, group_count);
    uint32_t *slots = KEEP(builder->load, owner, uint32_t, count);
    if (!groups || !slots) return false;

    *keys = (clip_keys){groups, slots, group_count, count};
    uint32_t first = 0;
    for (uint32_t i = 0; i < count; i++) {
        slots[i] = channels[i].slot;
        keys->slot_set += slot_hash(slots[i]);
        if (i + 1 < count && share_keys(&channels[i], &channels[i + 1])) continue;
        if (!make_group(builder, owner, channels + first, i + 1 - first, groups++)) return false;
        first = i + 1;
    }
    return true;
}

bool builder_end_clip(asset_builder *builder, const void *owner, const char *name)
{
    uint32_t index = builder->contents->shown.clip_count++;
    builder->clips->shown[index].name = name;
    bool grouped = loader_ok(builder->load) && group_channels(builder, owner, &builder->clips->keys[index]);
    builder->clips->channels.count = 0;
    return grouped;
}

bool builder_close_clips(asset_builder *builder)
{
    if (!builder->clips && !builder_reserve_clips(builder, NULL, 0)) return false;
    uint32_t count = builder->clips->slots.count;
    lanes *rest = KEEP(builder->load, NULL, lanes, count);
    uint32_t *nodes = KEEP(builder->load, NULL, uint32_t, count);
    if (!rest || !nodes) return false;
    for (uint32_t i = 0; i < count; i++) {
        rest[i] = builder->clips->slots.items[i].rest;
        nodes[i] = builder->clips->slots.items[i].node;
    }
    builder->contents->rest = rest;
    builder->contents->slot_nodes = nodes;
    builder->contents->slot_count = count;
    return true;
}

void builder_free_clips(asset_builder *builder)
{
    if (!builder->clips) return;
    memory_free(&builder->load->hooks, builder->clips->slots.items);
    memory_free(&builder->load->hooks, builder->clips->channels.items);
}
