/* Double precision, for the models that need it. */
#include "formats/builder/stages.h"
#include "formats/placement.h"

static bool is_far(ochre_vec3 position)
{
    return ochre_vec3_length(position) >= FAR_DISTANCE;
}

/* The keys of one channel that translates a node. */
typedef struct translation_keys {
    uint32_t node, count;
    lanes *first;
    size_t stride;
} translation_keys;

static void visit_translations(const contents *contents, void (*visit)(void *user, translation_keys keys), void *user)
{
    uint32_t first_slot = contents_node_slot(contents, SLOT_TRANSLATION, 0);
    for (uint32_t i = 0; i < contents->shown.clip_count; i++) {
        const clip_keys *clip = &contents->clips[i];
        const uint32_t *slot = clip->slots;
        for (uint32_t k = 0; k < clip->group_count; k++) {
            const key_group *group = &clip->groups[k];
            size_t row = group->channel_count;
            bool cubic = group->interpolation == INTERPOLATION_CUBIC;
            lanes *values = (lanes *)group->values + (cubic ? row : 0);
            for (uint32_t channel = 0; channel < row; channel++, slot++)
                if (*slot - first_slot < contents->shown.node_count)
                    visit(user, (translation_keys){*slot - first_slot, group->key_count, values + channel,
                                                   cubic ? 3 * row : row});
        }
    }
}

static void note_far_keys(void *found, translation_keys keys)
{
    *(bool *)found |= is_far(vec3_of_lanes(*keys.first));
}

bool builder_has_far_places(const asset_builder *builder)
{
    bool found = false;
    for (uint32_t i = 0; i < builder->contents->shown.node_count; i++)
        found |=
            is_far(builder->nodes[i].local.position) || is_far(ochre_mat4_column(builder->nodes[i].model_from_node, 3));
    visit_translations(builder->contents, note_far_keys, &found);
    return found;
}

static void propose_base(void *bases, translation_keys keys)
{
    if (is_far(vec3_of_lanes(*keys.first))) ((ochre_vec3 *)bases)[keys.node] = vec3_of_lanes(*keys.first);
}

/* A base would make a key coarser that lies nearer to zero than to it. */
static void check_base(void *bases, translation_keys keys)
{
    ochre_vec3 *base = (ochre_vec3 *)bases + keys.node;
    for (uint32_t i = 0; i < keys.count; i++) {
        ochre_vec3 key = vec3_of_lanes(keys.first[i * keys.stride]);
        if (ochre_vec3_distance(key, *base) > ochre_vec3_length(key)) *base = (ochre_vec3){0};
    }
}

static void subtract_base(void *bases, translation_keys keys)
{
    for (uint32_t i = 0; i < keys.count; i++)
        keys.first[i * keys.stride] -= lanes_of_vec3(((ochre_vec3 *)bases)[keys.node]);
}

/* Far keys become offsets, between which a float can interpolate smoothly. */
static void rebase_translations(contents *contents, ochre_vec3 *bases)
{
    visit_translations(contents, propose_base, bases);
    visit_translations(contents, check_base, bases);
    visit_translations(contents, subtract_base, bases);
    lanes *rest = (lanes *)contents->rest + contents_node_slot(contents, SLOT_TRANSLATION, 0);
    for (uint32_t i = 0; i < contents->shown.node_count; i++)
        rest[i] = lanes_of_vec3(ochre_vec3_from_dvec3(
            ochre_dvec3_sub(contents->precise_locals[i].translation, ochre_dvec3_from_vec3(bases[i]))));
    contents->translation_bases = bases;
}

bool builder_make_precise(asset_builder *builder)
{
    contents *contents = builder->contents;
    if (contents->precise_nodes) return true;
    uint32_t count = contents->shown.node_count;
    affine *locals = KEEP(builder->load, NULL, affine, count);
    affine *nodes = KEEP(builder->load, NULL, affine, count);
    ochre_vec3 *bases = KEEP(builder->load, NULL, ochre_vec3, count);
    if (!locals || !nodes || !bases) return false;
    memcpy(locals, builder->precise_locals, count * sizeof *locals);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t node = contents->order[i];
        uint32_t parent = builder->nodes[node].parent;
        nodes[node] = parent == OCHRE_NONE ? locals[node] : affine_mul(nodes[parent], locals[node]);
        builder->nodes[node].model_from_node = affine_rounded(nodes[node]);
    }
    contents->precise_locals = locals;
    contents->precise_nodes = nodes;
    place_precise_joints(contents, nodes, builder->rest_joints);
    rebase_translations(contents, bases);
    return true;
}
