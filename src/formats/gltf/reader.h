/* The state of reading one glTF file, and its stages. A place in the file is a JSON value. */
#pragma once

#include "formats/builder/clips.h"

#include <jansson.h>

#define GLTF_DRACO "extensions.KHR_draco_mesh_compression"

typedef struct gltf_view {
    byte_span bytes;
    uint32_t stride; /* zero: tightly packed */
    bool broken;     /* and that has been reported */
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
    size_t stride, element_bytes;
    uint32_t count, width; /* elements, and components in each */
    gltf_component component;
    bool normalized;
    bool broken; /* and that has been reported */

    uint32_t sparse_count;
    const gltf_override *overrides; /* by rising element, one for each */
    const uint8_t *sparse_values;
    const uint32_t *picks; /* if set, the elements that are read are those that it lists */

    key_times times; /* its values, once a clip has used them as key times */
    bool unfit_for_times;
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

/* The TEXCOORD attribute that fills each UV set, or OCHRE_NONE. */
typedef struct gltf_uv_sources {
    uint32_t of[OCHRE_UV_SETS];
} gltf_uv_sources;

/* What goes with the builder's shape of the same index. Primitives that differ only in their material share one. */
typedef struct gltf_shape {
    const json_t *json;
    gltf_mode mode;
    gltf_uv_sources uv_sources;
    uint32_t tangent_uv_set;
    uint32_t stored_count; /* of vertices, as declared */
} gltf_shape;

typedef struct gltf_reader {
    asset_builder *builder;
    loader *load;

    json_t *root;
    byte_span binary_chunk;
    gltf_view *views;
    gltf_accessor *accessors;
    gltf_uv_sources *uv_sources; /* for each material */
    bool *in_scene;              /* for each node */
    bool *lens_left_out, *lamp_left_out;
    ARRAY(gltf_shape) shapes;
    uint32_t view_count, accessor_count, image_count, material_count, mesh_count, lens_count, lamp_count;
} gltf_reader;

/* The stages, in their order. */

bool gltf_read_document(gltf_reader *reader, byte_span file);
bool gltf_read_buffers(gltf_reader *reader);
bool gltf_read_accessors(gltf_reader *reader);
bool gltf_read_materials(gltf_reader *reader);
bool gltf_read_meshes(gltf_reader *reader);
bool gltf_choose_scene(gltf_reader *reader);
bool gltf_read_nodes(gltf_reader *reader);
bool gltf_read_skins(gltf_reader *reader);
bool gltf_read_lenses_and_lamps(gltf_reader *reader);
bool gltf_read_holdings(gltf_reader *reader);
bool gltf_read_clips(gltf_reader *reader);

/* The callbacks of the loader and the builder. */

void gltf_describe(const void *root, const void *owner, char *text, size_t size);
bool gltf_decode_shape(void *reader, uint32_t index, ochre_geometry *out);
void gltf_read_instances(void *reader, uint32_t node, ochre_transform *out);

/* What the stages ask of each other. */

/* Fills `root`, with repairs to the text if it needs them. */
bool gltf_parse(gltf_reader *reader, byte_span text);

bool gltf_read_extensions(gltf_reader *reader);

/* Warns if it is one that we lack and that changes the picture. */
void gltf_note_extension(gltf_reader *reader, const char *extension);

bool gltf_list_images(gltf_reader *reader);

/* Reads the texture, UV set and sampler of a textureInfo, which may be null. */
void gltf_read_texture(gltf_reader *reader, const json_t *info, ochre_map *map, uint32_t *image);

gltf_uv_sources gltf_no_uv_sources(void);

/* Changes each map's UV set from the number of a TEXCOORD attribute to a place in a geometry. */
bool gltf_assign_uv_sets(gltf_reader *reader, const json_t *materials);

/* Adds the sets that a material needs to those of its primitive. */
void gltf_add_uv_sets(gltf_reader *reader, uint32_t material, gltf_shape *shape);

bool gltf_use_mesh(gltf_reader *reader, uint32_t index);

/* Gives each node its parent, and finds those of the scene. */
bool gltf_link_nodes(gltf_reader *reader, const json_t *nodes);

/* A quaternion that is not 1 long is a defect. */
void gltf_check_rotation(gltf_reader *reader, const json_t *owner, const char *key, const float quaternion[4]);

/* Zero for a node that has none. */
uint32_t gltf_count_instances(gltf_reader *reader, const json_t *node);

/* Consecutive slots of a pose, each of which takes `width` components from a key. */
typedef struct slot_run {
    uint32_t first, count, width;
} slot_run;

#define CHANNEL_LEFT_OUT "the channel is left out"

/* The run is empty for a channel that is to be ignored. */
slot_run gltf_read_target(gltf_reader *reader, const json_t *target);

/* Each finds the field of that struct which has this path in the file. */
bool gltf_material_field(const char *path, field *out);
bool gltf_lens_field(const char *path, field *out);
bool gltf_lamp_field(const char *path, field *out);
