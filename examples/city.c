/* A city in one batch, nearly all of it hidden from the street. W, A, S, D and the mouse fly, and O turns occlusion
 * culling off and on: the counts change, and the picture does not. */
#include "content/daylight.h"

#include <ochre/app.h>

#include <stdio.h>

enum {
    LOTS = 400,     /* along each side */
    BLOCK_LOTS = 4, /* the first lot of each block, both ways, is street */
    STYLES = 6,
};

#define LOT_METRES 18.0f
#define STOREY_METRES 3.4f

typedef struct city {
    ochre_fly camera;
    ochre_batch batch;
    ochre_batch_item items[LOTS * LOTS + 1];
} city;

/* The same number from 0 to 1 for the same arguments. */
static float chance(int lot, int stream)
{
    float wave = 4375.5f * sinf(0.129f * (float)(lot % 9973) + 78.2f * (float)stream);
    return wave - floorf(wave);
}

static void add_part(ochre_geometry *whole, ochre_geometry *part, ochre_color color, ochre_vec3 center, ochre_vec3 size)
{
    if (ochre_geometry_fill_color(part, color) == OCHRE_OK)
        ochre_geometry_append(whole, part, ochre_mat4_place(center, size));
}

/* Glass behind ledges and piers, on a pavement. A failure has been logged, and leaves a handle that the batch refuses.
 */
static ochre_mesh make_building(ochre_context *gfx, int style)
{
    const ochre_color walls[STYLES] = {ochre_rgb(176, 104, 80),  ochre_rgb(222, 208, 180), ochre_rgb(204, 160, 98),
                                       ochre_rgb(150, 156, 162), ochre_rgb(232, 228, 220), ochre_rgb(128, 92, 78)};
    int storeys = 4 + 2 * style;
    float height = STOREY_METRES * (float)storeys;
    ochre_geometry whole = {0};
    ochre_geometry cube = {0};
    ochre_geometry_cube(&cube);
    add_part(&whole, &cube, ochre_rgb(170, 168, 160), ochre_v3(0, 0, 0), ochre_v3(LOT_METRES, 0.3f, LOT_METRES));
    add_part(&whole, &cube, ochre_rgb(40, 56, 72), ochre_v3(0, height / 2, 0), ochre_v3(14.4f, height, 14.4f));
    for (int i = 1; i <= storeys; i++)
        add_part(&whole, &cube, walls[style], ochre_v3(0, STOREY_METRES * (float)i, 0), ochre_v3(15.2f, 1.3f, 15.2f));
    for (int i = -2; i <= 2; i++) {
        float offset = 3.1f * (float)i;
        add_part(&whole, &cube, walls[style], ochre_v3(offset, height / 2, 0), ochre_v3(1, height, 14.9f));
        add_part(&whole, &cube, walls[style], ochre_v3(0, height / 2, offset), ochre_v3(14.9f, height, 1));
    }
    ochre_mesh mesh;
    ochre_mesh_create(gfx, &whole, &mesh);
    ochre_geometry_free(&whole);
    ochre_geometry_free(&cube);
    return mesh;
}

static ochre_mesh make_tree(ochre_context *gfx)
{
    ochre_geometry whole = {.automatic_lod = true};
    ochre_geometry part = {0};
    ochre_geometry_cylinder(12, &part);
    add_part(&whole, &part, ochre_rgb(92, 72, 56), ochre_v3(0, 1.5f, 0), ochre_v3(0.3f, 3, 0.3f));
    ochre_geometry_sphere(16, 24, &part);
    for (int i = 0; i < 7; i++) {
        ochre_vec3 center = {1.8f * chance(i, 1) - 0.9f, 3.4f + 0.3f * (float)i, 1.8f * chance(i, 2) - 0.9f};
        add_part(&whole, &part, ochre_rgb(84, (uint8_t)(116 + 4 * i), 58), center, ochre_v3(2.4f, 2, 2.4f));
    }
    ochre_mesh mesh;
    ochre_mesh_create(gfx, &whole, &mesh);
    ochre_geometry_free(&whole);
    ochre_geometry_free(&part);
    return mesh;
}

