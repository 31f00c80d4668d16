/* The files of a load: on the disk, in a ZIP pack, or from the user's function. Their bytes last until it ends. */
#pragma once

#include "formats/load/loader.h"

/* What an entry of a ZIP file is, by its path. The one of the highest rank is the model. */
typedef enum model_rank {
    RANK_NONE,
    RANK_UNREAD, /* a model in a format that we can only name */
    RANK_IMPORTED,
    RANK_PART, /* of a 3MF package, which makes the ZIP file itself the model */
    RANK_GLTF,
} model_rank;

typedef model_rank model_test(const char *path);

/* Each gives the model file: the one that the load is named after, or the one that `file` already holds. */
bool source_open_path(loader *load, model_test *rank_of, byte_span *file);
bool source_open_memory(loader *load, model_test *rank_of, byte_span *file);

/* From here on, files come from this ZIP file, whose bytes must last until the load ends. */
bool source_enter_pack(loader *load, byte_span pack);

void source_close(loader *load);

/* Whether files come from a pack or the user's function, and not from the disk. */
static inline bool source_is_virtual(const loader *load)
{
    return load->source.pack || load->options->read;
}

/* Reads a path that has passed the rules of uri.h, once however often it is asked for. */
bool source_read(loader *load, const void *owner, const char *path, byte_span *out);

/* For a virtual source: reads the file if it is there, and says nothing if it is not. In a pack, case is ignored. */
bool source_try_virtual(loader *load, const char *path, byte_span *out);
