/* Reading the files that the options name, which needs no device. */
#pragma once

#include "command.h"

/* Shows progress if it takes long. With no file, `out` is null. */
ochre_result load_asset(const options *options, ochre_asset **out);

typedef struct inputs {
    ochre_asset *asset;   /* null: the showcase */
    ochre_image panorama; /* with no pixels: the studio */
} inputs;

/* After a failure there is nothing to free. */
ochre_result inputs_load(const options *options, inputs *out);
void inputs_free(inputs *inputs);

/* Null for the showcase. */
const ochre_contents *inputs_contents(const inputs *inputs);
