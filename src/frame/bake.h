/* What the bakes of probes, light grids and impostors share. */
#pragma once

#include "frame/offscreen.h"

enum {
    BAKE_FACES = 6
};

/* Has `queue` fill a scene of its own, which starts from `settings`, and `draw` render that. All that was queued or set
 * before is left alone. `queue` may have destroyed any resource by the time that `draw` is called. */
ochre_result bake_scene(ochre_context *gfx, const scene_settings *settings, ochre_scene_function *queue, void *user,
                        ochre_result (*draw)(ochre_context *gfx, void *job), void *job);

/* The same for a user's scene function, under the present settings. */
ochre_result bake(ochre_context *gfx, const char *function, ochre_scene_function *scene, void *user,
                  ochre_result (*draw)(ochre_context *gfx, void *job), void *job);

/* Six cameras for each of `count` places, to which the caller adds the functions. */
camera_array bake_cameras(uint32_t count, uint32_t side, uint32_t samples, float focus);

/* The faces are in a cube map's order, and each is its mirror image. */
view bake_view(const camera_array *cameras, ochre_vec3 place, uint32_t face);
