/* Assets: model files, read, checked and decoded. None of this needs a context, and all of it may run on any thread. */
#ifndef OCHRE_ASSET_H
#define OCHRE_ASSET_H

#include "camera.h"
#include "geometry.h"
#include "image.h"
#include "light.h"
#include "material.h"

/* An index that refers to nothing. */
#define OCHRE_NONE UINT32_MAX

/* Below, names are UTF-8, and empty where the file gives none. Places are those of the rest pose. */

typedef struct ochre_node {
    const char *name;
    uint32_t parent;       /* OCHRE_NONE for a root */
    ochre_transform local; /* in the parent's space */
    ochre_mat4 model_from_node;
    bool visible; /* false if it or an ancestor is hidden */
    uint32_t morph_count;
    const float *morph_weights;
    const char *const *morph_names;
} ochre_node;

/* One primitive, placed by one node. */
typedef struct ochre_part {
    const char *name; /* its material's */
    const char *mesh_name;
    uint32_t node;
    uint32_t geometry;
    uint32_t material;
    uint32_t skin;               /* or OCHRE_NONE. A skinned part follows its joints, and ignores its own node */
    uint32_t instance_count;     /* at least 1 */
    const ochre_mat4 *instances; /* node_from_mesh for each; null: a single one, at the node */
    ochre_box bounds;            /* in model space: holds all its vertices, and may be loose */
} ochre_part;

typedef struct ochre_skin {
    const char *name;
    uint32_t joint_count;
    const uint32_t *joints; /* nodes */
    const ochre_mat4 *inverse_binds;
} ochre_skin;

typedef struct ochre_clip {
    const char *name;
    float duration; /* seconds */
} ochre_clip;

typedef struct ochre_variant {
    const char *name;
} ochre_variant;

typedef struct ochre_asset_camera {
    const char *name; /* its own, or else its node's */
    uint32_t node;
    ochre_camera camera; /* in model space. The target lies on the axis of view, as far away as the model's centre */
    float aspect;        /* width over height; zero: the viewport's */
} ochre_asset_camera;

typedef struct ochre_asset_light {
    const char *name; /* its own, or else its node's */
    uint32_t node;
    ochre_light light; /* in model space */
} ochre_asset_light;

typedef struct ochre_asset_material {
    const char *name;
    ochre_material_desc desc;         /* with null textures */
    uint32_t images[OCHRE_MAP_COUNT]; /* each map's image, or OCHRE_NONE */
} ochre_asset_material;

/* What a file holds. Nodes, skins, clips and materials keep the file's indices. Parts, cameras and lights are those of
 * the scene that was read. The asset, and the models and players made from it, share this; it lasts as long as any. */
typedef struct ochre_contents {
    const char *file_name, *generator, *copyright;

    /* Of the vertices that can be seen. Hidden nodes, vertices that no index uses, triangles with no area and faces
     * that alpha removes altogether have no say. */
    ochre_box bounds;

    /* Zero, unless the model lies too far out for floats, as one at map coordinates does: then a point of model space
     * near its centre. The floats in this struct are still in model space, and so are rounded. For exact places, pass
     * this or any nearby point as `origin` in ochre_model_options, and to the ochre_player_*_relative functions. */
    ochre_dvec3 origin;
    ochre_box relative_bounds; /* `bounds`, with `origin` taken off before they were rounded */

    /* Where the file says that model space lies on its map (CESIUM_RTC). Nothing is moved by it. */
    ochre_dvec3 map_offset;

    const ochre_node *nodes;
    const ochre_part *parts;
    const ochre_asset_material *materials; /* the file's, then the default one if a primitive has none */
    const ochre_skin *skins;
    const ochre_clip *clips;
    const ochre_variant *variants;
    const ochre_asset_camera *cameras;
    const ochre_asset_light *lights;
    const char *const *scenes;     /* names */
    const char *const *extensions; /* those that the file says it uses */
    uint32_t node_count, part_count, material_count, skin_count, clip_count, variant_count;
    uint32_t camera_count, light_count, scene_count, extension_count;

    uint32_t scene; /* the one that was read; OCHRE_NONE if the file has none */
    uint32_t geometry_count, image_count;
    uint64_t vertex_count;   /* as stored */
    uint64_t triangle_count; /* as drawn, with every instance */

    const char *const *files; /* the paths that were read from the disk, the model's own among them; none from a pack */
    uint32_t file_count;
} ochre_contents;

