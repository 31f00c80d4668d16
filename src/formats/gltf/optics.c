/* Cameras and punctual lights. The same tables say what an animation pointer can reach. */
#include "formats/gltf/json.h"

#include <float.h>

#define LEAST_ANGLE 1e-6f /* radians; zero would select a default */
#define WIDEST_VIEW (OCHRE_PI * 179 / 180)

static const field PERSPECTIVE_FIELDS[] = {
    FIELD("perspective.yfov", lens, fov_y, LEAST_ANGLE, WIDEST_VIEW),
    FIELD("perspective.aspectRatio", lens, aspect, 0, FLT_MAX),
    FIELD("perspective.znear", lens, z_near, 0, FLT_MAX),
    FIELD("perspective.zfar", lens, z_far, 0, FLT_MAX),
};

static const field ORTHOGRAPHIC_FIELDS[] = {
    FIELD("orthographic.xmag", lens, half_width, -FLT_MAX, FLT_MAX),
    FIELD("orthographic.ymag", lens, half_height, -FLT_MAX, FLT_MAX),
    FIELD("orthographic.znear", lens, z_near, 0, FLT_MAX),
    FIELD("orthographic.zfar", lens, z_far, 0, FLT_MAX),
};

static const field LAMP_FIELDS[] = {
    FIELD("color", lamp, light.color, 0, FLT_MAX),
    FIELD("intensity", lamp, intensity, 0, FLT_MAX),
    FIELD("range", lamp, light.range, 0, FLT_MAX),
    FIELD("spot.innerConeAngle", lamp, light.inner_angle, 0, OCHRE_PI / 2),
    FIELD("spot.outerConeAngle", lamp, light.outer_angle, LEAST_ANGLE, OCHRE_PI / 2),
};

bool gltf_lens_field(const char *path, field *out)
{
    return gltf_find_field(PERSPECTIVE_FIELDS, COUNT_OF(PERSPECTIVE_FIELDS), path, out) ||
           gltf_find_field(ORTHOGRAPHIC_FIELDS, COUNT_OF(ORTHOGRAPHIC_FIELDS), path, out);
}

bool gltf_lamp_field(const char *path, field *out)
{
    return gltf_find_field(LAMP_FIELDS, COUNT_OF(LAMP_FIELDS), path, out);
}

/* glTF wants these left out, or above zero. */
static void check_not_zero(gltf_reader *reader, const json_t *json, const char *key)
{
    const json_t *value = gltf_member(reader, json, key);
    if (json_is_number(value) && json_number_value(value) == 0)
        loader_defect(reader->load, IT_IS_IGNORED, json, key, "must be more than 0");
}

/* These return false for one that is left out. */

static bool read_lens(gltf_reader *reader, const json_t *json, lens *lens)
{
    static const char *const TYPES[] = {"perspective", "orthographic", NULL};
    gltf_require(reader, json, "type", "its other members decide");
    lens->name = gltf_name(reader, json);
    if (gltf_choice(reader, json, "type", TYPES, gltf_member(reader, json, TYPES[1]) != NULL) == 0) {
        gltf_require(reader, json, "perspective.yfov", "the default is used");
        gltf_fields(reader, json, PERSPECTIVE_FIELDS, COUNT_OF(PERSPECTIVE_FIELDS), lens);
        for (size_t i = 0; i < COUNT_OF(PERSPECTIVE_FIELDS); i++)
            if (PERSPECTIVE_FIELDS[i].low == 0) check_not_zero(reader, json, PERSPECTIVE_FIELDS[i].path);
    } else {
        gltf_fields(reader, json, ORTHOGRAPHIC_FIELDS, COUNT_OF(ORTHOGRAPHIC_FIELDS), lens);
        if (lens->half_height == 0)
            return LOAD_DEFECT(reader->load, "the camera is left out", json, "orthographic.ymag", "is missing or zero");
        lens->aspect = fabsf(lens->half_width / lens->half_height);
    }
    if (lens->z_far > 0 && lens->z_far <= lens->z_near) {
        loader_defect(reader->load, "both are ignored", json, NULL, "its zfar is not beyond its znear");
        lens->z_near = lens->z_far = 0;
    }
    return true;
}

static bool read_lamp(gltf_reader *reader, const json_t *json, lamp *lamp)
{
    static const char *const TYPES[] = {
        [OCHRE_LIGHT_DIRECTIONAL] = "directional", [OCHRE_LIGHT_POINT] = "point", [OCHRE_LIGHT_SPOT] = "spot", NULL};
    gltf_require(reader, json, "type", "the light is left out");
    uint32_t type = gltf_choice(reader, json, "type", TYPES, OCHRE_NONE);
    if (type == OCHRE_NONE) return false;
    lamp->name = gltf_name(reader, json);
    lamp->intensity = 1;
    lamp->light = (ochre_light){
        .type = type,
        .color = {1, 1, 1},
        .outer_angle = OCHRE_PI / 4,
    };
    gltf_fields(reader, json, LAMP_FIELDS, COUNT_OF(LAMP_FIELDS), lamp);
    check_not_zero(reader, json, "range");
    if (type == OCHRE_LIGHT_SPOT && lamp->light.inner_angle > lamp->light.outer_angle)
        loader_defect(reader->load, "the cone has a hard edge", json, "spot.innerConeAngle", "is past the outer angle");
    return true;
}

bool gltf_read_lenses_and_lamps(gltf_reader *reader)
{
    const json_t *cameras = gltf_objects(reader, reader->root, "cameras", &reader->lens_count);
    const json_t *lights =
        gltf_objects(reader, reader->root, "extensions.KHR_lights_punctual.lights", &reader->lamp_count);
    reader->builder->lenses = KEEP(reader->load, cameras, lens, reader->lens_count);
    reader->builder->lamps = KEEP(reader->load, lights, lamp, reader->lamp_count);
    reader->lens_left_out = SCRATCH(reader->load, cameras, bool, reader->lens_count);
    reader->lamp_left_out = SCRATCH(reader->load, lights, bool, reader->lamp_count);
    for (uint32_t i = 0; loader_ok(reader->load) && i < reader->lens_count; i++)
        reader->lens_left_out[i] = !read_lens(reader, json_array_get(cameras, i), &reader->builder->lenses[i]);
    for (uint32_t i = 0; loader_ok(reader->load) && i < reader->lamp_count; i++)
        reader->lamp_left_out[i] = !read_lamp(reader, json_array_get(lights, i), &reader->builder->lamps[i]);
    return loader_ok(reader->load);
}
