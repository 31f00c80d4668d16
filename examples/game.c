/* A small game: walk along a lake as night falls, and light its lamps. W, A, S and D or a gamepad steer, Shift runs,
 * and dragging turns the camera. F looks through the hero's eyes, T hurries the clock, and M gives the map a window. */
#include "game_hero.h"

#include <stdio.h>

enum {
    MAP_SIDE = 170, /* in view units */
};

static const float MAP_METRES = 90;
static const float HOURS_A_SECOND = 0.01f;
static const float HURRIED_HOURS_A_SECOND = 2;
static const ochre_color CREAM = {0.95f, 0.88f, 0.74f, 1};
static const ochre_color FLAME = {1, 0.5f, 0.08f, 1};
static const ochre_color SHADE = {0.004f, 0.005f, 0.01f, 0.85f};

typedef struct game {
    world world;
    hero hero;
    ochre_orbit orbit;
    bool is_first_person;
    ochre_target map;
    ochre_app *map_window; /* null until it is first opened */
} game;

static ochre_result init(ochre_app *app)
{
    ochre_context *gfx = app->gfx;
    game *game = app->user;
    OCHRE_TRY(world_create(gfx, &game->world));
    OCHRE_TRY(create_hero(gfx, &game->hero));
    OCHRE_TRY(ochre_target_create(gfx, &(ochre_target_desc){"map", 2 * MAP_SIDE, 2 * MAP_SIDE}, &game->map));
    game->hero.position = ochre_vec3_add(game->world.lamps[0].foot, ochre_v3(1.2f, 0, -1.2f));
    game->hero.yaw = OCHRE_PI;
    game->hero.breath = 1;
    game->orbit = (ochre_orbit){.yaw = -0.25f, .pitch = 0.1f, .distance = 7, .fov_y = 0.85f};
    return OCHRE_OK;
}

static void destroy_player(ochre_app *app)
{
    const game *game = app->user;
    ochre_player_destroy(game->hero.player);
}

static void draw_dot(ochre_context *gfx, ochre_vec2 center, float radius, ochre_color color)
{
    ochre_draw_rounded_rect(gfx, (ochre_rect){center.x - radius, center.y - radius, 2 * radius, 2 * radius}, radius,
                            color);
}

/* The map has no sun, sky or fog: only an even light, in which the ground shows its own colours. */
static void draw_map(ochre_context *gfx, const game *game)
{
    ochre_vec3 center = game->hero.position;
    ochre_vec3 above = ochre_vec3_add(center, ochre_v3(0, MAP_METRES, 0));
    ochre_set_camera(gfx, &(ochre_camera){above, center, .ortho_half_height = MAP_METRES / 2});
    ochre_set_ambient(gfx, ochre_v3(0.8f, 0.8f, 0.8f));
    world_draw_land(gfx, &game->world);

    ochre_vec2 place;
    for (const lamp *lamp = game->world.lamps; lamp < game->world.lamps + LAMP_COUNT; lamp++) {
        if (!ochre_project(gfx, lamp->foot, &place)) continue;
        draw_dot(gfx, place, 8, SHADE);
        if (lamp->is_lit) draw_dot(gfx, place, 6, FLAME);
    }
    const ochre_vec3 arrow[3] = {{0, 0, 5}, {2.4f, 0, -2}, {-2.4f, 0, -2}};
    ochre_vec2 corners[3] = {0};
    for (int i = 0; i < 3; i++)
        ochre_project(gfx, ochre_mat4_point(world_from_hero(&game->hero), arrow[i]), &corners[i]);
    ochre_draw_triangle(gfx, corners[0], corners[1], corners[2], CREAM);
}

