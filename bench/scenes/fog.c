/* Volumetric fog over the scene of shadows, so that the difference between the two is all that it costs. */
#include "scene.h"

#define PATCH_METRES 12.0f

enum {
    PATCHES = 16,
    PATCH_SEED = 0xf06,
};

static ochre_result create_fog(scene *scene)
{
    OCHRE_TRY(shadows_scene.create(scene));
    ochre_volumetric_fog fog = ochre_volumetric_fog_default();
    ochre_set_volumetric_fog(scene->gfx, &fog);
    return OCHRE_OK;
}

static void draw_fog(scene *scene, uint32_t frame)
{
    shadows_scene.draw(scene, frame);
    for (uint32_t i = 0; i < PATCHES; i++) {
        ochre_vec3 center = {(scene_random(PATCH_SEED + 2 * i) - 0.5f) * scene->size, 0,
                             (scene_random(PATCH_SEED + 2 * i + 1) - 0.5f) * scene->size};
        ochre_fog_volume patch = {
            .shape = i % 2 ? OCHRE_FOG_BOX : OCHRE_FOG_ELLIPSOID,
            .world_from_shape =
                ochre_mat4_trs(center, ochre_quat_identity(), ochre_v3(PATCH_METRES, PATCH_METRES / 2, PATCH_METRES)),
            .density = 0.2f,
            .color = {1, 1, 1},
            .softness = 0.5f,
        };
        ochre_add_fog_volume(scene->gfx, &patch);
    }
}

const scene_type fog_scene = {
    .name = "fog",
    .summary = "the scene of shadows, with N moving shadowed lights, in volumetric fog with 16 patches of mist",
    .default_n = 16,
    .create = create_fog,
    .draw = draw_fog,
};