/* A decimal index that exists, as "%u" prints it, always means that index. Any other text gives the first item with
 * that name, or else OCHRE_NONE. Options that take "a name or an index" follow the same rule. */
OCHRE_API uint32_t ochre_find_node(const ochre_contents *contents, const char *name);
OCHRE_API uint32_t ochre_find_part(const ochre_contents *contents, const char *name);
OCHRE_API uint32_t ochre_find_clip(const ochre_contents *contents, const char *name);
OCHRE_API uint32_t ochre_find_variant(const ochre_contents *contents, const char *name);
OCHRE_API uint32_t ochre_find_camera(const ochre_contents *contents, const char *name);
OCHRE_API uint32_t ochre_find_morph(const ochre_contents *contents, uint32_t node, const char *name);

typedef struct ochre_asset ochre_asset;

typedef enum ochre_up_axis {
    OCHRE_UP_Y,
    OCHRE_UP_Z,
} ochre_up_axis;

typedef struct ochre_asset_options {
    const char *scene; /* a name or an index; null: the file's default scene, or else its first */

    /* The folder that the file's URIs must stay in. Null: the file's own folder, and for images that folder's parent.
     * In a pack or through `read`, URIs may go anywhere below the top. */
    const char *root;

    const char *pack; /* a ZIP file. The path, and the files that it refers to, are then looked up inside it */

    /* Supplies every file in place of the disk, on the calling thread; returns false for one that it lacks. The bytes
     * stay yours, and must last until the load returns. */
    bool (*read)(void *user, const char *path, const void **bytes, size_t *size);

    /* Called as decoding goes on, with a fraction that rises to 1: from any of the load's threads, one at a time. */
    void (*progress)(void *user, float fraction);
    void *user;

    bool automatic_lod; /* for every mesh; see ochre_geometry */

    /* The most that the file may decode to, in bytes. Zero: the limits that follow its size, which
     * `hooks.limit_scale` multiplies. */
    uint64_t memory_limit;

    ochre_hooks hooks;

    /* Refuses a file for any defect that would otherwise be repaired or left out with a warning. */
    bool strict;

    /* Of an OBJ, STL or PLY file, which cannot say: the model is turned so that this becomes +Y. Others ignore it. */
    ochre_up_axis up;
} ochre_asset_options;

/* Reads glTF, OBJ, STL, PLY, FBX, DAE or 3MF, or a ZIP file that holds one of them; the content decides, not the name.
 * Images and meshes are decoded on every core. `options` may be null. */
OCHRE_API ochre_result ochre_asset_load(const char *path, const ochre_asset_options *options, ochre_asset **out);

/* The same from memory, which is not kept. `name` is for messages, and is the path that URIs are relative to. They are
 * read only if the options have a root, a pack or a `read` function. */
OCHRE_API ochre_result ochre_asset_decode(const void *bytes, size_t size, const char *name,
                                          const ochre_asset_options *options, ochre_asset **out);

/* Whether the path ends, in any case, as the model files that this build reads do. It opens nothing. A ZIP file may
 * hold anything, and does not count. */
OCHRE_API bool ochre_asset_reads_extension(const char *path);

/* Models and players made from it carry on. Null is harmless. */
OCHRE_API void ochre_asset_free(ochre_asset *asset);

OCHRE_API const ochre_contents *ochre_asset_contents(const ochre_asset *asset);

/* Valid until the asset is freed. Null for an index out of range, and for an image that the scene does not use.
 * Where several images have the same file or buffer view, materials use the first alone. */
OCHRE_API const ochre_geometry *ochre_asset_geometry(const ochre_asset *asset, uint32_t index);
OCHRE_API const ochre_image *ochre_asset_image(const ochre_asset *asset, uint32_t index);

#endif
