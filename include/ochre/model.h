/* Models: an asset's meshes, textures and materials on the GPU, drawn with one call. */
#ifndef OCHRE_MODEL_H
#define OCHRE_MODEL_H

#include "animation.h"

/* Uploads the asset, which may then be freed, or used again with any context. */
OCHRE_API ochre_result ochre_model_create(ochre_context *gfx, const ochre_asset *asset, ochre_model *out);

/* How a model is put on the GPU. All zeroes are the defaults. */
typedef struct ochre_model_desc {
    bool compress_textures; /* as `compress` in ochre_texture_desc, for each of its textures */

    /* A streamed model gets its trees for rays before it is ready, and not at its first ray. It does so anyway if the
     * view has live or traced light when it is started. See ochre/stream.h. */
    bool rays;

    /* With `compress_textures`: they stay whole if together, with their mips, they take no more MiB than this. */
    uint32_t compress_over_mb;
} ochre_model_desc;

/* `desc` may be null. */
OCHRE_API ochre_result ochre_model_create_with(ochre_context *gfx, const ochre_asset *asset,
                                               const ochre_model_desc *desc, ochre_model *out);

/* Reads the file with default options and the context's hooks, and uploads it. */
OCHRE_API ochre_result ochre_model_load(ochre_context *gfx, const char *path, ochre_model *out);

/* Destroys its meshes, textures and materials too. Draws already queued still appear. */
OCHRE_API void ochre_model_destroy(ochre_context *gfx, ochre_model model);

/* Its nodes, parts, clips, cameras, lights, variants and bounds at rest. Null for a stale handle, and for a
 * streamed model that is not ready. */
OCHRE_API const ochre_contents *ochre_model_contents(const ochre_context *gfx, ochre_model model);

/* What a part is drawn with; both stay the model's. `variant` may be null. Null for a bad handle, index or name. */
OCHRE_API ochre_mesh ochre_model_mesh(const ochre_context *gfx, ochre_model model, uint32_t part);
OCHRE_API ochre_material ochre_model_material(const ochre_context *gfx, ochre_model model, uint32_t part,
                                              const char *variant);

/* That material's index in the contents, or OCHRE_NONE. */
OCHRE_API uint32_t ochre_model_material_index(const ochre_context *gfx, ochre_model model, uint32_t part,
                                              const char *variant);

/* Queues every visible part in the rest pose, with the file's own materials and without its lights. */
OCHRE_API void ochre_draw_model(ochre_context *gfx, ochre_model model, ochre_mat4 world_from_model);

/* What a model's draw may add. A null pointer or a zero leaves that part out. */
typedef struct ochre_model_options {
    ochre_player *player; /* the pose; made from this model's contents */
    const char *variant;  /* a name, or an index in decimal, which always means that index */

    /* Asked for each part, with the material that it would have had; returns the one to draw it with. */
    ochre_material (*material)(void *user, uint32_t index, const ochre_part *part, ochre_material own);
    void *user;

    const ochre_color *tint;                     /* multiplies the base colour */
    uint32_t id;                                 /* yours, to tell objects apart in a frame's attachments */
    bool id_per_part;                            /* add each part's index to the id */
    bool id_per_node;                            /* add the index of each part's node to it */
    const ochre_mat4 *previous_world_from_model; /* where it was in the last frame; null: the id tells that */
    float dissolve;                              /* see ochre_draw_options */

    bool lights;        /* add the file's lights to the frame */
    bool light_shadows; /* and let them cast shadows */

    /* A point of model space that is taken off every place, in double precision, before `world_from_model` applies. A
     * model at map coordinates is drawn exactly round the world's origin with `origin` from its contents. Any other
     * point is as exact, so choose one near the camera for a model that is hundreds of kilometres wide. */
    ochre_dvec3 origin;
} ochre_model_options;

OCHRE_API void ochre_draw_model_with(ochre_context *gfx, ochre_model model, ochre_mat4 world_from_model,
                                     const ochre_model_options *options);

/* Make all the visible parts one item of a batch, which ochre_batch_remove and ochre_batch_set_tint take like any
 * other. They read `variant`, `material`, `tint`, the ids and `origin`, and from `player` where its nodes are now. A
 * skinned or morphed part is an error. `options` and the first one's `index` may be null. */
OCHRE_API ochre_result ochre_batch_add_model(ochre_context *gfx, ochre_batch batch, ochre_model model,
                                             ochre_mat4 world_from_model, const ochre_model_options *options,
                                             uint32_t *index);
OCHRE_API ochre_result ochre_batch_set_model(ochre_context *gfx, ochre_batch batch, uint32_t index, ochre_model model,
                                             ochre_mat4 world_from_model, const ochre_model_options *options);

/* Of the vertices that can be seen (see `bounds` in ochre_contents), in model space, in the player's pose or with null
 * at rest. A pose visits every skinned or morphed vertex. Empty for a stale handle. */
OCHRE_API ochre_box ochre_model_bounds(const ochre_context *gfx, ochre_model model, ochre_player *player);

/* For each direction, the largest dot product with a vertex that can be seen, in world space: what a tight framing or
 * a place on the ground needs. With nothing visible, each result is -INFINITY. */
OCHRE_API void ochre_model_extents(const ochre_context *gfx, ochre_model model, ochre_mat4 world_from_model,
                                   ochre_player *player, const ochre_vec3 *directions, uint32_t count, float *out);

/* Finds the nearest triangle of a visible part that a ray in world space meets, from either side. `player` may be
 * null. A mesh builds its search tree when it is first asked; a skinned or morphed part refits it to each new pose that
 * a ray comes near. */
OCHRE_API bool ochre_model_intersect(ochre_context *gfx, ochre_model model, ochre_mat4 world_from_model,
                                     ochre_player *player, ochre_ray ray, ochre_hit *hit);

/* The last three for the model as a draw with these options shows it. They read `player`, `variant` and `origin`, and
 * so the bounds are relative to that origin. The first two also ask `material`, so a clear one leaves a part out.
 * `options` may be null. */
OCHRE_API ochre_box ochre_model_bounds_with(const ochre_context *gfx, ochre_model model,
                                            const ochre_model_options *options);
OCHRE_API void ochre_model_extents_with(const ochre_context *gfx, ochre_model model, ochre_mat4 world_from_model,
                                        const ochre_model_options *options, const ochre_vec3 *directions,
                                        uint32_t count, float *out);
OCHRE_API bool ochre_model_intersect_with(ochre_context *gfx, ochre_model model, ochre_mat4 world_from_model,
                                          const ochre_model_options *options, ochre_ray ray, ochre_hit *hit);

#endif
