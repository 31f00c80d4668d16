#include "support/effects.h"

#include <math.h>
#include <string.h>

void stage_set_stack(stage *stage, const ochre_effect *effects, uint32_t count)
{
    edit_view(stage, memcpy(view.effects, effects, count * sizeof *effects), view.effect_count = count);
}

float stage_length(const stage *stage, float pixels)
{
    uint32_t width;
    uint32_t height;
    ochre_get_size(stage->gfx, &width, &height);
    return pixels * 1080 / (float)height;
}

ochre_mat4 rectangle_at(float left, float bottom, float right, float top, float z)
{
    return ochre_mat4_trs(ochre_v3((left + right) / 2, (bottom + top) / 2, z), ochre_quat_identity(),
                          ochre_v3(right - left, top - bottom, 1));
}

void stage_rectangle(stage *stage, ochre_color color, float left, float bottom, float right, float top, float z)
{
    ochre_draw_mesh(stage->gfx, stage->quad, stage_unlit(stage, color), rectangle_at(left, bottom, right, top, z));
}

light_spread stage_spread(const stage *stage)
{
    light_spread sums = {0};
    for (uint32_t y = 0; y < stage->light.height; y++)
        for (uint32_t x = 0; x < stage->light.width; x++) {
            double light = stage_light(stage, x, y).r;
            sums.total += light;
            sums.x += light * (x + 0.5);
            sums.y += light * (y + 0.5);
            sums.deviation += light * (x + 0.5) * (x + 0.5);
        }
    double x = sums.x / sums.total;
    return (light_spread){sums.total, x, sums.y / sums.total, sqrt(sums.deviation / sums.total - x * x)};
}