static ochre_mesh make_ground(ochre_context *gfx)
{
    ochre_geometry plane = {0};
    ochre_mesh mesh = {0};
    if (!ochre_geometry_plane(1, &plane) && !ochre_geometry_fill_color(&plane, ochre_rgb(96, 96, 100)))
        ochre_mesh_create(gfx, &plane, &mesh);
    ochre_geometry_free(&plane);
    return mesh;
}

static ochre_result init(ochre_app *app)
{
    city *city = app->user;
    ochre_mesh buildings[STYLES];
    for (int i = 0; i < STYLES; i++)
        buildings[i] = make_building(app->gfx, i);
    ochre_mesh tree = make_tree(app->gfx);

    for (int lot = 0; lot < LOTS * LOTS; lot++) {
        int column = lot % LOTS - LOTS / 2;
        int row = lot / LOTS - LOTS / 2;
        bool is_street = column % BLOCK_LOTS == 0 || row % BLOCK_LOTS == 0;
        float kerb = (row + column) % 2 ? 7.0f : -7.0f;
        float aside = is_street ? kerb : 0;
        ochre_vec3 place = {LOT_METRES * (float)column + aside, 0, LOT_METRES * (float)row + aside};
        ochre_quat turn = ochre_quat_axis_angle(ochre_v3(0, 1, 0), is_street ? 6 * chance(lot, 3) : 0);
        city->items[lot].mesh = is_street ? tree : buildings[(int)(STYLES * chance(lot, 0)) % STYLES];
        city->items[lot].world_from_mesh = ochre_mat4_trs(place, turn, ochre_v3(1, 1, 1));
    }
    float side = LOTS * LOT_METRES;
    city->items[LOTS * LOTS].mesh = make_ground(app->gfx);
    city->items[LOTS * LOTS].world_from_mesh = ochre_mat4_scale(ochre_v3(side, 1, side));

    city->camera = (ochre_fly){.position = {1, 4, -12}, .speed = 20};
    ochre_fly_look_at(&city->camera, ochre_v3(-10, 14, -80));
    OCHRE_TRY(daylight_set_sky(app->gfx));
    return ochre_batch_create(app->gfx, city->items, LOTS * LOTS + 1, &city->batch);
}

static void update(ochre_app *app)
{
    city *city = app->user;
    ochre_fly_update(&city->camera, app);
    ochre_view view = ochre_get_view(app->gfx);
    view.show_environment = true;
    if (app->input.keys[OCHRE_KEY_O].pressed)
        view.occlusion_culling = view.occlusion_culling ? OCHRE_OCCLUSION_CULLING_AUTO : OCHRE_OCCLUSION_CULLING_NEVER;
    ochre_set_view(app->gfx, &view);
}

static void draw(ochre_app *app)
{
    const city *city = app->user;
    ochre_camera camera = ochre_fly_camera(&city->camera);
    ochre_set_camera(app->gfx, &camera);
    ochre_light sun = {.color = {4.4f, 3.9f, 3.2f}, .direction = {-0.4f, -0.75f, -0.5f}, .shadows = true};
    sun.shadow_distance = 300;
    ochre_add_light(app->gfx, &sun);
    ochre_draw_batch(app->gfx, city->batch);

    ochre_stats stats = ochre_get_stats(app->gfx);
    char line[128];
    snprintf(line, sizeof line, "%u of %u drawn, %u hidden; %u triangles", stats.instances_drawn, stats.instances,
             stats.occluded, stats.triangles_drawn);
    ochre_draw_text(app->gfx, line, ochre_v2(16, app->size.y - 36), ochre_rgb(255, 255, 255), NULL);
}

int main(int argc, char **argv)
{
    static city city;
    return ochre_app_run(&(ochre_app_desc){
        .title = "City", .init = init, .update = update, .draw = draw, .user = &city, .argc = argc, .argv = argv});
}
