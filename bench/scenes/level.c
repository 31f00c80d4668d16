/* A real level from the file's own camera, with the default view. */
#include "level.h"

#include <math.h>

#define FAR_METRES 60.0f
#define TURN_RADIANS 0.3f
#define BLOOM_STRENGTH 0.1f
#define RANGE_SHARE (1 / 6.0f) /* of the level's longer side */
#define LAMP_LUX 0.05f         /* at its range, were it not to fade */

enum {
    CASCADES = 4,
    LAMP_COUNT = 64,
    SHADOWED_LAMPS = 8,
};

ochre_result create_level(scene *scene)
{
    OCHRE_TRY(scene_allocate_state(scene, sizeof(level)));
    level *level = scene->state;
    OCHRE_TRY(ochre_model_load(scene->gfx, scene->options->file, &level->model));
    const ochre_contents *contents = ochre_model_contents(scene->gfx, level->model);
    if (contents->camera_count == 0) {
        complain("%s: a level needs a camera", scene->options->file);
        return OCHRE_ERROR_ARGUMENT;
    }
    level->bounds = contents->bounds;
    level->camera = contents->cameras[0].camera;
    level->camera.aspect = 0;
    level->camera.z_far = FAR_METRES;

    ochre_view view = ochre_view_default();
    view.samples = scene->options->samples;
    view.redraw_shadows = true;
    view.bloom.strength = BLOOM_STRENGTH;
    ochre_set_view(scene->gfx, &view);
    scene_set_day(scene);
    scene->sun.cascade_count = CASCADES;
    scene->sun.shadow_distance = FAR_METRES;
    return OCHRE_OK;
}

ochre_camera look_round(const scene *scene, uint32_t frame)
{
    const level *level = scene->state;
    ochre_camera camera = level->camera;
    ochre_quat turn = ochre_quat_axis_angle(ochre_v3(0, 1, 0), TURN_RADIANS * sinf(0.05f * (float)frame));
    camera.target =
        ochre_vec3_add(camera.position, ochre_quat_rotate(turn, ochre_vec3_sub(camera.target, camera.position)));
    camera.up = ochre_quat_rotate(turn, camera.up);
    return camera;
}

void draw_level(scene *scene, uint32_t frame)
{
    (void)frame;
    const level *level = scene->state;
    ochre_draw_model(scene->gfx, level->model, ochre_mat4_identity());
}

static ochre_result create_game(scene *scene)
{
    OCHRE_TRY(create_level(scene));
    ochre_view view = ochre_get_view(scene->gfx);
    view.antialiasing = OCHRE_ANTIALIASING_TEMPORAL;
    view.reflections.strength = 1;
    ochre_set_view(scene->gfx, &view);
    return OCHRE_OK;
}

static ochre_result create_upscale(scene *scene)
{
    OCHRE_TRY(create_level(scene));
    ochre_view view = ochre_get_view(scene->gfx);
    view.antialiasing = OCHRE_ANTIALIASING_TEMPORAL;
    view.render_scale = 0.5f;
    ochre_set_view(scene->gfx, &view);
    return OCHRE_OK;
}

/* Each circles a seeded place in the box. */
static ochre_light moving_lamp(ochre_box bounds, uint32_t index, uint32_t frame)
{
    ochre_vec3 size = ochre_box_size(bounds);
    float range = RANGE_SHARE * fmaxf(size.x, size.z);
    uint32_t seed = LAMP_SEED + 8 * index;
    ochre_vec3 place = {size.x * scene_random(seed), size.y * scene_random(seed + 5), size.z * scene_random(seed + 1)};
    float angle = (float)frame * FRAME_SECONDS + (float)index;
    ochre_vec3 orbit = ochre_vec3_scale(ochre_v3(cosf(angle), 0, sinf(angle)), range / 10);
    return (ochre_light){
        .type = OCHRE_LIGHT_POINT,
        .position = ochre_vec3_add(ochre_vec3_add(bounds.min, place), orbit),
        .color = ochre_vec3_scale(scene_lamp_color(index), LAMP_LUX * range * range),
        .range = range,
    };
}

static void draw_game(scene *scene, uint32_t frame)
{
    const level *level = scene->state;
    draw_level(scene, frame);
    for (uint32_t i = 0; i < LAMP_COUNT; i++) {
        ochre_light lamp = moving_lamp(level->bounds, i, frame);
        lamp.shadows = i < SHADOWED_LAMPS && !scene->options->no_shadows;
        ochre_add_light(scene->gfx, &lamp);
    }
}

/* The copies stand side by side, and the middle one is where the level is. */
static void draw_copies(scene *scene, uint32_t frame)
{
    (void)frame;
    const level *level = scene->state;
    int columns = (int)grid_square(scene->options->n).columns;
    ochre_vec3 pitch = ochre_vec3_scale(ochre_box_size(level->bounds), 1.05f);
    for (int i = 0; i < (int)scene->options->n; i++) {
        int column = i % columns - (columns - 1) / 2;
        int row = i / columns - (columns - 1) / 2;
        ochre_draw_model(scene->gfx, level->model,
                         ochre_mat4_translate(ochre_v3((float)column * pitch.x, 0, (float)row * pitch.z)));
    }
}

const scene_type level_scene = {
    .name = "level",
    .summary = "the level that --file names, from its camera, with the default view, bloom and four sun cascades",
    .loads_file = true,
    .camera = look_round,
    .create = create_level,
    .draw = draw_level,
};

const scene_type game_scene = {
    .name = "game",
    .summary = "`level` with TAA, screen-space reflections and 64 moving point lights, 8 of them with shadows",
    .loads_file = true,
    .camera = look_round,
    .create = create_game,
    .draw = draw_game,
};

const scene_type upscale_scene = {
    .name = "upscale",
    .summary = "`level` with TAA, rendered at half of the width and height and upscaled",
    .loads_file = true,
    .camera = look_round,
    .create = create_upscale,
    .draw = draw_level,
};

const scene_type copies_scene = {
    .name = "copies",
    .summary = "`level` with N copies of the model, each queued by itself",
    .default_n = 10000,
    .loads_file = true,
    .camera = look_round,
    .create = create_level,
    .draw = draw_copies,
};
