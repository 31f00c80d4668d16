/* The game's hero, who carries a torch and leaves footprints. */
#pragma once

#include "content/character.h"
#include "game_world.h"

#include <ochre/app.h>

#include <string.h>

enum {
    WAVE_LAYER = 1,
    FOOTPRINT_COUNT = 32,
    LENS_SIDE = 64,
};

static const float STRIDE_METRES = 0.7f;
static const float REACH_METRES = 2.5f;
static const float WADING_METRES = 0.4f;
static const float STEEPEST_RADIANS = 0.7f;
static const float FADE_SECONDS = 0.25f;
static const float RUN_SECONDS = 5;
static const float REST_SECONDS = 8;
static const float TURN_RADIANS_A_SECOND = 9;

typedef struct hero {
    ochre_model model;
    ochre_player *player;
    ochre_vec3 position;
    float yaw;    /* from +Z towards +X */
    float breath; /* from 0 to 1; running spends it */
    bool is_winded;
    float walked; /* metres */
    ochre_mat4 footprints[FOOTPRINT_COUNT];
    ochre_texture lens;
} hero;

/* The rings that a torch's reflector throws. */
static inline ochre_result create_lens(ochre_context *gfx, ochre_texture *out)
{
    uint8_t texels[LENS_SIDE * LENS_SIDE][4];
    for (int y = 0; y < LENS_SIDE; y++)
        for (int x = 0; x < LENS_SIDE; x++) {
            float radius = hypotf((float)(2 * x + 1) / LENS_SIDE - 1, (float)(2 * y + 1) / LENS_SIDE - 1);
            memset(texels[y * LENS_SIDE + x], (int)(215 + 40 * cosf(16 * radius)), 4);
        }
    return ochre_texture_create(gfx, &(ochre_image){LENS_SIDE, LENS_SIDE, .pixels = texels},
                                &(ochre_texture_desc){.compress = true}, out);
}

