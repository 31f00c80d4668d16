#include "kit/studio/light_rig.h"

#include "base/common.h"
#include "base/memory.h"

enum {
    PANORAMA_WIDTH = 256,
    PANORAMA_HEIGHT = PANORAMA_WIDTH / 2,
};

typedef struct soft_box {
    ochre_vec3 towards;
    ochre_vec2 half_size; /* at a distance of 1 */
    ochre_vec3 radiance;
} soft_box;

/* Metal looks alive where it reflects bright beside dark, so every side has a light and a black flag. The tall ones
 * reach below the horizon, which is what an upright surface reflects to a camera above it. */
static const soft_box BOXES[] = {
    {{-0.60f, 0.66f, 0.50f}, {0.30f, 0.24f}, {3.6f, 3.55f, 3.45f}}, /* key, a little warm */
    {{0.85f, 0.02f, 0.45f}, {0.15f, 0.62f}, {2.2f, 2.3f, 2.4f}},    /* fill, a little cool */
    {{-0.55f, -0.15f, 0.85f}, {0.08f, 0.40f}, {1.9f, 1.9f, 1.9f}},  /* a strip in front */
    {{0.45f, 0.70f, 0.70f}, {0.20f, 0.11f}, {2.6f, 2.6f, 2.6f}},    /* over the camera */
    {{0.25f, 0.75f, -0.66f}, {0.55f, 0.13f}, {3.4f, 3.45f, 3.55f}}, /* rim */
    {{-0.75f, 0.05f, -0.65f}, {0.15f, 0.62f}, {3.2f, 3.2f, 3.2f}},  /* two strips behind, for a turntable */
    {{0.55f, 0.00f, -0.85f}, {0.11f, 0.50f}, {2.4f, 2.4f, 2.4f}},
    {{-0.15f, -0.05f, 1.00f}, {0.13f, 0.75f}, {0.05f, 0.05f, 0.05f}}, /* four flags */
    {{1.00f, 0.00f, -0.25f}, {0.24f, 0.80f}, {0.04f, 0.04f, 0.04f}},
    {{-1.00f, -0.15f, 0.05f}, {0.20f, 0.70f}, {0.04f, 0.04f, 0.04f}},
    {{-0.10f, -0.05f, -1.00f}, {0.16f, 0.60f}, {0.05f, 0.05f, 0.05f}},
};

static const float BOX_EDGE = 0.04f;
static const ochre_vec3 FLOOR_RADIANCE = {0.48f, 0.475f, 0.465f};
static const ochre_vec3 HORIZON_RADIANCE = {0.13f, 0.13f, 0.13f}; /* of the far floor: gives metal a line to reflect */
static const ochre_vec3 WALL_RADIANCE = {0.56f, 0.57f, 0.58f};
static const ochre_vec3 CEILING_RADIANCE = {0.16f, 0.165f, 0.18f}; /* dim, so that the sun's shadows read */
static const ochre_vec3 SUN_LUX = {2.4f, 2.35f, 2.26f};

static float box_coverage(const soft_box *box, ochre_vec3 direction)
{
    ochre_vec3 ahead = ochre_vec3_normalize(box->towards);
    float depth = ochre_vec3_dot(direction, ahead);
    if (depth <= 0) return 0;
    ochre_vec3 right = ochre_vec3_normalize(ochre_vec3_cross(ahead, ochre_v3(0, 1, 0)));
    float x = fabsf(ochre_vec3_dot(direction, right)) / depth;
    float y = fabsf(ochre_vec3_dot(direction, ochre_vec3_cross(right, ahead))) / depth;
    return ochre_smoothstep(BOX_EDGE, -BOX_EDGE, x - box->half_size.x) *
           ochre_smoothstep(BOX_EDGE, -BOX_EDGE, y - box->half_size.y);
}

static ochre_color room_radiance(ochre_vec3 direction)
{
    ochre_vec3 below = ochre_vec3_lerp(HORIZON_RADIANCE, FLOOR_RADIANCE, ochre_smoothstep(0, -0.6f, direction.y));
    ochre_vec3 above = ochre_vec3_lerp(WALL_RADIANCE, CEILING_RADIANCE, ochre_smoothstep(0, 0.8f, direction.y));
    ochre_vec3 light = ochre_vec3_lerp(below, above, ochre_smoothstep(-0.04f, 0.04f, direction.y));
    for (size_t i = 0; i < COUNT_OF(BOXES); i++)
        light = ochre_vec3_lerp(light, BOXES[i].radiance, box_coverage(&BOXES[i], direction));
    return (ochre_color){light.x, light.y, light.z, 1};
}

ochre_result light_rig_create(ochre_context *gfx, ochre_environment *out)
{
    ochre_color *texels = NEW(ochre_get_hooks(gfx), ochre_color, PANORAMA_HEIGHT * PANORAMA_WIDTH);
    if (!texels) return OCHRE_ERROR_MEMORY;
    for (int y = 0; y < PANORAMA_HEIGHT; y++) {
        float down = ((float)y + 0.5f) / PANORAMA_HEIGHT * OCHRE_PI;
        for (int x = 0; x < PANORAMA_WIDTH; x++) {
            float round = (((float)x + 0.5f) / PANORAMA_WIDTH - 0.5f) * 2 * OCHRE_PI;
            texels[y * PANORAMA_WIDTH + x] =
                room_radiance(ochre_v3(sinf(down) * cosf(round), cosf(down), sinf(down) * sinf(round)));
        }
    }
    ochre_image panorama = {PANORAMA_WIDTH, PANORAMA_HEIGHT, OCHRE_RGBA32F, .pixels = texels};
    ochre_result result = ochre_environment_create(gfx, &panorama, NULL, out);
    memory_free(ochre_get_hooks(gfx), texels);
    return result;
}

ochre_light light_rig_sun(float rotation)
{
    ochre_vec3 towards = ochre_quat_rotate(ochre_quat_euler(rotation, 0, 0), BOXES[0].towards);
    return (ochre_light){
        .type = OCHRE_LIGHT_DIRECTIONAL,
        .color = SUN_LUX,
        .direction = ochre_vec3_scale(ochre_vec3_normalize(towards), -1),
        .shadows = true,
    };
}
