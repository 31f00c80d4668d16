/* Many worlds, each with a robot in a pose of its own, a chequered floor, a shadowed sun and a camera. */
#include "scene.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define FLOOR_METRES 20.0f
#define SQUARE_METRES 0.5f
#define EYE_METRES 2.2f
#define EYE_DEGREES 20.0f
#define FOV_DEGREES 45.0f

enum {
    POSE_FLOATS = 12,
    POSE_TURNS = 16, /* frames before the poses repeat */
    CHEQUER_SIDE = 256,
    SHOWN_WORLDS = 8,
    COMPARED_WORLDS = 64,
    ROBOT_ID = 1, /* of its first part */
};

typedef struct robots {
    const ochre_contents *contents;
    ochre_world_object *objects; /* the floor last */
    uint32_t object_count;
    float *poses; /* of n + POSE_TURNS robots: each frame starts one further on */
    ochre_worlds worlds;
} robots;

static ochre_result make_floor(scene *scene, ochre_world_object *out)
{
    uint8_t(*texels)[4] = scene_allocate((size_t)CHEQUER_SIDE * CHEQUER_SIDE, sizeof *texels);
    if (!texels) return OCHRE_ERROR_MEMORY;
    for (uint32_t i = 0; i < CHEQUER_SIDE * CHEQUER_SIDE; i++) {
        bool is_light = (i % CHEQUER_SIDE < CHEQUER_SIDE / 2) != (i / CHEQUER_SIDE < CHEQUER_SIDE / 2);
        for (int channel = 0; channel < 4; channel++)
            texels[i][channel] = (uint8_t)(channel == 3 ? 255 : 51 + 25 * channel + 102 * is_light);
    }
    ochre_material_desc desc = ochre_material_default();
    ochre_map *map = &desc.maps[OCHRE_MAP_BASE_COLOR];
    map->transform.scale = ochre_v2(FLOOR_METRES / SQUARE_METRES / 2, FLOOR_METRES / SQUARE_METRES / 2);
    ochre_image image = {CHEQUER_SIDE, CHEQUER_SIDE, OCHRE_RGBA8, .pixels = texels};
    ochre_result made = ochre_texture_create(scene->gfx, &image, NULL, &map->texture);
    free(texels);
    OCHRE_TRY(made);
    *out = (ochre_world_object){ochre_get_shape(scene->gfx, OCHRE_SHAPE_PLANE), .pose = OCHRE_NONE,
                                .pose_from_mesh = ochre_mat4_scale(ochre_v3(FLOOR_METRES, 1, FLOOR_METRES))};
    return ochre_material_create(scene->gfx, &desc, &out->material);
}

/* Moments of the first clip, if there is one. */
static ochre_result make_poses(const scene *scene, robots *robots)
{
    const ochre_contents *contents = robots->contents;
    uint32_t count = scene->options->n + POSE_TURNS;
    float *next = robots->poses = scene_allocate((size_t)count * contents->node_count, sizeof(float[POSE_FLOATS]));
    if (!next) return OCHRE_ERROR_MEMORY;
    ochre_player *player;
    OCHRE_TRY(ochre_player_create(contents, &player));
    ochre_result result = contents->clip_count ? ochre_player_play(player, 0, NULL) : OCHRE_OK;
    for (uint32_t i = 0; i < count && result == OCHRE_OK; i++) {
        if (contents->clip_count) result = ochre_player_seek(player, 0, scene_random(i) * contents->clips[0].duration);
        for (uint32_t node = 0; node < contents->node_count; node++) {
            ochre_mat4 rows = ochre_mat4_transpose(ochre_player_node_matrix(player, node));
            for (int k = 0; k < POSE_FLOATS; k++)
                *next++ = rows.m[k];
        }
    }
    ochre_player_destroy(player);
    return result;
}

static ochre_result place_cameras(scene *scene, const robots *robots, ochre_worlds worlds, uint32_t count)
{
    ochre_world_camera *cameras = scene_allocate(count, sizeof *cameras);
    if (!cameras) return OCHRE_ERROR_MEMORY;
    ochre_vec3 target = ochre_mat4_column(robots->contents->nodes[0].model_from_node, 3);
    for (uint32_t i = 0; i < count; i++) {
        ochre_quat turn = ochre_quat_euler(2 * OCHRE_PI * scene_random(~i), -ochre_radians(EYE_DEGREES), 0);
        ochre_vec3 eye = ochre_vec3_add(target, ochre_quat_rotate(turn, ochre_v3(0, 0, EYE_METRES)));
        cameras[i] = (ochre_world_camera){{eye, target, .fov_y = ochre_radians(FOV_DEGREES)}, OCHRE_NONE};
    }
    ochre_result result = ochre_worlds_set_cameras(scene->gfx, worlds, NULL, cameras);
    free(cameras);
    return result;
}

static ochre_worlds_desc describe(const scene *scene, uint32_t count, uint32_t attachments)
{
    const robots *robots = scene->state;
    ochre_worlds_desc desc = ochre_worlds_desc_default();
    desc.world_count = count;
    desc.object_count = robots->object_count;
    desc.pose_count = robots->contents->node_count;
    desc.pose_format = OCHRE_POSE_ROWS_3X4;
    desc.width = scene->options->width;
    desc.height = scene->options->height;
    desc.attachments = attachments;
    desc.samples = scene->options->samples ? scene->options->samples : 1;
    return desc;
}

