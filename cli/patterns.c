#include "patterns.h"

enum {
    SIDE = 256
};

typedef struct texel {
    ochre_vec3 color; /* sRGB, 0 to 255 */
    float height;     /* in widths of the texture */
} texel;

float pattern_random(int x, int y)
{
    uint32_t bits = (uint32_t)x * 0x9e3779b1u + (uint32_t)y * 0x85ebca6bu;
    bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
    bits = (bits ^ bits >> 12) * 0x297a2d39u;
    return (float)(bits >> 8) * 0x1p-24f;
}

static float lattice_value(int x, int y, int period)
{
    return pattern_random(x % period + period, y % period);
}

static float ease(float t)
{
    return ochre_smoothstep(0, 1, t);
}

float pattern_noise(ochre_vec2 uv, int period, int octaves)
{
    float sum = 0;
    float weight = 0.5f;
    for (int octave = 0; octave < octaves; octave++) {
        ochre_vec2 at = ochre_vec2_scale(uv, (float)period);
        int x = (int)at.x;
        int y = (int)at.y;
        float across = ease(at.x - (float)x);
        float upper = ochre_lerp(lattice_value(x, y, period), lattice_value(x + 1, y, period), across);
        float lower = ochre_lerp(lattice_value(x, y + 1, period), lattice_value(x + 1, y + 1, period), across);
        sum += weight * (ochre_lerp(upper, lower, ease(at.y - (float)y)) - 0.5f);
        weight /= 2;
        period *= 2;
    }
    return sum;
}

/* From 0 at whole numbers to 0.5 midway between them. */
static float from_whole(float value)
{
    return fabsf(value - roundf(value));
}

static texel tiles(ochre_vec2 uv)
{
    const int count = 2;
    ochre_vec2 at = ochre_vec2_scale(uv, (float)count);
    float face = ease(fminf(from_whole(at.x), from_whole(at.y)) / 0.014f);
    float tone = lattice_value((int)at.x, (int)at.y, count) + pattern_noise(uv, 16, 3);
    ochre_vec3 clay = ochre_vec3_lerp(ochre_v3(226, 220, 212), ochre_v3(246, 244, 240), tone);
    return (texel){ochre_vec3_lerp(ochre_v3(176, 164, 150), clay, face), face * 0.001f};
}

static texel marble(ochre_vec2 uv)
{
    float vein = 1 - ease(from_whole(2 * uv.x + uv.y + 2.2f * pattern_noise(uv, 4, 5)) / 0.14f);
    float cloud = 0.15f + 0.5f * pattern_noise(uv, 8, 4);
    return (texel){
        ochre_vec3_lerp(ochre_v3(238, 235, 228), ochre_v3(128, 128, 134), fmaxf(cloud, 0) + 0.32f * vein * vein)};
}

static texel plaster(ochre_vec2 uv)
{
    float tone = 238 + 36 * pattern_noise(uv, 4, 5);
    return (texel){{tone, tone - 2, tone - 4}, 0.003f * pattern_noise(uv, 24, 3)};
}

static texel ripples(ochre_vec2 uv)
{
    return (texel){{255, 255, 255}, 0.022f * pattern_noise(uv, 6, 2)};
}

static texel dimples(ochre_vec2 uv)
{
    float radius = hypotf(from_whole(4 * uv.x), from_whole(4 * uv.y));
    return (texel){{255, 255, 255}, 0.012f * ease(radius / 0.46f)};
}

static void store(uint8_t bytes[4], ochre_vec3 value)
{
    const float channels[4] = {value.x, value.y, value.z, UINT8_MAX};
    for (int i = 0; i < 4; i++)
        bytes[i] = (uint8_t)(ochre_clamp(channels[i], 0, UINT8_MAX) + 0.5f);
}

ochre_result pattern_apply(ochre_context *gfx, pattern pattern, ochre_material_desc *material)
{
    static texel (*const functions[])(ochre_vec2) = {NULL, tiles, marble, plaster, ripples, dimples};
    static float heights[SIDE][SIDE];
    static uint8_t bytes[SIDE][SIDE][4];
    if (pattern == PATTERN_NONE) return OCHRE_OK;
    const ochre_image image = {SIDE, SIDE, OCHRE_RGBA8, .pixels = bytes};

    bool raised = false;
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) {
            texel texel = functions[pattern](ochre_v2(((float)x + 0.5f) / SIDE, ((float)y + 0.5f) / SIDE));
            store(bytes[y][x], texel.color);
            heights[y][x] = texel.height;
            raised |= texel.height != 0;
        }
    OCHRE_TRY(ochre_texture_create(gfx, &image, NULL, &material->maps[OCHRE_MAP_BASE_COLOR].texture));
    if (!raised) return OCHRE_OK;

    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) {
            float rightwards = heights[y][(x + 1) % SIDE] - heights[y][(x + SIDE - 1) % SIDE];
            float upwards = heights[(y + SIDE - 1) % SIDE][x] - heights[(y + 1) % SIDE][x];
            ochre_vec3 normal = ochre_vec3_normalize(ochre_v3(-rightwards, -upwards, 2.0f / SIDE));
            store(bytes[y][x], ochre_vec3_scale(ochre_vec3_add(normal, ochre_v3(1, 1, 1)), UINT8_MAX / 2.0f));
        }
    return ochre_texture_create(gfx, &image, &(ochre_texture_desc){.normal_map = true},
                                &material->maps[OCHRE_MAP_NORMAL].texture);
}
