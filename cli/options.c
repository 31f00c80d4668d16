/* Reads the command line. Each option is a row of one table. */
#include "command.h"

#include <float.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#define TEXT_OF(macro) QUOTED(macro)
#define QUOTED(text) #text

static const char *const COMMANDS[] = {"view", "render", "info", "shader", "help", NULL};
static const char *const TONEMAPS[] = {"neutral", "aces", "agx", "none", NULL};
static const char *const RASTERS[] = {"auto", "compute", "hybrid", "hardware", NULL};
static const char *const RAYS[] = {"auto", "compute", "hardware", NULL};
static const char *const LIGHTS[] = {"auto", "direct", "live", "traced", NULL};
static const char *const SWITCHES[] = {"on", "off", NULL};

const char *raster_name(ochre_raster raster)
{
    return RASTERS[raster];
}

/* Negative if it is not among them. */
static int find_word(const char *const *words, const char *word)
{
    for (int i = 0; words[i]; i++)
        if (strcmp(words[i], word) == 0) return i;
    return -1;
}

/* Exactly `count` numbers that a float can hold, with commas between. */
static bool read_numbers(const char *text, int count, double *numbers)
{
    for (int i = 0; i < count; i++) {
        char *end;
        numbers[i] = strtod(text, &end);
        if (end == text || !(fabs(numbers[i]) <= FLT_MAX) || *end != (i + 1 < count ? ',' : '\0')) return false;
        text = end + 1;
    }
    return true;
}

static bool read_float(const char *text, float *out)
{
    double number;
    if (!read_numbers(text, 1, &number)) return false;
    *out = (float)number;
    return true;
}

static bool read_output(const char *text, options *out)
{
    out->dataset.output = text;
    return out->command == COMMAND_SHADER || !ochre_output_name_problem(OCHRE_OUTPUT_COLOR, text);
}

static bool read_depth(const char *text, options *out)
{
    out->dataset.depth = text;
    return !ochre_output_name_problem(OCHRE_OUTPUT_DEPTH, text);
}

static bool read_normals(const char *text, options *out)
{
    out->dataset.normals = text;
    return !ochre_output_name_problem(OCHRE_OUTPUT_NORMALS, text);
}

static bool read_ids(const char *text, options *out)
{
    out->dataset.ids = text;
    return !ochre_output_name_problem(OCHRE_OUTPUT_IDS, text);
}

static bool read_shard(const char *text, options *out)
{
    char *end;
    long shard = strtol(text, &end, 10);
    long count = *end == '/' ? strtol(end + 1, &end, 10) : 0;
    out->has_shard = true;
    out->dataset.shard = (uint32_t)shard - 1;
    out->dataset.shard_count = (uint32_t)count;
    return !*end && shard >= 1 && shard <= count && count <= INT32_MAX;
}

static bool read_size(const char *text, options *out)
{
    char *end;
    long width = strtol(text, &end, 10);
    long height = *end == 'x' || *end == 'X' ? strtol(end + 1, &end, 10) : 0;
    out->shot.width = (uint32_t)width;
    out->shot.height = (uint32_t)height;
    return !*end && width >= 1 && height >= 1 && width <= OCHRE_MAX_FRAME_SIDE && height <= OCHRE_MAX_FRAME_SIDE;
}

static bool read_background(const char *text, options *out)
{
    out->studio.background = strcmp(text, "env") == 0 ? OCHRE_BACKGROUND_ENVIRONMENT : OCHRE_BACKGROUND_COLOR;
    out->studio.background_color = (ochre_color){0};
    if (out->studio.background == OCHRE_BACKGROUND_ENVIRONMENT || strcmp(text, "transparent") == 0) return true;
    if (text[0] != '#' || strspn(text + 1, "0123456789abcdefABCDEF") != 6 || text[7]) return false;
    unsigned long bytes = strtoul(text + 1, NULL, 16);
    out->studio.background_color = ochre_rgb((uint8_t)(bytes >> 16), (uint8_t)(bytes >> 8), (uint8_t)bytes);
    return true;
}

