/* A frame's keys win over the file's. Those of other programs are passed over. */
#include "kit/studio/transforms.h"

#include "base/common.h"
#include "formats/text.h"

#include <float.h>
#include <stdio.h>
#include <string.h>

static const double NERF_SIDE = 800; /* NeRF's own files give no size */

static const char *const LENS_KEYS[] = {"w", "h", "fl_x", "fl_y", "cx", "cy", "camera_angle_x", "camera_angle_y"};
static const char *const OTHER_KEYS[] = {"camera_model",        "is_fisheye", "normalization",    "normal_space",
                                         "integer_depth_scale", "background", "distortion_params"};
static const char *const PINHOLES[] = {"PINHOLE", "SIMPLE_PINHOLE", "OPENCV", "RADIAL", "SIMPLE_RADIAL"};

/* In the order of LENS_KEYS. */
enum {
    WIDTH,
    HEIGHT,
    FOCAL_X,
    FOCAL_Y,
    CENTER_X,
    CENTER_Y,
    ANGLE_X,
    ANGLE_Y,
    LENS_COUNT,
};

#define IS_AMONG(text, words) is_among(text, words, COUNT_OF(words))

static bool is_among(const char *text, const char *const *words, size_t count)
{
    for (size_t i = 0; text && i < count; i++)
        if (strcmp(text, words[i]) == 0) return true;
    return false;
}

bool transforms_reads_key(const char *key)
{
    return IS_AMONG(key, LENS_KEYS) || IS_AMONG(key, LENS_TERM_KEYS) || IS_AMONG(key, OTHER_KEYS);
}

static double item_of(const json_t *list, size_t index)
{
    return json_number_value(json_array_get(list, index));
}

bool transforms_read_header(entry_reader *reader, const json_t *header, view_list *list)
{
    const char *space = json_string_value(json_object_get(header, "normal_space"));
    list->has_camera_normals = space && strcmp(space, "camera") == 0;
    const json_t *normalization = json_object_get(header, "normalization");
    const json_t *center = json_object_get(normalization, "center");
    list->is_normalized = json_is_object(normalization);
    list->stated_space = (dataset_space){{item_of(center, 0), item_of(center, 1), item_of(center, 2)},
                                         json_number_value(json_object_get(normalization, "size"))};
    view_look *look = &reader->defaults.look;
    if (look->background == OCHRE_BACKGROUND_DEFAULT)
        ochre_background_parse(json_string_value(json_object_get(header, "background")), &look->background,
                               &look->color);
    const json_t *step = json_object_get(header, "integer_depth_scale");
    if (!step) return true;
    if (!(json_number_value(step) >= FLT_MIN && json_number_value(step) <= 1 / FLT_MIN))
        return entry_refuse(reader, "'s \"integer_depth_scale\" must be a number above zero");
    list->depth_scale = (float)(1 / json_number_value(step));
    return true;
}

static const json_t *find(const json_t *header, const json_t *frame, const char *key)
{
    const json_t *own = json_object_get(frame, key);
    const json_t *value = own ? own : json_object_get(header, key);
    return json_is_null(value) ? NULL : value;
}

/* What is missing is NAN. */
static bool read_lens(entry_reader *reader, const json_t *header, const json_t *frame, double lens[LENS_COUNT])
{
    for (int i = 0; i < LENS_COUNT; i++) {
        const json_t *value = find(header, frame, LENS_KEYS[i]);
        lens[i] = value ? json_number_value(value) : NAN;
        bool is_in_range = i == CENTER_X || i == CENTER_Y || (lens[i] > 0 && (i < ANGLE_X || lens[i] < OCHRE_PI));
        if (value && !(json_is_number(value) && is_in_range && fabs(lens[i]) <= FLT_MAX))
            return entry_refuse(reader, " has a \"%s\" that is not %s", LENS_KEYS[i],
                                i < ANGLE_X ? "a number of pixels" : "an angle in radians, between 0 and pi");
    }
    const json_t *model = find(header, frame, "camera_model");
    byte_span name = span_of(json_is_string(model) ? json_string_value(model) : "");
    if ((model && span_which(name, PINHOLES, COUNT_OF(PINHOLES)) == COUNT_OF(PINHOLES)) ||
        json_is_true(find(header, frame, "is_fisheye")))
        return entry_refuse(reader, " has a \"camera_model\" that is not a pinhole, such as PINHOLE or OPENCV");
    return true;
}

/* Nerfstudio also takes them as one list, in the same order. */
static bool read_terms(entry_reader *reader, const json_t *header, const json_t *frame, double terms[LENS_TERM_COUNT])
{
    const json_t *list = find(header, frame, "distortion_params");
    if (list && json_array_size(list) != LENS_TERM_COUNT)
        return entry_refuse(reader, " needs k1, k2, k3, k4, p1 and p2 in its \"distortion_params\"");
    for (size_t i = 0; i < LENS_TERM_COUNT; i++) {
        const json_t *value = list ? json_array_get(list, i) : find(header, frame, LENS_TERM_KEYS[i]);
        if (value && !json_is_number(value))
            return entry_refuse(reader, " has a \"%s\" that is not a number", LENS_TERM_KEYS[i]);
        terms[i] = json_number_value(value);
    }
    return true;
}

