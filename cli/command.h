/* What the command line asked for, and the commands that act on it. */
#pragma once

#include "messages.h"

#include <ochre/ochre.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum {
    EXIT_USAGE = 2
};

typedef enum command_kind {
    COMMAND_VIEW,
    COMMAND_RENDER,
    COMMAND_INFO,
    COMMAND_SHADER,
    COMMAND_HELP,
    COMMAND_VERSION,
} command_kind;

/* Text that was not given is null. */
typedef struct options {
    command_kind command;
    ochre_dataset_desc dataset; /* the files; it does not point to the structs below */
    ochre_asset_options asset;
    ochre_studio_desc studio;
    ochre_shot shot;
    ochre_desc gfx; /* but for the size, which is the shot's */
    bool has_shard, overwrite, keep_existing, json;
} options;

/* Returns false after printing what is wrong. */
bool options_read(int argc, char **argv, options *out);

const char *raster_name(ochre_raster raster);

/* Each returns the exit status. */
int command_view(const options *options);
int command_render(const options *options);
int command_info(const options *options);
int command_shader(const options *options);
