/* Specimens of the formats that assimp parses, for the code of ours that checks them first and converts them after. */
#include "import/rigs.h"
#include "support/parsers.h"

#include <zlib.h>

static const char OBJ[] =
    "# a\nmtllib a.mtl\no pair\nv 0 0 0\nv 1.5 0 0\nv 0 2 0\nv 0 0 6 2\nvt 0 0\nvt 1 0\nvt 0 .75\nvn 0 0 1\n"
    "usemtl wood\nf 1/1/1 2/2/1 3/3/1\ng side\nusemtl lamp glass\nf 1 \\\n3 4 2\n";
static const char COLORED_OBJ[] =
    "v 0 0 0\nv 1 0 0 1 0.5 0\nv 0 1 0\nv 1 1 1\ns 1\nf -4 -3 -2\nf 2 4 3\nl 1 2 4\np 3\n";

static const char MTL[] =
    "# Blender\nnewmtl wood\nKd 0 0 0\nNs 250\nmap_Kd -s 2 3 -o 0.5 0.25 -clamp on maps/oak wood.png\nmap_d a.png\n"
    "bump -bm 2 b.png\nmap_Pr c.png\nmap_Pm d.png\nnewmtl lamp glass\nKd 0.1 0.2 0.3\nKe 1 0.5 0.25\nd 0.5\nTr 0.1\n"
    "Pr 0.2\nPm 0.7\nPc 1\nillum 2\nnorm \"n.png\"\nmap_Ns e.png\nmap_Ke f.png\n";

static const char TEXT_STL[] =
    "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\n"
    "endfacet\nendsolid a\nSOLID\nvertex 0 0 1\nvertex 2 0 1\nvertex 0 2 1\nENDSOLID\n";

#define PLY_POINTS "element vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
#define PLY_FACE "element face 1\nproperty list uchar int vertex_indices\n"

static const char *const TEXT_PLYS[] = {
    "ply\nformat ascii 1.0\ncomment TextureFile a.png\n" PLY_POINTS PLY_FACE "property list uchar float texcoord\n"
    "end_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2 6 0 0 1 0 0 1\n",
    "ply\nformat ascii 1.0\n" PLY_POINTS "property uchar red\nproperty uchar green\nproperty uchar blue\n"
    "property float nx\nproperty float ny\nproperty float nz\nproperty float s\nproperty float t\nelement edge 1\n"
    "property int a\nend_header\n0 0 0 9 9 9 0 0 1 0 0\n1 0 0 255 0 0 0 0 1 1 0\n0 1 0 0 9 0 0 0 1 0 1\n7\n",
    "ply\nformat ascii 1.0\n" PLY_POINTS "property float f_dc_0\nproperty float f_dc_1\nproperty float f_dc_2\n"
    "element tristrips 1\nproperty list int int vertex_indices\nend_header\n0 0 0 1 1 1\n1 0 0 0 0 0\n0 1 0 -1 0 2\n"
    "4 0 1 2 -1\n",
};

#define PACKAGE_MESH                                                                                                   \
    "<mesh><vertices><vertex x='0' y='0' z='0'/><vertex x='9' y='0' z='0'/><vertex x='0' y='0' z='9'/>"                \
    "<vertex x='0' y='-9' z='0'/></vertices><triangles><triangle v1='0' v2='1' v3='2'/>"                               \
    "<triangle v1='0' v2='2' v3='3' p1='1'/><triangle v1='0' v2='3' v3='1' pid='3' p1='0' p2='1' p3='1'/></triangles>" \
    "</mesh>"
#define PACKAGE_OBJECT                                                                                                 \
    "<basematerials id='1'><base name='red' displaycolor='#FF0000'/><base name='a&amp;b' displaycolor='#80808080'/>"   \
    "</basematerials><object id='2' name='part' pid='1' pindex='0'>" PACKAGE_MESH "</object>"

static const char *const PACKAGE_MODELS[] = {
    "<?xml version='1.0'?><model unit='inch'><resources><m:colorgroup id='3'><m:color color='#00FF00'/>"
    "<m:color color='#000080'/></m:colorgroup>" PACKAGE_OBJECT "</resources><build>"
    "<item objectid='2' transform='1 0 0 0 1 0 0 0 1 5 0 0'/></build></model>",
    "<model><!-- a --><resources><m:texture2d id='4' path='/3D/a.png'/><m:texture2dgroup id='3' texid='4'>"
    "<m:tex2coord u='0.25' v='1'/><m:tex2coord u='1' v='0'/></m:texture2dgroup>" PACKAGE_OBJECT "<object id='5'>"
    "<components><component objectid='2'/><component p:path='/3D/part.model' objectid='2' "
    "transform='1 0 0 0 1 0 0 0 1 2 0 0'/></components></object></resources><build><item "
    "objectid='5'/></build></model>",
};

static const float TRIANGLE[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};

static bool take_text(uint32_t index, const char *const *texts, size_t count, buffer *out)
{
    out->size = 0;
    if (index < count) append(out, texts[index], strlen(texts[index]));
    return index < count;
}

static const buffer *picture(void)
{
    static buffer png;
    if (png.size == 0) PNG_PARSER.specimen(0, &png);
    return &png;
}

static struct {
    const void *bytes;
    size_t size;
} library;

static bool supply(void *user, const char *path, const void **bytes, size_t *size)
{
    (void)user;
    bool is_image = strstr(path, ".png");
    *bytes = is_image ? picture()->bytes : library.bytes;
    *size = is_image ? picture()->size : library.size;
    return is_image || strstr(path, ".mtl");
}

