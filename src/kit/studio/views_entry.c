/* Each key is a row of one table. */
#include "kit/studio/views_entry.h"

#include "base/os/strings.h"

#include <float.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const double ROTATION_TOLERANCE = 0.02; /* lets through one that was written to two decimals */

enum {
    OUTPUT_KEYS = BIT(FILE_KIND_COUNT) - 1,
    AIMING_KEYS = BIT(KEY_ORBIT) | BIT(KEY_POSITION) | BIT(KEY_TARGET) | BIT(KEY_UP),
    MATRIX_KEYS = BIT(KEY_POSE) | BIT(KEY_EXTRINSICS),
};

static const struct {
    const char *name, *takes;
    uint32_t excludes; /* said once for each pair */
} KEYS[KEY_COUNT] = {
    [KEY_SIZE] = {"size", "[width, height], whole numbers from 1 to " TEXT_OF(OCHRE_MAX_FRAME_SIDE)},
    [KEY_CAMERA] = {"camera", "a name or an index", AIMING_KEYS | MATRIX_KEYS},
    [KEY_ORBIT] = {"orbit", "[theta, phi] or [theta, phi, radius], with a radius of zero or more",
                   BIT(KEY_POSITION) | BIT(KEY_UP)},
    [KEY_POSITION] = {"position", "[x, y, z]"},
    [KEY_TARGET] = {"target", "[x, y, z]"},
    [KEY_UP] = {"up", "[x, y, z], not all zero"},
    [KEY_POSE] = {"pose", "3 rows of 4 numbers, or those and [0, 0, 0, 1]", AIMING_KEYS | BIT(KEY_EXTRINSICS)},
    [KEY_EXTRINSICS] = {"extrinsics", "3 rows of 4 numbers, or those and [0, 0, 0, 1]", AIMING_KEYS},
    [KEY_AXES] = {"axes", "\"opengl\" or \"opencv\""},
    [KEY_FOV] = {"fov", "a number of degrees between 0 and 180", BIT(KEY_INTRINSICS) | BIT(KEY_PROJECTION)},
    [KEY_INTRINSICS] = {"intrinsics", "[[fx, 0, cx], [0, fy, cy], [0, 0, 1]], with fx and fy above zero",
                        BIT(KEY_PROJECTION)},
    [KEY_PROJECTION] = {"projection", "4 rows of 4 numbers"},
    [KEY_DEPTH_RANGE] = {"depth_range", "[-1, 1] or [0, 1]"},
    [KEY_NEAR] = {"near", "a distance above zero"},
    [KEY_FAR] = {"far", "a distance above zero"},
    [KEY_TIME] = {"time", "a number of seconds"},
    [KEY_ENV] = {"env", "a panorama's file"},
    [KEY_ENV_ROTATION] = {"env_rotation", "a number of degrees"},
    [KEY_EXPOSURE] = {"exposure", "a factor above zero"},
    [KEY_BACKGROUND] = {"background", "\"env\", \"transparent\", \"#RRGGBB\" or a basic colour's name"},
    [KEY_VARIANT] = {"variant", "a name or an index"},
    [KEY_CLIP] = {"clip", "a name or an index"},
    [KEY_EXTRAS] = {"extras"},
};

static const char *key_name(key key)
{
    return BIT(key) & OUTPUT_KEYS ? file_key((file_kind)key) : KEYS[key].name;
}

bool entry_refuse(entry_reader *reader, const char *format, ...)
{
    size_t length = strlen(reader->problem);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reader->problem + length, sizeof reader->problem - length, format, arguments);
    va_end(arguments);
    return false;
}

/* Values */

static bool read_number(const json_t *value, double *out)
{
    *out = json_number_value(value);
    return json_is_number(value) && fabs(*out) <= FLT_MAX;
}

static bool read_numbers(const json_t *value, size_t count, double *out)
{
    for (size_t i = 0; i < count; i++)
        if (!read_number(json_array_get(value, i), &out[i])) return false;
    return json_array_size(value) == count;
}

