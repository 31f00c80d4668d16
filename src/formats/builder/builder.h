/* Makes an asset of what a format's reader has parsed: it places nodes and parts, holds the file to the limits, decodes
 * images, repairs and packs geometry, and measures the result.
 *
 * A reader adds images, materials and meshes; then nodes, which it places; then skins, cameras, lights and clips, if it
 * has any; and calls builder_finish. It may write to the arrays that a builder_reserve function has made. Each `owner`
 * is a place in the file, as in loader.h. */
#pragma once

#include "formats/asset.h"
#include "formats/load/loader.h"

/* Floats lie 8 mm apart here, if the unit is a metre. */
#define FAR_DISTANCE 65536.0f

typedef enum mix_kind {
    MIX_NONE,
    MIX_GLOSSINESS_IN_ALPHA, /* gives a roughness of 1 - glossiness * alpha */
    MIX_ROUGHNESS_METALLIC,  /* of two grey images */
    MIX_GLOSSINESS_METALLIC,
    MIX_COLOR_OPACITY, /* the second's alpha if it has any, and otherwise its grey */
    MIX_BUMP,          /* a normal map stays as it is, and any other is read as heights */
} mix_kind;

/* How a map is made of other images. One source may be OCHRE_NONE, which is white. */
typedef struct image_mix {
    mix_kind kind;
    uint32_t sources[2];
    float glossiness;
} image_mix;

typedef struct builder_image {
    const void *owner;
    const char *uri; /* fetched if the image is used and has no bytes; it must last until the load ends */
    byte_span bytes;
    bool left_out; /* and the reason has been given */

    /* The builder's own. */
    bool used;
    bool is_relief;    /* of normals or heights, which keep up to 16 bits */
    uint32_t original; /* the first image with the same texels, which is used in its place */
    image_mix mix;
} builder_image;

/* A geometry that is decoded later, and only once the whole file is known to fit the limits. */
typedef struct builder_shape {
    const void *owner;
    ochre_topology topology;
    uint32_t attribute_count, morph_count;
    uint32_t morphed_look_count;       /* colours and UV sets, of each target */
    uint32_t tangent_uv_set;           /* the one that missing tangents follow; OCHRE_NONE if none are needed */
    bool names_joints;                 /* even if they turn out to be of no use */
    double vertex_count, corner_count; /* the most that it can have, and then what was decoded */

    /* The builder's own. */
    double bytes_counted;
    double draw_count, deformed_count;
    uint32_t joint_limit, joints_needed; /* of its largest skin; and its greatest joint index plus 1 */
    bool left_out;
    double areas[3], lengths[3]; /* of its faces as seen along each axis, and of its edges along each */
} builder_shape;

typedef struct builder_primitive {
    uint32_t shape, material;
    const uint32_t *variant_materials; /* kept: one for each variant; or null */
} builder_primitive;

typedef struct builder_mesh {
    const char *name;
    const char **morph_names;
    const float *morph_weights;
    uint32_t morph_count;
    builder_primitive *primitives;
    uint32_t primitive_count;
} builder_mesh;

/* What a node holds in the scene: indices, or OCHRE_NONE. */
typedef struct builder_holding {
    const void *owner;
    uint32_t mesh, skin, lens, lamp;
    uint32_t instance_count; /* zero: one copy, at the node */
} builder_holding;

/* What the builder asks of a reader, within builder_finish. */
typedef struct builder_callbacks {
    /* From any thread. The geometry starts empty and owned; its indices must be in range, but its positions need not be
     * finite nor its weights sum to 1. False, after a defect or an error, leaves the shape out. */
    bool (*decode_shape)(void *user, uint32_t shape, ochre_geometry *out);

    /* For nodes with instances. The transforms start as the identity. */
    void (*read_instances)(void *user, uint32_t node, ochre_transform *out);
    void *user;
} builder_callbacks;

typedef struct asset_builder {
    loader *load;
    ochre_asset *asset;
    contents *contents; /* a reader fills in its names, scenes, variants and extensions */

    ARRAY(builder_image) images;
    ARRAY(builder_shape) shapes;
    ochre_asset_material *materials;
    const animated_field **animated_materials;
    uint32_t default_material; /* OCHRE_NONE until it is needed */
    builder_mesh *meshes;
    ochre_node *nodes;
    node_rig *rigs;
    builder_holding *holdings;
    lens *lenses;
    lamp *lamps;

    /* Set by whoever leaves geometry out for a defect: a file with none left is refused. */
    atomic_bool lost_geometry;

    /* The builder's own. */
    builder_callbacks callbacks;
    affine *precise_locals;
    ochre_mat4 *rest_joints;
    ochre_part *parts;
    const uint32_t **part_variants;
    struct clip_builder *clips;
} asset_builder;

bool builder_begin(asset_builder *builder, loader *load);

/* The asset if the load is well, and otherwise null. */
ochre_asset *builder_end(asset_builder *builder);

/* Images and materials. Functions that give an index give OCHRE_NONE if they fail. */

uint32_t builder_add_image(asset_builder *builder, builder_image image);
uint32_t builder_mix_images(asset_builder *builder, image_mix mix);

/* Each starts as the default: rough white metal, with no maps. */
bool builder_reserve_materials(asset_builder *builder, const void *owner, uint32_t count);

void material_clear_map(ochre_asset_material *material, int slot);

/* The UV set that a mesh needs tangents for, or OCHRE_NONE. */
uint32_t material_tangent_uv_set(const ochre_asset_material *material);

/* The material of a primitive that names `material` or OCHRE_NONE; its images will be decoded. */
uint32_t builder_use_material(asset_builder *builder, uint32_t material);

/* Meshes */

bool builder_reserve_meshes(asset_builder *builder, const void *owner, uint32_t count);
uint32_t builder_add_shape(asset_builder *builder, builder_shape shape);

/* For a shape that turns out larger than it was declared, while it is being decoded. */
bool builder_afford_shape(asset_builder *builder, uint32_t shape, double vertex_count, double corner_count,
                          double attribute_count);

/* Sets those that are not finite to zero, and returns whether all were. */
bool make_finite(float *values, size_t count);

/* Keeps a vertex's influences in falling order of weight, so that past the limit the lightest is the one to go. */
void geometry_add_influence(ochre_geometry *geometry, size_t vertex, uint16_t joint, float weight);

/* Nodes. Each starts as a visible root with no name, no transform and nothing to hold. */

bool builder_reserve_nodes(asset_builder *builder, const void *owner, uint32_t count);
void builder_set_trs(asset_builder *builder, uint32_t node, ochre_dvec3 translation, const double rotation[4],
                     const double scale[3]);
void builder_set_matrix(asset_builder *builder, uint32_t node, affine local);

/* Gives a node the morph weights of a mesh, and returns them to be changed. Null if it has none. */
float *builder_add_morph_weights(asset_builder *builder, uint32_t node, uint32_t mesh);

/* Once each node has its transform and its `parent`. They must form a forest. */
bool builder_place_nodes(asset_builder *builder);

/* The skins and their arrays are kept ones. A skin with no joints may not be held by a node. */
bool builder_set_skins(asset_builder *builder, const ochre_skin *skins, uint32_t count);

/* Clips are in clips.h. */

bool builder_finish(asset_builder *builder, builder_callbacks callbacks);
