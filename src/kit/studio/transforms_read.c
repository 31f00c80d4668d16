/* A frame's keys win over the file's. Those of other programs are passed over. */
#include "kit/studio/transforms.h"

#include "base/common.h"

#include <float.h>
#include <stdio.h>
#include <string.h>

static const double NERF_SIDE = 800; /* NeRF's own files give no size */

static const char *const LENS_KEYS[] = {"w", "h", "fl_x", "fl_y", "cx", "cy", "camera_angle_x", "camera_angle_y"};
static const char *const DISTORTION_KEYS[] = {"k1", "k2", "k3", "k4", "p1", "p2"};
static const char *const OTHER_KEYS[] = {"camera_model", "is_fisheye",          "normalization",
                                         "normal_space", "integer_depth_scale", "background"};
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
    return IS_AMONG(key, LENS_KEYS) || IS_AMONG(key, DISTORTION_KEYS) || IS_AMONG(key, OTHER_KEYS);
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
    if ((model && !IS_AMONG(json_string_value(model), PINHOLES)) || json_is_true(find(header, frame, "is_fisheye")))
        return entry_refuse(reader, " has a \"camera_model\" that is not a pinhole");
    for (size_t i = 0; i < COUNT_OF(DISTORTION_KEYS); i++)
        reader->has_distortion |= json_number_value(find(header, frame, DISTORTION_KEYS[i])) != 0;
    return true;
}

static double either(double given, double otherwise)
{
    return isnan(given) ? otherwise : given;
}

/* Here the first pixel's centre is (0.5, 0.5). */
static bool set_lens(entry_reader *reader, const double lens[LENS_COUNT], entry *out)
{
    const ochre_shot *base = &reader->base;
    double width = either(lens[WIDTH], either(2 * lens[CENTER_X], base->width ? base->width : NERF_SIDE));
    double height = either(lens[HEIGHT], either(2 * lens[CENTER_Y], base->height ? base->height : NERF_SIDE));
    out->size[0] = round(width);
    out->size[1] = round(height);
    if (fmin(out->size[0], out->size[1]) < 1 || fmax(out->size[0], out->size[1]) > OCHRE_MAX_FRAME_SIDE)
        return entry_refuse(reader, " needs \"w\" and \"h\" from 1 to %d", OCHRE_MAX_FRAME_SIDE);
    double fx = either(lens[FOCAL_X], width / 2 / tan(lens[ANGLE_X] / 2));
    double fy = either(lens[FOCAL_Y], height / 2 / tan(lens[ANGLE_Y] / 2));
    if (isnan(fx) && isnan(fy)) return entry_refuse(reader, " needs \"camera_angle_x\" or \"fl_x\"");
    double scale_x = base->width ? base->width / out->size[0] : 1;
    double scale_y = base->height ? base->height / out->size[1] : 1;
    reader->is_resized |= scale_x != 1 || scale_y != 1;
    out->size[0] = round(out->size[0] * scale_x);
    out->size[1] = round(out->size[1] * scale_y);
    out->intrinsics = (ochre_intrinsics){(float)fmin(either(fx, fy) * scale_x, FLT_MAX),
                                         (float)fmin(either(fy, fx) * scale_y, FLT_MAX),
                                         (float)(either(lens[CENTER_X], width / 2) * scale_x - 0.5),
                                         (float)(either(lens[CENTER_Y], height / 2) * scale_y - 0.5)};
    out->given |= BIT(KEY_SIZE) | BIT(KEY_INTRINSICS);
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
    double lens[LENS_COUNT] = {0};
    return (!time || entry_read_as(reader, KEY_TIME, "time", time, &entry)) &&
           entry_read_as(reader, KEY_POSE, "transform_matrix", json_object_get(frame, "transform_matrix"), &entry) &&
           read_lens(reader, header, frame, lens) && set_lens(reader, lens, &entry) &&
           entry_make_view(reader, &entry, view);
}