static bool read_rows(const json_t *value, size_t rows, size_t columns, double out[4][4])
{
    for (size_t i = 0; i < rows; i++)
        if (!read_numbers(json_array_get(value, i), columns, out[i])) return false;
    return json_array_size(value) == rows;
}

static bool is_whole(double number, double least, double most)
{
    return number >= least && number <= most && number == floor(number);
}

static bool read_size(const json_t *value, double size[2])
{
    return read_numbers(value, 2, size) && is_whole(size[0], 1, OCHRE_MAX_FRAME_SIDE) &&
           is_whole(size[1], 1, OCHRE_MAX_FRAME_SIDE);
}

static bool read_pose(const json_t *value, double pose[4][4])
{
    if (json_array_size(value) == 3) return read_rows(value, 3, 4, pose);
    if (!read_rows(value, 4, 4, pose)) return false;
    /* A matrix that was inverted in floats has a last row that is only nearly right. */
    return fabs(pose[3][0]) + fabs(pose[3][1]) + fabs(pose[3][2]) + fabs(pose[3][3] - 1) < 1e-4;
}

static bool read_intrinsics(const json_t *value, ochre_intrinsics *out)
{
    double k[4][4];
    if (!read_rows(value, 3, 3, k)) return false;
    *out = (ochre_intrinsics){(float)k[0][0], (float)k[1][1], (float)k[0][2], (float)k[1][2]};
    return out->fx > 0 && out->fy > 0 && k[0][1] == 0 && k[1][0] == 0 && k[2][0] == 0 && k[2][1] == 0 && k[2][2] == 1;
}

static bool read_axes(const json_t *value, bool *opencv)
{
    if (!json_is_string(value)) return false;
    *opencv = strcasecmp(json_string_value(value), "opencv") == 0;
    return *opencv || strcasecmp(json_string_value(value), "opengl") == 0;
}

static bool read_name(entry_reader *reader, const json_t *value, const char **out)
{
    size_t length = json_string_length(value);
    if (length == 0) return false;
    *out = memcpy(reader->names, json_string_value(value), length + 1);
    reader->names += length + 1;
    return true;
}

static bool read_name_or_index(entry_reader *reader, const json_t *value, const char **out)
{
    if (!json_is_number(value)) return read_name(reader, value, out);
    if (!is_whole(json_number_value(value), 0, INT32_MAX)) return false;
    *out = reader->names;
    reader->names += snprintf(reader->names, sizeof "2147483647", "%d", (int)json_number_value(value)) + 1;
    return true;
}

static bool read_orbit(const json_t *value, entry *out)
{
    out->has_radius = json_array_size(value) == 3;
    return out->has_radius ? read_numbers(value, 3, out->orbit) && out->orbit[2] >= 0
                           : read_numbers(value, 2, out->orbit);
}

static bool read_float(const json_t *value, float *out)
{
    double number;
    if (!read_number(value, &number)) return false;
    *out = (float)number;
    return true;
}

static bool read_angle(const json_t *value, float *radians)
{
    if (!read_float(value, radians)) return false;
    *radians = ochre_radians(*radians);
    return true;
}