static double either(double given, double otherwise)
{
    return isnan(given) ? otherwise : given;
}

static bool complete_lens(entry_reader *reader, const double lens[LENS_COUNT], pinhole *out)
{
    const ochre_shot *base = &reader->base;
    double width = either(lens[WIDTH], either(2 * lens[CENTER_X], base->width ? base->width : NERF_SIDE));
    double height = either(lens[HEIGHT], either(2 * lens[CENTER_Y], base->height ? base->height : NERF_SIDE));
    if (round(fmin(width, height)) < 1 || round(fmax(width, height)) > OCHRE_MAX_FRAME_SIDE)
        return entry_refuse(reader, " needs \"w\" and \"h\" from 1 to %d", OCHRE_MAX_FRAME_SIDE);
    double fx = either(lens[FOCAL_X], width / 2 / tan(lens[ANGLE_X] / 2));
    double fy = either(lens[FOCAL_Y], height / 2 / tan(lens[ANGLE_Y] / 2));
    if (isnan(fx) && isnan(fy)) return entry_refuse(reader, " needs \"camera_angle_x\" or \"fl_x\"");
    double scale_x = base->width ? base->width / round(width) : 1;
    double scale_y = base->height ? base->height / round(height) : 1;
    reader->is_resized |= scale_x != 1 || scale_y != 1;
    *out = (pinhole){
        .width = round(round(width) * scale_x),
        .height = round(round(height) * scale_y),
        .fx = either(fx, fy) * scale_x,
        .fy = either(fy, fx) * scale_y,
        .cx = either(lens[CENTER_X], width / 2) * scale_x,
        .cy = either(lens[CENTER_Y], height / 2) * scale_y,
    };
    return true;
}

static bool is_distorted(const distorted_lens *lens)
{
    bool found = false;
    for (size_t i = 0; i < LENS_TERM_COUNT; i++)
        found |= lens->terms[i] != 0;
    return found;
}

static bool make_view(entry_reader *reader, distorted_lens lens, entry *entry, dataset_view *view)
{
    if (is_distorted(&lens) && !distortions_match(&lens, &reader->lens)) {
        if (!distortion_cover(&lens))
            return entry_refuse(reader, " has a lens distortion that folds back, or is too strong, inside the picture");
        reader->lens = lens;
    }
    pinhole drawn = is_distorted(&lens) ? reader->lens.drawn : lens.shown;
    entry->size[0] = drawn.width;
    entry->size[1] = drawn.height;
    entry->intrinsics = (ochre_intrinsics){(float)fmin(drawn.fx, FLT_MAX), (float)fmin(drawn.fy, FLT_MAX),
                                           (float)(drawn.cx - 0.5), (float)(drawn.cy - 0.5)};
    entry->given |= BIT(KEY_SIZE) | BIT(KEY_INTRINSICS);
    if (!entry_make_view(reader, entry, view)) return false;
    if (is_distorted(&lens)) view->distortion = &reader->lens;
    return true;
}

/* NeRF's own names have no extension, and Windows writes backslashes. The key was longer than what is added here, so
 * the names have room. */
static bool read_path(entry_reader *reader, file_kind kind, const json_t *value, entry *out)
{
    size_t length = json_string_length(value);
    if (length == 0 || length + strlen(".png") > MAX_NAME_BYTES)
        return entry_refuse(reader, ".%s must be a file name within %d bytes", file_transforms_key(kind),
                            MAX_NAME_BYTES);
    char *name = memcpy(reader->names, json_string_value(value), length + 1);
    for (char *at = name; (at = strchr(at, '\\'));)
        *at = '/';
    if (file_name_problem(kind, name)) memcpy(name + length, ".png", sizeof ".png");
    reader->names += strlen(name) + 1;
    out->outputs[kind] = name;
    const char *problem = file_name_problem(kind, name);
    return !problem || entry_refuse(reader, ".%s must be %s", file_transforms_key(kind), problem);
}

bool transforms_read_frame(entry_reader *reader, const json_t *header, const json_t *frame, dataset_view *view)
{
    if (!json_is_object(frame)) return entry_refuse(reader, " must be an object");
    entry entry = reader->defaults;
    entry.given = BIT(KEY_AXES);
    bool has_file = reader->has_no_files;
    for (file_kind kind = 0; kind < FILE_KIND_COUNT; kind++) {
        const json_t *path = find(NULL, frame, file_transforms_key(kind));
        if (path && !read_path(reader, kind, path, &entry)) return false;
        has_file |= path != NULL;
    }
    if (!has_file) return entry_refuse(reader, " needs \"file_path\", unless -o gives a folder");
    const json_t *time = find(NULL, frame, "time");
    double given[LENS_COUNT] = {0};
    distorted_lens lens = {0};
    return (!time || entry_read_as(reader, KEY_TIME, "time", time, &entry)) &&
           entry_read_as(reader, KEY_POSE, "transform_matrix", json_object_get(frame, "transform_matrix"), &entry) &&
           read_lens(reader, header, frame, given) && complete_lens(reader, given, &lens.shown) &&
           read_terms(reader, header, frame, lens.terms) && make_view(reader, lens, &entry, view);
}