static inline ochre_result create_hero(ochre_context *gfx, hero *hero)
{
    OCHRE_TRY(create_lens(gfx, &hero->lens));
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

static inline float key_axis(const ochre_input *input, ochre_key less, ochre_key more)
{
    return (float)input->keys[more].down - (float)input->keys[less].down;
}

/* The keys choose a clip and a heading, as the camera sees them. */
static inline void steer(hero *hero, const ochre_app *app, float camera_yaw)
{
    ochre_vec2 wish = {key_axis(&app->input, OCHRE_KEY_A, OCHRE_KEY_D),
                       key_axis(&app->input, OCHRE_KEY_W, OCHRE_KEY_S)};
    const ochre_gamepad *pad = &app->input.gamepads[0];
    wish = ochre_vec2_add(wish, pad->left_stick);
    if (app->headless) wish.y = -1; /* a picture has nobody at the keys */
    bool moves = wish.x != 0 || wish.y != 0;
    bool sprints = app->input.keys[OCHRE_KEY_LEFT_SHIFT].down || pad->buttons[OCHRE_PAD_SOUTH].down;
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

static inline ochre_mat4 world_from_hero(const hero *hero)
{
    return ochre_mat4_mul(ochre_mat4_translate(hero->position), ochre_mat4_rotate(hero->yaw, ochre_v3(0, 1, 0)));
}

/* The clip says how far, so the feet do not slide. */
static inline void walk(ochre_context *gfx, hero *hero, const world *world)
{
    ochre_vec3 next = ochre_mat4_point(world_from_hero(hero), ochre_player_root_motion(hero->player).translation);
    next.y = ochre_terrain_height(gfx, world->ground, next.x, next.z);
    bool is_steep = ochre_terrain_normal(gfx, world->ground, next.x, next.z).y < cosf(STEEPEST_RADIANS);
    if (is_steep || next.y < LANDSCAPE_SHORE - WADING_METRES) return;
    int steps = (int)(hero->walked / STRIDE_METRES);
    hero->walked += ochre_vec3_distance(hero->position, next);
    hero->position = next;
    if ((int)(hero->walked / STRIDE_METRES) == steps) return;
    ochre_mat4 sole = ochre_mat4_place(ochre_v3(steps % 2 ? 0.1f : -0.1f, 0, 0), ochre_v3(0.11f, 0.4f, 0.28f));
    hero->footprints[steps % FOOTPRINT_COUNT] = ochre_mat4_mul(world_from_hero(hero), sole);
}

static inline void light_lamps(const hero *hero, world *world)
{
    for (lamp *lamp = world->lamps; lamp < world->lamps + LAMP_COUNT; lamp++) {
        if (lamp->is_lit || ochre_vec3_distance(lamp->foot, hero->position) > REACH_METRES) continue;
        lamp->is_lit = true;
        ochre_player_play(hero->player, CHARACTER_WAVE, &(ochre_play_options){WAVE_LAYER, FADE_SECONDS, .once = true});
    }
    if (ochre_player_playback(hero->player, WAVE_LAYER).finished)
        ochre_player_stop(hero->player, WAVE_LAYER, FADE_SECONDS);
}

/* `hand` looks along -Z. */
static inline void draw_torch(ochre_context *gfx, const hero *hero, const world *world, ochre_mat4 hand)
{
    ochre_mat4 body = ochre_mat4_trs(ochre_v3(0, 0, 0), ochre_quat_axis_angle(ochre_v3(1, 0, 0), OCHRE_PI / 2),
                                     ochre_v3(0.05f, 0.24f, 0.05f));
    ochre_draw_mesh_with(gfx, ochre_get_shape(gfx, OCHRE_SHAPE_CYLINDER), world->iron, ochre_mat4_mul(hand, body),
                         &(ochre_draw_options){.id = TORCH_ID});
    ochre_add_light(gfx, &(ochre_light){OCHRE_LIGHT_SPOT,
                                        {150, 160, 170},
                                        ochre_mat4_point(hand, ochre_v3(0, 0, -0.14f)),
                                        ochre_mat4_direction(hand, ochre_v3(0, -0.2f, -1)),
                                        .range = 30,
                                        .inner_angle = 0.25f,
                                        .outer_angle = 0.35f,
                                        .shadows = true,
                                        .cookie = hero->lens,
                                        .ignored_layers = OCHRE_LAYER_BIT(ACTORS)});
}

/* Through its own `eyes`, only its shadow and its torch show. They are null for a camera that follows it. */
static inline void draw_hero(ochre_context *gfx, const hero *hero, const world *world, const ochre_camera *eyes)
{
    const ochre_decal_options mud = {&(ochre_color){0.02f, 0.015f, 0.01f, 0.6f}, OCHRE_LAYER_BIT(ACTORS)};
    for (int i = 0; i < FOOTPRINT_COUNT; i++)
        ochre_draw_decal_with(gfx, (ochre_material){0}, hero->footprints[i], &mud);

    ochre_set_draw_mode(gfx, &(ochre_draw_mode){ACTORS, eyes ? OCHRE_PRESENCE_SHADOW_ONLY : OCHRE_PRESENCE_WORLD});
    ochre_draw_model_with(
        gfx, hero->model, world_from_hero(hero),
        &(ochre_model_options){hero->player, .tint = &(ochre_color){0.6f, 0.14f, 0.06f, 1}, .id = HERO_ID});
    if (eyes) {
        ochre_set_draw_mode(gfx, &(ochre_draw_mode){ACTORS, OCHRE_PRESENCE_FIRST_PERSON});
        ochre_mat4 world_from_eye = ochre_mat4_inverse(ochre_camera_view_from_world(eyes));
        draw_torch(gfx, hero, world,
                   ochre_mat4_mul(world_from_eye, ochre_mat4_translate(ochre_v3(0.18f, -0.16f, -0.42f))));
    } else {
        ochre_mat4 on_belt = ochre_mat4_trs(ochre_v3(-0.1f, 1, 0.2f),
                                            ochre_quat_axis_angle(ochre_v3(0, 1, 0), OCHRE_PI), ochre_v3(1, 1, 1));
        draw_torch(gfx, hero, world, ochre_mat4_mul(world_from_hero(hero), on_belt));
    }
    ochre_set_draw_mode(gfx, NULL);
}