static bool read_target(const char *text, options *out)
{
    double numbers[3] = {0};
    out->shot.has_target = read_numbers(text, 3, numbers);
    out->shot.target = ochre_dv3(numbers[0], numbers[1], numbers[2]);
    return out->shot.has_target;
}

static bool read_orbit(const char *text, options *out)
{
    double numbers[3];
    if (!read_numbers(text, 3, numbers)) return false;
    ochre_shot_set_orbit(&out->shot, (float)numbers[0], (float)numbers[1], (float)numbers[2]);
    return numbers[2] >= 0;
}

static bool read_fov(const char *text, options *out)
{
    float degrees;
    if (!read_float(text, &degrees)) return false;
    out->shot.lens.fov_y = ochre_radians(degrees);
    return degrees > 0 && degrees < 180;
}

static bool read_tonemap(const char *text, options *out)
{
    int index = find_word(TONEMAPS, text);
    out->studio.tonemap = (ochre_tonemap)index;
    return index >= 0;
}

static bool read_raster(const char *text, options *out)
{
    int index = find_word(RASTERS, text);
    out->gfx.raster = (ochre_raster)index;
    return index >= 0;
}

static bool read_rays(const char *text, options *out)
{
    int index = find_word(RAYS, text);
    out->gfx.rays = (ochre_rays)index;
    return index >= 0;
}

static bool read_light(const char *text, options *out)
{
    int index = find_word(LIGHTS, text);
    out->studio.light = (ochre_studio_light)index;
    return index >= 0;
}

static bool read_count(const char *text, long most, uint32_t *out)
{
    char *end;
    long count = strtol(text, &end, 10);
    *out = (uint32_t)count;
    return !*end && count >= 1 && count <= most;
}

static bool read_samples(const char *text, options *out)
{
    return read_count(text, OCHRE_MAX_TRACED_SAMPLES, &out->studio.samples);
}

static bool read_bounces(const char *text, options *out)
{
    return read_count(text, OCHRE_MAX_BOUNCES, &out->studio.bounces);
}

static bool read_denoise(const char *text, options *out)
{
    out->studio.unbiased = strcmp(text, "off") == 0;
    return find_word(SWITCHES, text) >= 0;
}

static bool read_exposure(const char *text, options *out)
{
    return read_float(text, &out->studio.exposure) && out->studio.exposure > 0;
}

static bool read_time(const char *text, options *out)
{
    out->shot.has_time = read_float(text, &out->shot.time);
    return out->shot.has_time;
}

static bool read_limit_scale(const char *text, options *out)
{
    return read_float(text, &out->gfx.hooks.limit_scale) && out->gfx.hooks.limit_scale > 0;
}

enum {
    FOR_RENDER = 1 << COMMAND_RENDER,
    FOR_DRAWING = FOR_RENDER | 1 << COMMAND_VIEW,
    FOR_ALL = FOR_DRAWING | 1 << COMMAND_INFO,
};

typedef struct option_rule {
    const char *name;
    const char *takes; /* for messages; null: no value */
    unsigned commands;
    bool (*read)(const char *text, options *out);
    size_t field; /* with no function, the offset of the text that is kept as it is, or of the flag */
} option_rule;

