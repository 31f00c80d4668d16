#include "frame/bake.h"

#include "frame/renderer.h"
#include "frame/views.h"

#include <math.h>

/* Of the focus. Reversed float depth lets it be this close. */
#define NEAR_SHARE 1e-4f

/* A highlight much smaller than a pixel would be missed from most places, and blinding from the rest. */
#define LEAST_ALPHA_PIXELS 0.5f

static const char *bake_problem(const ochre_context *gfx, ochre_scene_function *scene)
{
    if (!scene) return "the scene function is null";
    if (gfx->queue.is_bake) return "a bake's scene function cannot bake";
    if (queue_next_batch(&gfx->queue))
        return "the frame has draws already: bake before the first, or after ochre_frame_end";
    return NULL;
}

ochre_result bake(ochre_context *gfx, const char *function, ochre_scene_function *scene, void *user,
                  ochre_result (*draw)(ochre_context *gfx, void *job), void *job)
{
    const char *problem = bake_problem(gfx, scene);
    if (problem) return FAIL(&gfx->hooks, OCHRE_ERROR_ARGUMENT, "%s: %s", function, problem);
    const ochre_context before = *gfx;
    gfx->queue = (frame_queue){.number = before.queue.number, .is_bake = true};
    queue_restart(gfx, 0);

    scene(gfx, user);
    /* The directional light that the disc stands for lights the scene already. */
    gfx->settings.sky.sun = ochre_v3(0, 0, 0);
    ochre_result result = gfx->queue.error;
    if (result == OCHRE_OK) result = draw(gfx, job);

    uint64_t next_number = gfx->queue.number + 1;
    queue_free(gfx, &gfx->queue);
    gfx->renderer->refused_begins = 0;
    gfx->queue = before.queue;
    gfx->queue.number = next_number;
    gfx->settings = before.settings;
    gfx->time = before.time;
    ochre_result waited = ochre_wait(gfx);
    return result == OCHRE_OK ? waited : result;
}

camera_array bake_cameras(uint32_t count, uint32_t side, float focus)
{
    return (camera_array){
        .width = side,
        .height = side,
        .count = count * BAKE_FACES,
        .group = BAKE_FACES,
        .focus = focus,
        .least_alpha = LEAST_ALPHA_PIXELS * 2 / (float)side,
        .settings = {.exposure = 1, .lod_error = 1, .show_environment = true},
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
        .z_near = NEAR_SHARE * cameras->focus,
        .z_far = INFINITY,
    });
}
