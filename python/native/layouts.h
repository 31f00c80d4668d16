/* The extension's own structs, which the typed layer fills as it does the library's. */
#pragma once

#include "native.h"

/* One placing of a mesh or a model. */
typedef struct draw {
    ochre_mat4 transform;
    ochre_color tint;
    ochre_material material;
    uint32_t id;
} draw;

/* All that the command's options set. */
typedef struct command_options {
    ochre_desc gfx;
    ochre_asset_options asset;
    ochre_studio_desc studio;
    ochre_shot shot;
    ochre_dataset_desc dataset;
} command_options;
