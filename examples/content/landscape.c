#include "landscape.h"

#include <math.h>
#include <stdlib.h>

#define TREE_LINE 170.0f
#define SNOW_LINE 260.0f

enum {
    TEXTURE_SIDE = 256,
    MAX_SPLAT_SIDE = 1024,
};

static float random_at(uint32_t a, uint32_t b)
{
    uint32_t bits = a * 0x9e3779b1u + b * 0x85ebca77u;
    bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
    return (float)((bits ^ bits >> 13) * 0x297a2d39u >> 8) * 0x1p-24f;
}

/* Value noise from 0 to 1 in X, and its slopes in Y and Z. It repeats after `mask` + 1, a power of two. */
static ochre_vec3 noise_at(float x, float y, uint32_t mask)
{
    int column = (int)x - (x < 0);
    int row = (int)y - (y < 0);
    float u = x - (float)column;
    float v = y - (float)row;
    float corners[4];
    for (uint32_t i = 0; i < 4; i++)
        corners[i] = random_at(((uint32_t)column + i % 2) & mask, ((uint32_t)row + i / 2) & mask);
    float ease_u = u * u * (3 - 2 * u);
    float ease_v = v * v * (3 - 2 * v);
    float near = ochre_lerp(corners[0], corners[1], ease_u);
    float far = ochre_lerp(corners[2], corners[3], ease_u);
    float across = ochre_lerp(corners[1] - corners[0], corners[3] - corners[2], ease_v);
    return ochre_v3(ochre_lerp(near, far, ease_v), 6 * u * (1 - u) * across, 6 * v * (1 - v) * (far - near));
}

float landscape_patches(float x, float z, float size)
{
    return 0.65f * noise_at(x / size, z / size, UINT32_MAX).x +
           0.35f * noise_at(3.1f * z / size, 3.1f * x / size, UINT32_MAX).x;
}

/* Steep ground gets less of the finer octaves, which looks eroded (Quilez, "Value noise derivatives"). */
static float height_at(float x, float z)
{
    ochre_vec2 place = {x / 520 + 3.7f, z / 520 + 9.2f};
    ochre_vec2 slope = {0, 0};
    float sum = 0;
    float weight = 1;
    for (int octave = 0; octave < 8; octave++) {
        ochre_vec3 noise = noise_at(place.x, place.y, UINT32_MAX);
        slope = ochre_vec2_add(slope, ochre_v2(noise.y, noise.z));
        sum += weight * noise.x / (1 + 0.6f * ochre_vec2_dot(slope, slope));
        weight *= 0.5f;
        place = ochre_v2(1.6f * place.x - 1.2f * place.y, 1.2f * place.x + 1.6f * place.y);
    }
    float wall = ochre_smoothstep(40, 760, fabsf(x - 130 * sinf(z / 330)) + 520 * ochre_smoothstep(-150, -1000, z));
    return sum * (42 + 330 * wall) + 45 * wall - 20;
}

/* A texture's pattern in X, round a half, and its slopes for each texel in Y and Z. */
static ochre_vec3 blotches_at(uint32_t texel)
{
    uint32_t row = texel / TEXTURE_SIDE;
    ochre_vec3 sum = {0.5f, 0, 0};
    for (uint32_t period = 8; period <= TEXTURE_SIDE; period *= 2) {
        float step = (float)period / TEXTURE_SIDE;
        ochre_vec3 noise = noise_at((float)texel * step, (float)row * step, period - 1);
        sum = ochre_vec3_add(sum, ochre_v3(0.4f * (noise.x - 0.5f), step * noise.y, step * noise.z));
    }
    return sum;
}

/* A normal map in which the light blotches stand out. */
static ochre_result make_bumps(ochre_context *gfx, ochre_texture *out)
{
    static uint8_t texels[TEXTURE_SIDE * TEXTURE_SIDE][4];
    for (uint32_t i = 0; i < TEXTURE_SIDE * TEXTURE_SIDE; i++) {
        ochre_vec3 blotches = blotches_at(i);
        ochre_vec3 normal = ochre_vec3_normalize(ochre_v3(-blotches.y, blotches.z, 1));
        const float parts[4] = {normal.x, normal.y, normal.z, 1};
        for (int channel = 0; channel < 4; channel++)
            texels[i][channel] = (uint8_t)lroundf(128 + 127 * parts[channel]);
    }
    ochre_image image = {TEXTURE_SIDE, TEXTURE_SIDE, OCHRE_RGBA8, .pixels = texels};
    return ochre_texture_create(gfx, &image, &(ochre_texture_desc){.normal_map = true}, out);
}

