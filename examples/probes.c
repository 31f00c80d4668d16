/* Two rooms with light of their own. Keys 1, 2 and 3 switch the reflection probes, the light grid and screen-space
 * reflections, and holding C shows the cells; `--off 13` starts without the first and the third. */
#include <ochre/app.h>

#include <string.h>

#define ROOM_HALF_WIDTH 3.5f
#define ROOM_HALF_DEPTH 5.0f
#define ROOM_HEIGHT 3.6f
#define WALL 0.3f

typedef struct house {
    ochre_mesh block, ball;
    ochre_material plaster, floor, chrome, brushed, glow;
    ochre_probe probes[2];
    ochre_light_grid grid;

    bool is_off[3];
    ochre_orbit orbit;
} house;

static const ochre_color WHITE = {0.8f, 0.8f, 0.8f, 1};
static const ochre_color RED = {0.7f, 0.09f, 0.04f, 1};
static const ochre_color TEAL = {0.05f, 0.4f, 0.5f, 1};
static const ochre_color GOLD = {1, 0.75f, 0.35f, 1};

static void draw_part(ochre_context *gfx, ochre_mesh mesh, ochre_material material, ochre_color tint, ochre_vec3 center,
                      ochre_vec3 size)
{
    ochre_draw_mesh_with(gfx, mesh, material, ochre_mat4_place(center, size), &(ochre_draw_options){.tint = &tint});
}

static void draw_wall(ochre_context *gfx, const house *scene, ochre_color tint, ochre_vec3 center, ochre_vec3 size)
{
    draw_part(gfx, scene->block, scene->plaster, tint, center, size);
}

/* `side` is -1 for the left room and 1 for the right. */
static void draw_room(ochre_context *gfx, const house *scene, float side)
{
    ochre_color paint = side < 0 ? RED : TEAL;
    float x = side * ROOM_HALF_WIDTH;
    float y = ROOM_HEIGHT / 2;
    float width = 2 * ROOM_HALF_WIDTH;
    float depth = 2 * ROOM_HALF_DEPTH;
    draw_wall(gfx, scene, WHITE, ochre_v3(x, ROOM_HEIGHT + WALL / 2, 0), ochre_v3(width, WALL, depth));
    draw_wall(gfx, scene, paint, ochre_v3(2 * x + side * WALL / 2, y, 0), ochre_v3(WALL, 2 * y + WALL, depth + WALL));
    draw_wall(gfx, scene, paint, ochre_v3(x, y, -ROOM_HALF_DEPTH - WALL / 2), ochre_v3(width, 2 * y + WALL, WALL));
    draw_wall(gfx, scene, WHITE, ochre_v3(x, y, ROOM_HALF_DEPTH + WALL / 2), ochre_v3(width, 2 * y + WALL, WALL));
    draw_wall(gfx, scene, paint, ochre_v3(side * WALL / 4, y, -3.75f), ochre_v3(WALL / 2, 2 * y, 2.5f));
    draw_wall(gfx, scene, WHITE, ochre_v3(side * WALL / 3, y, -2.35f), ochre_v3(WALL / 1.5f, 2 * y, WALL));

    for (int i = -1; i <= 1; i++) {
        ochre_vec3 place = {x + 1.7f * (float)i, 1.9f, -ROOM_HALF_DEPTH};
        draw_part(gfx, scene->block, scene->glow, (ochre_color){3, 2.7f, 2.2f, 1}, place, ochre_v3(0.5f, 2, 0.06f));
    }
    draw_wall(gfx, scene, WHITE, ochre_v3(side * 3, 0.35f, -2), ochre_v3(1.1f, 0.7f, 1.1f));
    draw_part(gfx, scene->ball, side < 0 ? scene->chrome : scene->brushed, side < 0 ? WHITE : GOLD,
              ochre_v3(side * 3, 1.3f, -2), ochre_v3(1.2f, 1.2f, 1.2f));
    draw_part(gfx, scene->ball, scene->plaster, WHITE, ochre_v3(side * 1.3f, 0.45f, -1.2f), ochre_v3(0.9f, 0.9f, 0.9f));

    ochre_light lamp = {OCHRE_LIGHT_SPOT, {62, 60, 57}, {x, ROOM_HEIGHT - 0.2f, 1}, {0, -1, -0.8f}};
    lamp.inner_angle = 0.3f;
    lamp.outer_angle = 1;
    lamp.shadows = true;
    ochre_add_light(gfx, &lamp);
}