static const option_rule RULES[] = {
    {"output", "a file name that ends in .png or .exr", FOR_RENDER | 1 << COMMAND_SHADER, read_output},
    {"depth", "a file name that ends in .exr", FOR_RENDER, read_depth},
    {"normals", "a file name that ends in .exr", FOR_RENDER, read_normals},
    {"ids", "a file name that ends in .png", FOR_RENDER, read_ids},
    {"views", "a JSON file", FOR_RENDER, NULL, offsetof(options, dataset.views)},
    {"shard", "I/N, with I from 1 to N", FOR_RENDER, read_shard},
    {"size", "WxH, each from 1 to " TEXT_OF(OCHRE_MAX_FRAME_SIDE), FOR_DRAWING, read_size},
    {"env", "a panorama's file", FOR_DRAWING, NULL, offsetof(options, dataset.panorama)},
    {"background", "env, transparent or '#RRGGBB' (quote the #)", FOR_DRAWING, read_background},
    {"target", "X,Y,Z", FOR_DRAWING, read_target},
    {"orbit", "THETA,PHI,RADIUS, with a radius of zero or more", FOR_DRAWING, read_orbit},
    {"fov", "degrees between 0 and 180", FOR_DRAWING, read_fov},
    {"camera", "a name or an index", FOR_DRAWING, NULL, offsetof(options, shot.camera)},
    {"tonemap", "neutral, aces, agx or none", FOR_DRAWING, read_tonemap},
    {"exposure", "a factor above zero", FOR_DRAWING, read_exposure},
    {"light", "auto, direct, live or traced", FOR_DRAWING, read_light},
    {"samples", "a count from 1 to " TEXT_OF(OCHRE_MAX_TRACED_SAMPLES), FOR_DRAWING, read_samples},
    {"bounces", "a count from 1 to " TEXT_OF(OCHRE_MAX_BOUNCES), FOR_DRAWING, read_bounces},
    {"denoise", "on or off", FOR_DRAWING, read_denoise},
    {"clip", "a name or an index", FOR_DRAWING, NULL, offsetof(options, studio.clip)},
    {"time", "a number of seconds", FOR_DRAWING, read_time},
    {"variant", "a name or an index", FOR_DRAWING, NULL, offsetof(options, studio.variant)},
    {"root", "a folder", FOR_ALL, NULL, offsetof(options, asset.root)},
    {"limit-scale", "a factor above zero", FOR_ALL, read_limit_scale},
    {"raster", "auto, compute, hybrid or hardware", FOR_DRAWING, read_raster},
    {"rays", "auto, compute or hardware", FOR_DRAWING, read_rays},
    {"device", "a name, an index or a UUID", FOR_DRAWING, NULL, offsetof(options, gfx.device)},
    {"validate", NULL, FOR_DRAWING, NULL, offsetof(options, gfx.validate)},
    {"strict", NULL, FOR_ALL, NULL, offsetof(options, asset.strict)},
    {"overwrite", NULL, FOR_RENDER, NULL, offsetof(options, overwrite)},
    {"keep-existing", NULL, FOR_RENDER, NULL, offsetof(options, keep_existing)},
};

/* The codes that getopt_long gives. A rule's is its index plus CODE_FIRST_RULE. */
enum {
    CODE_FILE = 1,
    CODE_FIRST_RULE = 256,
};

static const option_rule *rule_for(int code)
{
    if (code == 'o') return &RULES[0];
    return code >= CODE_FIRST_RULE ? &RULES[code - CODE_FIRST_RULE] : NULL;
}

static bool apply_rule(const option_rule *rule, const char *value, options *out)
{
    if (!(rule->commands & 1u << out->command)) {
        complain("'ochre %s' does not take --%s", COMMANDS[out->command], rule->name);
        return false;
    }
    if (!rule->takes) {
        *(bool *)((char *)out + rule->field) = true;
        return true;
    }
    if (!rule->read) memcpy((char *)out + rule->field, &value, sizeof value);
    if (rule->read ? rule->read(value, out) : *value != '\0') return true;
    complain("--%s takes %s, not '%s'", rule->name, rule->takes, value);
    return false;
}

static bool add_file(const char *path, options *out)
{
    if (out->dataset.model) {
        complain("only one file can be given, but there are '%s' and '%s'", out->dataset.model, path);
        return false;
    }
    out->dataset.model = path;
    return true;
}

/* `word` is the last argument that getopt_long has finished with. */
static bool apply_code(int code, const char *word, options *out)
{
    if (code == CODE_FILE) return add_file(optarg, out);
    if (rule_for(code)) return apply_rule(rule_for(code), optarg, out);
    const option_rule *misused = rule_for(optopt);
    if (misused)
        complain("--%s takes %s", misused->name, misused->takes ? misused->takes : "no value");
    else if (optopt)
        complain("there is no option '-%c'; see 'ochre --help'", optopt);
    else
        complain("there is no option '%s'; see 'ochre --help'", word);
    return false;
}

