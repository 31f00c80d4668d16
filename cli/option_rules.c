#include "option_rules.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

static const char *const TONEMAPS[] = {"neutral", "aces", "agx", "none", NULL};
static const char *const RASTERS[] = {"auto", "compute", "hybrid", "hardware", NULL};
static const char *const RAYS[] = {"auto", "compute", "hardware", NULL};
static const char *const LIGHTS[] = {"auto", "direct", "live", "traced", NULL};
static const char *const GROUNDS[] = {"none", "shadow", NULL};
static const char *const COMPRESSIONS[] = {"off", "auto", "on", NULL};
static const char *const UP_AXES[] = {"y", "z", NULL};
static const char *const SPACES[] = {"model", "camera", NULL};
static const char *const SWITCHES[] = {"on", "off", NULL};

const char *raster_name(ochre_raster raster)
{
    return RASTERS[raster];
}

int find_word(const char *const *words, const char *word)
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

static bool store(const option_rule *rule, const void *value, size_t size, options *out)
{
    memcpy((char *)out + rule->field, value, size);
    return true;
}

static bool read_flag(const option_rule *rule, const char *text, options *out)
{
    (void)text;
    return store(rule, &(bool){true}, sizeof(bool), out);
}

static bool read_text(const option_rule *rule, const char *text, options *out)
{
    return *text && store(rule, &text, sizeof text, out);
}

static bool read_word(const option_rule *rule, const char *text, options *out)
{
    int index = find_word(rule->words, text);
    return index >= 0 && store(rule, &index, sizeof index, out);
}

static bool read_count(const option_rule *rule, const char *text, options *out)
{
    char *end;
    long long count = strtoll(text, &end, 10);
    return end != text && !*end && (double)count >= rule->least && (double)count <= rule->most &&
           store(rule, &(uint32_t){(uint32_t)count}, sizeof(uint32_t), out);
}

static bool is_in_range(const option_rule *rule, const char *text, float *out)
{
    double number;
    if (!read_numbers(text, 1, &number)) return false;
    *out = (float)number;
    return *out >= rule->least && *out <= rule->most;
}

static bool read_float(const option_rule *rule, const char *text, options *out)
{
    float number;
    return is_in_range(rule, text, &number) && store(rule, &number, sizeof number, out);
}

static bool read_degrees(const option_rule *rule, const char *text, options *out)
{
    float degrees;
    return is_in_range(rule, text, &degrees) && store(rule, &(float){ochre_radians(degrees)}, sizeof(float), out);
}

static bool read_time(const option_rule *rule, const char *text, options *out)
{
    out->shot.has_time = true;
    return read_float(rule, text, out);
}

static bool read_normal_space(const option_rule *rule, const char *text, options *out)
{
    int index = find_word(rule->words, text);
    out->dataset.camera_normals = index > 0;
    return index >= 0;
}

static bool read_shard(const option_rule *rule, const char *text, options *out)
{
    (void)rule;
    char *end;
    long shard = strtol(text, &end, 10);
    long count = *end == '/' ? strtol(end + 1, &end, 10) : 0;
    out->has_shard = true;
    out->dataset.shard = (uint32_t)shard - 1;
    out->dataset.shard_count = (uint32_t)count;
    return !*end && shard >= 1 && shard <= count && count <= INT32_MAX;
}

static bool read_size(const option_rule *rule, const char *text, options *out)
{
    (void)rule;
    char *end;
    long width = strtol(text, &end, 10);
    long height = *end == 'x' || *end == 'X' ? strtol(end + 1, &end, 10) : width;
    out->shot.width = (uint32_t)width;
    out->shot.height = (uint32_t)height;
    return !*end && width >= 1 && height >= 1 && width <= OCHRE_MAX_FRAME_SIDE && height <= OCHRE_MAX_FRAME_SIDE;
}

