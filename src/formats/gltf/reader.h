/* The state of one load, and its stages.
 *
 * Functions that can fail return false or null after logging. Only a load's first error reaches the user, so a stage
 * may read a whole object and ask gltf_ok once. */
#pragma once

#include "base/common.h"
#include "base/memory.h"
#include "formats/asset.h"

#include <jansson.h>

#define GLTF_DRACO "extensions.KHR_draco_mesh_compression"

typedef struct gltf_bytes {
    const uint8_t *data;
    size_t size;
} gltf_bytes;

typedef struct gltf_view {
    gltf_bytes bytes;
    uint32_t stride; /* zero: tightly packed */
} gltf_view;

typedef enum gltf_component {
    GLTF_BYTE = 5120,
    GLTF_UNSIGNED_BYTE,
    GLTF_SHORT,
    GLTF_UNSIGNED_SHORT,
    GLTF_INT, /* not in the specification, but Draco produces it */
    GLTF_UNSIGNED_INT,
    GLTF_FLOAT,
} gltf_component;

/* An element of a sparse accessor, and the value that it takes. */
typedef struct gltf_override {
    uint32_t element, value;
} gltf_override;

typedef struct gltf_accessor {
    const json_t *json;
    const uint8_t *data; /* null: zeros */
    size_t stride;
    uint32_t count, width; /* elements, and components in each */
    gltf_component component;
    bool normalized;

    uint32_t sparse_count;
    const gltf_override *overrides; /* by rising element, one for each */
    const uint8_t *sparse_values;
    const uint32_t *picks; /* if set, the elements that are read are those that it lists */

    const float *times; /* its values, once a clip has used them as key times */
    uint64_t times_hash;
} gltf_accessor;

typedef enum gltf_mode {
    GLTF_POINTS,
    GLTF_LINES,
    GLTF_LINE_LOOP,
    GLTF_LINE_STRIP,
    GLTF_TRIANGLES,
    GLTF_TRIANGLE_STRIP,
    GLTF_TRIANGLE_FAN,
} gltf_mode;

typedef struct gltf_image {
    const json_t *json;
    gltf_bytes bytes;
    const char *uri; /* if it came from a file */
    bool used;
    uint32_t original; /* the first image with the same bytes, which is used in its place */

    /* For a roughness map that is made from the alpha of another image. */
    uint32_t glossiness_source; /* OCHRE_NONE for an image of the file */
    float glossiness;
} gltf_image;

typedef struct gltf_material {
    uint32_t uv_sources[OCHRE_UV_SETS]; /* the TEXCOORD attribute that fills each UV set */
    const animated_field *animated;
} gltf_material;

/* A geometry to decode. Primitives that differ only in their material share one. */
typedef struct gltf_shape {
    const json_t *json;
    gltf_mode mode;
    uint32_t uv_sources[OCHRE_UV_SETS];
    uint32_t tangent_uv_set; /* the one that missing tangents follow; OCHRE_NONE if none are needed */
    uint32_t stored_count;   /* of vertices, as declared */
    double draw_count, deformed_count;

    /* The most that the accessors allow, and then what was decoded. */
    double vertex_count, corner_count;

    /* Once decoded. */
    uint32_t joints_needed; /* the greatest joint index plus 1 */
    ochre_box bounds;
    double areas[3], lengths[3]; /* of its faces as seen along each axis, and of its edges along each */
} gltf_shape;

typedef struct gltf_primitive {
    uint32_t shape, material;
    const uint32_t *variant_materials;
    bool has_joints;
} gltf_primitive;

typedef struct gltf_mesh {
    const char *name;
    const char **morph_names;
    const float *morph_weights;
    uint32_t morph_count;
    gltf_primitive *primitives; /* null until the scene uses it; those without positions are left out */
    uint32_t primitive_count;
    double draw_count, deformed_count;
} gltf_mesh;

/* What a node of the scene holds: indices, or OCHRE_NONE. */
typedef struct gltf_holding {
    const json_t *json;
    bool in_scene;
    uint32_t mesh, skin, lens, lamp;
} gltf_holding;

typedef struct gltf_reader {
    const ochre_asset_options *options;
    const char *name;
    ochre_hooks hooks; /* the user's, behind a filter that passes the first error only and keeps its result */
    atomic_int result;
    atomic_uint warnings;
    atomic_uint_fast64_t bytes_spent;
    double bytes_planned;
    uint64_t bytes_read;

    arena scratch;       /* freed when the load ends */
    ARRAY(void *) files; /* likewise */
    json_t *known;       /* see gltf_recall */
    struct zip *pack;
    uint64_t pack_bytes_unread;
    const char *path; /* what URIs are relative to; null if they are not to be read */

    json_t *root;
    gltf_bytes binary_chunk;
    gltf_view *views;
    gltf_accessor *accessors;
    gltf_mesh *meshes;
    gltf_holding *holdings;
    lens *lenses;
    lamp *lamps;
    uint32_t view_count, accessor_count, mesh_count, lens_count, lamp_count;
    ARRAY(gltf_image) images;
    ARRAY(gltf_shape) shapes;
    gltf_material *materials;
    uint32_t file_material_count, file_image_count;
    uint32_t default_material; /* OCHRE_NONE until it is needed */
    bool ignores_morphs;       /* and has said so */

    /* The contents, and its arrays while they may still be written. */
    ochre_asset *asset;
    contents *contents;
    ochre_asset_material *shown_materials;
    ochre_node *nodes;
    node_rig *rigs;
    affine *precise_locals;
    ochre_mat4 *rest_joints;
    ochre_asset_light *lights;
    ochre_part *parts;
    ochre_asset_camera *cameras;
} gltf_reader;

