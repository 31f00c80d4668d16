/* Post-processing: a typical set of effects together, and each effect alone. */
#include "scene.h"

#define STEP_METRES 0.05f /* that the cubes slide in a frame */

enum {
    CUBE_COUNT = 24,
    SLIDE_FRAMES = 40,
};

static void turn_on_lens(ochre_view *view)
{
    view->lens = (ochre_lens){.aberration = 2, .distortion = 0.3f};
    view->grain = 0.05f;
}

static void turn_on_bloom(ochre_view *view)
{
    view->bloom.strength = 0.3f;
}

static void turn_on_fxaa(ochre_view *view)
{
    view->antialiasing = OCHRE_ANTIALIASING_FXAA;
}

static void turn_on_god_rays(ochre_view *view)
{
    view->god_rays.strength = 0.8f;
}

static void turn_on_motion_blur(ochre_view *view)
{
    view->motion_blur.strength = 0.7f;
}

static void turn_on_occlusion(ochre_view *view)
{
    view->occlusion = (ochre_occlusion){.strength = 0.6f, .radius = 1};
}

static void turn_on_taa(ochre_view *view)
{
    view->antialiasing = OCHRE_ANTIALIASING_TEMPORAL;
    view->temporal_blend = 0.1f;
}

static void turn_on_depth_of_field(ochre_view *view)
{
    view->depth_of_field = (ochre_depth_of_field){.focus_distance = 8, .focus_range = 3};
}

static ochre_result create_post(scene *scene)
{
    OCHRE_TRY(scene_set_cubes(scene));
    ochre_view view = ochre_get_view(scene->gfx);
    turn_on_occlusion(&view);
    turn_on_bloom(&view);
    turn_on_fxaa(&view);
    view.dither = true;
    ochre_set_view(scene->gfx, &view);
    return OCHRE_OK;
}

typedef struct sliding_cubes {
    ochre_mesh mesh;
    ochre_material material;
} sliding_cubes;

static ochre_result create_effects(scene *scene)
{
    OCHRE_TRY(scene_allocate_state(scene, sizeof(sliding_cubes)));
    sliding_cubes *cubes = scene->state;
    scene->size = 1; /* for the usual camera, which draw_effects replaces */
    scene->sun = (ochre_light){.color = {OCHRE_PI, OCHRE_PI, OCHRE_PI}, .direction = {0, -0.35f, 0.94f}};
    scene_set_sky(scene, (ochre_color){0, 0, 0, 1}, 0.2f);
    ochre_geometry shape = {0};
    OCHRE_TRY(scene_upload(scene, ochre_geometry_cube(&shape), &shape, &cubes->mesh));
    ochre_material_desc white = ochre_material_default();
    white.roughness = 0.5f;
    return ochre_material_create(scene->gfx, &white, &cubes->material);
}

static ochre_mat4 cube_at(uint32_t index, uint32_t frame)
{
    ochre_vec3 place = grid_place((grid){.columns = 6, .rows = 4}, index);
    place.x += STEP_METRES * (float)(frame % SLIDE_FRAMES);
    return ochre_mat4_translate(place);
}

static void draw_effects(scene *scene, uint32_t frame)
{
    const sliding_cubes *cubes = scene->state;
    ochre_set_camera(scene->gfx, &(ochre_camera){.position = {0, 1.5f, 10}, .target = {0, 1, 0}, .fov_y = FOV_Y});
    for (uint32_t i = 0; i < CUBE_COUNT; i++) {
        ochre_mat4 previous = cube_at(i, frame ? frame - 1 : 0);
        ochre_draw_mesh_with(scene->gfx, cubes->mesh, cubes->material, cube_at(i, frame),
                             &(ochre_draw_options){.previous_world_from_mesh = &previous});
    }
}

const scene_type post_scene = {
    .name = "post",
    .summary = "24 cubes with a sun shadow, ambient occlusion, bloom and FXAA",
    .default_n = CUBE_COUNT,
    .create = create_post,
};

const scene_type effects_scene = {
    .name = "effects",
    .summary = "24 moving cubes with no effects, and what each of eight effects adds",
    .width = 1280,
    .height = 720,
    .effects = {{"lens", turn_on_lens},
                {"bloom", turn_on_bloom},
                {"fxaa", turn_on_fxaa},
                {"god_rays", turn_on_god_rays},
                {"motion_blur", turn_on_motion_blur},
                {"occlusion", turn_on_occlusion},
                {"taa", turn_on_taa},
                {"depth_of_field", turn_on_depth_of_field}},
    .create = create_effects,
    .draw = draw_effects,
};