static bool read_background(const option_rule *rule, const char *text, options *out)
{
    (void)rule;
    return ochre_background_parse(text, &out->studio.background, &out->studio.background_color);
}

static bool read_target(const option_rule *rule, const char *text, options *out)
{
    (void)rule;
    double numbers[3] = {0};
    out->shot.has_target = read_numbers(text, 3, numbers);
    out->shot.target = ochre_dv3(numbers[0], numbers[1], numbers[2]);
    return out->shot.has_target;
}

static bool read_orbit(const option_rule *rule, const char *text, options *out)
{
    (void)rule;
    double numbers[3];
    if (read_numbers(text, 2, numbers))
        ochre_shot_set_direction(&out->shot, (float)numbers[0], (float)numbers[1]);
    else if (read_numbers(text, 3, numbers) && numbers[2] >= 0)
        ochre_shot_set_orbit(&out->shot, (float)numbers[0], (float)numbers[1], (float)numbers[2]);
    else
        return false;
    return true;
}

enum {
    FOR_RENDER = 1 << COMMAND_RENDER,
    FOR_INFO = 1 << COMMAND_INFO,
    FOR_DRAWING = FOR_RENDER | 1 << COMMAND_VIEW,
    FOR_ALL = FOR_DRAWING | FOR_INFO,
};

#define FLAG(field) read_flag, offsetof(options, field)
#define TEXT(field) read_text, offsetof(options, field)
#define WORD(field, words) read_word, offsetof(options, field), words
#define NUMBER(read, field, least, most) read, offsetof(options, field), NULL, least, most
#define FACTOR(field) NUMBER(read_float, field, FLT_TRUE_MIN, FLT_MAX)

