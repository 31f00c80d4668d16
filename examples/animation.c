/* Characters go round a lantern, carried by their clips' root motion. They cross-fade between walking and running, wave
 * on a masked layer, turn their heads to the lantern and reach for it, and leave a footprint at each step's event.
 *
 *     example-animation [FILE]      a glTF character in place of the mannequin; it uses the clips and joints it has */
#include "content/character.h"
#include "content/daylight.h"

#include <ochre/app.h>

#include <ctype.h>
#include <string.h>

enum {
    ACTOR_COUNT = 4,
    PRINT_COUNT = 48,
    WAVE_LAYER = 1,
};

enum {
    LEFT_STEP,
    RIGHT_STEP,
};

static const float HEIGHT_METRES = 1.8f;
static const float RING_METRES = 2.2f;
static const float ACT_SECONDS = 4;
static const float FADE_SECONDS = 0.6f;
static const ochre_vec3 LANTERN = {0, 1.5f, 0};
static const ochre_vec3 UP = {0, 1, 0};
static const ochre_color TINTS[ACTOR_COUNT] = {
    {0.75f, 0.33f, 0.06f, 1}, {0.08f, 0.28f, 0.5f, 1}, {0.55f, 0.07f, 0.07f, 1}, {0.16f, 0.38f, 0.14f, 1}};

/* Each actor goes through these in turn. */
typedef enum act {
    ACT_WALK,
    ACT_WAVE,
    ACT_RUN,
    ACT_REACH,
    ACT_COUNT,
} act;

/* Clips and nodes; OCHRE_NONE for what the model lacks. */
typedef struct rig {
    uint32_t walk, run, wave;
    uint32_t pelvis, head, left_shoulder, right_hand;
    ochre_vec3 gaze; /* the head's own axis that faces forwards */
    float scale;
} rig;

typedef struct actor {
    ochre_player *player;
    ochre_mat4 world_from_model, previous;
    float angle; /* round the ring */
    float reach; /* the weight of its inverse kinematics */
} actor;

typedef struct scene {
    const char *file;
    ochre_model model;
    rig rig;
    actor actors[ACTOR_COUNT];
    ochre_mat4 prints[PRINT_COUNT];
    uint32_t print_count;
    ochre_mesh ball, cube;
    ochre_material sand, print, glow;
    ochre_orbit orbit;
} scene;

/* Rigs are named in many ways, such as "mixamorig:RightHand" and "b_RightHand_08", so only letters are compared. */
static bool mentions(const char *name, const char *word)
{
    char letters[128] = "";
    for (size_t length = 0; *name && length + 1 < sizeof letters; name++)
        if (isalpha((unsigned char)*name)) letters[length++] = (char)tolower((unsigned char)*name);
    return strstr(letters, word) != NULL;
}

static uint32_t node_like(const ochre_contents *contents, const char *word)
{
    for (uint32_t i = 0; i < contents->node_count; i++)
        if (mentions(contents->nodes[i].name, word)) return i;
    return OCHRE_NONE;
}

static uint32_t clip_like(const ochre_contents *contents, const char *word, uint32_t otherwise)
{
    for (uint32_t i = 0; i < contents->clip_count; i++)
        if (mentions(contents->clips[i].name, word)) return i;
    return otherwise;
}

static rig find_rig(const ochre_contents *contents)
{
    ochre_vec3 size = ochre_box_size(contents->bounds);
    float length = fmaxf(size.y, size.z);
    rig rig = {
        .walk = clip_like(contents, "walk", 0),
        .run = clip_like(contents, "run", contents->clip_count - 1),
        .wave = clip_like(contents, "wave", OCHRE_NONE),
        .pelvis = node_like(contents, "pelvis"),
        .head = node_like(contents, "head"),
        .left_shoulder = node_like(contents, "leftshoulder"),
        .right_hand = node_like(contents, "righthand"),
        .scale = length > 0 ? HEIGHT_METRES / length : 1,
    };
    if (rig.pelvis == OCHRE_NONE) rig.pelvis = node_like(contents, "hips");
    if (rig.head != OCHRE_NONE)
        rig.gaze =
            ochre_mat4_direction(ochre_mat4_inverse(contents->nodes[rig.head].model_from_node), ochre_v3(0, 0, 1));
    if (rig.left_shoulder == OCHRE_NONE) rig.wave = OCHRE_NONE;
    return rig;
}