static bool read_value(entry_reader *reader, key key, const json_t *value, entry *out)
{
    switch (key) {
    case KEY_SIZE: return read_size(value, out->size);
    case KEY_CAMERA: return read_name_or_index(reader, value, &out->camera);
    case KEY_ORBIT: return read_orbit(value, out);
    case KEY_POSITION: return read_numbers(value, 3, out->position);
    case KEY_TARGET: return read_numbers(value, 3, out->target);
    case KEY_UP: return read_numbers(value, 3, out->up) && (out->up[0] != 0 || out->up[1] != 0 || out->up[2] != 0);
    case KEY_POSE:
    case KEY_EXTRINSICS: return read_pose(value, out->pose);
    case KEY_AXES: return read_axes(value, &out->opencv_axes);
    case KEY_FOV: return read_number(value, &out->fov) && out->fov > 0 && out->fov < 180;
    case KEY_INTRINSICS: return read_intrinsics(value, &out->intrinsics);
    case KEY_PROJECTION: return read_rows(value, 4, 4, out->projection);
    case KEY_DEPTH_RANGE:
        return read_numbers(value, 2, out->depth_range) && is_whole(out->depth_range[0], -1, 0) &&
               out->depth_range[1] == 1;
    case KEY_NEAR: return read_number(value, &out->near) && out->near > 0;
    case KEY_FAR: return read_number(value, &out->far) && out->far > 0;
    case KEY_TIME: return read_number(value, &out->time);
    case KEY_ENV: return read_name(reader, value, &out->look.panorama);
    case KEY_ENV_ROTATION: return read_angle(value, &out->look.rotation);
    case KEY_EXPOSURE: return read_float(value, &out->look.exposure) && out->look.exposure > 0;
    case KEY_BACKGROUND:
        return ochre_background_parse(json_string_value(value), &out->look.background, &out->look.color);
    case KEY_VARIANT: return read_name_or_index(reader, value, &out->look.variant);
    case KEY_CLIP: return read_name_or_index(reader, value, &out->look.clip);
    case KEY_EXTRAS: return true;
    default:
        return read_name(reader, value, &out->outputs[key]) && !file_name_problem((file_kind)key, out->outputs[key]);
    }
}

/* Keys */

static bool find_key(entry_reader *reader, const char *name, key *out)
{
    for (*out = 0; *out < KEY_COUNT; ++*out)
        if (strcmp(key_name(*out), name) == 0) return true;
    entry_refuse(reader, " has the unknown key \"%.100s\"; the keys are", name);
    for (key key = 0; key < KEY_COUNT; key++)
        entry_refuse(reader, "%s %s", key ? "," : "", key_name(key));
    return false;
}

static uint32_t rivals_of(key key)
{
    uint32_t rivals = KEYS[key].excludes;
    for (enum key other = 0; other < KEY_COUNT; other++)
        if (KEYS[other].excludes & BIT(key)) rivals |= BIT(other);
    return rivals;
}

static const char *first_name(uint32_t keys)
{
    return key_name((key)__builtin_ctz(keys));
}

/* A key displaces the defaults that it cannot go with. */
bool entry_read_as(entry_reader *reader, key key, const char *name, const json_t *value, entry *out)
{
    if (BIT(key) & OUTPUT_KEYS && json_string_length(value) > MAX_NAME_BYTES)
        return entry_refuse(reader, ".%s is past the limit of %d bytes", name, MAX_NAME_BYTES);
    if (!read_value(reader, key, value, out))
        return entry_refuse(reader, ".%s must be %s", name,
                            KEYS[key].takes ? KEYS[key].takes : file_name_problem((file_kind)key, NULL));
    if (BIT(key) & MATRIX_KEYS) out->matrix_name = name;
    out->given = (out->given & ~rivals_of(key)) | BIT(key);
    return true;
}

/* An output that is null is left out. */
static bool read_entry(entry_reader *reader, json_t *object, entry *out, uint32_t *own)
{
    if (!json_is_object(object)) return entry_refuse(reader, " must be an object");
    *own = 0;
    for (void *member = json_object_iter(object); member; member = json_object_iter_next(object, member)) {
        const char *name = json_object_iter_key(member);
        const json_t *value = json_object_iter_value(member);
        key key;
        if (!find_key(reader, name, &key)) return false;
        if (BIT(key) & OUTPUT_KEYS && json_is_null(value)) continue;
        uint32_t rivals = rivals_of(key);
        if (*own & rivals) return entry_refuse(reader, ".%s cannot go with \"%s\"", name, first_name(*own & rivals));
        if (!entry_read_as(reader, key, key_name(key), value, out)) return false;
        *own |= BIT(key);
    }
    return true;
}

