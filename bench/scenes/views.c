/* Many small cameras in one call, as a simulator or a maker of data sets has them. */
#include "scene.h"

#define GOLDEN_ANGLE 2.3999632f
#define TURN_RADIANS 0.01f /* in a frame */

static ochre_result create_views(scene *scene)
{
    ochre_context *gfx = scene->gfx;
    const options *options = scene->options;
    OCHRE_TRY(scene_allocate_state(scene, options->n * sizeof(ochre_camera)));
    ochre_target_desc desc = {.width = options->width, .height = options->height, .camera_count = options->n};
    OCHRE_TRY(ochre_target_create(gfx, &desc, &scene->array));
    OCHRE_TRY(ochre_resize(gfx, 0, 0));
    ochre_get_attachment(gfx, scene->array, OCHRE_ATTACHMENT_DEPTH);
    ochre_get_attachment(gfx, scene->array, OCHRE_ATTACHMENT_ID);
    ochre_view view = ochre_get_view(gfx);
    ochre_target_begin(gfx, scene->array);
    ochre_set_view(gfx, &view);
    ochre_result result = scene_set_cubes(scene);
    ochre_target_end(gfx);
    return result;
}

/* They stand all round the scene, at many heights and distances. */
static void draw_views(scene *scene, uint32_t frame)
{
    ochre_camera *cameras = scene->state;
    for (uint32_t i = 0; i < scene->options->n; i++) {
        float yaw = GOLDEN_ANGLE * (float)i + TURN_RADIANS * (float)frame;
        float distance = scene->size * (0.6f + 0.4f * scene_random(2 * i + 1));
        cameras[i] = ochre_camera_orbit(scene->target, yaw, 0.25f + 0.6f * scene_random(2 * i), distance);
        cameras[i].z_near = scene->z_near;
        cameras[i].z_far = scene->z_far;
    }
    ochre_set_cameras(scene->gfx, cameras, scene->options->n);
}

const scene_type views_scene = {
    .name = "views",
    .summary = "N cameras on 24 cubes with a sun shadow; colour, depth and ids stay on the GPU",
    .default_n = 1024,
    .width = 128,
    .height = 128,
    .create = create_views,
    .draw = draw_views,
};
