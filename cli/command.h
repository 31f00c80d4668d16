/* What the command line asked for, and the commands that act on it. */
#pragma once

#include <ochre/app.h>
#include <ochre/model.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Passes a failure up. Its message has been printed. */
#define TRY(call)                                                                                                      \
    do {                                                                                                               \
        ochre_result tried = (call);                                                                                   \
        if (tried != OCHRE_OK) return tried;                                                                           \
    } while (0)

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

typedef enum background_kind {
    BACKGROUND_DEFAULT,
    BACKGROUND_ENVIRONMENT,
    BACKGROUND_COLOR,
} background_kind;

/* Text that was not given is null. Angles are in radians. */
typedef struct options {
    command_kind command;
    const char *file, *output, *environment, *root;
    const char *camera, *clip, *variant;
    ochre_desc gfx;

    background_kind background;
    ochre_color background_color;
    ochre_tonemap tonemap;
    float exposure; /* zero: not given */

    ochre_orbit orbit;
    float time;
    bool has_target, has_orbit, has_time;
} options;

/* Returns false after printing what is wrong. */
bool options_read(int argc, char **argv, options *out);

const char *raster_name(ochre_raster raster);

/* Prints one line in the library's form. */
__attribute__((format(printf, 1, 2))) void complain(const char *format, ...);

/* Reads the options' file, and shows progress if that takes long. With no file, `out` is null. */
ochre_result load_asset(const options *options, ochre_asset **out);

/* What the context is created with: with no --size, the picture takes the shape of the chosen camera. */
ochre_desc context_desc(const options *options, const ochre_asset *asset);

/* Each returns the exit status. */
int command_view(const options *options);
int command_render(const options *options);
int command_info(const options *options);
int command_shader(const options *options);
