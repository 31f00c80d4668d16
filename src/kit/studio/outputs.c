#include "kit/studio/outputs.h"

#include "base/file.h"
#include "base/os/strings.h"
#include "base/report.h"

#include <string.h>

enum {
    MAX_EXTENSIONS = 5
};

static const struct {
    const char *key, *word, *transforms_key;
    ochre_output output;
    const char *extensions[MAX_EXTENSIONS]; /* the first is the usual one */
    const char *rule;
} KINDS[FILE_KIND_COUNT] = {
#define ENDING_IN(text, ...) {__VA_ARGS__}, "a file name that ends in " text
    {"output", "rgba", "file_path", OCHRE_OUTPUT_COLOR,
     ENDING_IN(".png, .jpg, .webp or .exr", ".png", ".jpg", ".jpeg", ".webp", ".exr")},
    {"depth", "depth", "depth_file_path", OCHRE_OUTPUT_DEPTH, ENDING_IN(".exr, .png or .npy", ".exr", ".png", ".npy")},
    {"normals", "normals", "normals_file_path", OCHRE_OUTPUT_NORMALS,
     ENDING_IN(".exr, .png or .npy", ".exr", ".png", ".npy")},
    {"ids", "ids", "ids_file_path", OCHRE_OUTPUT_IDS, ENDING_IN(".png or .npy", ".png", ".npy")},
    {"albedo", "albedo", "albedo_file_path", OCHRE_OUTPUT_ALBEDO, ENDING_IN(".png or .npy", ".png", ".npy")},
    {"positions", "positions", "positions_file_path", OCHRE_OUTPUT_POSITION, ENDING_IN(".exr or .npy", ".exr", ".npy")},
    {"metallic_roughness", "metallic_roughness", "metallic_roughness_file_path", OCHRE_OUTPUT_METALLIC_ROUGHNESS,
     ENDING_IN(".png or .npy", ".png", ".npy")},
    {"emissive", "emissive", "emissive_file_path", OCHRE_OUTPUT_EMISSIVE, ENDING_IN(".exr or .npy", ".exr", ".npy")},
};

const char *file_key(file_kind kind)
{
    return KINDS[kind].key;
}

const char *file_word(file_kind kind)
{
    return KINDS[kind].word;
}

const char *file_transforms_key(file_kind kind)
{
    return KINDS[kind].transforms_key;
}

const char *file_usual_extension(file_kind kind)
{
    return KINDS[kind].extensions[0];
}

ochre_output file_output(file_kind kind, const char *name)
{
    return kind == FILE_COLOR && file_has_extension(name, ".exr") ? OCHRE_OUTPUT_LINEAR : KINDS[kind].output;
}

const char *file_name_problem(file_kind kind, const char *name)
{
    if (name && strlen(name) > MAX_NAME_BYTES) return "a file name within " TEXT_OF(MAX_NAME_BYTES) " bytes";
    for (int i = 0; i < MAX_EXTENSIONS && KINDS[kind].extensions[i]; i++)
        if (file_has_extension(name, KINDS[kind].extensions[i])) return NULL;
    return KINDS[kind].rule;
}

const char *ochre_output_name_problem(ochre_output output, const char *name)
{
    if (output == OCHRE_OUTPUT_LINEAR && !file_has_extension(name, ".exr")) return "a file name that ends in .exr";
    if (output == OCHRE_OUTPUT_CAMERA_NORMALS) output = OCHRE_OUTPUT_NORMALS;
    for (file_kind kind = 0; kind < FILE_KIND_COUNT; kind++)
        if (KINDS[kind].output == output) return file_name_problem(kind, name);
    return file_name_problem(FILE_COLOR, name);
}

static bool spells(const char *text, size_t length, const char *word)
{
    return word && strlen(word) == length && strncasecmp(text, word, length) == 0;
}

static ochre_result parse_item(const ochre_hooks *hooks, const char *item, int length,
                               const char *extensions[FILE_KIND_COUNT])
{
    size_t word_length = strcspn(item, ".,");
    file_kind kind = 0;
    while (kind < FILE_KIND_COUNT && !spells(item, word_length, KINDS[kind].word))
        kind++;
    if (kind == FILE_KIND_COUNT)
        return FAIL(hooks, OCHRE_ERROR_ARGUMENT,
                    "--outputs takes rgba, depth, normals, ids, albedo, positions, metallic_roughness and emissive, "
                    "not '%.*s'",
                    length, item);
    if (extensions[kind]) return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "--outputs has %s twice", KINDS[kind].word);
    size_t rest = (size_t)length - word_length;
    for (int i = 0; i < MAX_EXTENSIONS && !extensions[kind]; i++)
        if (rest == 0 || spells(item + word_length, rest, KINDS[kind].extensions[i]))
            extensions[kind] = KINDS[kind].extensions[i];
    if (extensions[kind]) return OCHRE_OK;
    return FAIL(hooks, OCHRE_ERROR_ARGUMENT, "--outputs has '%.*s', but that needs %s", length, item, KINDS[kind].rule);
}

ochre_result outputs_parse(const ochre_hooks *hooks, const char *list, const char *extensions[FILE_KIND_COUNT])
{
    for (const char *item = list;; item++) {
        item += strspn(item, " ");
        size_t length = strcspn(item, ",");
        OCHRE_TRY(parse_item(hooks, item, (int)length, extensions));
        item += length;
        if (!*item) return OCHRE_OK;
    }
}