static ochre_result create_player(const ochre_contents *contents, const rig *rig, ochre_player **out)
{
    OCHRE_TRY(ochre_player_create(contents, out));
    OCHRE_TRY(ochre_player_play(*out, rig->walk, NULL));
    if (rig->pelvis != OCHRE_NONE) ochre_player_set_root(*out, rig->pelvis);
    if (rig->wave != OCHRE_NONE) ochre_player_set_mask(*out, WAVE_LAYER, rig->left_shoulder, 1);
    const uint32_t gaits[] = {rig->walk, rig->run};
    for (int i = 0; i < (rig->walk == rig->run ? 1 : 2); i++) {
        float duration = contents->clips[gaits[i]].duration;
        ochre_player_add_event(*out, gaits[i], 0.25f * duration, RIGHT_STEP);
        ochre_player_add_event(*out, gaits[i], 0.75f * duration, LEFT_STEP);
    }
    return OCHRE_OK;
}

static ochre_result load_model(ochre_context *gfx, scene *scene)
{
    if (scene->file) return ochre_model_load(gfx, scene->file, &scene->model);
    ochre_asset *asset = NULL;
    ochre_result result = character_create(true, &asset);
    if (result == OCHRE_OK) result = ochre_model_create(gfx, asset, &scene->model);
    ochre_asset_free(asset);
    return result;
}

static ochre_result create_paint(ochre_context *gfx, ochre_color color, ochre_vec3 emissive, ochre_material *out)
{
    ochre_material_desc desc = ochre_material_default();
    desc.base_color = color;
    desc.roughness = 0.9f;
    desc.emissive = emissive;
    return ochre_material_create(gfx, &desc, out);
}

static ochre_result create_props(ochre_context *gfx, scene *scene)
{
    scene->ball = ochre_get_shape(gfx, OCHRE_SHAPE_SPHERE);
    scene->cube = ochre_get_shape(gfx, OCHRE_SHAPE_CUBE);
    const ochre_vec3 dark = {0};
    OCHRE_TRY(create_paint(gfx, ochre_rgb(190, 170, 138), dark, &scene->sand));
    OCHRE_TRY(create_paint(gfx, ochre_rgb(120, 100, 76), dark, &scene->print));
    OCHRE_TRY(create_paint(gfx, ochre_rgb(60, 40, 20), ochre_v3(3, 1.5f, 0.3f), &scene->glow));
    return daylight_set_sky(gfx);
}

/* The ring is on the actor's right. */
static ochre_mat4 place_on_ring(float angle, float scale)
{
    ochre_quat turn = ochre_quat_axis_angle(UP, -angle);
    return ochre_mat4_trs(ochre_quat_rotate(turn, ochre_v3(RING_METRES, 0, 0)), turn, ochre_v3(scale, scale, scale));
}

static ochre_result init(ochre_app *app)
{
    scene *scene = app->user;
    OCHRE_TRY(load_model(app->gfx, scene));
    const ochre_contents *contents = ochre_model_contents(app->gfx, scene->model);
    scene->rig = find_rig(contents);
    for (int i = 0; i < ACTOR_COUNT; i++) {
        actor *actor = &scene->actors[i];
        actor->angle = 2 * OCHRE_PI * (float)i / ACTOR_COUNT;
        actor->world_from_model = place_on_ring(actor->angle, scene->rig.scale);
        OCHRE_TRY(create_player(contents, &scene->rig, &actor->player));
    }
    return create_props(app->gfx, scene);
}

/* Playing what already loops changes nothing, so this says what it wants in every frame. */
static void choose_clips(const rig *rig, ochre_player *player, act act)
{
    ochre_player_play(player, act == ACT_RUN ? rig->run : rig->walk, &(ochre_play_options){.fade = FADE_SECONDS});
    if (act == ACT_WAVE && rig->wave != OCHRE_NONE)
        ochre_player_play(player, rig->wave, &(ochre_play_options){.layer = WAVE_LAYER, .fade = FADE_SECONDS});
    else if (ochre_player_playback(player, WAVE_LAYER).clip != OCHRE_NONE)
        ochre_player_stop(player, WAVE_LAYER, FADE_SECONDS);
}

/* The clip says how far, and the ring says which way. */
static void move(const rig *rig, actor *actor)
{
    actor->previous = actor->world_from_model;
    actor->angle += ochre_player_root_motion(actor->player).translation.z * rig->scale / RING_METRES;
    actor->world_from_model = place_on_ring(actor->angle, rig->scale);
}

