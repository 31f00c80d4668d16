/* The reader of glTF 2.0. */
#pragma once

#include "formats/builder/builder.h"

/* Takes a .gltf or a .glb. */
bool gltf_read(asset_builder *builder, byte_span file);
