#include "formats/assimp/import.h"

#include "formats/assimp/recentre.h"

#include <assimp/commonMetaData.h>

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

/* About what assimp takes for each byte of a file. */
static const double PARSER_BYTES = 12;

static void describe(const void *document, const void *owner, char *text, size_t size)
{
    (void)document;
    if (*(const char *)owner) snprintf(text, size, "\"%s\"", (const char *)owner);
}

const char *import_text(loader *load, byte_span text)
{
    size_t growth = 1;
    for (size_t i = 0; i < text.size; i++)
        if (!isascii(text.data[i])) growth = strlen(REPLACEMENT_CHARACTER);
    char *kept = text.size ? KEEP(load, NULL, char, text.size *growth + 1) : NULL;
    if (!kept) return "";
    for (char *end = kept; text.size > 0;) {
        size_t length = span_character_length(text);
        byte_span character = length ? span_first(text, length) : span_of(REPLACEMENT_CHARACTER);
        memcpy(end, character.data, character.size);
        end += character.size;
        text = span_after(text, MAX(length, 1));
    }
    return kept;
}

uint32_t import_index(const struct aiString *text, uint32_t count)
{
    const char *digits = text->data + strlen(text->data);
    while (digits > text->data && isdigit((unsigned char)digits[-1]))
        digits--;
    unsigned long index = strtoul(digits, NULL, 10);
    return *digits && index < count ? (uint32_t)index : OCHRE_NONE;
}

const char *import_name(const import *import, const struct aiString *name)
{
    if (import->dialect.names) {
        uint32_t index = import_index(name, import->dialect.name_count);
        return index == OCHRE_NONE ? "" : import->dialect.names[index];
    }
    byte_span text = span_of_string(name);
    bool is_made_up = span_starts_with(text, "$ColladaAutoName$") || span_is(text, AI_DEFAULT_MATERIAL_NAME) ||
                      span_is(text, "defaultobject");
    return is_made_up ? "" : import_text(import->load, text);
}

ochre_mat4 import_matrix(const struct aiMatrix4x4 *rows)
{
    return ochre_mat4_from_axes(ochre_v3(rows->a1, rows->b1, rows->c1), ochre_v3(rows->a2, rows->b2, rows->c2),
                                ochre_v3(rows->a3, rows->b3, rows->c3), ochre_v3(rows->a4, rows->b4, rows->c4));
}

ochre_mat4 import_from_z_up(float unit)
{
    return ochre_mat4_from_axes(ochre_v3(unit, 0, 0), ochre_v3(0, 0, -unit), ochre_v3(0, unit, 0), ochre_v3(0, 0, 0));
}

const void *import_metadata(const struct aiMetadata *entries, const char *key, aiMetadataType type)
{
    for (uint32_t i = 0; entries && i < entries->mNumProperties; i++)
        if (entries->mValues[i].mType == type && strcmp(entries->mKeys[i].data, key) == 0)
            return entries->mValues[i].mData;
    return NULL;
}

static void read_credits(import *import)
{
    ochre_contents *shown = &import->builder->contents->shown;
    const struct aiString *generator =
        import_metadata(import->scene->mMetaData, AI_METADATA_SOURCE_GENERATOR, AI_AISTRING);
    const struct aiString *copyright =
        import_metadata(import->scene->mMetaData, AI_METADATA_SOURCE_COPYRIGHT, AI_AISTRING);
    if (generator) shown->generator = import_text(import->load, span_of_string(generator));
    if (copyright) shown->copyright = import_text(import->load, span_of_string(copyright));
    if (strstr(shown->generator, "Blender")) import->dialect.is_from_blender = true;
}

/* For the formats that cannot be recentred, or that hold floats themselves. */
static void warn_if_rounded(const import *import)
{
    scatter vertices = {0};
    for (uint32_t i = 0; i < import->scene->mNumMeshes; i++) {
        const struct aiMesh *mesh = import->scene->mMeshes[i];
        for (uint32_t k = 0; mesh->mVertices && k < mesh->mNumVertices; k++)
            scatter_add(&vertices, ochre_dv3(mesh->mVertices[k].x, mesh->mVertices[k].y, mesh->mVertices[k].z));
    }
    if (is_recentred(import->dialect.origin) || !scatter_is_far(&vertices)) return;
    float distance = ochre_vec3_length(ochre_vec3_from_dvec3(vertices.mean));
    loader_warn(import->load, NULL, NULL,
                "its vertices lie %.0f units from their origin, where floats round them to steps of %.2g; export it "
                "nearer to the origin, or as OBJ",
                distance, nextafterf(distance, INFINITY) - distance);
}

static bool convert(import *import)
{
    if (!import->scene->mRootNode || import->scene->mNumMeshes + import->scene->mNumAnimations == 0)
        return LOAD_INVALID(import->load, NULL, NULL, "the %s file holds no mesh", import->dialect.name);
    read_credits(import);
    warn_if_rounded(import);
    if (!import_materials(import) || !import_nodes(import) || !import_meshes(import) || !import_clips(import) ||
        !builder_finish(import->builder, (builder_callbacks){import_decode_shape, NULL, import}))
        return false;
    import_settle_alpha(import);
    return true;
}

bool import_run(asset_builder *builder, const importer_job *job, dialect dialect)
{
    loader *load = builder->load;
    load->describe = describe;
    if (load->options->scene && strcmp(load->options->scene, "0") != 0)
        return LOAD_FAIL(load, OCHRE_ERROR_ARGUMENT, NULL, NULL, "it has no scene \"%s\"; %s files have only one",
                         load->options->scene, dialect.name);
    if (!loader_ok(load) || !loader_plan(load, NULL, PARSER_BYTES * (double)job->model.size)) return false;

    importer_error error;
    struct aiScene *scene = importer_parse(job, &error);
    if (!scene && error.is_out_of_memory)
        return LOAD_FAIL(load, OCHRE_ERROR_MEMORY, NULL, NULL, "out of memory in the %s parser", dialect.name);
    if (!scene)
        return LOAD_INVALID(load, NULL, NULL, "it cannot be read as %s: %s", dialect.name,
                            import_text(load, span_trim(span_of(error.cause))));

import import = {builder, load, dialect, scene };
    bool converted = convert(&import);
    memory_free(&load->hooks, import.nodes.items);
    memory_free(&load->hooks, import.shapes.items);
    memory_free(&load->hooks, import.skins.items);
    importer_free(scene);
    return converted;
}
