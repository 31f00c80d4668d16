#include "kit/fade.h"
#include "resources/context.h"
#include "scene/scene.h"

#include <float.h>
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

/* Every level that some camera may want is queued, and the GPU chooses. */
static void draw_for_many(ochre_context *gfx, const ochre_lod *lod, ochre_material material, ochre_mat4 world_from_mesh,
                          ochre_draw_options options)
{
    ochre_vec3 anchor = ochre_mat4_column(world_from_mesh, 3);
    ochre_vec2 distances = settings_distances(&gfx->scene->settings, anchor);
    float fade = options.dissolve == 0 ? lod->fade : 0;
    uint32_t first = ochre_lod_pick(lod, distances.x);
    uint32_t last = ochre_lod_pick(lod, fade < 1 ? distances.y / (1 - fade) : INFINITY);
    for (uint32_t level = first; level <= last; level++) {
        bool is_last = level == COUNT_OF(lod->distances) || lod->distances[level] == 0;
        if (first < last)
            gfx->scene->queue.range = (detail_range){anchor, level ? lod->distances[level - 1] : 0,
                                                     is_last ? FLT_MAX : lod->distances[level], fade};
        if (lod->meshes[level].id) ochre_draw_mesh_with(gfx, lod->meshes[level], material, world_from_mesh, &options);
    }
    gfx->scene->queue.range = (detail_range){0};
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
    ochre_draw_options own = options ? *options : (ochre_draw_options){0};
    if (settings_camera_count(&gfx->scene->settings) > 1) {
        draw_for_many(gfx, lod, material, world_from_mesh, own);
        return;
    }
    float distance =
        ochre_vec3_distance(settings_camera(&gfx->scene->settings, 0).position, ochre_mat4_column(world_from_mesh, 3));
    uint32_t level = ochre_lod_pick(lod, distance);
    bool may_fade = own.dissolve == 0 && level < COUNT_OF(lod->distances) && lod->distances[level] > 0;
    float share = may_fade ? fade_share(distance, lod->distances[level], lod->fade) : 0;
    own.dissolve += share;
    if (lod->meshes[level].id) ochre_draw_mesh_with(gfx, lod->meshes[level], material, world_from_mesh, &own);
    own.dissolve = share - 1;
    if (share > 0 && lod->meshes[level + 1].id)
        ochre_draw_mesh_with(gfx, lod->meshes[level + 1], material, world_from_mesh, &own);
}
