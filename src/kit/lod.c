#include "kit/fade.h"
#include "resources/context.h"

#include <ochre/lod.h>

uint32_t ochre_lod_pick(const ochre_lod *lod, float distance)
{
    uint32_t level = 0;
    while (level < COUNT_OF(lod->distances) && lod->distances[level] > 0 && distance >= lod->distances[level])
        level++;
    return level;
}

static bool distances_rise(const ochre_lod *lod)
{
    bool rise = lod->distances[0] >= 0;
    for (size_t i = 1; i < COUNT_OF(lod->distances); i++)
        rise &= lod->distances[i] == 0 || (lod->distances[i - 1] > 0 && lod->distances[i] > lod->distances[i - 1]);
    return rise;
}

void ochre_draw_lod(ochre_context *gfx, const ochre_lod *lod, ochre_material material, ochre_mat4 world_from_mesh,
                    const ochre_draw_options *options)
{
    if (!lod) {
        frame_report(gfx, OCHRE_ERROR_ARGUMENT, "ochre_draw_lod: the levels are null");
        return;
    }
    if (!distances_rise(lod) || !fade_is_valid(lod->fade)) {
        frame_report(gfx, OCHRE_ERROR_ARGUMENT,
                     "ochre_draw_lod: the distances must be positive and rise, and the fade be from 0 to 1");
        return;
    }
    float distance =
        ochre_vec3_distance(gfx->settings.camera.position, ochre_mat4_point(world_from_mesh, ochre_v3(0, 0, 0)));
    uint32_t level = ochre_lod_pick(lod, distance);
    ochre_draw_options own = options ? *options : (ochre_draw_options){0};
    bool may_fade = own.dissolve == 0 && level < COUNT_OF(lod->distances) && lod->distances[level] > 0;
    float share = may_fade ? fade_share(distance, lod->distances[level], lod->fade) : 0;
    own.dissolve += share;
    if (lod->meshes[level].id) ochre_draw_mesh_with(gfx, lod->meshes[level], material, world_from_mesh, &own);
    own.dissolve = share - 1;
    if (share > 0 && lod->meshes[level + 1].id)
        ochre_draw_mesh_with(gfx, lod->meshes[level + 1], material, world_from_mesh, &own);
}