void gltf_reader_init(gltf_reader *reader, const char *name, const ochre_asset_options *options);

static inline bool gltf_ok(const gltf_reader *reader)
{
    return atomic_load(&reader->result) == OCHRE_OK;
}

/* Logs "file: place.key: cause", where the place is the way from the root to `owner`. Owner and key may be null. */
__attribute__((format(printf, 6, 7))) void gltf_report(gltf_reader *reader, ochre_log_level level, ochre_result result,
                                                       const json_t *owner, const char *key, const char *format, ...);
#define GLTF_FAIL(reader, result, ...) (gltf_report(reader, OCHRE_LOG_ERROR, result, __VA_ARGS__), false)
#define GLTF_INVALID(reader, ...) GLTF_FAIL(reader, OCHRE_ERROR_FORMAT, __VA_ARGS__)
#define GLTF_WARN(reader, ...) gltf_report(reader, OCHRE_LOG_WARNING, OCHRE_ERROR_UNSUPPORTED, __VA_ARGS__)

/* Memory, and work that is priced as memory, is counted before it is taken. The bulk is planned, all of it before any
 * is taken, so that a refusal is cheap. The rest is spent as it comes, from any thread, under a lower limit. */
bool gltf_plan(gltf_reader *reader, const json_t *owner, double bytes);
bool gltf_spend(gltf_reader *reader, const json_t *owner, double bytes);

/* Zeroed, and counted against the limit. KEEP lasts as long as the contents, SCRATCH until the load ends. */
void *gltf_allocate(gltf_reader *reader, arena *arena, const json_t *owner, uint64_t count, size_t size);
#define KEEP(reader, owner, type, count)                                                                               \
    ((type *)gltf_allocate(reader, &(reader)->contents->arena, owner, count, sizeof(type)))
#define SCRATCH(reader, owner, type, count)                                                                            \
    ((type *)gltf_allocate(reader, &(reader)->scratch, owner, count, sizeof(type)))

/* A table of what has been seen, so that what a file names many times is made once. For the loading thread. */
typedef struct gltf_key {
    const char *kind;
    const void *bytes;
    size_t size;
} gltf_key;

bool gltf_recall(const gltf_reader *reader, gltf_key key, void *value);
bool gltf_remember(gltf_reader *reader, gltf_key key, const void *value, size_t size);

/* Gives "" if it fails. */
const char *gltf_keep_text(gltf_reader *reader, const char *text);

/* The stages, in their order. */

bool gltf_read_document(gltf_reader *reader, gltf_bytes file);
bool gltf_read_buffers(gltf_reader *reader);
bool gltf_read_accessors(gltf_reader *reader);
bool gltf_read_materials(gltf_reader *reader);
bool gltf_read_meshes(gltf_reader *reader);
bool gltf_read_nodes(gltf_reader *reader);
bool gltf_read_skins(gltf_reader *reader);
bool gltf_read_lenses_and_lamps(gltf_reader *reader);
bool gltf_read_scene(gltf_reader *reader);
bool gltf_read_clips(gltf_reader *reader);
bool gltf_plan_images(gltf_reader *reader);
bool gltf_plan_parts(gltf_reader *reader);
bool gltf_plan_shapes(gltf_reader *reader);
bool gltf_check_draws(gltf_reader *reader);
bool gltf_place_parts(gltf_reader *reader);
bool gltf_decode(gltf_reader *reader);
bool gltf_measure_scene(gltf_reader *reader);
bool gltf_check_overdraw(gltf_reader *reader);

/* What the stages ask of each other. */

bool gltf_list_images(gltf_reader *reader);

/* Reads the texture, UV set and sampler of a textureInfo, which may be null. */
bool gltf_read_texture(gltf_reader *reader, const json_t *info, ochre_map *map, uint32_t *image);

/* The image that holds 1 - glossiness * the alpha of `source` in G. OCHRE_NONE if it fails. */
uint32_t gltf_roughness_image(gltf_reader *reader, uint32_t source, float glossiness);

/* The material of a primitive that names `material` or OCHRE_NONE; its images will be decoded. */
uint32_t gltf_use_material(gltf_reader *reader, uint32_t material);

/* Whether a node or a translation key lies so far out that floats are coarse there, whatever the model's size. */
bool gltf_has_far_places(const gltf_reader *reader);

/* From here on, the model's places are composed in double precision. */
bool gltf_make_precise(gltf_reader *reader);

bool gltf_use_mesh(gltf_reader *reader, uint32_t index);

/* For any thread. */
void gltf_decode_shape(gltf_reader *reader, uint32_t index);
void gltf_decode_image(gltf_reader *reader, uint32_t index);
void gltf_make_roughness_image(gltf_reader *reader, uint32_t index);

/* Each finds the field of that struct which has this path in the file. */
bool gltf_material_field(const char *path, field *out);
bool gltf_lens_field(const char *path, field *out);
bool gltf_lamp_field(const char *path, field *out);