static void draw_hud(const ochre_app *app, const game *game)
{
    ochre_context *gfx = app->gfx;
    int lit = 0;
    for (int i = 0; i < LAMP_COUNT; i++)
        lit += game->world.lamps[i].is_lit;
    char score[32];
    snprintf(score, sizeof score, "%d of %d lamps", lit, LAMP_COUNT);
    ochre_draw_rounded_rect(gfx, (ochre_rect){16, 16, 220, 66}, 6, SHADE);
    ochre_draw_text(gfx, lit < LAMP_COUNT ? score : "The shore is lit", ochre_v2(30, 25), CREAM,
                    &(ochre_text_style){.size = 22});
    ochre_draw_rounded_rect(gfx, (ochre_rect){30, 62, 192, 6}, 3, ochre_rgb(60, 62, 72));
    ochre_draw_rounded_rect(gfx, (ochre_rect){30, 62, 192 * game->hero.breath, 6}, 3, FLAME);

    ochre_vec2 corner = {app->size.x - MAP_SIDE - 20, 20};
    ochre_draw_rounded_rect(gfx, (ochre_rect){corner.x - 4, corner.y - 4, MAP_SIDE + 8, MAP_SIDE + 8}, 6, SHADE);
    ochre_texture map = ochre_get_attachment(gfx, game->map, OCHRE_ATTACHMENT_COLOR);
    ochre_draw_sprite(gfx, &(ochre_sprite){map, corner, .size = {MAP_SIDE, MAP_SIDE}}, (ochre_color){1, 1, 1, 1});

    ochre_draw_text(gfx, "W A S D walk    Shift run    F eyes    T time    M map",
                    ochre_v2(app->size.x / 2, app->size.y - 18), CREAM,
                    &(ochre_text_style){.pivot = {0.5f, 1}, .outline = 1.5f});
}

static void draw_map_window(ochre_app *window)
{
    draw_map(window->gfx, window->user);
}

static void update(ochre_app *app)
{
    game *game = app->user;
    const ochre_switch *keys = app->input.keys;
    game->is_first_person ^= keys[OCHRE_KEY_F].pressed;
    if (keys[OCHRE_KEY_F].pressed) ochre_cut_camera(app->gfx);
    if (keys[OCHRE_KEY_M].pressed && (!game->map_window || game->map_window->quit))
        game->map_window = ochre_app_open_window(app, &(ochre_app_window_desc){"Map", 480, 480, draw_map_window});
    game->world.hour += app->delta * (keys[OCHRE_KEY_T].down ? HURRIED_HOURS_A_SECOND : HOURS_A_SECOND);

    steer(&game->hero, app, game->orbit.yaw);
    ochre_player_advance(game->hero.player, app->delta);
    walk(app->gfx, &game->hero, &game->world);
    light_lamps(&game->hero, &game->world);
    ochre_emitter_advance(app->gfx, game->world.smoke, app->delta);
    ochre_orbit_update(&game->orbit, app);
    game->orbit.yaw -= 2 * app->delta * app->input.gamepads[0].right_stick.x;
    game->orbit.target = ochre_vec3_add(game->hero.position, ochre_v3(0, 1.8f, 0));
}

static ochre_camera place_camera(ochre_context *gfx, const game *game)
{
    ochre_camera camera = ochre_orbit_camera(&game->orbit);
    if (game->is_first_person) {
        ochre_vec3 ahead = ochre_vec3_sub(camera.target, camera.position);
        camera.position = camera.target;
        camera.target = ochre_vec3_add(camera.target, ahead);
    }
    float ground = ochre_terrain_height(gfx, game->world.ground, camera.position.x, camera.position.z);
    camera.position.y = fmaxf(camera.position.y, fmaxf(ground, LANDSCAPE_SHORE) + 0.5f);
    return camera;
}

static void draw(ochre_app *app)
{
    ochre_context *gfx = app->gfx;
    game *game = app->user;
    ochre_camera camera = place_camera(gfx, game);
    ochre_set_camera(gfx, &camera);
    ochre_set_time(gfx, (float)app->time);
    world_draw(gfx, &game->world, (float)app->time);
    draw_hero(gfx, &game->hero, &game->world, game->is_first_person ? &camera : NULL);

    ochre_target_begin(gfx, game->map);
    draw_map(gfx, game);
    ochre_target_end(gfx);
    draw_hud(app, game);
}

int main(int argc, char **argv)
{
    static game game;
    return ochre_app_run(&(ochre_app_desc){
        .title = "Lamplighter",
        .init = init,
        .update = update,
        .draw = draw,
        .shutdown = destroy_player,
        .user = &game,
        .argc = argc,
        .argv = argv,
        .gamepads = true,
    });
}
