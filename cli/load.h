/* Reads a model as the options say, and shows progress if that takes long. */
#pragma once

#include "command.h"

typedef struct loading {
    const char *path;
    progress progress;
} loading;

/* Starts the clock. The result points to `loading`. */
ochre_asset_options loading_start(const options *options, const char *path, loading *loading);

/* With a null path, `out` is null. */
ochre_result load_asset(const options *options, const char *path, ochre_asset **out);
