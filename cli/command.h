/* What the command line asked for, and the commands that act on it. */
#pragma once

#include "messages.h"
#include "shot.h"

#include <ochre/model.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum {
    EXIT_USAGE = 2,
    FIRST_NODE_ID = 1, /* zero is the background */
};

typedef enum command_kind {
    COMMAND_VIEW,
    COMMAND_RENDER,
    COMMAND_INFO,
    COMMAND_SHADER,
    COMMAND_HELP,
    COMMAND_VERSION,
} command_kind;

typedef enum background_kind {
    BACKGROUND_DEFAULT,
    BACKGROUND_ENVIRONMENT,
    BACKGROUND_COLOR,
} background_kind;

/* Text that was not given is null. */
typedef struct options {
    command_kind command;
    const char *file, *views, *environment, *root;
    const char *clip, *variant;
    shot shot;
    uint32_t shard, shard_count; /* from 1 */
    ochre_desc gfx;              /* but for the size, which is the shot's */

    background_kind background;
    ochre_color background_color;
    ochre_tonemap tonemap;
    float exposure; /* zero: not given */
} options;

/* Returns false after printing what is wrong. */
bool options_read(int argc, char **argv, options *out);

const char *raster_name(ochre_raster raster);

/* Each returns the exit status. */
int command_view(const options *options);
int command_render(const options *options);
int command_info(const options *options);
int command_shader(const options *options);