static ochre_result make_worlds(scene *scene, const ochre_worlds_desc *desc, ochre_worlds *out)
{
    const robots *robots = scene->state;
    const ochre_world_selection each = {.broadcast = true};
    ochre_world_light sun = {
        {.color = {2.5f, 2.5f, 2.5f}, .direction = {-1, -4, -2}, .shadows = !scene->options->no_shadows}, OCHRE_NONE};
    OCHRE_TRY(ochre_worlds_create(scene->gfx, desc, out));
    OCHRE_TRY(ochre_worlds_set_objects(scene->gfx, *out, &each, robots->objects));
    OCHRE_TRY(ochre_worlds_set_lights(scene->gfx, *out, &each, &sun));
    return place_cameras(scene, robots, *out, desc->world_count);
}

static ochre_result create_worlds(scene *scene)
{
    OCHRE_TRY(scene_allocate_state(scene, sizeof(robots)));
    robots *robots = scene->state;
    ochre_model model;
    OCHRE_TRY(ochre_model_load(scene->gfx, scene->options->file, &model));
    robots->contents = ochre_model_contents(scene->gfx, model);
    const ochre_model_options options = {.id = ROBOT_ID, .id_per_part = true};
    uint32_t count;
    OCHRE_TRY(ochre_model_list_objects(scene->gfx, model, &options, 0, true, NULL, 0, &count));
    robots->object_count = count + 1;
    robots->objects = scene_allocate(count + 1, sizeof *robots->objects);
    if (!robots->objects) return OCHRE_ERROR_MEMORY;
    OCHRE_TRY(ochre_model_list_objects(scene->gfx, model, &options, 0, true, robots->objects, count, &count));
    OCHRE_TRY(make_floor(scene, &robots->objects[count]));
    OCHRE_TRY(make_poses(scene, robots));
    ochre_worlds_desc desc =
        describe(scene, scene->options->n, 1 << OCHRE_ATTACHMENT_COLOR | 1 << OCHRE_ATTACHMENT_DEPTH);
    return make_worlds(scene, &desc, &robots->worlds);
}

static ochre_result draw_posed(const scene *scene, ochre_worlds worlds, uint32_t frame)
{
    const robots *robots = scene->state;
    size_t first = (size_t)(frame % POSE_TURNS) * robots->contents->node_count * POSE_FLOATS;
    OCHRE_TRY(ochre_worlds_set_poses(scene->gfx, worlds, NULL, robots->poses + first));
    return ochre_worlds_draw(scene->gfx, worlds, NULL);
}

static ochre_result step_worlds(scene *scene, uint32_t frame)
{
    return draw_posed(scene, ((robots *)scene->state)->worlds, frame);
}

static uint32_t at_most(const scene *scene, uint32_t count)
{
    return scene->options->n < count ? scene->options->n : count;
}

static size_t pixels_of(const scene *scene, uint32_t world_count)
{
    return (size_t)scene->options->width * scene->options->height * world_count;
}

/* The first worlds, one above another. */
static ochre_result save_worlds(scene *scene)
{
    ochre_world_selection first = {.world_count = at_most(scene, SHOWN_WORLDS)};
    size_t size = 4 * pixels_of(scene, first.world_count);
    ochre_image sheet = {scene->options->width, scene->options->height * first.world_count, OCHRE_RGBA8,
                         .pixels = scene_allocate(size, 1)};
    if (!sheet.pixels) return OCHRE_ERROR_MEMORY;
    ochre_result result = ochre_worlds_read(scene->gfx, ((robots *)scene->state)->worlds, &first,
                                            OCHRE_ATTACHMENT_COLOR, sheet.pixels, size);
    if (result == OCHRE_OK) result = ochre_image_save(NULL, &sheet, scene->options->picture);
    free(sheet.pixels);
    return result;
}

static ochre_result read_ids(scene *scene, const ochre_worlds_desc *desc, uint32_t *ids)
{
    ochre_worlds worlds;
    OCHRE_TRY(make_worlds(scene, desc, &worlds));
    OCHRE_TRY(draw_posed(scene, worlds, 0));
    return ochre_worlds_read(scene->gfx, worlds, NULL, OCHRE_ATTACHMENT_ID, ids,
                             pixels_of(scene, desc->world_count) * sizeof *ids);
}

/* Of the pixels that either the usual detail or the full one gives to the robot: the share in which they agree. */
static ochre_result report_ids(scene *scene)
{
    ochre_worlds_desc desc = describe(scene, at_most(scene, COMPARED_WORLDS), 1 << OCHRE_ATTACHMENT_ID);
    size_t count = pixels_of(scene, desc.world_count);
    uint32_t *ids = scene_allocate(2 * count, sizeof *ids);
    if (!ids) return OCHRE_ERROR_MEMORY;
    ochre_result result = read_ids(scene, &desc, ids);
    desc.lod_error = 0;
    if (result == OCHRE_OK) result = read_ids(scene, &desc, ids + count);
    double either = 0;
    double both = 0;
    for (size_t i = 0; i < count; i++) {
        either += ids[i] || ids[count + i];
        both += ids[i] && ids[i] == ids[count + i];
    }
    free(ids);
    printf(",\"ids_matching\":%.4f", both / fmax(either, 1));
    return result;
}

static void destroy_worlds(scene *scene)
{
    robots *robots = scene->state;
    if (!robots) return;
    free(robots->objects);
    free(robots->poses);
}

const scene_type worlds_scene = {
    .name = "worlds",
    .summary = "N worlds, each with the file's robot in a new pose, a floor and a shadowed sun: colour and depth",
    .default_n = 4096,
    .width = 64,
    .height = 64,
    .loads_file = true,
    .create = create_worlds,
    .destroy = destroy_worlds,
    .report = report_ids,
    .step = step_worlds,
    .save = save_worlds,
};