bool entry_read_defaults(entry_reader *reader, json_t *object)
{
    uint32_t own = 0;
    if (!read_entry(reader, object, &reader->defaults, &own)) return false;
    if (!(own & OUTPUT_KEYS)) return true;
    return entry_refuse(reader, ".%s cannot be a default: each view names its own files", first_name(own));
}

/* Cameras */

static ochre_vec3 vector_of(const double numbers[3])
{
    return ochre_v3((float)numbers[0], (float)numbers[1], (float)numbers[2]);
}

static ochre_dvec3 place_of(const double numbers[3])
{
    return ochre_dv3(numbers[0], numbers[1], numbers[2]);
}

/* Solves R p + t = 0 by Cramer's rule. The transpose of a rotation that was rounded is not its inverse, and at map
 * coordinates misses by metres. */
static void locate_eye(const double m[4][4], double eye[3])
{
    double determinant = 0;
    eye[0] = eye[1] = eye[2] = 0;
    for (int row = 0; row < 3; row++) {
        const double *next = m[(row + 1) % 3];
        const double *last = m[(row + 2) % 3];
        for (int i = 0; i < 3; i++) {
            double cofactor = next[(i + 1) % 3] * last[(i + 2) % 3] - next[(i + 2) % 3] * last[(i + 1) % 3];
            eye[i] -= cofactor * m[row][3];
            if (row == 0) determinant += cofactor * m[0][i];
        }
    }
    for (int i = 0; i < 3; i++)
        eye[i] /= determinant;
}

static bool is_rotation(const ochre_vec3 axes[3])
{
    for (int i = 0; i < 3; i++) {
        ochre_vec3 implied = ochre_vec3_cross(axes[(i + 1) % 3], axes[(i + 2) % 3]);
        double error = ochre_vec3_distance(axes[i], implied) + fabsf(ochre_vec3_length(axes[i]) - 1);
        if (!(error <= 2 * ROTATION_TOLERANCE)) return false;
    }
    return true;
}

static bool place_by_matrix(entry_reader *reader, const entry *entry, ochre_shot *out)
{
    const char *name = entry->matrix_name;
    if (!(entry->given & BIT(KEY_AXES)))
        return entry_refuse(
            reader, ".%s needs \"axes\": \"opengl\" (+Y up, looking along -Z) or \"opencv\" (+Y down, +Z)", name);
    bool inverse = entry->given & BIT(KEY_EXTRINSICS);
    const double(*m)[4] = entry->pose;
    ochre_vec3 axes[3];
    double position[3];
    for (int i = 0; i < 3; i++) {
        axes[i] = inverse ? vector_of(m[i]) : vector_of((double[]){m[0][i], m[1][i], m[2][i]});
        position[i] = m[i][3];
    }
    if (!is_rotation(axes))
        return entry_refuse(reader, ".%s must only turn and move, but it scales, shears or mirrors", name);
    if (inverse) locate_eye(m, position);
    out->position = place_of(position);
    out->lens.target = ochre_vec3_scale(axes[2], entry->opencv_axes ? 1 : -1);
    out->lens.up = ochre_vec3_scale(axes[1], entry->opencv_axes ? -1 : 1);
    return ochre_vec3_is_finite(vector_of(position)) || entry_refuse(reader, ".%s is too far away", name);
}

