/* All that is known of a file but its vertices and texels. Assets, models and players share it, and never change it.
 *
 * A pose is an array of slots of four floats: every node's rotation, then every node's translation, then every node's
 * scale, then one slot for each morph weight and for each other property that a clip animates. */
#pragma once

#include "base/hash.h"
#include "base/lanes.h"
#include "base/memory.h"
#include "formats/affine.h"
#include "formats/arena.h"

#include <ochre/asset.h>

#include <stdatomic.h>

typedef enum interpolation {
    INTERPOLATION_LINEAR,
    INTERPOLATION_STEP,
    INTERPOLATION_CUBIC,
} interpolation;

/* The channels of a clip that share their key times, so that one search serves them all. Those that never change form
 * a group with a single key. */
typedef struct key_group {
    interpolation interpolation;
    uint32_t key_count, channel_count;
    uint32_t row_length;     /* in `values`: more than its channels if it shares another group's */
    uint32_t rotation_count; /* the first channels are rotations, each key in the hemisphere of the one before */
    float keys_per_second;   /* on average */
    const float *times;
    const lanes *values; /* a row of channels for each key; three if cubic: in-tangents, values, out-tangents */
} key_group;

typedef struct clip_keys {
    const key_group *groups;
    const uint32_t *slots; /* for each channel, group after group */
    uint32_t group_count, channel_count;
    uint64_t slot_set; /* the sum of its slots' hashes */
} clip_keys;

static inline uint64_t slot_hash(uint32_t slot)
{
    return hash_mix(slot + 1);
}

/* One to four floats in a struct, and the range that they are held to. */
typedef struct field {
    const char *path; /* in the file */
    size_t offset;
    uint32_t count;
    float low, high;
} field;

/* A field that takes its value from a slot: a link in the list of a material, a lens or a lamp. */
typedef struct animated_field {
    const struct animated_field *next;
    field field;
    uint32_t slot;
} animated_field;

/* A camera and a light as the file defines them, before a node places them. */
typedef struct lens {
    const char *name;
    float fov_y, aspect, z_near, z_far;
    float half_width, half_height; /* zero unless it is orthographic */
    const animated_field *animated;
} lens;

typedef struct lamp {
    const char *name;
    ochre_light light;
    float intensity;
    const animated_field *animated;
} lamp;

/* What posing needs of a node, kept small because it is read for every player in every frame. */
typedef struct node_rig {
    const ochre_mat4 *matrix; /* if the file gives one, which may hold shear; it stands while the node is at rest */
    uint32_t parent;
    uint32_t first_morph;  /* among the weights of all nodes */
    uint32_t visible_slot; /* OCHRE_NONE unless it is animated */
    bool shown;            /* itself, whatever its ancestors are */
} node_rig;

typedef struct contents {
    ochre_contents shown; /* first, so that the user's pointer is also ours */

    const node_rig *rigs;
    const uint32_t *order; /* of all nodes, parents first */
    const clip_keys *clips;
    const lanes *rest;
    const uint32_t *slot_nodes; /* the node that each slot belongs to, or OCHRE_NONE */
    uint32_t slot_count, morph_weight_count;
    bool animates_visibility;

    const uint32_t *first_joints; /* for each skin and one more: where it starts among the joints of all skins */
    const ochre_mat4 *rest_joints;

    /* For each node, in a model that floats are too coarse for; otherwise null. */
    const affine *precise_locals, *precise_nodes; /* at rest: in the parent's space, and in model space */
    const ochre_vec3 *translation_bases;          /* what its translation slot and keys are measured from */

    const lens *const *lenses; /* for each camera */
    const lamp *const *lamps;  /* for each light */
    const animated_field *const *animated_materials;
    const uint32_t *const *part_variants; /* for each part: its material in each variant, or null */

    ochre_hooks hooks;
    _Atomic(ochre_jobs *) own_jobs; /* see contents_provide_jobs */
    ARRAY(char *) files;
    arena arena;
    atomic_uint references;
} contents;

static inline const contents *contents_of(const ochre_contents *shown)
{
    return (const contents *)shown;
}

typedef enum node_slot {
    SLOT_ROTATION,
    SLOT_TRANSLATION,
    SLOT_SCALE,
    NODE_SLOTS,
} node_slot;

static inline uint32_t contents_node_slot(const contents *contents, node_slot kind, uint32_t node)
{
    return kind * contents->shown.node_count + node;
}

static inline uint32_t contents_morph_slot(const contents *contents, uint32_t node, uint32_t target)
{
    return NODE_SLOTS * contents->shown.node_count + contents->rigs[node].first_morph + target;
}

static inline ochre_vec3 contents_translation_base(const contents *contents, uint32_t node)
{
    return contents->translation_bases ? contents->translation_bases[node] : (ochre_vec3){0};
}

/* The bounds at rest, with `origin` taken off. */
ochre_box contents_bounds_relative(const contents *contents, ochre_dvec3 origin);

/* Both may be called from any thread. The last release frees it. */
const contents *contents_retain(const contents *contents);
void contents_release(const contents *contents);

/* Before anything else shares them. */
void contents_set_error_slot(contents *contents, ochre_error_slot *slot);

/* For crowds: if the hooks have no jobs, makes a pool that lasts as long as the contents. It starts no thread. */
ochre_result contents_provide_jobs(const contents *contents);

/* Adds to the list of files that were read. False if memory ran out. */
bool contents_note_file(const ochre_hooks *hooks, contents *contents, const char *path);

/* Writes a field of `target`. */
void field_store(const field *field, const float *values, void *target);
void animated_fields_store(const animated_field *list, const lanes *pose, void *target);

/* The camera's target is put as far away as the centre of `bounds`, since defaults follow that distance. */
ochre_camera lens_place(const lens *lens, ochre_mat4 model_from_node, ochre_box bounds);
ochre_light lamp_place(const lamp *lamp, ochre_mat4 model_from_node);

static inline const char *name_at(const void *items, size_t stride, uint32_t index)
{
    return *(const char *const *)((const char *)items + index * stride);
}

/* As the ochre_find functions, over items that are `stride` bytes apart and start with their name. */
uint32_t find_named(const void *items, size_t stride, uint32_t count, const char *name);

/* Those of a file's clips, variants, cameras or scenes. `contents` may be null. */
typedef struct named_items {
    const char *noun;
    const void *items;
    size_t stride;
    uint32_t count;
} named_items;

#define NAMED_ITEMS(contents, noun)                                                                                    \
    ((contents) ? (named_items){#noun, (contents)->noun##s, sizeof *(contents)->noun##s, (contents)->noun##_count}     \
                : (named_items){#noun})

typedef struct name_choices {
    char text[512];
} name_choices;

/* For the end of a message about a name that was not found: "it has 0 'Walk', 1 'Run'". */
name_choices list_choices(named_items list);