ochre_result landscape_add_detail(ochre_context *gfx, ochre_terrain terrain)
{
    ochre_texture bumps;
    OCHRE_TRY(make_bumps(gfx, &bumps));
    const ochre_terrain_detail details[OCHRE_TERRAIN_LAYERS] = {{bumps, 0.7f, .hide_tiling = true},
                                                                {bumps, 0.4f, .hide_tiling = true},
                                                                {bumps, 1.2f, .triplanar = true, .hide_tiling = true},
                                                                {bumps, 0.25f}};
    for (uint32_t i = 0; i < OCHRE_TERRAIN_LAYERS; i++)
        OCHRE_TRY(ochre_terrain_set_detail(gfx, terrain, i, &details[i]));
    return OCHRE_OK;
}

ochre_result landscape_texture(ochre_context *gfx, ochre_color dark, ochre_color light, ochre_texture *out)
{
    static uint8_t texels[TEXTURE_SIDE * TEXTURE_SIDE][4];
    for (uint32_t i = 0; i < TEXTURE_SIDE * TEXTURE_SIDE; i++) {
        float blend = ochre_smoothstep(-0.1f, 1.1f, blotches_at(i).x);
        const float color[4] = {ochre_lerp(dark.r, light.r, blend), ochre_lerp(dark.g, light.g, blend),
                                ochre_lerp(dark.b, light.b, blend), 1};
        for (int channel = 0; channel < 4; channel++)
            texels[i][channel] = (uint8_t)lroundf(255 * ochre_linear_to_srgb(color[channel]));
    }
    ochre_image image = {TEXTURE_SIDE, TEXTURE_SIDE, OCHRE_RGBA8, .pixels = texels};
    return ochre_texture_create(gfx, &image, NULL, out);
}

/* How thickly trees grow, from 0 to 1. */
static float woods_at(ochre_vec3 place, ochre_vec3 normal)
{
    return ochre_smoothstep(0.4f, 0.55f, landscape_patches(place.x, place.z, 170)) *
           ochre_smoothstep(0.76f, 0.86f, normal.y) *
           ochre_smoothstep(LANDSCAPE_SHORE + 1, LANDSCAPE_SHORE + 5, place.y) *
           ochre_smoothstep(TREE_LINE, 0.6f * TREE_LINE, place.y);
}

/* The weights of earth, grass, rock and snow. */
static void cover_at(ochre_vec3 place, ochre_vec3 normal, uint8_t weights[4])
{
    float patches = landscape_patches(place.x, place.z, 28) - 0.5f;
    float height = place.y * (1 + 0.3f * patches);
    float snow = ochre_smoothstep(-12, 12, height - SNOW_LINE + 330 * (normal.y - 0.8f));
    float rock = ochre_smoothstep(0.8f, 0.73f, normal.y + 0.1f * patches - 0.2f * ochre_smoothstep(130, 260, height));
    float earth = fmaxf(ochre_smoothstep(LANDSCAPE_SHORE + 2.5f, LANDSCAPE_SHORE + 0.5f, height),
                        0.45f * woods_at(place, normal) + 0.4f * ochre_smoothstep(0, 0.4f, patches));
    const float shares[4] = {earth * (1 - rock), (1 - earth) * (1 - rock), rock, 0};
    for (int i = 0; i < 4; i++)
        weights[i] = (uint8_t)(255 * (i < 3 ? shares[i] * (1 - snow) : snow));
}

ochre_vec3 landscape_ground(ochre_context *gfx, ochre_terrain terrain, float x, float z)
{
    return ochre_v3(x, ochre_terrain_height(gfx, terrain, x, z), z);
}

