/* A view down a street, where nearly everything is hidden. */
#include "scene.h"

#include <math.h>
#include <stdlib.h>

#define LOT_METRES 14.0f
#define SHADOW_METRES 200.0f

enum {
    BLOCK_LOTS = 4, /* the first lot of each block, both ways, is street */
    STOREYS = 20,
};

/* A unit box, with a band that stands out round each storey: 492 triangles. */
static ochre_result make_building(ochre_geometry *out)
{
    ochre_geometry cube = {0};
    ochre_result result = ochre_geometry_cube(&cube);
    for (int i = 0; i <= 2 * STOREYS && result == OCHRE_OK; i++) {
        float width = i % 2 ? 0.96f : 1;
        float height = (i % 2 ? 0.7f : 0.3f) / (STOREYS + 0.3f);
        float y = (0.5f * (float)i + 0.15f) / (STOREYS + 0.3f) - 0.5f;
        ochre_mat4 place = ochre_mat4_trs(ochre_v3(0, y, 0), ochre_quat_identity(), ochre_v3(width, height, width));
        result = ochre_geometry_append(out, &cube, place);
    }
    ochre_geometry_free(&cube);
    return result;
}

static ochre_result fill_lots(scene *scene, grid grid, ochre_batch_item *items, uint32_t count)
{
    ochre_geometry shape = {0};
    ochre_mesh building;
    ochre_mesh prop;
    ochre_material materials[PALETTE_SIZE];
    TRY(scene_upload(scene, make_building(&shape), &shape, &building));
    TRY(scene_upload(scene, ochre_geometry_sphere(16, 17, &shape), &shape, &prop));
    TRY(scene_make_palette(scene, materials));
    for (uint32_t i = 0; i < count; i++) {
        bool is_street = i % grid.columns % BLOCK_LOTS == 0 || i / grid.columns % BLOCK_LOTS == 0;
        float width = is_street ? 1 + scene_random(3 * i) : LOT_METRES - 0.5f;
        float height = is_street ? width : 15 + 45 * scene_random(3 * i);
        ochre_vec3 place = grid_place(grid, i);
        place.x += is_street ? LOT_METRES * (scene_random(3 * i + 1) < 0.5f ? -0.3f : 0.3f) : 0;
        place.y = height / 2;
        items[i] = (ochre_batch_item){
            .mesh = is_street ? prop : building,
            .material = materials[(size_t)(PALETTE_SIZE * scene_random(3 * i + 2))],
            .world_from_mesh = ochre_mat4_trs(place, ochre_quat_identity(), ochre_v3(width, height, width)),
        };
    }
    return OCHRE_OK;
}

static ochre_result create(scene *scene)
{
    uint32_t count = scene->options->n;
    grid lots = grid_square(count);
    lots.pitch = LOT_METRES;
    ochre_batch_item *items = scene_allocate((size_t)count + 1, sizeof *items);
    ochre_result result = items ? fill_lots(scene, lots, items, count) : OCHRE_ERROR_MEMORY;
    if (result == OCHRE_OK) result = scene_set_floor(scene, lots, items, count);
    free(items);

    /* From a crossing in the middle of the nearest edge, so that most of the city is in view. */
    uint32_t row = lots.rows ? (lots.rows - 1) / BLOCK_LOTS * BLOCK_LOTS : 0;
    scene->target = grid_place(lots, row * lots.columns + lots.columns / 2 / BLOCK_LOTS * BLOCK_LOTS);
    scene_set_day(scene);
    scene->sun.direction = ochre_v3(-0.2f, -0.8f, -0.55f);
    scene->sun.shadow_distance = SHADOW_METRES;
    return result;
}

static void draw(scene *scene, uint32_t frame)
{
    float walked = 20 - 20 * cosf(0.01f * (float)frame);
    ochre_camera camera = scene_camera(scene, frame);
    camera.position = ochre_vec3_add(scene->target, ochre_v3(0, 1.7f, -walked));
    camera.target = ochre_vec3_add(camera.position, ochre_v3(0.2f * sinf(0.05f * (float)frame), 0.1f, -1));
    ochre_set_camera(scene->gfx, &camera);
}

const scene_type city_scene = {
    .name = "city",
    .summary = "street level among N buildings and props of 500 triangles, with a sun shadow",
    .default_n = 200000,
    .create = create,
    .draw = draw,
};
