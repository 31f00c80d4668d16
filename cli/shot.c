#include "shot.h"

#include <string.h>
#include <strings.h>

static const uint32_t DEFAULT_WIDTH = 1280;
static const uint32_t DEFAULT_HEIGHT = 720;

void shot_set_orbit(shot *shot, float theta, float phi, float radius)
{
    shot->orbit.yaw = ochre_radians(theta);
    shot->orbit.pitch = ochre_radians(90 - phi);
    shot->orbit.distance = radius;
    shot->has_orbit = true;
}

void shot_settle_size(shot *shot, const ochre_contents *contents)
{
    if (shot->width) return;
    uint32_t camera = contents && shot->camera ? ochre_find_camera(contents, shot->camera) : OCHRE_NONE;
    float aspect =
        shot->lens.aspect == 0 && camera != OCHRE_NONE ? contents->cameras[camera].aspect : shot->lens.aspect;
    float width = roundf((float)DEFAULT_HEIGHT * aspect);
    shot->width = aspect == 0 ? DEFAULT_WIDTH : (uint32_t)ochre_clamp(width, 1, OCHRE_MAX_FRAME_SIDE);
    shot->height = DEFAULT_HEIGHT;
}

bool name_ends_in(const char *name, const char *extension)
{
    const char *dot = strrchr(name, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

bool name_suits(const char *name, output_kind kind)
{
    if (strlen(name) > MAX_NAME_BYTES) return false;
    if (name_ends_in(name, ".png")) return kind == OUTPUT_COLOR || kind == OUTPUT_IDS;
    return name_ends_in(name, ".exr") && kind != OUTPUT_IDS;
}

void name_simplify(const char *name, char out[MAX_NAME_BYTES + 1])
{
    size_t length = 0;
    if (*name == '/') out[length++] = '/';
    size_t fixed = length; /* the root or a leading "../", which nothing cancels */
    while (*name) {
        size_t part = strcspn(name, "/");
        size_t with_slash = part + (name[part] == '/');
        bool climbs = part == 2 && name[0] == '.' && name[1] == '.';
        if (climbs && length > fixed) {
            length--;
            while (length > fixed && out[length - 1] != '/')
                length--;
        } else if (part > 1 || (part == 1 && *name != '.')) {
            memcpy(out + length, name, with_slash);
            length += with_slash;
            if (climbs) fixed = length;
        }
        name += with_slash;
    }
    out[length] = '\0';
}

bool names_match(const char *first, const char *second)
{
    char simple[2][MAX_NAME_BYTES + 1];
    name_simplify(first, simple[0]);
    name_simplify(second, simple[1]);
    return strcmp(simple[0], simple[1]) == 0;
}
