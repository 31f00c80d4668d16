/* Traced pictures on the stage. */
#pragma once

#include "support/scenery.h"

/* Each frame is a finished picture of this many samples, with no denoiser. */
static inline void stage_trace(stage *stage, uint32_t samples)
{
    ochre_view view = ochre_get_view(stage->gfx);
    view.light = OCHRE_LIGHT_MODE_TRACED;
    view.tracing = (ochre_tracing){.samples = samples, .sample_limit = samples, .bounces = 64, .unbiased = true};
    ochre_set_view(stage->gfx, &view);
}

#define EDIT_VIEW(stage, change)                                                                                       \
    do {                                                                                                               \
        ochre_view view = ochre_get_view((stage)->gfx);                                                                \
        change;                                                                                                        \
        ochre_set_view((stage)->gfx, &view);                                                                           \
    } while (0)

static inline void stage_resize(stage *stage, uint32_t side)
{
    assert_ok(ochre_resize(stage->gfx, side, side));
}

/* Over a rectangle of pixels. */
static inline ochre_color stage_mean_of(const stage *stage, uint32_t x, uint32_t y, uint32_t width, uint32_t height)
{
    double sums[4] = {0};
    for (uint32_t i = 0; i < width * height; i++) {
        ochre_color light = stage_light(stage, x + i % width, y + i / width);
        const float channels[] = {light.r, light.g, light.b, light.a};
        for (int channel = 0; channel < 4; channel++)
            sums[channel] += channels[channel] / (double)(width * height);
    }
    return (ochre_color){(float)sums[0], (float)sums[1], (float)sums[2], (float)sums[3]};
}

static inline ochre_color stage_mean(const stage *stage)
{
    return stage_mean_of(stage, 0, 0, stage->light.width, stage->light.height);
}

/* Looks at one point from close by, so that all pixels are samples of it. */
static inline void stage_inspect(stage *stage, ochre_vec3 point, ochre_vec3 offset)
{
    ochre_set_camera(stage->gfx, &(ochre_camera){ochre_vec3_add(point, offset), point, .fov_y = 0.005f});
}

/* Black, so that it gives back nothing. */
static inline ochre_material stage_glow(stage *stage, float radiance)
{
    ochre_material_desc desc = matte_desc();
    desc.base_color = (ochre_color){0, 0, 0, 1};
    desc.emissive = ochre_v3(radiance, radiance, radiance);
    desc.double_sided = true;
    return stage_material(stage, &desc);
}

static inline ochre_material stage_grey(stage *stage, float albedo)
{
    ochre_material_desc desc = matte_desc();
    desc.base_color = (ochre_color){albedo, albedo, albedo, 1};
    desc.double_sided = true;
    return stage_material(stage, &desc);
}

static inline ochre_material_desc clear_glass_desc(float thickness)
{
    ochre_material_desc desc = ochre_material_default();
    desc.roughness = 0;
    desc.transmission = 1;
    desc.thickness = thickness;
    return desc;
}