static const char *output_problem(const options *options)
{
    const ochre_shot *shot = &options->shot;
    const ochre_dataset_desc *files = &options->dataset;
    const char *outputs[] = {files->output, files->depth, files->normals, files->ids};
    bool has_output = false;
    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        has_output |= outputs[i] != NULL;
        for (size_t other = 0; outputs[i] && other < i; other++)
            if (outputs[other] && strcmp(outputs[other], outputs[i]) == 0)
                return "-o, --depth, --normals and --ids must name different files";
    }
    if (options->dataset.views && (has_output || shot->camera || shot->has_orbit || shot->has_target))
        return "--views names the outputs and cameras, and cannot go with -o, --depth, --normals, --ids, --camera, "
               "--orbit or --target";
    if (!options->dataset.views && !has_output)
        return "'ochre render' needs -o OUT.png, -o OUT.exr or --views FILE.json";
    if (options->overwrite && options->keep_existing) return "--overwrite cannot go with --keep-existing";
    if (options->keep_existing && !files->views) return "--keep-existing needs --views";
    return options->has_shard && !files->views ? "--shard needs --views" : NULL;
}

static bool check_together(const options *options)
{
    const ochre_shot *shot = &options->shot;
    const bool is_traced = options->studio.light == OCHRE_STUDIO_LIGHT_TRACED;
    const uint32_t samples = options->studio.samples;
    const char *problem = NULL;
    if (options->command == COMMAND_SHADER && !(options->dataset.model && options->dataset.output))
        problem = "'ochre shader' needs a file and -o OUT";
    else if (shot->camera && (shot->has_orbit || shot->has_target))
        problem = "--camera cannot go with --orbit or --target";
    else if (!options->dataset.model && (shot->camera || options->studio.clip || options->studio.variant))
        problem = "--camera, --clip and --variant need a file";
    else if (!is_traced && (samples > 8 || samples & (samples - 1)))
        problem = "--samples takes 1, 2, 4 or 8, unless there is --light traced";
    else if (!is_traced && options->command == COMMAND_RENDER && (options->studio.bounces || options->studio.unbiased))
        problem = "--bounces and --denoise need --light traced";
    else if (options->command == COMMAND_RENDER)
        problem = output_problem(options);
    if (problem) complain("%s", problem);
    return !problem;
}

bool options_read(int argc, char **argv, options *out)
{
    *out = (options){
        .command = COMMAND_HELP,
        .dataset = ochre_dataset_desc_default(),
        .studio = ochre_studio_desc_default(),
        .shot = ochre_shot_default(),
        .gfx.hooks = MESSAGE_HOOKS,
    };
    const char *first = argc > 1 ? argv[1] : "";
    if (strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0) return true;
    int command = strcmp(first, "--version") == 0 ? COMMAND_VERSION : find_word(COMMANDS, first);
    if (command < 0) {
        complain("the command must be view, render, info or shader, not '%s'; see 'ochre --help'", first);
        return false;
    }
    out->command = (command_kind)command;
    if (command >= COMMAND_HELP) return true;

    struct option names[COUNT_OF(RULES) + 2] = {{"help", no_argument, NULL, 'h'}};
    for (int i = 0; i < (int)COUNT_OF(RULES); i++)
        names[i + 1] =
            (struct option){RULES[i].name, RULES[i].takes ? required_argument : no_argument, NULL, CODE_FIRST_RULE + i};
    argc--;
    argv++;
    for (int code; (code = getopt_long(argc, argv, "-:ho:", names, NULL)) != -1;) {
        if (code == 'h') {
            out->command = COMMAND_HELP;
            return true;
        }
        if (!apply_code(code, argv[optind - 1], out)) return false;
    }
    for (int i = optind; i < argc; i++)
        if (!add_file(argv[i], out)) return false;
    return check_together(out);
}
