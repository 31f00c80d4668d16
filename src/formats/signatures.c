#include "formats/signatures.h"

#include "base/file.h"
#include "formats/image/texels.h"

enum {
    HEAD_BYTES = 4096, /* where a signature may lie, behind comments */
};

static byte_span head_of(byte_span file)
{
    return span_trim(span_first(span_without_byte_order_mark(file), HEAD_BYTES));
}

bool looks_like_gltf(byte_span file)
{
    return span_starts_with(file, "glTF") || span_starts_with(head_of(file), "{");
}

/* It has no signature, but comes to a vertex after a few statements. */
bool looks_like_obj(byte_span file)
{
    static const char *const OPENINGS[] = {"", "mtllib", "usemtl", "o", "g", "s", "vn", "vt"};
    for (byte_span head = head_of(file); head.size > 0;) {
        byte_span line = span_take_line(&head);
        byte_span word = span_take_word(&line);
        if (span_is(word, "v")) return span_take_number(&line, &(double){0});
        if (!span_starts_with(word, "#") && span_which(word, OPENINGS, COUNT_OF(OPENINGS)) == COUNT_OF(OPENINGS)) break;
    }
    return false;
}

uint64_t binary_stl_size(byte_span file)
{
    enum {
        COUNT_OFFSET = 80,
        HEADER_BYTES = 84,
        FACET_BYTES = 50,
    };
    if (file.size < HEADER_BYTES) return 0;
    return HEADER_BYTES + (uint64_t)FACET_BYTES * read_little_endian(file.data + COUNT_OFFSET, sizeof(uint32_t));
}

/* Binary files may start with "solid" too, but their count of facets holds a zero byte. */
bool looks_like_text_stl(byte_span file)
{
    byte_span head = head_of(file);
    return span_is(span_first(head, strlen("solid")), "solid") && !memchr(head.data, 0, head.size) &&
           binary_stl_size(file) != file.size;
}

bool looks_like_stl(byte_span file)
{
    return looks_like_text_stl(file) || (file.size > 0 && binary_stl_size(file) == file.size);
}

bool looks_like_ply(byte_span file)
{
    byte_span head = head_of(file);
    return span_is(span_take_line(&head), "ply");
}

bool looks_like_fbx(byte_span file)
{
    byte_span head = head_of(file);
    return span_starts_with(file, "Kaydara FBX Binary") || span_starts_with(head, "FBXHeaderExtension:") ||
           (span_starts_with(head, ";") && span_holds(head, "FBX"));
}

bool looks_like_collada(byte_span file)
{
    return span_starts_with(head_of(file), "<") && span_holds(head_of(file), "<COLLADA");
}

bool looks_like_zip(byte_span file)
{
    return span_starts_with(file, "PK\3\4");
}

static const struct {
    const char *name;
    const char *extensions[4];
    const char *starts[3];
} UNREAD_FORMATS[] = {
    {"a USD file", {".usd", ".usda", ".usdc", ".usdz"}, {"#usda", "PXR-USDC"}},
    {"a Blender file", {".blend"}, {"BLENDER"}},
    {"an IFC file", {".ifc"}},
    {"a STEP file", {".step", ".stp"}, {"ISO-10303-21"}},
    {"an IGES file", {".iges", ".igs"}},
    {"a 3D Studio file", {".3ds"}},
    {"a 3ds Max file", {".max"}},
    {"a Maya file", {".ma", ".mb"}, {"//Maya ASCII"}},
    {"a Cinema 4D file", {".c4d"}},
    {"a SketchUp file", {".skp"}},
    {"a Rhino file", {".3dm"}, {"3D Geometry File Format"}},
    {"a SolidWorks file", {".sldprt", ".sldasm"}},
    {"an AutoCAD file", {".dwg", ".dxf"}, {"AC10"}},
    {"an Alembic file", {".abc"}, {"Ogawa"}},
    {"a LightWave file", {".lwo", ".lws"}},
    {"a VRML or X3D file", {".wrl", ".vrml", ".x3d"}, {"#VRML", "#X3D"}},
    {"a DirectX file", {".x"}, {"xof "}},
    {"a Quake or Doom model", {".md2", ".md3", ".md5mesh"}, {"IDP2", "IDP3", "MD5Version"}},
    {"an OFF file", {".off"}, {"OFF\n", "OFF\r", "COFF"}},
    {"an AMF file", {".amf"}},
    {"a MagicaVoxel file", {".vox"}, {"VOX "}},
    {"a bare Draco file", {".drc"}, {"DRACO"}},
    {"a 3D Tiles file", {".b3dm", ".i3dm", ".pnts"}, {"b3dm", "i3dm", "pnts"}},
    {"a LAS point cloud", {".las", ".laz"}, {"LASF"}},
    {"an E57 point cloud", {".e57"}, {"ASTM-E57"}},
    {"a PCD point cloud", {".pcd"}, {"# .PCD"}},
    {"a file of Gaussian splats", {".splat", ".spz"}},
    {"a URDF file", {".urdf"}},
    {"the material library of an OBJ file", {0}, {"newmtl ", "# Blender MTL", "# Blender3D MTL"}},
    {"a PNG image", {0}, {"\x89PNG"}},
    {"a JPEG image", {0}, {"\xff\xd8\xff"}},
    {"a web page", {0}, {"<!DOCTYPE html", "<!doctype html", "<html"}},
    {"a RAR archive", {0}, {"Rar!"}},
    {"a 7-Zip archive", {0}, {"7z\xbc\xaf"}},
};

const char *unread_format_by_content(byte_span file)
{
    byte_span head = head_of(file);
    for (size_t i = 0; i < COUNT_OF(UNREAD_FORMATS); i++)
        for (size_t k = 0; k < COUNT_OF(UNREAD_FORMATS[i].starts) && UNREAD_FORMATS[i].starts[k]; k++)
            if (span_starts_with(head, UNREAD_FORMATS[i].starts[k])) return UNREAD_FORMATS[i].name;
    return NULL;
}

const char *unread_format_by_extension(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(UNREAD_FORMATS); i++)
        for (size_t k = 0; k < COUNT_OF(UNREAD_FORMATS[i].extensions) && UNREAD_FORMATS[i].extensions[k]; k++)
            if (file_has_extension(path, UNREAD_FORMATS[i].extensions[k])) return UNREAD_FORMATS[i].name;
    return NULL;
}
