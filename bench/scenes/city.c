/* A view down a street, where nearly everything is hidden. */
#include "scene.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LOT_METRES 14.0f
#define SHADOW_METRES 200.0f

enum {
    BLOCK_LOTS = 4, /* the first lot of each block, both ways, is street */
    STOREYS = 15,
    RINGS = 4 * STOREYS,
};

static uint32_t *add_quad(uint32_t *next, uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    const uint32_t corners[] = {a, b, c, a, c, d};
    memcpy(next, corners, sizeof corners);
    return next + COUNT_OF(corners);
}

/* A unit box with a roof, and a band that stands out round each storey: 482 triangles. */
static ochre_result make_building(ochre_geometry *out)
{
    ochre_vec3 positions[4 * (RINGS + 1)];
    uint32_t indices[6 * (4 * RINGS + 1)];
    uint32_t *next = indices;
    for (uint32_t i = 0; i < COUNT_OF(positions); i++) {
        uint32_t ring = i / 4;
        uint32_t storey = ring / 4;
        float half = ring % 4 == 0 || ring % 4 == 3 ? 0.5f : 0.48f;
        float height = ((float)storey + (ring % 4 < 2 ? 0 : 0.7f)) / STOREYS - 0.5f;
        positions[i] = ochre_v3((i + 3) % 4 < 2 ? half : -half, height, i % 4 < 2 ? half : -half);
        uint32_t beside = 4 * ring + (i + 1) % 4;
        if (ring < RINGS) next = add_quad(next, i, beside, beside + 4, i + 4);
    }
    add_quad(next, 4 * RINGS, 4 * RINGS + 1, 4 * RINGS + 2, 4 * RINGS + 3);
    ochre_geometry shell = {.positions = positions, .indices = indices};
    shell.vertex_count = COUNT_OF(positions);
    shell.index_count = COUNT_OF(indices);
    OCHRE_TRY(ochre_geometry_copy(&shell, out));
    return ochre_geometry_flat_shade(out);
}

static ochre_result fill_lots(scene *scene, grid grid, ochre_batch_item *items, uint32_t count)
{
    ochre_geometry shape = {0};
    ochre_mesh building;
    ochre_mesh prop;
    ochre_material materials[PALETTE_SIZE];
    OCHRE_TRY(scene_upload(scene, make_building(&shape), &shape, &building));
    OCHRE_TRY(scene_upload(scene, ochre_geometry_sphere(16, 17, &shape), &shape, &prop));
    OCHRE_TRY(scene_make_palette(scene, materials));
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
            .world_from_mesh = ochre_mat4_place(place, ochre_v3(width, height, width)),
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
