#include "options.h"

#include <ctype.h>
#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_COUNT = 100000000
};

const char usage[] = "usage: ochre-bench SCENE [N] [OPTIONS]   times one scene, and prints a line of JSON\n"
                     "       ochre-bench all [OPTIONS]         the same for every case that has a target\n"
                     "       ochre-bench list                  the scenes\n"
                     "\n"
                     "  --size WxH       default 1920x1080; 1280x720 for effects, and 128x128 for views\n"
                     "  --frames N       frames in each phase; by default, phases are timed\n"
                     "  --raster auto|compute|hybrid|hardware\n"
                     "  --no-shadows\n"
                     "  --defaults       the default view, with ambient occlusion, FXAA and dithering\n"
                     "  --samples N      MSAA\n"
                     "  --file MODEL     the glTF file of `model`, and of the scenes of a level\n"
                     "  --env PANORAMA   lights `trace` and `live`, in place of a sun and a plain sky\n"
                     "  --assets DIR     where `all` finds its models and levels\n"
                     "  --device NAME|INDEX|UUID\n"
                     "  --validate       fail on any message from the Vulkan validation layer\n"
                     "  -o PICTURE       saves the scene's first frame\n";

static const char *const raster_names[] = {
    [OCHRE_RASTER_AUTO] = "auto",
    [OCHRE_RASTER_COMPUTE] = "compute",
    [OCHRE_RASTER_HYBRID] = "hybrid",
    [OCHRE_RASTER_HARDWARE] = "hardware",
};

const char *raster_name(ochre_raster raster)
{
    return raster_names[raster];
}

bool complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("ochre-bench: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return false;
}

/* The digits must be followed by `terminator`. */
static bool parse_count(const char *text, char terminator, uint32_t least, uint32_t most, uint32_t *out)
{
    char *end;
    unsigned long value = strtoul(text, &end, 10);
    *out = (uint32_t)value;
    return isdigit((unsigned char)*text) && *end == terminator && value >= least && value <= most;
}

static bool parse_size(const char *text, options *out)
{
    if (parse_count(text, 'x', 1, OCHRE_MAX_FRAME_SIDE, &out->width) &&
        parse_count(strchr(text, 'x') + 1, '\0', 1, OCHRE_MAX_FRAME_SIDE, &out->height))
        return true;
    return complain("--size takes WxH, each from 1 to %d, not \"%s\"", OCHRE_MAX_FRAME_SIDE, text);
}

static bool parse_raster(const char *text, options *out)
{
    for (out->raster = OCHRE_RASTER_AUTO; out->raster <= OCHRE_RASTER_HARDWARE; out->raster++) {
        if (strcmp(text, raster_name(out->raster)) == 0) return true;
    }
    return complain("--raster takes auto, compute, hybrid or hardware, not \"%s\"", text);
}

static bool parse_word(const char *word, options *out)
{
    if (!out->scene) {
        out->scene = word;
        return true;
    }
    if (out->has_n) return complain("unexpected \"%s\"", word);
    out->has_n = true;
    return parse_count(word, '\0', 0, MAX_COUNT, &out->n) ||
           complain("N runs from 0 to %d, not \"%s\"", MAX_COUNT, word);
}

static bool apply(int option, const char *value, options *out)
{
    switch (option) {
    case 1: return parse_word(value, out);
    case 's': return parse_size(value, out);
    case 'r': return parse_raster(value, out);
    case 'n':
        return parse_count(value, '\0', 1, MAX_COUNT, &out->frames) ||
               complain("--frames runs from 1 to %d, not \"%s\"", MAX_COUNT, value);
    case 'm':
        return (parse_count(value, '\0', 1, 8, &out->samples) && !(out->samples & (out->samples - 1))) ||
               complain("--samples takes 1, 2, 4 or 8, not \"%s\"", value);
    case 'D': out->defaults = true; break;
    case 'S': out->no_shadows = true; break;
    case 'v': out->validate = true; break;
    case 'h': out->help = true; break;
    case 'f': out->file = value; break;
    case 'e': out->panorama = value; break;
    case 'a': out->assets = value; break;
    case 'd': out->device = value; break;
    case 'o': out->picture = value; break;
    default: return false; /* getopt has said why */
    }
    return true;
}

bool options_parse(int count, char **words, options *out)
{
    static const struct option known[] = {
        {"size", required_argument, NULL, 's'},
        {"frames", required_argument, NULL, 'n'},
        {"raster", required_argument, NULL, 'r'},
        {"no-shadows", no_argument, NULL, 'S'},
        {"defaults", no_argument, NULL, 'D'},
        {"samples", required_argument, NULL, 'm'},
        {"file", required_argument, NULL, 'f'},
        {"assets", required_argument, NULL, 'a'},
        {"device", required_argument, NULL, 'd'},
        {"validate", no_argument, NULL, 'v'},
        {"env", required_argument, NULL, 'e'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    *out = (options){0};
    for (int option; (option = getopt_long(count, words, "-ho:", known, NULL)) != -1;) {
        if (!apply(option, optarg, out)) return false;
    }
    return true;
}
