/* The command line. */
#pragma once

#include <ochre/ochre.h>

typedef struct options {
    const char *scene; /* or "all", or "list" */
    bool has_n;
    uint32_t n;
    uint32_t width, height; /* zero: the scene's own */
    uint32_t frames;        /* in each phase; zero: by time */
    ochre_raster raster;
    uint32_t samples;
    bool defaults, no_shadows, validate, help;
    const char *file, *panorama, *assets, *picture, *device;
} options;

extern const char usage[];

/* Returns false after saying what is wrong. */
bool options_parse(int count, char **words, options *out);

const char *raster_name(ochre_raster raster);

/* Prints one line on stderr, and returns false. */
__attribute__((format(printf, 1, 2))) bool complain(const char *format, ...);
