/* Clips of another file. Their channels are led to the slots of the nodes and morph targets with the same names. */
#include "animation/player.h"

#include "base/report.h"

#include <stdlib.h>
#include <string.h>

typedef struct indexed_name {
    const char *text;
    uint32_t index;
} indexed_name;

static int compare_names(const void *left, const void *right)
{
    const indexed_name *a = left;
    const indexed_name *b = right;
    int order = strcmp(a->text, b->text);
    return order ? order : (a->index > b->index) - (a->index < b->index);
}

static void sort_names(named_items list, indexed_name *out)
{
    for (uint32_t i = 0; i < list.count; i++)
        out[i] = (indexed_name){name_at(list.items, list.stride, i), i};
    qsort(out, list.count, sizeof *out, compare_names);
}

/* Gives each item of `from` that has a namesake in `to` the index of that one, plus `base`. Equal names pair in order.
 */
static ochre_result match_names(const ochre_hooks *hooks, named_items from, named_items to, uint32_t base,
                                uint32_t *out)
{
    if (from.count == 0 || to.count == 0) return OCHRE_OK;
    indexed_name *names = NEW(hooks, indexed_name, (size_t)from.count + to.count);
    if (!names) return OCHRE_ERROR_MEMORY;
    indexed_name *others = names + from.count;
    sort_names(from, names);
    sort_names(to, others);
    for (uint32_t i = 0, k = 0; i < from.count && k < to.count;) {
        int order = strcmp(names[i].text, others[k].text);
        if (order == 0) out[names[i].index] = base + others[k].index;
        i += order <= 0;
        k += order >= 0;
    }
    memory_free(hooks, names);
    return OCHRE_OK;
}

static named_items nodes_of(const contents *contents)
{
    return (named_items){"node", contents->shown.nodes, sizeof(ochre_node), contents->shown.node_count};
}

static named_items morphs_of(const contents *contents, uint32_t node)
{
    const ochre_node *shown = &contents->shown.nodes[node];
    return (named_items){"morph", shown->morph_names, sizeof(char *), shown->morph_count};
}

/* For each of the source's slots, the model's or OCHRE_NONE. A node's rotation slot is also its index. */
static ochre_result map_slots(const contents *source, const contents *model, uint32_t *map)
{
    for (uint32_t i = 0; i < source->slot_count; i++)
        map[i] = OCHRE_NONE;
    const ochre_contents *from = &source->shown;
    TRY(match_names(&model->hooks, nodes_of(source), nodes_of(model), 0, map));
    for (uint32_t node = 0; node < from->node_count; node++) {
        if (!from->nodes[node].name[0]) map[node] = OCHRE_NONE;
        uint32_t twin = map[node];
        if (twin == OCHRE_NONE) continue;
        for (node_slot kind = 0; kind < NODE_SLOTS; kind++)
            map[contents_node_slot(source, kind, node)] = contents_node_slot(model, kind, twin);
        TRY(match_names(&model->hooks, morphs_of(source, node), morphs_of(model, twin),
                        contents_morph_slot(model, twin, 0), map + contents_morph_slot(source, node, 0)));
    }
    return OCHRE_OK;
}

/* Keys far from the origin are stored as offsets, and mean nothing to a node that measures from elsewhere. */
static bool has_other_base(const contents *source, const contents *model, const uint32_t *map, uint32_t slot)
{
    uint32_t node = source->slot_nodes[slot];
    if (node == OCHRE_NONE || slot != contents_node_slot(source, SLOT_TRANSLATION, node)) return false;
    return ochre_vec3_distance(contents_translation_base(source, node), contents_translation_base(model, map[node])) >
           0;
}

