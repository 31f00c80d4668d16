/* Skinned characters, each with its own player, and always in the middle of a cross-fade. */
#include "content/character.h"
#include "scene.h"

enum {
    FADE_FRAMES = 45,
    GAIT_COUNT = CHARACTER_RUN + 1,
};

typedef struct crowd {
    ochre_model model;
    ochre_color tints[PALETTE_SIZE];
    ochre_player *players[];
} crowd;

/* Each character keeps its own count of frames, and starts a fade to the other clip as the last one ends. */
static void steer(ochre_player *player, uint32_t own_frame)
{
    if (own_frame % FADE_FRAMES) return;
    ochre_play_options fade = {.fade = FADE_FRAMES * FRAME_SECONDS};
    ochre_player_play(player, own_frame / FADE_FRAMES % GAIT_COUNT, &fade);
}

static uint32_t head_start(uint32_t index)
{
    return FADE_FRAMES + (uint32_t)(GAIT_COUNT * FADE_FRAMES * scene_random(2 * index));
}

static ochre_result create_crowd(scene *scene)
{
    uint32_t count = scene->options->n;
    OCHRE_TRY(scene_set_floor(scene, grid_square(count), &(ochre_batch_item){0}, 0));
    scene_set_day(scene);
    OCHRE_TRY(scene_allocate_state(scene, sizeof(crowd) + count * sizeof(ochre_player *)));
    crowd *state = scene->state;
    for (uint32_t i = 0; i < PALETTE_SIZE; i++)
        state->tints[i] = scene_palette(i).base_color;

    ochre_asset *asset;
    OCHRE_TRY(character_create(false, &asset));
    ochre_result result = ochre_model_create(scene->gfx, asset, &state->model);
    ochre_asset_free(asset);
    OCHRE_TRY(result);

    for (uint32_t i = 0; i < count; i++) {
        OCHRE_TRY(ochre_player_create(ochre_model_contents(scene->gfx, state->model), &state->players[i]));
        for (uint32_t frame = 0; frame < head_start(i); frame += FADE_FRAMES) {
            uint32_t left = head_start(i) - frame;
            steer(state->players[i], frame);
            ochre_player_advance(state->players[i], (float)(left < FADE_FRAMES ? left : FADE_FRAMES) * FRAME_SECONDS);
        }
    }
    return OCHRE_OK;
}

static void draw_crowd(scene *scene, uint32_t frame)
{
    const crowd *state = scene->state;
    uint32_t count = scene->options->n;
    for (uint32_t i = 0; i < count; i++)
        steer(state->players[i], head_start(i) + frame);
    ochre_player_advance_all(state->players, count, FRAME_SECONDS);

    grid places = grid_square(count);
    for (uint32_t i = 0; i < count; i++) {
        ochre_quat heading = ochre_quat_axis_angle(ochre_v3(0, 1, 0), 2 * OCHRE_PI * scene_random(2 * i + 1));
        ochre_mat4 world_from_model = ochre_mat4_trs(grid_place(places, i), heading, ochre_v3(1, 1, 1));
        ochre_model_options options = {.player = state->players[i], .tint = &state->tints[i % PALETTE_SIZE]};
        ochre_draw_model_with(scene->gfx, state->model, world_from_model, &options);
    }
}

static void destroy_crowd(scene *scene)
{
    const crowd *state = scene->state;
    for (uint32_t i = 0; state && i < scene->options->n; i++)
        ochre_player_destroy(state->players[i]);
}

const scene_type crowd_scene = {
    .name = "crowd",
    .summary = "N skinned characters of 24 joints and 2,000 triangles, each cross-fading, with a sun shadow",
    .default_n = 1000,
    .create = create_crowd,
    .draw = draw_crowd,
    .destroy = destroy_crowd,
};