static bool obj_specimen(uint32_t index, buffer *out)
{
    return take_text(index, (const char *[]){OBJ, COLORED_OBJ}, 2, out);
}

static bool check_obj(const uint8_t *bytes, size_t size)
{
    library.bytes = MTL;
    library.size = strlen(MTL);
    return check_model(bytes, size, "models/a.obj", supply);
}

static bool mtl_specimen(uint32_t index, buffer *out)
{
    return take_text(index, (const char *[]){MTL}, 1, out);
}

static bool check_mtl(const uint8_t *bytes, size_t size)
{
    library.bytes = bytes;
    library.size = size;
    return check_model((const uint8_t *)OBJ, strlen(OBJ), "models/a.obj", supply);
}

static bool stl_specimen(uint32_t index, buffer *out)
{
    if (index != 1) return take_text(index, (const char *[]){TEXT_STL}, 1, out);
    out->size = 0;
    append(out, (char[80]){"COLOR=abcd"}, 80);
    APPEND_BYTES(out, 2, 0, 0, 0);
    for (uint8_t facet = 0; facet < 2; facet++) {
        append(out, (float[3]){0, 0, 1}, sizeof(float[3]));
        append(out, TRIANGLE, sizeof TRIANGLE);
        APPEND_BYTES(out, 31, (uint8_t)(facet << 7));
    }
    return true;
}

static bool check_stl(const uint8_t *bytes, size_t size)
{
    return check_model(bytes, size, "models/a.stl", supply);
}

static bool ply_specimen(uint32_t index, buffer *out)
{
    static const char HEADER[] = "ply\nformat binary_little_endian 1.0\n" PLY_POINTS PLY_FACE "end_header\n";
    if (index != COUNT_OF(TEXT_PLYS)) return take_text(index, TEXT_PLYS, COUNT_OF(TEXT_PLYS), out);
    out->size = 0;
    append(out, HEADER, strlen(HEADER));
    append(out, TRIANGLE, sizeof TRIANGLE);
    APPEND_BYTES(out, 3, 0, 0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0);
    return true;
}

static bool check_ply(const uint8_t *bytes, size_t size)
{
    return check_model(bytes, size, "models/a.ply", supply);
}

static bool package_specimen(uint32_t index, buffer *out)
{
    return take_text(index, PACKAGE_MODELS, COUNT_OF(PACKAGE_MODELS), out);
}

/* Adds a file, not compressed, to the two parts of a ZIP file. */
static void store(buffer *files, buffer *directory, const char *name, const void *bytes, size_t size)
{
    const uint32_t sizes[] = {(uint32_t)crc32(0, bytes, (uInt)size), (uint32_t)size, (uint32_t)size,
                              (uint32_t)strlen(name)};
    append(directory, (uint8_t[16]){'P', 'K', 1, 2, 20, 0, 20}, 16);
    append(directory, sizes, sizeof sizes);
    append(directory, (uint8_t[10]){0}, 10);
    append(directory, &(uint32_t){(uint32_t)files->size}, sizeof(uint32_t));
    append(directory, name, strlen(name));
    append(files, (uint8_t[14]){'P', 'K', 3, 4, 20}, 14);
    append(files, sizes, sizeof sizes);
    append(files, name, strlen(name));
    append(files, bytes, size);
}

/* The bytes are the root part, since a change to the ZIP file round it would only spoil a checksum. */
static bool check_package(const uint8_t *bytes, size_t size)
{
    static buffer zip;
    static buffer directory;
    zip.size = directory.size = 0;
    store(&zip, &directory, "3D/3dmodel.model", bytes, MIN(size, sizeof zip.bytes / 2));
    store(&zip, &directory, "3D/part.model", PACKAGE_MODELS[0], strlen(PACKAGE_MODELS[0]));
    store(&zip, &directory, "3D/a.png", picture()->bytes, picture()->size);
    const uint32_t end[] = {0x06054b50, 0, 3 << 16 | 3, (uint32_t)directory.size, (uint32_t)zip.size};
    append(&zip, directory.bytes, directory.size);
    append(&zip, end, sizeof end);
    APPEND_BYTES(&zip, 0, 0);
    return check_model(zip.bytes, zip.size, "models/a.3mf", supply);
}

static bool fbx_specimen(uint32_t index, buffer *out)
{
    return take_text(index, (const char *[]){FBX_SCENE}, 1, out);
}

static bool check_fbx(const uint8_t *bytes, size_t size)
{
    return check_model(bytes, size, "models/a.fbx", supply);
}

static bool collada_specimen(uint32_t index, buffer *out)
{
    return take_text(index, (const char *[]){COLLADA_SCENE}, 1, out);
}

static bool check_collada(const uint8_t *bytes, size_t size)
{
    return check_model(bytes, size, "models/a.dae", supply);
}

const parser OBJ_PARSER = {"obj", obj_specimen, check_obj, mutate_text};
const parser MTL_PARSER = {"mtl", mtl_specimen, check_mtl, mutate_text};
const parser STL_PARSER = {"stl", stl_specimen, check_stl, mutate_text};
const parser PLY_PARSER = {"ply", ply_specimen, check_ply, mutate_text};
const parser PACKAGE_PARSER = {"3mf", package_specimen, check_package, mutate_text};
const parser FBX_PARSER = {"fbx", fbx_specimen, check_fbx, mutate_text};
const parser COLLADA_PARSER = {"collada", collada_specimen, check_collada, mutate_text};
