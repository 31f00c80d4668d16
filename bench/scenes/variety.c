/* Scenes with nothing to draw, and with nothing drawn twice. */
#include "scene.h"

#include <stdlib.h>

enum {
    TEXTURE_SIDE = 32
};

static ochre_result create_empty(scene *scene)
{
    scene->size = 1;
    scene_set_sky(scene, DAY_SKY, DAY_AMBIENT);
    return OCHRE_OK;
}

static ochre_result make_material(scene *scene, uint32_t index, ochre_material *out)
{
    uint8_t texels[TEXTURE_SIDE * TEXTURE_SIDE][4];
    for (uint32_t i = 0; i < COUNT_OF(texels); i++) {
        uint32_t stripe = i % TEXTURE_SIDE / (2 + index % 7) % 2;
        for (uint32_t channel = 0; channel < 4; channel++)
            texels[i][channel] = (uint8_t)(255 * (channel == 3 ? 1 : scene_random(8 * index + 4 * stripe + channel)));
    }
    ochre_material_desc desc = ochre_material_default();
    desc.roughness = ochre_lerp(0.2f, 1, scene_random(index));
    ochre_image image = {TEXTURE_SIDE, TEXTURE_SIDE, OCHRE_RGBA8, .pixels = texels};
    OCHRE_TRY(ochre_texture_create(scene->gfx, &image, NULL, &desc.maps[OCHRE_MAP_BASE_COLOR].texture));
    return ochre_material_create(scene->gfx, &desc, out);
}

static ochre_result make_item(scene *scene, grid places, uint32_t index, ochre_batch_item *out)
{
    ochre_geometry shape = {0};
    ochre_result result =
        ochre_geometry_torus(ochre_lerp(0.1f, 0.24f, scene_random(index)), 6 + index % 5, 12 + index % 11, &shape);
    if (result == OCHRE_OK) result = ochre_mesh_create(scene->gfx, &shape, &out->mesh);
    ochre_geometry_free(&shape);
    OCHRE_TRY(result);
    out->world_from_mesh = field_object_at(places, FIELD_DENSE, index).world_from_mesh;
    return make_material(scene, index, &out->material);
}

static ochre_result create_distinct(scene *scene)
{
    uint32_t count = scene->options->n;
    ochre_batch_item *items = scene_allocate((size_t)count + 1, sizeof *items);
    ochre_result result = items ? OCHRE_OK : OCHRE_ERROR_MEMORY;
    for (uint32_t i = 0; i < count && result == OCHRE_OK; i++)
        result = make_item(scene, grid_square(count), i, &items[i]);
    if (result == OCHRE_OK) result = scene_set_floor(scene, grid_square(count), items, count);
    free(items);
    scene_set_day(scene);
    return result;
}

const scene_type empty_scene = {
    .name = "empty",
    .summary = "a frame with nothing in it",
    .create = create_empty,
};

const scene_type distinct_scene = {
    .name = "distinct",
    .summary = "N objects, each with its own mesh, material and texture, with a sun shadow",
    .default_n = 10000,
    .create = create_distinct,
};
