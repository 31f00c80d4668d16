/* Draws, which last for one frame, and batches, which stay on the GPU. A bad draw is reported and skipped. */
#ifndef OCHRE_DRAW_H
#define OCHRE_DRAW_H

#include "math.h"

/* A null material is ochre_material_default(). */
OCHRE_API void ochre_draw_mesh(ochre_context *gfx, ochre_mesh mesh, ochre_material material,
                               ochre_mat4 world_from_mesh);

/* What a draw may add. A null pointer or a zero leaves that part out. All is copied during the call. */
typedef struct ochre_draw_options {
    const ochre_color *tint; /* multiplies the base colour */
    uint32_t id;             /* yours, to tell objects apart in attachments and from frame to frame */
    const ochre_mat4 *previous_world_from_mesh; /* where it was in the last frame; null: the id tells that */

    /* The share of its pixels that are left out, in a fine pattern, in shadows too. A negative share starts from the
     * pattern's other end, so that draws with `s` and `s - 1` fill each other's gaps: a cross-fade. From -1 to 1. */
    float dissolve;

    const ochre_mat4 *joints; /* for a skinned mesh: each joint's matrix times its inverse bind matrix */
    uint32_t joint_count;
    const float *morph_weights; /* targets past the count weigh nothing */
    uint32_t morph_weight_count;
    const ochre_mat4 *previous_joints; /* the pose of the last frame, with the same counts */
    const float *previous_morph_weights;
} ochre_draw_options;

OCHRE_API void ochre_draw_mesh_with(ochre_context *gfx, ochre_mesh mesh, ochre_material material,
                                    ochre_mat4 world_from_mesh, const ochre_draw_options *options);

/* Hides what lies behind the mesh from this frame's camera, without drawing it. Everything opaque does that anyway; a
 * coarse occluder inside something finer or full of holes does it better. What it hides still casts shadows. */
OCHRE_API void ochre_add_occluder(ochre_context *gfx, ochre_mesh mesh, ochre_mat4 world_from_mesh);

#define OCHRE_MAX_BATCH_ITEMS 50000000

typedef struct ochre_batch_item {
    ochre_mesh mesh;
    ochre_material material;
    ochre_mat4 world_from_mesh;
    uint32_t id;
} ochre_batch_item;

/* Draws each item for this frame alone, as ochre_draw_mesh_with would with its id. */
OCHRE_API void ochre_draw_meshes(ochre_context *gfx, const ochre_batch_item *items, uint32_t count);

/* Uploads the items once, so that drawing them costs the CPU the same whatever their number. The batch follows updates
 * of its meshes and materials; items whose mesh or material is destroyed are no longer drawn. */
OCHRE_API ochre_result ochre_batch_create(ochre_context *gfx, const ochre_batch_item *items, uint32_t count,
                                          ochre_batch *out);

/* An item's index is its place in the array that made the batch, or what ochre_batch_add gave; it never changes, and a
 * removed one is given out again. Each edit costs the same whatever the batch's size, and leaves queued draws alone. */
OCHRE_API ochre_result ochre_batch_set(ochre_context *gfx, ochre_batch batch, uint32_t index,
                                       const ochre_batch_item *item);
OCHRE_API ochre_result ochre_batch_add(ochre_context *gfx, ochre_batch batch, const ochre_batch_item *item,
                                       uint32_t *index);
OCHRE_API ochre_result ochre_batch_remove(ochre_context *gfx, ochre_batch batch, uint32_t index);

/* The same for `count` items. `indices` says which items to set or remove; if it is null, they are the first `count`.
 * When adding, `indices` receives the new items' numbers, and may be null. A call stops at the first item that fails,
 * and the message gives its position in the array. Those before it are done. */
OCHRE_API ochre_result ochre_batch_set_items(ochre_context *gfx, ochre_batch batch, const uint32_t *indices,
                                             const ochre_batch_item *items, uint32_t count);
OCHRE_API ochre_result ochre_batch_add_items(ochre_context *gfx, ochre_batch batch, const ochre_batch_item *items,
                                             uint32_t count, uint32_t *indices);
OCHRE_API ochre_result ochre_batch_remove_items(ochre_context *gfx, ochre_batch batch, const uint32_t *indices,
                                                uint32_t count);

/* Multiplies the base colour of an item, until it is removed. The array form is like those above. */
OCHRE_API ochre_result ochre_batch_set_tint(ochre_context *gfx, ochre_batch batch, uint32_t index, ochre_color tint);
OCHRE_API ochre_result ochre_batch_set_tints(ochre_context *gfx, ochre_batch batch, const uint32_t *indices,
                                             const ochre_color *tints, uint32_t count);

/* The point of the world that its items are measured from, wherever the scene's origin is. Null: the scene's. */
OCHRE_API ochre_result ochre_batch_set_origin(ochre_context *gfx, ochre_batch batch, const ochre_dvec3 *origin);

OCHRE_API uint32_t ochre_batch_count(const ochre_context *gfx, ochre_batch batch);

/* Of its items, before any transform of the whole. After edits it may be larger than it need be. */
OCHRE_API ochre_box ochre_batch_bounds(ochre_context *gfx, ochre_batch batch);
OCHRE_API void ochre_batch_destroy(ochre_context *gfx, ochre_batch batch);

OCHRE_API void ochre_draw_batch(ochre_context *gfx, ochre_batch batch);

/* What a batch's draw may add. A null pointer or a zero leaves that part out. */
typedef struct ochre_batch_options {
    const ochre_color *tint;                     /* multiplies every item's */
    uint32_t id;                                 /* is added to every item's */
    const ochre_mat4 *previous_world_from_batch; /* where it was in the last frame; null: the id tells that */
} ochre_batch_options;

/* Draws the batch as one object, as often in a frame as you like. The transform applies after each item's own, about
 * the batch's origin. It too costs the CPU the same whatever the number of items. `options` may be null. */
OCHRE_API void ochre_draw_batch_with(ochre_context *gfx, ochre_batch batch, ochre_mat4 world_from_batch,
                                     const ochre_batch_options *options);

#endif
