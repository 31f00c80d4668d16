/* Telling a file's format by how it starts. */
#pragma once

#include "formats/text.h"

bool looks_like_gltf(byte_span file);
bool looks_like_obj(byte_span file);
bool looks_like_stl(byte_span file);
bool looks_like_ply(byte_span file);
bool looks_like_fbx(byte_span file);
bool looks_like_collada(byte_span file);
bool looks_like_zip(byte_span file);

bool looks_like_text_stl(byte_span file);

/* The size that a binary STL file with this header has. Zero if it has no whole header. */
uint64_t binary_stl_size(byte_span file);

/* What a file is that we know but do not read, such as "a USD file"; or null. */
const char *unread_format_by_content(byte_span file);
const char *unread_format_by_extension(const char *path);