static ochre_result check_channels(const contents *source, uint32_t clip, const contents *model, const uint32_t *map)
{
    const clip_keys *keys = &source->clips[clip];
    const char *file = model->shown.file_name;
    const char *other = source->shown.file_name;
    uint32_t lost = 0;
    const char *lost_name = "";
    for (uint32_t i = 0; i < keys->channel_count; i++) {
        uint32_t slot = keys->slots[i];
        uint32_t node = source->slot_nodes[slot];
        const char *name = node == OCHRE_NONE ? "" : source->shown.nodes[node].name;
        if (map[slot] == OCHRE_NONE) {
            lost++;
            if (!lost_name[0]) lost_name = name;
        } else if (has_other_base(source, model, map, slot)) {
            return FAIL(&model->hooks, OCHRE_ERROR_UNSUPPORTED,
                        "%s: player: clip %u of %s moves '%s', which is at map coordinates in one of the files", file,
                        clip, other, name);
        }
    }
    if (lost == 0) return OCHRE_OK;
    bool is_useless = lost == keys->channel_count;
    ochre_result result = is_useless ? OCHRE_ERROR_ARGUMENT : OCHRE_OK;
    report(&model->hooks, is_useless ? OCHRE_LOG_ERROR : OCHRE_LOG_WARNING, result,
           "%s: player: %u of the %u channels in clip %u of %s match nothing here by name%s%s%s", file, lost,
           keys->channel_count, clip, other, lost_name[0] ? ", such as that of '" : "", lost_name,
           lost_name[0] ? "'" : "");
    return result;
}

/* Each run of channels that found a slot becomes a group, on the source's rows. */
static ochre_result bind_keys(const ochre_hooks *hooks, const clip_keys *source, const uint32_t *map, clip_keys *out)
{
    uint32_t most_groups = source->group_count;
    for (uint32_t i = 0; i < source->channel_count; i++)
        most_groups += map[source->slots[i]] == OCHRE_NONE;
    *out = (clip_keys){0};
    if (most_groups == 0) return OCHRE_OK;
    key_group *groups =
        memory_allocate(hooks, most_groups * sizeof(key_group) + source->channel_count * sizeof(uint32_t), 1);
    if (!groups) return OCHRE_ERROR_MEMORY;
    uint32_t *slots = (uint32_t *)(groups + most_groups);
    *out = (clip_keys){groups, slots};
    const uint32_t *next = source->slots;
    for (const key_group *whole = source->groups; whole < source->groups + source->group_count; whole++) {
        key_group *run = NULL;
        for (uint32_t i = 0; i < whole->channel_count; i++) {
            uint32_t slot = map[*next++];
            if (slot == OCHRE_NONE) {
                run = NULL;
                continue;
            }
            if (!run) {
                run = &groups[out->group_count++];
                *run = *whole;
                run->values += i;
                run->channel_count = run->rotation_count = 0;
            }
            run->channel_count++;
            run->rotation_count += i < whole->rotation_count;
            slots[out->channel_count++] = slot;
            out->slot_set += slot_hash(slot);
        }
    }
    return OCHRE_OK;
}

ochre_result ochre_player_add_clip(ochre_player *player, const ochre_contents *source, uint32_t clip, uint32_t *out)
{
    if (out) *out = OCHRE_NONE;
    const ochre_hooks *hooks = player ? &player->contents->hooks : NULL;
    if (!player || !source || !out)
        return FAIL(hooks, OCHRE_ERROR_ARGUMENT,
                    "adding a clip needs a player, a file's contents, and a place for the result");
    TRY(player_check_index(player, "other file's clip", clip, source->clip_count));
    if (!ARRAY_RESERVE(hooks, &player->added_clips, player->added_clips.count + 1)) return OCHRE_ERROR_MEMORY;

    const contents *model = player->contents;
    added_clip added = {contents_of(source), .duration = source->clips[clip].duration};
    uint32_t *map = NEW(hooks, uint32_t, added.source->slot_count + 1);
    ochre_result result = map ? map_slots(added.source, model, map) : OCHRE_ERROR_MEMORY;
    if (result == OCHRE_OK) result = check_channels(added.source, clip, model, map);
    if (result == OCHRE_OK) result = bind_keys(hooks, &added.source->clips[clip], map, &added.keys);
    memory_free(hooks, map);
    TRY(result);
    contents_retain(added.source);
    *out = model->shown.clip_count + player->added_clips.count;
    player->added_clips.items[player->added_clips.count++] = added;
    return OCHRE_OK;
}

void player_free_added_clips(ochre_player *player)
{
    const ochre_hooks *hooks = &player->contents->hooks;
    for (uint32_t i = 0; i < player->added_clips.count; i++) {
        memory_free(hooks, (void *)player->added_clips.items[i].keys.groups);
        contents_release(player->added_clips.items[i].source);
    }
    memory_free(hooks, player->added_clips.items);
}
