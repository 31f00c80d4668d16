/* From assimp's scene to the builder. Each format's file checks and tidies what assimp would misread, says here what
 * is particular to it, and calls import_run. An `owner` is the name of the thing that a message is about. */
#pragma once

#include "formats/assimp/importer.h"
#include "formats/builder/builder.h"

#include <assimp/scene.h>

/* A texture as an MTL file names it. */
typedef struct map_statement {
    const char *path;
    ochre_vec2 scale, offset;
    float rotation; /* anticlockwise, between the two */
} map_statement;

typedef struct dialect {
    const char *name;
    float full_shininess; /* the exponent that stands for a mirror */
    bool has_srgb_factors;
    bool has_unlit;
    bool is_flat;         /* its normals are ignored */
    bool is_one_clip;     /* all its animations play together */
    bool is_from_blender; /* which keeps roughness and metalness in the places of other things */
    bool has_splat_colors;
    bool has_no_up; /* so the options say which axis it is */
    bool is_fbx;
    ochre_vec3 origin;                                                            /* which was taken off its vertices */
    ochre_mat4 (*model_from_file)(const struct aiScene *scene, const void *user); /* may be null */
    const void *user;

    /* What assimp cannot carry goes round it. Where a table is given, assimp's text ends in an index into it. */
    const map_statement *maps;
    const char *const *names;
    uint32_t map_count, name_count;
    const ochre_vec2 *corner_uvs; /* for a lone mesh of triangles */
    uint32_t corner_count;
    const char *texture; /* for a lone material */
} dialect;

/* The faces of one of assimp's meshes that have one topology. */
typedef struct imported_shape {
    const struct aiMesh *mesh;
    const uint16_t *bone_joints; /* null if it has no skin */
} imported_shape;

typedef struct import {
    asset_builder *builder;
    loader *load;
    dialect dialect;
    const struct aiScene *scene;
    uint32_t *materials; /* ours, for each of assimp's */
    ARRAY(const struct aiNode *) nodes;
    ARRAY(imported_shape) shapes;
    ARRAY(ochre_skin) skins;
} import;

bool import_run(asset_builder *builder, const importer_job *job, dialect dialect);

/* Kept, and made UTF-8. */
const char *import_text(loader *load, byte_span text);
const char *import_name(const import *import, const struct aiString *name);

/* The number that the text ends in, or OCHRE_NONE if that is not below `count`. */
uint32_t import_index(const struct aiString *text, uint32_t count);

static inline byte_span span_of_string(const struct aiString *text)
{
    return span_of(text->data);
}

ochre_mat4 import_from_z_up(float unit);
ochre_mat4 import_matrix(const struct aiMatrix4x4 *rows);

/* Of a scene or a node. Null if it has no such entry, or has it with another type. */
const void *import_metadata(const struct aiMetadata *entries, const char *key, aiMetadataType type);

/* The stages, in order. */
bool import_materials(import *import);
bool import_nodes(import *import);
bool import_meshes(import *import);
bool import_clips(import *import);
bool import_decode_shape(void *user, uint32_t index, ochre_geometry *out);
void import_settle_alpha(import *import);

/* Whether the file hides the node itself. */
bool import_is_hidden(const struct aiNode *node);

/* Where a reader leaves the weight that a morph has at rest, as a float. */
static inline table_key key_of_morph_weight(byte_span name)
{
    return (table_key){"morph weight", name.data, name.size};
}

/* OCHRE_NONE if no node has that name. */
uint32_t import_find_node(const import *import, byte_span name);

/* Gives the node a skin that serves all its meshes, and fills in the joint of each bone of each. */
bool import_skin(import *import, uint32_t node, const uint16_t **bone_joints);
