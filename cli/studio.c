#include "studio.h"

enum {
    PANORAMA_WIDTH = 256,
    PANORAMA_HEIGHT = PANORAMA_WIDTH / 2,
};

typedef struct soft_box {
    ochre_vec3 towards;
    ochre_vec2 half_size; /* at a distance of 1 */
    ochre_vec3 radiance;
} soft_box;

static const soft_box BOXES[] = {
    {{-0.50f, 0.72f, 0.56f}, {0.36f, 0.28f}, {4.2f, 4.0f, 3.7f}},  /* key, a little warm */
    {{0.92f, 0.28f, 0.22f}, {0.22f, 0.46f}, {1.9f, 2.05f, 2.3f}},  /* fill, a little cool */
    {{-0.05f, 0.50f, -0.86f}, {0.70f, 0.14f}, {3.4f, 3.4f, 3.5f}}, /* rim */
};

static const float BOX_EDGE = 0.06f;
static const float FLOOR_RADIANCE = 0.16f;
static const float WALL_RADIANCE = 0.30f;
static const float CEILING_RADIANCE = 0.46f;
static const ochre_vec3 SUN_LUX = {1.75f, 1.66f, 1.52f};

static float smooth_step(float from, float to, float value)
{
    float t = fminf(fmaxf((value - from) / (to - from), 0), 1);
    return t * t * (3 - 2 * t);
}

static float box_coverage(const soft_box *box, ochre_vec3 direction)
{
    ochre_vec3 ahead = ochre_vec3_normalize(box->towards);
    float depth = ochre_vec3_dot(direction, ahead);
    if (depth <= 0) return 0;
    ochre_vec3 right = ochre_vec3_normalize(ochre_vec3_cross(ahead, ochre_v3(0, 1, 0)));
    float x = fabsf(ochre_vec3_dot(direction, right)) / depth;
    float y = fabsf(ochre_vec3_dot(direction, ochre_vec3_cross(right, ahead))) / depth;
    return smooth_step(BOX_EDGE, -BOX_EDGE, x - box->half_size.x) *
           smooth_step(BOX_EDGE, -BOX_EDGE, y - box->half_size.y);
}

static ochre_color studio_radiance(ochre_vec3 direction)
{
    float room = ochre_lerp(FLOOR_RADIANCE, WALL_RADIANCE, smooth_step(-0.2f, 0.05f, direction.y));
    room = ochre_lerp(room, CEILING_RADIANCE, smooth_step(0.1f, 0.9f, direction.y));
    ochre_vec3 light = {room, room, room};
    for (size_t i = 0; i < COUNT_OF(BOXES); i++)
        light = ochre_vec3_lerp(light, BOXES[i].radiance, box_coverage(&BOXES[i], direction));
    return (ochre_color){light.x, light.y, light.z, 1};
}

ochre_result studio_create(ochre_context *gfx, ochre_environment *out)
{
    static ochre_color texels[PANORAMA_HEIGHT][PANORAMA_WIDTH];
    for (int y = 0; y < PANORAMA_HEIGHT; y++) {
        float down = ((float)y + 0.5f) / PANORAMA_HEIGHT * OCHRE_PI;
        for (int x = 0; x < PANORAMA_WIDTH; x++) {
            float round = (((float)x + 0.5f) / PANORAMA_WIDTH - 0.5f) * 2 * OCHRE_PI;
            texels[y][x] = studio_radiance(ochre_v3(sinf(down) * cosf(round), cosf(down), sinf(down) * sinf(round)));
        }
    }
    ochre_image panorama = {PANORAMA_WIDTH, PANORAMA_HEIGHT, OCHRE_RGBA32F, .pixels = texels};
    return ochre_environment_create(gfx, &panorama, NULL, out);
}

ochre_light studio_sun(void)
{
    return (ochre_light){
        .type = OCHRE_LIGHT_DIRECTIONAL,
        .color = SUN_LUX,
        .direction = ochre_vec3_scale(ochre_vec3_normalize(BOXES[0].towards), -1),
        .shadows = true,
    };
}
