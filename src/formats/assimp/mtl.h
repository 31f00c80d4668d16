/* The material libraries of an OBJ file, gathered into one for assimp. */
#pragma once

#include "formats/assimp/draft.h"
#include "formats/assimp/import.h"

typedef struct material_library {
    draft text;
    ARRAY(map_statement) maps;
    bool is_from_blender;
} material_library;

/* `names` is what follows "mtllib". */
void mtl_add(material_library *library, byte_span names);

/* Adds the one that is named as the model is. False if there is none. */
bool mtl_add_namesake(material_library *library);

void mtl_free(material_library *library);
