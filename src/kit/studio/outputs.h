/* The kinds of file that a view can have, and what their names may end in. */
#pragma once

#include "kit/studio/shot.h"

#define MAX_NAME_BYTES 4000

typedef enum file_kind {
    FILE_COLOR,
    FILE_DEPTH,
    FILE_NORMALS,
    FILE_IDS,
    FILE_ALBEDO,
    FILE_POSITIONS,
    FILE_METALLIC_ROUGHNESS,
    FILE_EMISSIVE,
    FILE_KIND_COUNT,
} file_kind;

/* Its key in a views file; its word in a list of outputs, which is also its folder; its key in a transforms.json. */
const char *file_key(file_kind kind);
const char *file_word(file_kind kind);
const char *file_transforms_key(file_kind kind);

const char *file_usual_extension(file_kind kind);

/* Colour is either of two outputs, by its file's name. */
ochre_output file_output(file_kind kind, const char *name);

/* As ochre_output_name_problem. */
const char *file_name_problem(file_kind kind, const char *name);

/* Reads a list such as "rgba,depth.png". Each kind that it names gets its extension, with the dot. */
ochre_result outputs_parse(const ochre_hooks *hooks, const char *list, const char *extensions[FILE_KIND_COUNT]);