/* For frames and bakes alike. */
static void draw_house(ochre_context *gfx, void *user)
{
    const house *scene = user;
    draw_part(gfx, scene->block, scene->floor, (ochre_color){0.3f, 0.29f, 0.27f, 1}, ochre_v3(0, -WALL / 2, 0),
              ochre_v3(4 * ROOM_HALF_WIDTH, WALL, 2 * ROOM_HALF_DEPTH));
    draw_room(gfx, scene, -1);
    draw_room(gfx, scene, 1);
}

static ochre_result make_material(ochre_context *gfx, float metallic, float roughness, bool unlit, ochre_material *out)
{
    ochre_material_desc desc = ochre_material_default();
    desc.metallic = metallic;
    desc.roughness = roughness;
    desc.unlit = unlit;
    return ochre_material_create(gfx, &desc, out);
}

static ochre_result make_parts(ochre_context *gfx, house *scene)
{
    scene->block = ochre_get_shape(gfx, OCHRE_SHAPE_CUBE);
    scene->ball = ochre_get_shape(gfx, OCHRE_SHAPE_SPHERE);
    OCHRE_TRY(make_material(gfx, 0, 0.9f, false, &scene->plaster));
    OCHRE_TRY(make_material(gfx, 0, 0.08f, false, &scene->floor));
    OCHRE_TRY(make_material(gfx, 1, 0, false, &scene->chrome));
    OCHRE_TRY(make_material(gfx, 1, 0.4f, false, &scene->brushed));
    return make_material(gfx, 0, 1, true, &scene->glow);
}

static ochre_result make_probes(ochre_context *gfx, house *scene)
{
    for (int i = 0; i < 2; i++) {
        ochre_probe_desc room = {
            .position = {i ? ROOM_HALF_WIDTH : -ROOM_HALF_WIDTH, ROOM_HEIGHT / 2, 2},
            .extent = {ROOM_HALF_WIDTH, ROOM_HEIGHT / 2, ROOM_HALF_DEPTH},
            .offset = {0, 0, -2},
            .margin = 0.3f,
            .box_projection = true,
            .resolution = 128,
            .samples = 2,
        };
        OCHRE_TRY(ochre_probe_create(gfx, &room, &scene->probes[i]));
    }
    ochre_box inside = {{-2 * ROOM_HALF_WIDTH, 0, -ROOM_HALF_DEPTH},
                        {2 * ROOM_HALF_WIDTH, ROOM_HEIGHT, ROOM_HALF_DEPTH}};
    ochre_light_grid_desc grid = ochre_light_grid_fit(inside, 1.7f);
    grid.resolution = 8;
    return ochre_light_grid_create(gfx, &grid, &scene->grid);
}

static ochre_result init(ochre_app *app)
{
    house *scene = app->user;
    OCHRE_TRY(make_parts(app->gfx, scene));
    OCHRE_TRY(make_probes(app->gfx, scene));
    OCHRE_TRY(ochre_bake_light_grid(app->gfx, scene->grid, draw_house, scene));
    return ochre_bake_probes(app->gfx, scene->probes, 2, draw_house, scene);
}

static void update(ochre_app *app)
{
    house *scene = app->user;
    ochre_orbit_update(&scene->orbit, app);
    for (int i = 0; i < 3; i++)
        scene->is_off[i] ^= app->input.keys[OCHRE_KEY_1 + i].pressed;
    ochre_view view = ochre_get_view(app->gfx);
    view.reflections.strength = scene->is_off[2] ? 0 : 1;
    ochre_set_view(app->gfx, &view);
}

static void draw(ochre_app *app)
{
    house *scene = app->user;
    ochre_camera camera = ochre_orbit_camera(&scene->orbit);
    ochre_set_camera(app->gfx, &camera);
    draw_house(app->gfx, scene);
    for (int i = 0; i < 2 && !scene->is_off[0]; i++)
        ochre_add_probe(app->gfx, scene->probes[i], 1);
    if (!scene->is_off[1]) ochre_add_light_grid(app->gfx, scene->grid, 1);
    if (app->input.keys[OCHRE_KEY_C].down) ochre_debug_light_grid(app->gfx, scene->grid);
}

int main(int argc, char **argv)
{
    static house scene = {.orbit = {{0, 1, -1}, 0.12f, 0.05f, 5.5f, 0.85f}};
    for (int i = 1; i + 1 < argc; i++)
        for (int key = 0; key < 3 && strcmp(argv[i], "--off") == 0; key++)
            scene.is_off[key] = strchr(argv[i + 1], '1' + key) != NULL;
    return ochre_app_run(&(ochre_app_desc){
        .title = "Probes", .init = init, .update = update, .draw = draw, .user = &scene, .argc = argc, .argv = argv});
}