static void leave_prints(scene *scene, const actor *actor)
{
    uint32_t count;
    const ochre_event *events = ochre_player_events(actor->player, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (events[i].weight < 0.5f) continue; /* its clip is fading in or out */
        ochre_vec3 place = {events[i].id == LEFT_STEP ? 0.1f : -0.1f, 0, 0.4f};
        ochre_mat4 sole = ochre_mat4_place(place, ochre_v3(0.11f, 0.01f, 0.25f));
        scene->prints[scene->print_count++ % PRINT_COUNT] = ochre_mat4_mul(place_on_ring(actor->angle, 1), sole);
    }
}

/* These adjust the pose that the advance has just made. */
static void attend_to_lantern(const rig *rig, const actor *actor)
{
    ochre_vec3 lantern = ochre_mat4_point(ochre_mat4_inverse(actor->world_from_model), LANTERN);
    if (rig->head != OCHRE_NONE) ochre_player_look_at(actor->player, rig->head, rig->gaze, lantern, 1, 1);
    if (rig->right_hand != OCHRE_NONE) ochre_player_reach(actor->player, rig->right_hand, lantern, NULL, actor->reach);
}

static void update(ochre_app *app)
{
    scene *scene = app->user;
    ochre_orbit_update(&scene->orbit, app);
    for (int i = 0; i < ACTOR_COUNT; i++) {
        actor *actor = &scene->actors[i];
        act act = (i + (int)(app->time / ACT_SECONDS)) % ACT_COUNT;
        choose_clips(&scene->rig, actor->player, act);
        ochre_player_advance(actor->player, app->delta);
        move(&scene->rig, actor);
        leave_prints(scene, actor);
        actor->reach = fminf(fmaxf(actor->reach + (act == ACT_REACH ? app->delta : -app->delta) / FADE_SECONDS, 0), 1);
        attend_to_lantern(&scene->rig, actor);
    }
}

static void draw_prop(ochre_context *gfx, ochre_mesh mesh, ochre_material material, float height, ochre_vec3 size)
{
    ochre_draw_mesh(gfx, mesh, material, ochre_mat4_place(ochre_v3(0, height, 0), size));
}

/* Attached to the mannequin's head, to show where it looks. */
static void draw_visor(ochre_context *gfx, const scene *scene, const actor *actor)
{
    ochre_mat4 head = ochre_mat4_mul(actor->world_from_model, ochre_player_node_matrix(actor->player, scene->rig.head));
    ochre_mat4 visor = ochre_mat4_place(ochre_v3(0, 0.12f, 0.06f), ochre_v3(0.19f, 0.07f, 0.14f));
    ochre_draw_mesh(gfx, scene->ball, scene->glow, ochre_mat4_mul(head, visor));
}

static void draw(ochre_app *app)
{
    const scene *scene = app->user;
    ochre_camera camera = ochre_orbit_camera(&scene->orbit);
    ochre_set_camera(app->gfx, &camera);
    daylight_add_sun(app->gfx);
    draw_prop(app->gfx, scene->cube, scene->sand, -0.5f, ochre_v3(400, 1, 400));
    draw_prop(app->gfx, scene->cube, scene->print, LANTERN.y / 2, ochre_v3(0.06f, LANTERN.y, 0.06f));
    draw_prop(app->gfx, scene->ball, scene->glow, LANTERN.y, ochre_v3(0.3f, 0.3f, 0.3f));
    for (uint32_t i = 0; i < PRINT_COUNT && i < scene->print_count; i++)
        ochre_draw_mesh(app->gfx, scene->ball, scene->print, scene->prints[i]);
    for (int i = 0; i < ACTOR_COUNT; i++) {
        const actor *actor = &scene->actors[i];
        ochre_model_options options = {
            .player = actor->player,
            .tint = scene->file ? NULL : &TINTS[i],
            .previous_world_from_model = &actor->previous,
        };
        ochre_draw_model_with(app->gfx, scene->model, actor->world_from_model, &options);
        if (!scene->file) draw_visor(app->gfx, scene, actor);
    }
}

static void destroy_players(ochre_app *app)
{
    scene *scene = app->user;
    for (int i = 0; i < ACTOR_COUNT; i++)
        ochre_player_destroy(scene->actors[i].player);
}

int main(int argc, char **argv)
{
    static scene scene = {.orbit = {{0, 0.7f, 0}, 0.3f, 0.38f, 7.5f, 0.6f}};
    if (argc > 1 && argv[1][0] != '-') scene.file = argv[1];
    return ochre_app_run(&(ochre_app_desc){
        .title = "Animation",
        .init = init,
        .update = update,
        .draw = draw,
        .shutdown = destroy_players,
        .user = &scene,
        .argc = argc,
        .argv = argv,
    });
}
