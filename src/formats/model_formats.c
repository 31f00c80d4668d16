#include "formats/model_formats.h"

#include "base/file.h"
#include "formats/assimp/assimp.h"
#include "formats/gltf/gltf.h"
#include "formats/signatures.h"

#if OCHRE_ASSIMP
#define WITH_ASSIMP(read) read
#else
#define WITH_ASSIMP(read) NULL
#endif

#if OCHRE_ZIP
#define WITH_ZIP(read) read
#else
#define WITH_ZIP(read) NULL
#endif

typedef struct model_format {
    const char *name;
    const char *extensions[2];
    bool (*recognizes)(byte_span file);
    bool (*read)(asset_builder *builder, byte_span file); /* null if this build lacks it */
} model_format;

/* STL is first, since the header of a binary one may hold anything. */
static const model_format FORMATS[] = {
    {"STL", {".stl"}, looks_like_stl, WITH_ASSIMP(stl_read)},
    {"glTF", {".gltf", ".glb"}, looks_like_gltf, gltf_read},
    {"OBJ", {".obj"}, looks_like_obj, WITH_ASSIMP(obj_read)},
    {"PLY", {".ply"}, looks_like_ply, WITH_ASSIMP(ply_read)},
    {"FBX", {".fbx"}, looks_like_fbx, WITH_ASSIMP(fbx_read)},
    {"COLLADA", {".dae"}, looks_like_collada, WITH_ASSIMP(collada_read)},
    {"3MF", {".3mf"}, looks_like_zip, WITH_ZIP(WITH_ASSIMP(package_read))},
};

static const model_format *format_by_content(byte_span file)
{
    for (const model_format *format = FORMATS; format < FORMATS + COUNT_OF(FORMATS); format++)
        if (format->recognizes(file)) return format;
    return NULL;
}

static const model_format *format_by_extension(const char *path)
{
    for (const model_format *format = FORMATS; format < FORMATS + COUNT_OF(FORMATS); format++)
        for (size_t i = 0; i < COUNT_OF(format->extensions) && format->extensions[i]; i++)
            if (file_has_extension(path, format->extensions[i])) return format;
    return NULL;
}

bool ochre_asset_reads_extension(const char *path)
{
    const model_format *format = format_by_extension(path);
    return format && format->read;
}

model_rank model_rank_of(const char *path)
{
    const model_format *format = format_by_extension(path);
    if (format) return format->read == gltf_read ? RANK_GLTF : RANK_IMPORTED;
    if (file_has_extension(path, ".model") && span_is(span_first(span_of(path), 3), "3D/")) return RANK_PART;
    return unread_format_by_extension(path) ? RANK_UNREAD : RANK_NONE;
}

/* The name counts only where the content says nothing. */
bool model_read(asset_builder *builder, byte_span file)
{
    loader *load = builder->load;
    const char *path = load->source.path ? load->source.path : load->name;
    if (span_without_byte_order_mark(file).size == 0) return LOAD_INVALID(load, NULL, NULL, "it is empty");
    const model_format *format = format_by_content(file);
    const char *unread = format ? NULL : unread_format_by_content(file);
    if (!format && !unread) format = format_by_extension(path);
    if (format && format->read) return format->read(builder, file);
    if (format)
        return LOAD_FAIL(load, OCHRE_ERROR_UNSUPPORTED, NULL, NULL, "this build reads no %s files (see OCHRE_ASSIMP)",
                         format->name);

    const char *known = OCHRE_ASSIMP ? "glTF, OBJ, STL, PLY, FBX, DAE and 3MF" : "glTF";
    if (!unread) unread = unread_format_by_extension(path);
    if (!unread) return LOAD_INVALID(load, NULL, NULL, "it is in no format that is known; Ochre reads %s", known);
    return LOAD_FAIL(load, OCHRE_ERROR_UNSUPPORTED, NULL, NULL, "it is %s, which cannot be read; Ochre reads %s",
                     unread, known);
}
