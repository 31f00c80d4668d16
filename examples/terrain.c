/* A wooded valley. W, A, S, D and the right button fly; the left button digs, and with Shift heaps the ground up. */
#include "content/landscape.h"

#include <ochre/app.h>

#define FIELD_METRES 2560.0f
#define IMPOSTOR_METRES 140.0f
#define SPADE_METRES 9.0f
#define DIG_METRES_A_SECOND 8.0f

enum {
    SAMPLES = 1281,
    SPRUCES = 26000,
    LARCHES = 5000,
    ROCKS = 5000,
};

typedef struct valley {
    ochre_fly camera;
    ochre_terrain ground;
    ochre_forest spruces, larches;
    ochre_lod rock;
    ochre_mat4 rocks[ROCKS];
    uint32_t rock_count;
    ochre_batch lake;
    ochre_material stone;
} valley;

static float stony(ochre_vec3 place, ochre_vec3 normal)
{
    return ochre_smoothstep(0.55f, 0.7f, landscape_patches(place.z, place.x, 40)) *
           ochre_smoothstep(0.8f, 0.9f, normal.y) * ochre_smoothstep(120, 20, place.y);
}

static ochre_result make_rock(ochre_context *gfx, uint32_t rings, ochre_mesh *out)
{
    ochre_geometry shape = {0};
    ochre_result result = ochre_geometry_sphere(rings, 2 * rings, &shape);
    for (uint32_t i = 0; result == OCHRE_OK && i < shape.vertex_count; i++) {
        ochre_vec3 point = shape.positions[i];
        float size = 1.6f + 2.4f * landscape_patches(point.x + point.y + 5, point.z - point.y + 5, 0.45f);
        shape.positions[i] = ochre_vec3_mul(point, ochre_v3(1.3f * size, 0.8f * size, size));
    }
    if (result == OCHRE_OK) result = ochre_geometry_flat_shade(&shape);
    if (result == OCHRE_OK) result = ochre_mesh_create(gfx, &shape, out);
    ochre_geometry_free(&shape);
    return result;
}

static ochre_result make_rocks(ochre_context *gfx, valley *valley)
{
    valley->rock = (ochre_lod){.distances = {80, 600}};
    valley->rock_count = landscape_scatter(gfx, valley->ground, 1, stony, valley->rocks, ROCKS);
    ochre_material_desc desc = ochre_material_default();
    desc.roughness = 0.9f;
    OCHRE_TRY(landscape_texture(gfx, ochre_rgb(92, 90, 84), ochre_rgb(160, 154, 144),
                                &desc.maps[OCHRE_MAP_BASE_COLOR].texture));
    OCHRE_TRY(ochre_material_create(gfx, &desc, &valley->stone));
    OCHRE_TRY(make_rock(gfx, 10, &valley->rock.meshes[0]));
    return make_rock(gfx, 4, &valley->rock.meshes[1]);
}

static ochre_result init(ochre_app *app)
{
    ochre_context *gfx = app->gfx;
    valley *valley = app->user;
    OCHRE_TRY(landscape_create(gfx, SAMPLES, FIELD_METRES, &valley->ground));
    OCHRE_TRY(landscape_add_detail(gfx, valley->ground));
    OCHRE_TRY(landscape_plant(gfx, valley->ground, ochre_rgb(52, 82, 44), SPRUCES, IMPOSTOR_METRES, &valley->spruces));
    OCHRE_TRY(
        landscape_plant(gfx, valley->ground, ochre_rgb(150, 134, 44), LARCHES, IMPOSTOR_METRES, &valley->larches));
    OCHRE_TRY(make_rocks(gfx, valley));
    OCHRE_TRY(landscape_flood(gfx, FIELD_METRES, &valley->lake));

    landscape_set_sky(gfx);
    ochre_view view = ochre_get_view(gfx);
    view.reflections.strength = 1;
    view.exposure = 1.2f;
    ochre_set_view(gfx, &view);
    valley->camera = (ochre_fly){.position = landscape_ground(gfx, valley->ground, 260, 620), .speed = 60};
    valley->camera.position.y += 30;
    ochre_fly_look_at(&valley->camera, ochre_v3(-100, 70, -400));
    return OCHRE_OK;
}

static void dig(ochre_context *gfx, ochre_terrain ground, ochre_vec3 place, float depth)
{
    ochre_terrain_info info = ochre_terrain_get_info(gfx, ground);
    float *heights = ochre_terrain_heights(gfx, ground);
    int column = (int)lroundf((place.x - info.bounds.min.x) / info.cell);
    int row = (int)lroundf((place.z - info.bounds.min.z) / info.cell);
    int reach = (int)(SPADE_METRES / info.cell);
    for (int z = row - reach; z <= row + reach; z++)
        for (int x = column - reach; x <= column + reach; x++) {
            float distance = info.cell * hypotf((float)(x - column), (float)(z - row));
            if ((uint32_t)x < info.columns && (uint32_t)z < info.rows)
                heights[z * SAMPLES + x] -= depth * ochre_smoothstep(SPADE_METRES, 0, distance);
        }
    ochre_terrain_update(gfx, ground, column - reach, row - reach, column + reach, row + reach);
}

static void update(ochre_app *app)
{
    valley *valley = app->user;
    ochre_fly_update(&valley->camera, app);
    ochre_vec3 *eye = &valley->camera.position;
    eye->y = fmaxf(eye->y, fmaxf(ochre_terrain_height(app->gfx, valley->ground, eye->x, eye->z), LANDSCAPE_SHORE) + 2);
    ochre_camera camera = ochre_fly_camera(&valley->camera);
    ochre_set_camera(app->gfx, &camera);

    ochre_switch button = app->input.buttons[OCHRE_BUTTON_LEFT];
    ochre_ray ray = ochre_camera_screen_ray(&camera, app->size, app->input.mouse);
    ochre_hit hit;
    if (button.down && ochre_terrain_intersect(app->gfx, valley->ground, ray, 0, &hit)) {
        float rate = app->input.keys[OCHRE_KEY_LEFT_SHIFT].down ? -DIG_METRES_A_SECOND : DIG_METRES_A_SECOND;
        dig(app->gfx, valley->ground, hit.point, rate * app->delta);
    }
    if (button.released) landscape_paint(app->gfx, valley->ground);
}

static void draw(ochre_app *app)
{
    ochre_context *gfx = app->gfx;
    const valley *valley = app->user;
    ochre_light sun = landscape_sun();
    ochre_add_light(gfx, &sun);
    ochre_draw_terrain(gfx, valley->ground);
    ochre_draw_forest(gfx, valley->spruces);
    ochre_draw_forest(gfx, valley->larches);
    for (uint32_t i = 0; i < valley->rock_count; i++)
        ochre_draw_lod(gfx, &valley->rock, valley->stone, valley->rocks[i], NULL);
    ochre_draw_batch(gfx, valley->lake);
}

int main(int argc, char **argv)
{
    static valley valley;
    return ochre_app_run(&(ochre_app_desc){
        .title = "Terrain", .init = init, .update = update, .draw = draw, .user = &valley, .argc = argc, .argv = argv});
}
