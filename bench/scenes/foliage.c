/* A wood of cutouts, many deep at each pixel. */
#include "scene.h"

#include <math.h>
#include <stdlib.h>

#define CROWN_METRES 2.4f

enum {
    TEXTURE_SIDE = 512,
    LEAVES_A_SIDE = 4,
    CARD_COUNT = 120,
};

static ochre_result make_leaves(scene *scene, ochre_material *out)
{
    uint8_t(*texels)[4] = scene_allocate((size_t)TEXTURE_SIDE * TEXTURE_SIDE, sizeof *texels);
    if (!texels) return OCHRE_ERROR_MEMORY;
    const uint32_t cell = TEXTURE_SIDE / LEAVES_A_SIDE;
    for (uint32_t i = 0; i < TEXTURE_SIDE * TEXTURE_SIDE; i++) {
        uint32_t leaf = i % TEXTURE_SIDE / cell + i / TEXTURE_SIDE / cell * LEAVES_A_SIDE;
        float x = 2 * (float)(i % cell) / (float)cell - 1;
        float y = 2 * (float)(i / TEXTURE_SIDE % cell) / (float)cell - 1;
        texels[i][0] = (uint8_t)(50 + 60 * scene_random(leaf));
        texels[i][1] = (uint8_t)(120 + 50 * scene_random(leaf + 99));
        texels[i][2] = 40;
        texels[i][3] = fabsf(x) < 0.6f * (1 - y * y) ? 255 : 0;
    }
    ochre_material_desc desc = ochre_material_default();
    desc.alpha_mode = OCHRE_ALPHA_CUTOUT;
    desc.double_sided = true;
    desc.roughness = 0.7f;
    ochre_image image = {TEXTURE_SIDE, TEXTURE_SIDE, OCHRE_RGBA8, .pixels = texels};
    ochre_result result = ochre_texture_create(scene->gfx, &image, NULL, &desc.maps[OCHRE_MAP_BASE_COLOR].texture);
    free(texels);
    OCHRE_TRY(result);
    return ochre_material_create(scene->gfx, &desc, out);
}

static ochre_vec3 random_direction(uint32_t seed)
{
    return ochre_vec3_normalize(
        ochre_v3(scene_random(seed) - 0.5f, scene_random(seed + 1) - 0.5f, scene_random(seed + 2) - 0.5f));
}

static ochre_result make_crown(scene *scene, ochre_mesh *out)
{
    ochre_geometry card = {0};
    ochre_geometry crown = {0};
    ochre_result result = ochre_geometry_quad(&card);
    for (uint32_t i = 0; i < CARD_COUNT && result == OCHRE_OK; i++) {
        ochre_vec3 place = ochre_vec3_scale(random_direction(8 * i), CROWN_METRES / 2 * sqrtf(scene_random(8 * i + 3)));
        place.y += CROWN_METRES / 2;
        ochre_quat turn = ochre_quat_axis_angle(random_direction(8 * i + 4), 2 * OCHRE_PI * scene_random(8 * i + 7));
        result = ochre_geometry_append(&crown, &card, ochre_mat4_trs(place, turn, ochre_v3(0.8f, 0.8f, 0.8f)));
    }
    if (result == OCHRE_OK) result = ochre_mesh_create(scene->gfx, &crown, out);
    ochre_geometry_free(&card);
    ochre_geometry_free(&crown);
    return result;
}

static ochre_result create_foliage(scene *scene)
{
    uint32_t count = scene->options->n;
    ochre_batch_item tree = {0};
    OCHRE_TRY(make_leaves(scene, &tree.material));
    OCHRE_TRY(make_crown(scene, &tree.mesh));
    ochre_batch_item *items = scene_allocate((size_t)count + 1, sizeof *items);
    if (!items) return OCHRE_ERROR_MEMORY;
    for (uint32_t i = 0; i < count; i++) {
        items[i] = tree;
        items[i].world_from_mesh = field_object_at(grid_square(count), FIELD_MIXED, i).world_from_mesh;
    }
    ochre_result result = scene_set_floor(scene, grid_square(count), items, count);
    free(items);
    scene_set_day(scene);
    return result;
}

const scene_type foliage_scene = {
    .name = "foliage",
    .summary = "N trees of 120 cutout cards, with a sun shadow",
    .default_n = 2000,
    .create = create_foliage,
};