ochre_result landscape_paint(ochre_context *gfx, ochre_terrain terrain)
{
    ochre_terrain_info info = ochre_terrain_get_info(gfx, terrain);
    uint32_t side = info.columns < MAX_SPLAT_SIDE ? info.columns : MAX_SPLAT_SIDE;
    static uint8_t texels[MAX_SPLAT_SIDE * MAX_SPLAT_SIDE][4];
    float step = ochre_box_size(info.bounds).x / (float)side;
    for (uint32_t row = 0; row < side; row++)
        for (uint32_t column = 0; column < side; column++) {
            ochre_vec3 place = landscape_ground(gfx, terrain, info.bounds.min.x + ((float)column + 0.5f) * step,
                                                info.bounds.min.z + ((float)row + 0.5f) * step);
            cover_at(place, ochre_terrain_normal(gfx, terrain, place.x, place.z), texels[row * side + column]);
        }
    return ochre_terrain_set_splat(gfx, terrain, &(ochre_image){side, side, OCHRE_RGBA8, .pixels = texels});
}

ochre_result landscape_create(ochre_context *gfx, uint32_t samples, float size, ochre_terrain *out)
{
    const ochre_color colors[OCHRE_TERRAIN_LAYERS][2] = {{ochre_rgb(84, 72, 50), ochre_rgb(140, 124, 88)},
                                                         {ochre_rgb(66, 92, 34), ochre_rgb(118, 138, 58)},
                                                         {ochre_rgb(66, 67, 68), ochre_rgb(138, 137, 132)},
                                                         {ochre_rgb(224, 230, 238), ochre_rgb(246, 247, 250)}};
    const float scales[OCHRE_TERRAIN_LAYERS] = {11, 17, 70, 30};
    ochre_terrain_desc desc = ochre_terrain_default();
    desc.columns = desc.rows = samples;
    desc.cell = size / (float)(samples - 1);
    for (int i = 0; i < OCHRE_TERRAIN_LAYERS; i++) {
        desc.layers[i].scale = scales[i];
        OCHRE_TRY(landscape_texture(gfx, colors[i][0], colors[i][1], &desc.layers[i].texture));
    }
    OCHRE_TRY(ochre_terrain_create(gfx, &desc, out));

    float *height = ochre_terrain_heights(gfx, *out);
    for (uint32_t row = 0; row < samples; row++)
        for (uint32_t column = 0; column < samples; column++)
            *height++ = height_at((float)column * desc.cell - size / 2, (float)row * desc.cell - size / 2);
    OCHRE_TRY(ochre_terrain_update(gfx, *out, 0, 0, INT32_MAX, INT32_MAX));
    return landscape_paint(gfx, *out);
}

uint32_t landscape_scatter(ochre_context *gfx, ochre_terrain terrain, uint32_t seed,
                           float (*density)(ochre_vec3 place, ochre_vec3 normal), ochre_mat4 *places, uint32_t count)
{
    ochre_box bounds = ochre_terrain_get_info(gfx, terrain).bounds;
    uint32_t found = 0;
    for (uint32_t i = 0; found < count && i < 1000 * count; i++) {
        float x = ochre_lerp(bounds.min.x, bounds.max.x, random_at(i, seed));
        float z = ochre_lerp(bounds.min.z, bounds.max.z, random_at(i, seed + 1));
        ochre_vec3 place = landscape_ground(gfx, terrain, x, z);
        if (random_at(i, seed + 2) >= density(place, ochre_terrain_normal(gfx, terrain, x, z))) continue;
        float scale = 0.6f + 0.7f * random_at(i, seed + 3);
        ochre_quat turn = ochre_quat_axis_angle(ochre_v3(0, 1, 0), 2 * OCHRE_PI * random_at(i, seed + 4));
        places[found++] = ochre_mat4_trs(place, turn, ochre_v3(scale, scale, scale));
    }
    return found;
}

