/* The files of a load. Their bytes stay valid until it ends. */
#pragma once

#include "formats/gltf/reader.h"

/* Each gives the .gltf or .glb: the file that the reader is named after, or the one that `file` already holds. */
bool gltf_open_path(gltf_reader *reader, gltf_bytes *file);
bool gltf_open_memory(gltf_reader *reader, gltf_bytes *file);

void gltf_close_pack(gltf_reader *reader);

/* Whether files come from a pack or the user's function, and not from the disk. */
static inline bool gltf_is_virtual(const gltf_reader *reader)
{
    return reader->pack || reader->options->read;
}

/* Each path is read once, however often it is asked for. */
bool gltf_read_file(gltf_reader *reader, const json_t *owner, const char *path, gltf_bytes *out);

bool gltf_is_data_uri(const char *uri);

/* What the URI of a buffer or an image stands for. An image may lie one folder further out. */
bool gltf_fetch(gltf_reader *reader, const json_t *owner, bool is_image, gltf_bytes *out);
