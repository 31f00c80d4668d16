/* What the tests of the sky, the atmosphere and the fog share. */
#pragma once

#include "support/scenery.h"

static const ochre_color BLACK = {0, 0, 0, 1};

static inline void stage_show_environment(stage *stage, bool is_shown)
{
    ochre_view view = ochre_get_view(stage->gfx);
    view.show_environment = is_shown;
    ochre_set_view(stage->gfx, &view);
}

/* `elevation` is above the plane y = 0, and `bearing` turns from +X towards +Z. */
static inline ochre_vec3 towards(float elevation, float bearing)
{
    return ochre_v3(cosf(elevation) * cosf(bearing), sinf(elevation), cosf(elevation) * sinf(bearing));
}

static inline void stage_gaze(stage *stage, ochre_vec3 eye, ochre_vec3 direction, float fov_y)
{
    ochre_vec3 target = ochre_vec3_add(eye, ochre_vec3_scale(direction, 1 + ochre_vec3_length(eye)));
    ochre_set_camera(stage->gfx, &(ochre_camera){.position = eye, .target = target, .fov_y = fov_y});
}

static inline void stage_add_sun(stage *stage, ochre_vec3 to_sun)
{
    ochre_light sun = white_sun(ochre_vec3_scale(to_sun, -1));
    ochre_add_light(stage->gfx, &sun);
}

static inline ochre_material stage_metal(stage *stage, float roughness)
{
    ochre_material_desc desc = ochre_material_default();
    desc.metallic = 1;
    desc.roughness = roughness;
    return stage_material(stage, &desc);
}

/* Renders a small square that faces `normal`, seen from straight ahead, and returns its light. */
static inline ochre_color stage_patch_light(stage *stage, ochre_material material, ochre_vec3 normal)
{
    ochre_set_camera(stage->gfx, &(ochre_camera){.position = normal, .ortho_half_height = 0.1f});
    ochre_quat turn = ochre_quat_between(ochre_v3(0, 0, 1), normal);
    ochre_draw_mesh(stage->gfx, stage->quad, material, ochre_mat4_trs(ochre_v3(0, 0, 0), turn, ochre_v3(1, 1, 1)));
    stage_render(stage);
    return stage_light(stage, 0, 0);
}

static inline ochre_color stage_light_of(const stage *stage, uint32_t pixel)
{
    return stage_light(stage, pixel % stage->light.width, pixel / stage->light.width);
}

static inline ochre_environment stage_white_environment(stage *stage)
{
    ochre_environment environment;
    ochre_image white = {1, 1, .pixels = (uint8_t[]){255, 255, 255, 255}};
    assert_ok(ochre_environment_create(stage->gfx, &white, NULL, &environment));
    return environment;
}
