/* Transparency: panes that follow the camera and fill its view, and a refracting ball behind them. */
#include "scene.h"

#include <math.h>

#define NEAREST_PANE_METRES 1.0f
#define FARTHEST_PANE_METRES 2.5f
#define BALL_DISTANCE_METRES 5.0f
#define BALL_SHARE_OF_SCREEN 0.25f

typedef struct glass {
    ochre_mesh pane, ball;
    ochre_material tints[PALETTE_SIZE], clear;
} glass;

static ochre_result create_glass(scene *scene)
{
    OCHRE_TRY(scene_set_cubes(scene));
    OCHRE_TRY(scene_allocate_state(scene, sizeof(glass)));
    glass *state = scene->state;
    ochre_geometry shape = {0};
    OCHRE_TRY(scene_upload(scene, ochre_geometry_quad(&shape), &shape, &state->pane));
    OCHRE_TRY(scene_upload(scene, ochre_geometry_sphere(32, 64, &shape), &shape, &state->ball));

    for (uint32_t i = 0; i < PALETTE_SIZE; i++) {
        ochre_material_desc tint = scene_palette(i);
        tint.alpha_mode = OCHRE_ALPHA_BLEND;
        tint.base_color.a = 0.08f;
        tint.no_shadow = true;
        OCHRE_TRY(ochre_material_create(scene->gfx, &tint, &state->tints[i]));
    }
    ochre_material_desc clear = ochre_material_default();
    clear.transmission = 1;
    clear.thickness = 1;
    clear.roughness = 0.1f;
    return ochre_material_create(scene->gfx, &clear, &state->clear);
}

/* On the camera's axis, and facing it. */
static ochre_mat4 before_camera(const ochre_camera *camera, float distance, ochre_vec3 scale)
{
    ochre_vec3 forward = ochre_vec3_normalize(ochre_vec3_sub(camera->target, camera->position));
    ochre_vec3 position = ochre_vec3_add(camera->position, ochre_vec3_scale(forward, distance));
    return ochre_mat4_trs(position, ochre_quat_look_at(forward, camera->up), scale);
}

static void draw_glass(scene *scene, uint32_t frame)
{
    const glass *state = scene->state;
    ochre_camera camera = scene_camera(scene, frame);
    /* The view's size at a distance of 1. */
    float height = 2 * tanf(FOV_Y / 2);
    float width = height * (float)scene->options->width / (float)scene->options->height;

    uint32_t count = scene->options->n;
    for (uint32_t i = 0; i < count; i++) {
        float distance = ochre_lerp(NEAREST_PANE_METRES, FARTHEST_PANE_METRES, (float)i / (float)count);
        ochre_vec3 scale = ochre_vec3_scale(ochre_v3(width, height, 1), 1.05f * distance);
        ochre_draw_mesh(scene->gfx, state->pane, state->tints[i % PALETTE_SIZE],
                        before_camera(&camera, distance, scale));
    }

    float half_angle = atanf(sqrtf(BALL_SHARE_OF_SCREEN * width * height / OCHRE_PI));
    float diameter = 2 * BALL_DISTANCE_METRES * sinf(half_angle);
    ochre_draw_mesh(scene->gfx, state->ball, state->clear,
                    before_camera(&camera, BALL_DISTANCE_METRES, ochre_v3(diameter, diameter, diameter)));
}

const scene_type glass_scene = {
    .name = "glass",
    .summary = "24 cubes behind N lit blended layers that fill the screen, and a glass ball over a quarter of it",
    .default_n = 4,
    .create = create_glass,
    .draw = draw_glass,
};
