/* What a model refers to: data, or a file that must lie where the load is allowed to read. */
#pragma once

#include "formats/load/loader.h"

typedef enum uri_use {
    URI_BUFFER,
    URI_IMAGE, /* may lie one folder further out, and is left out as a defect if the URI is malformed */
} uri_use;

bool uri_is_data(const char *uri);

/* Messages name the member "uri" of `owner`. A file that is missing or out of bounds fails the load. */
bool uri_fetch(loader *load, const void *owner, const char *uri, uri_use use, byte_span *out);

/* Whether an image's file is missing or out of bounds. It logs nothing of that. */
bool uri_image_is_absent(loader *load, const char *uri);