/* A trunk, and boughs that droop: each a flattened cone. */
static ochre_result shape_spruce(ochre_color needles, ochre_geometry *tree)
{
    enum {
        BOUGHS = 150
    };
    const float height = 14;
    ochre_geometry cone = {0};
    ochre_result result = ochre_geometry_cone(4, &cone);
    for (uint32_t i = 0; i <= BOUGHS && result == OCHRE_OK; i++) {
        float rise = (float)i / BOUGHS;
        float length = (0.5f + 3.1f * (1 - rise)) * (0.7f + 0.45f * random_at(i, 1));
        ochre_quat droop = ochre_quat_euler(2.4f * (float)i, 2.15f - 0.6f * rise + 0.25f * random_at(i, 2), 0);
        ochre_vec3 middle = ochre_quat_rotate(droop, ochre_v3(0, length / 2, 0));
        middle.y += height * (0.2f + 0.77f * rise);
        ochre_mat4 bough = ochre_mat4_trs(middle, droop, ochre_v3(0.6f * length, length, 0.3f * length));
        ochre_mat4 trunk = ochre_mat4_place(ochre_v3(0, height / 2, 0), ochre_v3(0.6f, 15, 0.6f));
        float shade = 0.55f + 0.4f * rise + 0.5f * random_at(i, 3);
        ochre_color color = {needles.r * shade, needles.g * shade, needles.b * shade, 1};
        result = ochre_geometry_fill_color(&cone, i < BOUGHS ? color : ochre_rgb(74, 56, 40));
        if (result == OCHRE_OK) result = ochre_geometry_append(tree, &cone, i < BOUGHS ? bough : trunk);
    }
    ochre_geometry_free(&cone);
    return result;
}

ochre_result landscape_plant(ochre_context *gfx, ochre_terrain terrain, ochre_color needles, uint32_t count,
                             float distance, ochre_forest *out)
{
    ochre_batch_item spruce = {.world_from_mesh = ochre_mat4_identity()};
    ochre_geometry shape = {0};
    ochre_result result = shape_spruce(needles, &shape);
    if (result == OCHRE_OK) result = ochre_mesh_create(gfx, &shape, &spruce.mesh);
    ochre_geometry_free(&shape);
    ochre_material_desc matte = ochre_material_default();
    matte.roughness = 1;
    if (result == OCHRE_OK) result = ochre_material_create(gfx, &matte, &spruce.material);

    ochre_impostor_desc desc = ochre_impostor_default();
    desc.parts = &spruce;
    desc.part_count = 1;
    desc.distance = distance;
    ochre_impostor impostor;
    if (result == OCHRE_OK) result = ochre_impostor_bake(gfx, &desc, &impostor);
    if (result != OCHRE_OK) return result;

    ochre_mat4 *places = calloc(count, sizeof *places);
    if (!places) return OCHRE_ERROR_MEMORY;
    count = landscape_scatter(gfx, terrain, count, woods_at, places, count);
    result = ochre_forest_create(gfx, impostor, places, count, out);
    free(places);
    return result;
}

ochre_result landscape_flood(ochre_context *gfx, float size, ochre_batch *out)
{
    ochre_material_desc water = ochre_material_default();
    water.base_color = ochre_rgb(22, 62, 72);
    water.roughness = 0.08f;
    water.no_shadow = true;
    ochre_batch_item lake = {.world_from_mesh =
                                 ochre_mat4_place(ochre_v3(0, LANDSCAPE_SHORE, 0), ochre_v3(size, 1, size))};
    lake.mesh = ochre_get_shape(gfx, OCHRE_SHAPE_PLANE);
    OCHRE_TRY(ochre_material_create(gfx, &water, &lake.material));
    return ochre_batch_create(gfx, &lake, 1, out);
}

void landscape_set_sky(ochre_context *gfx)
{
    ochre_sky sky = ochre_sky_default();
    sky.atmosphere = ochre_atmosphere_default(30000);
    ochre_set_sky(gfx, &sky);
    ochre_view view = ochre_get_view(gfx);
    view.show_environment = true;
    ochre_set_view(gfx, &view);
}

ochre_light landscape_sun(void)
{
    return (ochre_light){
        .color = {4.6f, 4.4f, 4.1f}, .direction = {0.66f, -0.56f, -0.5f}, .shadows = true, .shadow_distance = 2000};
}
