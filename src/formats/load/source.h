/* The files of a load: on the disk, in a ZIP pack, or from the user's function. Their bytes last until it ends. */
#pragma once

#include "formats/load/loader.h"

/* Picks the model out of a ZIP file, by its path. */
typedef bool model_test(const char *path);

/* Each gives the model file: the one that the load is named after, or the one that `file` already holds. */
bool source_open_path(loader *load, model_test *is_model, byte_span *file);
bool source_open_memory(loader *load, model_test *is_model, byte_span *file);

void source_close(loader *load);

/* Whether files come from a pack or the user's function, and not from the disk. */
static inline bool source_is_virtual(const loader *load)
{
    return load->source.pack || load->options->read;
}

/* Reads a path that has passed the rules of uri.h, once however often it is asked for. */
bool source_read(loader *load, const void *owner, const char *path, byte_span *out);
