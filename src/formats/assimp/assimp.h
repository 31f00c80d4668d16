/* The readers of the formats that assimp parses for us. */
#pragma once

#include "formats/builder/builder.h"

bool obj_read(asset_builder *builder, byte_span file);
bool stl_read(asset_builder *builder, byte_span file);
bool ply_read(asset_builder *builder, byte_span file);
bool fbx_read(asset_builder *builder, byte_span file);
bool collada_read(asset_builder *builder, byte_span file);

/* 3MF */
bool package_read(asset_builder *builder, byte_span file);
