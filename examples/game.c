/* A small game: walk along a lake at dusk and light its lamps. W, A, S and D steer, Shift runs, and dragging turns the
 * camera. It has terrain, a forest, water, an animated character, shadowed lamps, a minimap and a HUD. */
#include "content/character.h"
#include "game_world.h"

#include <ochre/app.h>

#include <stdio.h>

enum {
    MAP_SIDE = 170, /* in view units */
    WAVE_LAYER = 1,
};

static const float MAP_METRES = 90;
static const float REACH_METRES = 2.5f;
static const float WADING_METRES = 0.4f;
static const float STEEPEST_RADIANS = 0.7f;
static const float FADE_SECONDS = 0.25f;
static const float RUN_SECONDS = 5;
static const float REST_SECONDS = 8;
static const float TURN_RADIANS_A_SECOND = 9;
static const ochre_color CREAM = {0.95f, 0.88f, 0.74f, 1};
static const ochre_color FLAME = {1, 0.5f, 0.08f, 1};
static const ochre_color SHADE = {0.004f, 0.005f, 0.01f, 0.85f};

typedef struct hero {
    ochre_model model;
    ochre_player *player;
    ochre_vec3 position;
    float yaw;    /* from +Z towards +X */
    float breath; /* from 0 to 1; running spends it */
    bool is_winded;
} hero;

typedef struct game {
    world world;
    hero hero;
    ochre_orbit orbit;
    ochre_target map;
} game;

static ochre_result create_hero(ochre_context *gfx, hero *hero)
{
    ochre_asset *asset;
    OCHRE_TRY(character_create(true, &asset));
    ochre_result result = ochre_model_create(gfx, asset, &hero->model);
    ochre_asset_free(asset);
    OCHRE_TRY(result);

    const ochre_contents *contents = ochre_model_contents(gfx, hero->model);
    OCHRE_TRY(ochre_player_create(contents, &hero->player));
    OCHRE_TRY(ochre_player_set_root(hero->player, ochre_find_node(contents, "pelvis")));
    return ochre_player_set_mask(hero->player, WAVE_LAYER, ochre_find_node(contents, "left shoulder"), 1);
}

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

/* Playing */

static float key_axis(const ochre_input *input, ochre_key less, ochre_key more)
{
    return (float)input->keys[more].down - (float)input->keys[less].down;
}

/* The keys choose a clip and a heading, as the camera sees them. */
static void steer(hero *hero, const ochre_app *app, float camera_yaw)
{
    ochre_vec2 wish = {key_axis(&app->input, OCHRE_KEY_A, OCHRE_KEY_D),
                       key_axis(&app->input, OCHRE_KEY_W, OCHRE_KEY_S)};
    if (app->headless) wish.y = -1; /* a picture has nobody at the keys */
    bool moves = wish.x != 0 || wish.y != 0;
    bool sprints = app->input.keys[OCHRE_KEY_LEFT_SHIFT].down;
    hero->is_winded = sprints && (hero->is_winded || hero->breath == 0);
    bool runs = moves && sprints && !hero->is_winded;
    hero->breath = ochre_clamp(hero->breath + app->delta / (runs ? -RUN_SECONDS : REST_SECONDS), 0, 1);
    if (!moves) {
        ochre_player_stop(hero->player, 0, FADE_SECONDS);
        return;
    }
    ochre_player_play(hero->player, runs ? CHARACTER_RUN : CHARACTER_WALK, &(ochre_play_options){.fade = FADE_SECONDS});
    float turn = remainderf(camera_yaw + atan2f(wish.x, wish.y) - hero->yaw, 2 * OCHRE_PI);
    hero->yaw += ochre_clamp(turn, -TURN_RADIANS_A_SECOND * app->delta, TURN_RADIANS_A_SECOND * app->delta);
}

static ochre_mat4 world_from_hero(const hero *hero)
{
    return ochre_mat4_mul(ochre_mat4_translate(hero->position), ochre_mat4_rotate(hero->yaw, ochre_v3(0, 1, 0)));
}

/* The clip says how far, so the feet do not slide. */
static void walk(ochre_context *gfx, hero *hero, const world *world)
{
    ochre_vec3 next = ochre_mat4_point(world_from_hero(hero), ochre_player_root_motion(hero->player).translation);
    next.y = ochre_terrain_height(gfx, world->ground, next.x, next.z);
    bool is_steep = ochre_terrain_normal(gfx, world->ground, next.x, next.z).y < cosf(STEEPEST_RADIANS);
    if (!is_steep && next.y > LANDSCAPE_SHORE - WADING_METRES) hero->position = next;
}

static void light_lamps(const hero *hero, world *world)
{
    for (lamp *lamp = world->lamps; lamp < world->lamps + LAMP_COUNT; lamp++) {
        if (lamp->is_lit || ochre_vec3_distance(lamp->foot, hero->position) > REACH_METRES) continue;
        lamp->is_lit = true;
        ochre_player_play(hero->player, CHARACTER_WAVE, &(ochre_play_options){WAVE_LAYER, FADE_SECONDS, .once = true});
    }
    if (ochre_player_playback(hero->player, WAVE_LAYER).finished)
        ochre_player_stop(hero->player, WAVE_LAYER, FADE_SECONDS);
}

static void update(ochre_app *app)
{
    game *game = app->user;
    steer(&game->hero, app, game->orbit.yaw);
    ochre_player_advance(game->hero.player, app->delta);
    walk(app->gfx, &game->hero, &game->world);
    light_lamps(&game->hero, &game->world);
    ochre_orbit_update(&game->orbit, app);
    game->orbit.target = ochre_vec3_add(game->hero.position, ochre_v3(0, 1.8f, 0));
}

/* Drawing */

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

    ochre_draw_text(gfx, "W A S D to walk, Shift to run, and drag to look", ochre_v2(app->size.x / 2, app->size.y - 18),
                    CREAM, &(ochre_text_style){.pivot = {0.5f, 1}, .outline = 1.5f});
}

static void draw(ochre_app *app)
{
    ochre_context *gfx = app->gfx;
    game *game = app->user;
    ochre_camera camera = ochre_orbit_camera(&game->orbit);
    float ground = ochre_terrain_height(gfx, game->world.ground, camera.position.x, camera.position.z);
    camera.position.y = fmaxf(camera.position.y, fmaxf(ground, LANDSCAPE_SHORE) + 0.5f);
    ochre_set_camera(gfx, &camera);
    ochre_set_time(gfx, (float)app->time);
    world_draw(gfx, &game->world, (float)app->time);
    ochre_draw_model_with(gfx, game->hero.model, world_from_hero(&game->hero),
                          &(ochre_model_options){game->hero.player, .tint = &(ochre_color){0.6f, 0.14f, 0.06f, 1}});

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
    });
}
