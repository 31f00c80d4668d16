/* Global illumination: a hall with a polished floor, lit by two lamps and by what its walls bounce. */
#include "scene.h"

#include <math.h>

#define HALF_WIDTH_METRES 9.0f
#define HEIGHT_METRES 6.0f

enum {
    COLUMNS = 6,
    ROWS = 4,
    LAMPS = 2,
    WALLS = 6,
    GRID_SIDE = 16,
    GRID_HEIGHT = 4,
    PROBE_RESOLUTION = 128,
};

typedef struct hall {
    ochre_probe probes[OCHRE_MAX_PROBES];
    ochre_light_grid grid;
    bool is_baked;
} hall;

static ochre_batch_item item_at(ochre_mesh mesh, ochre_material material, ochre_vec3 center, ochre_vec3 size)
{
    return (ochre_batch_item){mesh, material, ochre_mat4_place(center, size)};
}

static ochre_result add_walls(scene *scene, ochre_mesh cube, ochre_batch_item *items)
{
    static const struct {
        ochre_vec3 side;
        ochre_color color;
        float roughness;
    } walls[WALLS] = {
        {{0, -1, 0}, {0.4f, 0.4f, 0.4f, 1}, 0.1f},  {{0, 1, 0}, {0.8f, 0.8f, 0.8f, 1}, 0.9f},
        {{-1, 0, 0}, {0.7f, 0.1f, 0.05f, 1}, 0.9f}, {{1, 0, 0}, {0.1f, 0.45f, 0.2f, 1}, 0.9f},
        {{0, 0, -1}, {0.7f, 0.7f, 0.7f, 1}, 0.9f},  {{0, 0, 1}, {0.7f, 0.7f, 0.7f, 1}, 0.9f},
    };
    ochre_vec3 size = {2 * HALF_WIDTH_METRES, HEIGHT_METRES, 2 * HALF_WIDTH_METRES};
    for (int i = 0; i < WALLS; i++) {
        ochre_material_desc desc = ochre_material_default();
        desc.base_color = walls[i].color;
        desc.roughness = walls[i].roughness;
        desc.metallic = walls[i].side.y < 0 ? 0.5f : 0;
        ochre_material material;
        OCHRE_TRY(ochre_material_create(scene->gfx, &desc, &material));
        ochre_vec3 center = ochre_vec3_add(ochre_v3(0, HEIGHT_METRES / 2, 0), ochre_vec3_mul(walls[i].side, size));
        items[i] = item_at(cube, material, center, size);
    }
    return OCHRE_OK;
}

static ochre_result build_hall(scene *scene)
{
    ochre_mesh cube;
    ochre_mesh sphere;
    ochre_geometry shape = {0};
    OCHRE_TRY(scene_upload(scene, ochre_geometry_cube(&shape), &shape, &cube));
    OCHRE_TRY(scene_upload(scene, ochre_geometry_sphere(24, 48, &shape), &shape, &sphere));
    ochre_batch_item items[COLUMNS * ROWS + WALLS];
    for (uint32_t i = 0; i < COLUMNS * ROWS; i++) {
        ochre_material_desc desc = scene_palette(i % PALETTE_SIZE);
        ochre_material material;
        OCHRE_TRY(ochre_material_create(scene->gfx, &desc, &material));
        ochre_vec3 place = grid_place((grid){COLUMNS, ROWS}, i);
        place.y = 0.5f;
        items[WALLS + i] = item_at((i + i / COLUMNS) % 2 ? sphere : cube, material, place, ochre_v3(1, 1, 1));
    }
    OCHRE_TRY(add_walls(scene, cube, items));
    return ochre_batch_create(scene->gfx, items, COUNT_OF(items), &scene->batch);
}

/* The first is the hall's, and the others lie in a ring over the objects. */
static ochre_probe_desc describe_probe(uint32_t index, uint32_t count)
{
    ochre_probe_desc desc = {.position = {0, HEIGHT_METRES / 2, 0}, .resolution = PROBE_RESOLUTION};
    if (index == 0) {
        desc.extent = ochre_v3(HALF_WIDTH_METRES, HEIGHT_METRES / 2, HALF_WIDTH_METRES);
        desc.box_projection = true;
        return desc;
    }
    float angle = 2 * OCHRE_PI * (float)index / (float)(count - 1);
    desc.position = ochre_v3(4 * cosf(angle), 1.5f, 2.5f * sinf(angle));
    desc.radius = 2;
    desc.margin = 1;
    return desc;
}

static ochre_result make_probes(scene *scene, hall *state)
{
    for (uint32_t i = 0; i < scene->options->n; i++) {
        ochre_probe_desc desc = describe_probe(i, scene->options->n);
        OCHRE_TRY(ochre_probe_create(scene->gfx, &desc, &state->probes[i]));
    }
    float step = 2 * HALF_WIDTH_METRES / GRID_SIDE;
    ochre_light_grid_desc grid = {
        .origin = {step / 2 - HALF_WIDTH_METRES, 1.2f, step / 2 - HALF_WIDTH_METRES},
        .spacing = {step, 1.4f, step},
        .counts = {GRID_SIDE, GRID_HEIGHT, GRID_SIDE},
        .reach = 1.2f,
    };
    return ochre_light_grid_create(scene->gfx, &grid, &state->grid);
}

static ochre_result create_hall(scene *scene)
{
    if (scene->options->n > OCHRE_MAX_PROBES) {
        complain("a frame holds at most %d probes", OCHRE_MAX_PROBES);
        return OCHRE_ERROR_LIMIT;
    }
    scene->target = ochre_v3(0, 0.2f, 0);
    scene->size = 10;
    ochre_view view = ochre_get_view(scene->gfx);
    view.reflections.strength = 1;
    ochre_set_view(scene->gfx, &view);
    OCHRE_TRY(scene_allocate_state(scene, sizeof(hall)));
    OCHRE_TRY(build_hall(scene));
    return make_probes(scene, scene->state);
}

static void light_hall(scene *scene, uint32_t frame)
{
    (void)frame;
    const hall *state = scene->state;
    for (int i = 0; i < LAMPS; i++) {
        ochre_light lamp = {OCHRE_LIGHT_SPOT, {90, 86, 80}, {i ? 4 : -4, HEIGHT_METRES - 0.2f, 2}, {0, -1, -0.4f}};
        lamp.inner_angle = 0.4f;
        lamp.outer_angle = 1;
        lamp.shadows = !scene->options->no_shadows;
        ochre_add_light(scene->gfx, &lamp);
    }
    if (!state->is_baked) return;
    for (uint32_t i = 0; i < scene->options->n; i++)
        ochre_add_probe(scene->gfx, state->probes[i], 1);
    ochre_add_light_grid(scene->gfx, state->grid, 1);
}

static void draw_for_bake(ochre_context *gfx, void *user)
{
    scene *scene = user;
    ochre_draw_batch(gfx, scene->batch);
    light_hall(scene, 0);
}

static ochre_result bake_hall(scene *scene)
{
    hall *state = scene->state;
    OCHRE_TRY(ochre_bake_light_grid(scene->gfx, state->grid, draw_for_bake, scene));
    OCHRE_TRY(ochre_bake_probes(scene->gfx, state->probes, scene->options->n, draw_for_bake, scene));
    state->is_baked = true;
    return OCHRE_OK;
}

const scene_type probes_scene = {
    .name = "probes",
    .summary = "a hall with N reflection probes, a light grid of 1,024 cells and screen-space reflections",
    .default_n = 8,
    .create = create_hall,
    .draw = light_hall,
    .bake = bake_hall,
};