const option_rule RULES[MAX_RULES] = {
    {"output", "a file's or a folder's name", FOR_RENDER | 1 << COMMAND_SHADER, TEXT(dataset.output)},
    {"depth", "a file's name", FOR_RENDER, TEXT(dataset.depth)},
    {"normals", "a file's name", FOR_RENDER, TEXT(dataset.normals)},
    {"ids", "a file's name", FOR_RENDER, TEXT(dataset.ids)},
    {"albedo", "a file's name", FOR_RENDER, TEXT(dataset.albedo)},
    {"positions", "a file's name", FOR_RENDER, TEXT(dataset.positions)},
    {"metallic-roughness", "a file's name", FOR_RENDER, TEXT(dataset.metallic_roughness)},
    {"emissive", "a file's name", FOR_RENDER, TEXT(dataset.emissive)},
    {"quality", "a number from 1 to 100", FOR_RENDER, NUMBER(read_count, dataset.quality, 1, 100)},
    {"depth-scale", "a factor above zero", FOR_RENDER, FACTOR(dataset.depth_scale)},
    {"normal-space", "model or camera", FOR_RENDER, read_normal_space, .words = SPACES},

    {"turntable", "a count of frames", FOR_RENDER, NUMBER(read_count, dataset.turntable, 1, UINT32_MAX)},
    {"fps", "a rate above zero", FOR_RENDER, FACTOR(dataset.fps)},
    {"sphere", "a count of views", FOR_RENDER, NUMBER(read_count, dataset.sphere, 1, UINT32_MAX)},
    {"seed", "a whole number from 0 to 4294967295", FOR_RENDER, NUMBER(read_count, dataset.seed, 0, UINT32_MAX)},
    {"radius", "a distance above zero", FOR_RENDER, FACTOR(dataset.radius)},
    {"outputs", "a list such as rgba,depth.png,normals", FOR_RENDER, TEXT(dataset.outputs)},
    {"normalize", NULL, FOR_RENDER, FLAG(dataset.normalize)},
    {"views", "a JSON file, or - for the standard input", FOR_RENDER, TEXT(dataset.views)},
    {"shard", "I/N, with I from 1 to N", FOR_RENDER, read_shard},
    {"overwrite", NULL, FOR_RENDER, FLAG(overwrite)},
    {"keep-existing", NULL, FOR_RENDER, FLAG(keep_existing)},

    {"size", "WxH or one side, from 1 to " TEXT_OF(OCHRE_MAX_FRAME_SIDE), FOR_DRAWING, read_size},
    {"env", "a panorama's file", FOR_DRAWING, TEXT(dataset.panorama)},
    {"env-rotation", "a number of degrees", FOR_DRAWING,
     NUMBER(read_degrees, studio.environment_rotation, -FLT_MAX, FLT_MAX)},
    {"background", "env, transparent, a basic colour such as white, or '#RRGGBB' (quote the #)", FOR_DRAWING,
     read_background},
    {"ground", "none or shadow", FOR_DRAWING, WORD(studio.ground, GROUNDS)},
    {"file-lights", "on or off", FOR_DRAWING, WORD(studio.no_file_lights, SWITCHES)},
    {"tonemap", "neutral, aces, agx or none", FOR_DRAWING, WORD(studio.tonemap, TONEMAPS)},
    {"exposure", "a factor above zero", FOR_DRAWING, FACTOR(studio.exposure)},
    {"light", "auto, direct, live or traced", FOR_DRAWING, WORD(studio.light, LIGHTS)},
    {"samples", "a count from 1 to " TEXT_OF(OCHRE_MAX_TRACED_SAMPLES), FOR_DRAWING,
     NUMBER(read_count, studio.samples, 1, OCHRE_MAX_TRACED_SAMPLES)},
    {"bounces", "a count from 1 to " TEXT_OF(OCHRE_MAX_BOUNCES), FOR_DRAWING,
     NUMBER(read_count, studio.bounces, 1, OCHRE_MAX_BOUNCES)},
    {"denoise", "on or off", FOR_DRAWING, WORD(studio.unbiased, SWITCHES)},

    {"target", "X,Y,Z", FOR_DRAWING, read_target},
    {"orbit", "THETA,PHI or THETA,PHI,RADIUS, with a radius of zero or more", FOR_DRAWING, read_orbit},
    {"margin", "a share of the picture, from 0 to 0.49", FOR_DRAWING, NUMBER(read_float, shot.margin, 0, 0.49f)},
    {"fov", "degrees between 0 and 180", FOR_DRAWING, NUMBER(read_degrees, shot.lens.fov_y, FLT_MIN, 179.9999)},
    {"camera", "a name or an index", FOR_DRAWING, TEXT(shot.camera)},

    {"clip", "a name or an index", FOR_DRAWING, TEXT(studio.clip)},
    {"time", "a number of seconds", FOR_DRAWING, NUMBER(read_time, shot.time, -FLT_MAX, FLT_MAX)},
    {"variant", "a name or an index", FOR_DRAWING, TEXT(studio.variant)},
    {"compress-textures", "auto, on or off", FOR_DRAWING, WORD(studio.compress_textures, COMPRESSIONS)},
    {"scene", "a name or an index", FOR_ALL, TEXT(asset.scene)},
    {"up", "y or z", FOR_ALL, WORD(asset.up, UP_AXES)},
    {"root", "a folder", FOR_ALL, TEXT(asset.root)},
    {"limit-scale", "a factor above zero", FOR_ALL, FACTOR(gfx.hooks.limit_scale)},
    {"strict", NULL, FOR_ALL, FLAG(asset.strict)},
    {"json", NULL, FOR_INFO, FLAG(json)},

    {"raster", "auto, compute, hybrid or hardware", FOR_DRAWING, WORD(gfx.raster, RASTERS)},
    {"rays", "auto, compute or hardware", FOR_DRAWING, WORD(gfx.rays, RAYS)},
    {"device", "a name, an index or a UUID", FOR_DRAWING, TEXT(gfx.device)},
    {"validate", NULL, FOR_DRAWING, FLAG(gfx.validate)},
};
