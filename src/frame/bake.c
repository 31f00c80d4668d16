#include "frame/bake.h"

#include "frame/renderer.h"
#include "render/views.h"
#include "scene/tracing.h"

#include <math.h>
#include <string.h>

#define BAKE_BOUNCES 16

/* Of the focus. Reversed float depth lets it be this close. */
#define NEAR_SHARE 1e-4f

/* A highlight much smaller than a pixel would be missed from most places, and blinding from the rest. */
#define LEAST_ALPHA_PIXELS 0.5f

ochre_result bake_scene(ochre_context *gfx, const scene_settings *settings, ochre_scene_function *queue, void *user,
                        ochre_result (*draw)(ochre_context *gfx, void *job), void *job)
{
    scene baked = {*settings, .is_bake = true};
    memset(&baked.settings.more_cameras, 0, sizeof baked.settings.more_cameras);
    queue_empty(&baked.queue, &gfx->resources.bins, 0);

    scene *outer = gfx->scene;
    const deferred_errors errors = gfx->resources.errors;
    const bool had_draws = gfx->resources.queued.exist;
    const uint32_t refused_begins = gfx->renderer->refused_begins;
    const float time = gfx->time;
    gfx->scene = &baked;
    gfx->resources.errors = (deferred_errors){0};
    gfx->renderer->refused_begins = 0;

    queue(gfx, user);
    /* The directional light that the disc stands for lights the scene already. */
    baked.settings.sky.sun = baked.settings.sky.night.moon = ochre_v3(0, 0, 0);
    scene_settle_daylight(&gfx->resources, &baked);
    scene_add_panoramas_sun(&gfx->resources, &baked);
    ochre_result result = gfx->resources.errors.first;
    if (result == OCHRE_OK) result = draw(gfx, job);

    gfx->scene = outer;
    gfx->resources.errors = errors;
    gfx->renderer->refused_begins = refused_begins;
    gfx->time = time;
    scene_free(&gfx->hooks, gfx->gpu, &baked);
    if (!had_draws) resources_forget_draws(&gfx->resources);
    ochre_result waited = ochre_wait(gfx);
    return result == OCHRE_OK ? waited : result;
}

ochre_result bake(ochre_context *gfx, const char *function, ochre_scene_function *scene, void *user,
                  ochre_result (*draw)(ochre_context *gfx, void *job), void *job)
{
    if (!scene) return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: the scene function is null", function);
    if (gfx->scene->is_bake)
        return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: a bake's scene function cannot bake", function);
    scene_settings settings = gfx->scene->settings;
    settings.imaging.light = OCHRE_LIGHT_MODE_TRACED;
    return bake_scene(gfx, &settings, scene, user, draw, job);
}

camera_array bake_cameras(uint32_t count, uint32_t side, uint32_t samples, float focus)
{
    const ochre_view view = {.exposure = 1,
                             .show_environment = true,
                             .light = OCHRE_LIGHT_MODE_TRACED,
                             .tracing = {samples, samples, BAKE_BOUNCES}};
    return (camera_array){
        .width = side,
        .height = side,
        .count = count * BAKE_FACES,
        .together = BAKE_FACES,
        .like = {RENDER_LIGHT, imaging_of(&view), .focus = focus, .least_alpha = LEAST_ALPHA_PIXELS * 2 / (float)side},
    };
}

view bake_view(const camera_array *cameras, ochre_vec3 place, uint32_t face)
{
    static const struct {
        ochre_vec3 forward, up;
    } faces[BAKE_FACES] = {
        {{1, 0, 0}, {0, 1, 0}},  {{-1, 0, 0}, {0, 1, 0}}, {{0, 1, 0}, {0, 0, -1}},
        {{0, -1, 0}, {0, 0, 1}}, {{0, 0, 1}, {0, 1, 0}},  {{0, 0, -1}, {0, 1, 0}},
    };
    return view_from_lens(&(lens){
        .origin = place,
        .right = ochre_vec3_cross(faces[face].forward, faces[face].up),
        .up = faces[face].up,
        .forward = faces[face].forward,
        .pixel_size = 2 / (float)cameras->width,
        .width = cameras->width,
        .height = cameras->height,
        .z_near = NEAR_SHARE * cameras->like.focus,
        .z_far = INFINITY,
    });
}
