/* FBX. assimp passes over a few things that change the picture, so they are found in the file's bytes. */
#include "formats/assimp/assimp.h"

#include "formats/assimp/draft.h"
#include "formats/assimp/import.h"

static const float METRES_PER_CENTIMETRE = 0.01f;
static const char DEFORMER_CLASS[] = "SubDeformer";

static int32_t setting(const struct aiScene *scene, const char *key, int32_t usual)
{
    const int32_t *value = import_metadata(scene->mMetaData, key, AI_INT32);
    return value ? *value : usual;
}

/* The file names its axes that point right, up and to the viewer, and gives its unit in centimetres. */
static ochre_mat4 model_from_file(const struct aiScene *scene, const void *user)
{
    static const char *const KEYS[][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    (void)user;
    const float *unit = import_metadata(scene->mMetaData, "UnitScaleFactor", AI_FLOAT);
    float scale = METRES_PER_CENTIMETRE * (unit && *unit > 0 && isfinite(*unit) ? *unit : 1);
    ochre_mat4 matrix = ochre_mat4_scale(ochre_v3(0, 0, 0));
    uint32_t taken = 0;
    for (int32_t row = 0; row < 3; row++) {
        uint32_t axis = (uint32_t)setting(scene, KEYS[row][0], row);
        if (axis > 2 || taken >> axis & 1) return ochre_mat4_scale(ochre_v3(scale, scale, scale));
        taken |= 1u << axis;
        matrix.m[4 * axis + row] = setting(scene, KEYS[row][1], 1) < 0 ? -scale : scale;
    }
    return matrix;
}

static byte_span after_word(byte_span text, const char *word)
{
    return span_after(text, MIN(span_find(text, word) + strlen(word), text.size));
}

/* Overwrites the start of `text`, which lies in `copy`, if that is `old`. The two have one size. */
static void overwrite(draft *copy, byte_span text, const char *old, const char *replacement, size_t size)
{
    if (text.size >= size && memcmp(text.data, old, size) == 0)
        memcpy(copy->bytes + (text.data - copy->bytes), replacement, size);
}

/* assimp keeps a node's properties only if it knows their type, so that of "Visibility" becomes a number. Nothing may
 * move in a binary file, so the label after the type takes the bytes that are left. */
static void expose_visibility(draft *copy)
{
    static const char TEXT[2][13] = {"\"Visibility\"", "\"Number\"    "};
    static const char BINARY[2][21] = {"S\12\0\0\0VisibilityS\0\0\0\0", "S\6\0\0\0NumberS\4\0\0\0    "};
    for (byte_span rest = {copy->bytes, copy->size}; rest.size > 0;) {
        rest = after_word(rest, "Visibility");
        overwrite(copy, rest, BINARY[0], BINARY[1], sizeof *BINARY - 1);
        if (span_starts_with(rest, "\","))
            overwrite(copy, span_trim(span_first(span_after(rest, 2), 32)), TEXT[0], TEXT[1], sizeof *TEXT - 1);
    }
}

/* `body` starts after the class of a deformer. Text has the name after that, and a binary file has it before, between
 * a zero of its length and two bytes that end it. */
static byte_span deformer_name(byte_span file, byte_span body)
{
    if (span_starts_with(body, "::")) return span_first(span_after(body, 2), span_find(span_after(body, 2), "\""));
    size_t end = (size_t)MAX(body.data - file.data - (ptrdiff_t)strlen(DEFORMER_CLASS) - 2, 0);
    size_t start = end;
    while (start > 0 && file.data[start - 1] != 0)
        start--;
    return (byte_span){file.data + start, end - start};
}

static bool find_percentage(byte_span body, double *out)
{
    byte_span text = after_word(body, "DeformPercent:");
    byte_span binary = after_word(body, "\15DeformPercentD");
    if (binary.size < sizeof *out) return span_take_number(&text, out);
    memcpy(out, binary.data, sizeof *out);
    return true;
}

/* assimp's morphs are known only by the names of their channels. */
static void note_morph_weights(loader *load, byte_span file)
{
    for (byte_span rest = after_word(file, DEFORMER_CLASS); rest.size > 0; rest = after_word(rest, DEFORMER_CLASS)) {
        byte_span body = span_first(rest, span_find(rest, DEFORMER_CLASS));
        double percentage;
        if (!find_percentage(body, &percentage) || !isfinite((float)percentage)) continue;
        byte_span name = deformer_name(file, body);
        float weight = (float)(percentage / 100);
        float earlier;
        if (!loader_recall(load, key_of_morph_weight(name), &earlier))
            loader_remember(load, key_of_morph_weight(name), &weight, sizeof weight);
        else if (earlier != weight)
            loader_warn(load, import_text(load, name), NULL,
                        "all the morphs of this name take the weight of the first");
    }
}

bool fbx_read(asset_builder *builder, byte_span file)
{
    file = span_without_byte_order_mark(file);
    note_morph_weights(builder->load, file);
    if (span_holds(file, "NurbsSurfaceOrder"))
        loader_warn(builder->load, NULL, NULL, "its NURBS surfaces are left out");
    draft copy = {builder->load};
    draft_add(&copy, file);
    expose_visibility(&copy);
    dialect dialect = {"FBX", .full_shininess = 100, .is_fbx = true, .model_from_file = model_from_file};
    bool read = import_run(builder, &(importer_job){draft_file(&copy, "model.fbx")}, dialect);
    draft_free(&copy);
    return read;
}