static bool place_camera(entry_reader *reader, const entry *entry, ochre_shot *out)
{
    uint32_t given = entry->given;
    out->has_pose = given & (MATRIX_KEYS | BIT(KEY_POSITION));
    if (given & MATRIX_KEYS) return place_by_matrix(reader, entry, out);
    if (given & BIT(KEY_POSITION)) {
        if (!(given & BIT(KEY_TARGET))) return entry_refuse(reader, ".position needs \"target\"");
        const double *from = entry->position;
        const double *to = entry->target;
        out->position = place_of(from);
        out->lens.target = vector_of((double[]){to[0] - from[0], to[1] - from[1], to[2] - from[2]});
        if (given & BIT(KEY_UP)) out->lens.up = vector_of(entry->up);
        return true;
    }
    out->has_target = given & BIT(KEY_TARGET);
    if (out->has_target) out->target = place_of(entry->target);
    if (given & BIT(KEY_CAMERA)) out->camera = entry->camera;
    if (given & BIT(KEY_ORBIT) && entry->has_radius)
        ochre_shot_set_orbit(out, (float)entry->orbit[0], (float)entry->orbit[1], (float)entry->orbit[2]);
    else if (given & BIT(KEY_ORBIT))
        ochre_shot_set_direction(out, (float)entry->orbit[0], (float)entry->orbit[1]);
    return true;
}

static const char *set_projection(const entry *entry, ochre_camera *lens)
{
    ochre_mat4 matrix;
    for (int i = 0; i < 16; i++)
        matrix.m[i] = (float)entry->projection[i % 4][i / 4];
    bool from_zero = entry->given & BIT(KEY_DEPTH_RANGE) && entry->depth_range[0] == 0;
    return ochre_camera_set_projection(lens, matrix,
                                       from_zero ? OCHRE_CLIP_DEPTH_FROM_ZERO : OCHRE_CLIP_DEPTH_FROM_MINUS_ONE);
}

static bool fit_lens(entry_reader *reader, const entry *entry, ochre_shot *out)
{
    if (entry->given & BIT(KEY_FOV)) out->lens.fov_y = ochre_radians((float)entry->fov);
    if (entry->given & BIT(KEY_INTRINSICS)) {
        if (!out->width) return entry_refuse(reader, ".intrinsics needs \"size\", in whose pixels it is measured");
        ochre_intrinsics intrinsics = entry->intrinsics;
        intrinsics.width = out->width;
        intrinsics.height = out->height;
        out->lens = ochre_camera_with_intrinsics(out->lens, intrinsics);
    }
    const char *problem = entry->given & BIT(KEY_PROJECTION) ? set_projection(entry, &out->lens) : NULL;
    if (problem) return entry_refuse(reader, ".projection cannot be used: %s", problem);
    if (entry->given & BIT(KEY_NEAR)) out->lens.z_near = (float)entry->near;
    if (entry->given & BIT(KEY_FAR)) out->lens.z_far = (float)entry->far;
    if (entry->given & BIT(KEY_NEAR) && out->lens.z_far != 0 && out->lens.z_far <= out->lens.z_near)
        return entry_refuse(reader, ".near must be less than \"far\"");
    problem = ochre_camera_problem(&out->lens);
    return !problem || entry_refuse(reader, " has a camera that cannot be used: %s", problem);
}

bool entry_make_view(entry_reader *reader, const entry *entry, dataset_view *view)
{
    *view = (dataset_view){reader->base, entry->look};
    memcpy(view->files, entry->outputs, sizeof view->files);
    ochre_shot *out = &view->shot;
    if (entry->given & BIT(KEY_SIZE)) {
        out->width = (uint32_t)entry->size[0];
        out->height = (uint32_t)entry->size[1];
    }
    if (entry->given & BIT(KEY_TIME)) {
        out->time = (float)entry->time;
        out->has_time = true;
    }
    return place_camera(reader, entry, out) && fit_lens(reader, entry, out);
}

bool entry_read_view(entry_reader *reader, json_t *object, dataset_view *view)
{
    entry entry = reader->defaults;
    uint32_t own = 0;
    if (!read_entry(reader, object, &entry, &own)) return false;
    if (!(own & OUTPUT_KEYS) && !reader->has_no_files)
        return entry_refuse(reader, " needs \"output\" or another file, unless -o gives a folder");
    if (own & BIT(KEY_UP) && !(entry.given & BIT(KEY_POSITION))) return entry_refuse(reader, ".up needs \"position\"");
    return entry_make_view(reader, &entry, view);
}
